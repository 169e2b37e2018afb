/* Runs a chain on RGBA frames, from standard input to standard output.
 *
 *     cc filter.c -o filter $(pkg-config --cflags --libs vkfx)
 *     ffmpeg -i in.mp4 -f rawvideo -pix_fmt rgba - | ./filter bloom,vignette 1920x1080 > out.rgba
 */
#include <stdio.h>
#include <stdlib.h>
#include <vkfx.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

/* The rate that vkfx apply assumes for raw frames. Keyframes in seconds depend on it. */
#define FRAME_RATE 25

static void fail(const char *message) {
    fprintf(stderr, "filter: %s\n", message);
    exit(1);
}

static void check(vkfx_result result) {
    if (result != VKFX_OK) fail(vkfx_last_error());
}

static void show(void *user, vkfx_log_level level, const char *message) {
    if (level >= VKFX_LOG_WARNING) fprintf(user, "filter: warning: %s\n", message);
}

static size_t allocate(vkfx_frame *frame) {
    size_t bytes = (size_t)4 * frame->width * frame->height;
    if (!(frame->planes[0] = malloc(bytes))) fail("out of memory");
    return bytes;
}

int main(int argc, char **argv) {
    int width, height;
    char rest;
    if (argc != 3 || sscanf(argv[2], "%9dx%9d%c", &width, &height, &rest) != 2 || width < 1 || height < 1)
        fail("usage: filter CHAIN WxH");

#ifdef _WIN32
    /* The standard streams start in text mode, which changes line ends and stops at the byte 26. */
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif

    vkfx_device_params params = VKFX_INIT(vkfx_device_params);
    params.log = show;
    params.user = stderr;
    params.name = getenv("VKFX_DEVICE");
    vkfx_chain *chain;
    vkfx_device *device;
    vkfx_program *program;
    check(vkfx_chain_parse(argv[1], &chain));
    check(vkfx_device_open(&params, &device));
    check(vkfx_program_create(device, chain, NULL, &program));

    vkfx_frame in = VKFX_INIT(vkfx_frame), out = in;
    in.width = (uint32_t)width;
    in.height = (uint32_t)height;
    check(vkfx_program_measure(program, &in, 1, &out.width, &out.height));
    size_t in_bytes = allocate(&in), out_bytes = allocate(&out), got;

    for (int64_t frame = 0; (got = fread(in.planes[0], 1, in_bytes, stdin)) == in_bytes; frame++) {
        check(vkfx_program_set_clock(program, frame, (double)frame / FRAME_RATE));
        check(vkfx_program_run(program, &out, &in, 1));
        if (fwrite(out.planes[0], 1, out_bytes, stdout) != out_bytes || fflush(stdout)) fail("the output cannot be written");
    }
    if (ferror(stdin)) fail("the input cannot be read");
    if (got > 0) fail("the input ends inside a frame: is the size right?");

    check(vkfx_device_destroy(device));
    check(vkfx_chain_destroy(chain));
    free(in.planes[0]);
    free(out.planes[0]);
    return 0;
}
