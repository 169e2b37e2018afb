/* Uses every function of the library, rightly and wrongly. It is both C and C++. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <vkfx.h>

static int failures, logged;

static void expect(int line, int holds) {
    if (!holds) printf("line %d fails; the last error is \"%s\"\n", line, vkfx_last_error());
    failures += !holds;
}

#define WANT(condition) expect(__LINE__, condition)
#define OK(call) WANT((call) == VKFX_OK)
#define FAILS(call, code, words) WANT((call) == VKFX_ERROR_##code && strstr(vkfx_last_error(), words))

static void count_log(void *user, vkfx_log_level level, const char *message) {
    logged += user == (void *)7 && level == VKFX_LOG_DEBUG && strstr(message, "opened");
}

static long peak_memory(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void chains(void) {
    vkfx_chain *chain = (vkfx_chain *)8;
    vkfx_effect_info effect = VKFX_INIT(vkfx_effect_info);
    vkfx_parameter_info parameter = VKFX_INIT(vkfx_parameter_info);
    size_t count = 0, at = 0;
    FAILS(vkfx_chain_parse("gausian", &chain), CHAIN, "did you mean");
    WANT(chain == NULL);
    FAILS(vkfx_chain_parse(NULL, &chain), ARGUMENT, "null");
    FAILS(vkfx_chain_parse("copy", NULL), ARGUMENT, "null");
    FAILS(vkfx_chain_read("missing.txt", &chain), FILE, "missing.txt");
    FAILS(vkfx_preset_parse("[[pass]]\n\neffects = 'blom'", NULL, &chain), CHAIN, "preset:3");
    OK(vkfx_chain_read("looks/chain.txt", &chain));
    OK(vkfx_preset_parse("\xef\xbb\xbf[[pass]]\r\neffects = 'lut=half.cube'\r\n", "looks", &chain));
    for (size_t i = 0; vkfx_preset_name(i); i++) OK(vkfx_preset_read(vkfx_preset_name(i), &chain));

    for (size_t i = 0; i < vkfx_catalog_count(); i++) {
        OK(vkfx_catalog_effect(i, &effect));
        for (size_t j = 0; j < effect.parameter_count; j++, count++) OK(vkfx_catalog_parameter(i, j, &parameter));
        FAILS(vkfx_catalog_parameter(i, effect.parameter_count, &parameter), ARGUMENT, effect.name);
    }
    WANT(count > 100);

    const double one = 1, gold[] = {1, 0.8, 0, 1}, wrong = NAN;
    OK(vkfx_preset_read("cinematic", &chain));
    OK(vkfx_chain_count(chain, &count));
    OK(vkfx_chain_find(chain, "tonemap", &at));
    OK(vkfx_chain_set(chain, at, "operator", &one, 1));
    OK(vkfx_chain_effect(chain, at, &effect));
    OK(vkfx_chain_parameter(chain, at, 0, &parameter));
    WANT(count == 6 && at == 2 && !strcmp(effect.name, "tonemap"));
    WANT(parameter.kind == VKFX_KIND_CHOICE && parameter.values[0] == 1 && !strcmp(parameter.text, "agx"));
    WANT(!strcmp(parameter.choices[1], "agx") && !parameter.choices[(int)parameter.maximum + 1]);
    OK(vkfx_chain_set(chain, 3, "color", gold, 4));
    OK(vkfx_chain_parameter(chain, 3, 2, &parameter));
    WANT(!strcmp(parameter.text, "#ffcc00") && parameter.count == 4);
    OK(vkfx_chain_set_text(chain, 3, "amount", "0@1..1@9"));
    FAILS(vkfx_chain_set_text(chain, 3, "amount", "much"), CHAIN, "a number");
    FAILS(vkfx_chain_set(chain, 3, "amount", &wrong, 1), CHAIN, "finite");
    FAILS(vkfx_chain_set(chain, 3, "amont", &one, 1), CHAIN, "amont");
    FAILS(vkfx_chain_set(chain, 6, "amount", &one, 1), ARGUMENT, "no effect 6");
    FAILS(vkfx_chain_set(chain, 3, "amount", (const double *)8192, 1), INTERNAL, "wild pointer");

    /* The collector is off, so whatever is allocated shows. */
    long before = peak_memory();
    for (int i = 0; i < 500000; i++) vkfx_chain_set(chain, 3, "color", gold, 4);
    WANT(peak_memory() - before < 1024);

    OK(vkfx_chain_destroy(chain));
    FAILS(vkfx_chain_destroy(chain), HANDLE, "destroyed");
    FAILS(vkfx_chain_count(NULL, &count), HANDLE, "null");
}

static void frames(vkfx_device *device) {
    vkfx_chain *chain, *other;
    vkfx_program *program, *view, *again;
    vkfx_program_params params = VKFX_INIT(vkfx_program_params);
    params.timing = 1;
    OK(vkfx_chain_parse("color=0.5,motionblur", &chain));
    FAILS(vkfx_program_create(device, (vkfx_chain *)device, NULL, &program), HANDLE, "another kind");
    OK(vkfx_program_create(device, chain, &params, &program));

    unsigned char pixels[] = {200, 100, 40, 255, 9, 9, 200, 100, 40, 255}, result[8];
    const double one = 1;
    vkfx_frame in = VKFX_INIT(vkfx_frame), out;
    in.width = 1, in.height = 2;
    out = in, out.format = VKFX_FORMAT_BGRA8, out.planes[0] = result;
    FAILS(vkfx_program_run(program, &out, &in, 1), ARGUMENT, "plane 0");
    in.planes[0] = pixels, in.strides[0] = 6;
    OK(vkfx_program_run(program, &out, &in, 1));
    WANT(result[4] == 20 && result[6] == 100);
    OK(vkfx_chain_set(chain, 0, "brightness", &one, 1));
    OK(vkfx_program_run(program, &out, &in, 1));
    WANT(result[6] == 150);
    OK(vkfx_program_view(program, 1, &view));
    OK(vkfx_program_view(program, 1, &again));
    OK(vkfx_program_run(view, &out, &in, 1));
    WANT(result[6] == 200 && view == again);
    OK(vkfx_program_reset(program));
    OK(vkfx_program_run(program, &out, &in, 1));
    WANT(result[6] == 200);

    vkfx_timing timings[4] = {VKFX_INIT(vkfx_timing)};
    size_t count = 0;
    OK(vkfx_program_timings(program, timings, 4, &count));
    WANT(count == 1 && timings[0].milliseconds > 0 && strstr(timings[0].name, "motionblur"));

    /* A later header's struct is taken, unless it asks for something new. */
    struct { vkfx_frame frame; uint64_t more; } newer = {in, 0};
    newer.frame.size = sizeof newer;
    OK(vkfx_program_run(program, &out, &newer.frame, 1));
    newer.more = 1;
    FAILS(vkfx_program_run(program, &out, &newer.frame, 1), UNSUPPORTED, "version");
    newer.frame.size = 0;
    FAILS(vkfx_program_run(program, &out, &newer.frame, 1), ARGUMENT, "VKFX_INIT");
    FAILS(vkfx_program_run(program, NULL, &in, 1), ARGUMENT, "null");

    /* With history, the second of these would be 150. */
    unsigned char black[] = {0, 0, 0, 255, 0, 0, 0, 0, 0, 255}, second[8];
    vkfx_frame dark = in, later = out;
    vkfx_job *jobs[2];
    dark.planes[0] = black, later.planes[0] = second;
    OK(vkfx_program_unrelated(program, &again));
    OK(vkfx_program_start(again, &out, &dark, 1, &jobs[0]));
    OK(vkfx_program_start(again, &later, &in, 1, &jobs[1]));
    OK(vkfx_job_wait(jobs[1]));
    OK(vkfx_job_wait(jobs[0]));
    WANT(result[6] == 0 && second[6] == 200);
    FAILS(vkfx_job_wait(jobs[0]), HANDLE, "destroyed");
    OK(vkfx_program_start(again, &later, &dark, 1, &jobs[0])); /* the device's end waits for it */

    dark.name = "dpeth";
    vkfx_frame misspelt[2] = {in, dark};
    FAILS(vkfx_program_run(program, &out, misspelt, 2), FAILED, "no input \"dpeth\"");
    unsigned char halved[8];
    vkfx_frame pass = out;
    pass.name = "half", pass.planes[0] = halved, out.next_output = &pass;
    FAILS(vkfx_program_run(program, &out, &in, 1), FAILED, "no output \"half\"");
    const char table[] = "LUT_1D_SIZE 2\n0 0 0\n.5 .5 .5";
    vkfx_file file = VKFX_INIT(vkfx_file);
    file.name = "in memory/half.cube", file.data = table, file.bytes = sizeof table - 1;
    FAILS(vkfx_chain_parse_with("lut=looks/half.cube", &file, 1, &other), FILE, "looks/half.cube");
    OK(vkfx_preset_parse_with("[[pass]]\nname = 'half'\neffects = 'lut=in memory/half.cube'\n[[pass]]\neffects = 'color=0.5'",
                              &file, 1, &other));
    OK(vkfx_program_set_chain(program, other));
    OK(vkfx_program_run(program, &out, &in, 1));
    WANT(halved[6] == 100 && result[6] == 50);
    vkfx_chain *brighter;
    OK(vkfx_chain_parse_with("lut=in memory/half.cube,color=1.5", &file, 1, &brighter));
    OK(vkfx_chain_mix(other, other, brighter, 0.25));
    OK(vkfx_program_run(program, &out, &in, 1));
    WANT(result[6] == 75);
    FAILS(vkfx_chain_mix(other, chain, brighter, 0.5), CHAIN, "same effects");
    pass.next_output = &pass;
    FAILS(vkfx_program_run(program, &out, &in, 1), ARGUMENT, "twice");
    out.size = offsetof(vkfx_frame, next_output); /* as version 1 has it */
    OK(vkfx_program_run(program, &out, &in, 1));
    OK(vkfx_program_reset(program));

    unsigned char grey[] = {126, 126, 128, 128};
    float depth[] = {2, 2}, jitter[2];
    const float camera[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, -1, 0};
    double stops = 0;
    vkfx_frame both[2] = {VKFX_INIT(vkfx_frame), in};
    both[0].width = 1, both[0].height = 2, both[0].format = VKFX_FORMAT_YUV420, both[0].planes[0] = grey;
    OK(vkfx_chain_parse("taa,autoexposure=0.5", &other));
    OK(vkfx_program_set_chain(program, other));
    OK(vkfx_chain_destroy(other));
    FAILS(vkfx_program_run(program, &out, both, 2), ARGUMENT, "twice");
    both[1].name = "depth", both[1].format = VKFX_FORMAT_GRAY32F, both[1].planes[0] = depth, both[1].strides[0] = 0;
    FAILS(vkfx_program_run(program, &out, both, 2), MISSING_INPUT, "motion");
    FAILS(vkfx_program_exposure(program, &stops), NOT_READY, "autoexposure");
    OK(vkfx_program_set_camera(program, camera, camera));
    OK(vkfx_program_set_clock(program, 0, 0));
    OK(vkfx_program_run(program, &out, both, 2));
    OK(vkfx_program_exposure(program, &stops));
    OK(vkfx_program_jitter(program, jitter));
    WANT(abs(result[0] - 188) <= 1 && fabs(stops - 1.21) < 0.02 && jitter[0] == -0.25f);

    float bias = 0;
    OK(vkfx_chain_parse("taa=height=8", &other));
    OK(vkfx_program_set_chain(program, other));
    OK(vkfx_program_set_clock(program, 9, 0));
    FAILS(vkfx_program_jitter(program, jitter), ARGUMENT, "vkfx_program_rendering");
    OK(vkfx_program_rendering(program, 2, 4, jitter, &bias));
    WANT(jitter[0] == -0.1875f && bias == -1);

    vkfx_image *image;
    vkfx_image_params wrapped = VKFX_INIT(vkfx_image_params);
    vkfx_binding binding = VKFX_INIT(vkfx_binding);
    wrapped.image = 1, wrapped.format = 37, wrapped.width = wrapped.height = 8, wrapped.samples = 4;
    FAILS(vkfx_image_wrap(device, &wrapped, &image), UNSUPPORTED, "multisampled");
    FAILS(vkfx_program_record(program, NULL, 0, &binding, &binding, 1), HANDLE, "image is null");
    binding.size = offsetof(vkfx_binding, chroma), binding.matrix = 99; /* as version 1 has it */
    FAILS(vkfx_program_record(program, NULL, 0, &binding, &binding, 1), HANDLE, "image is null");
    FAILS(vkfx_program_discard(program, 0), FAILED, "no slot");
    FAILS(vkfx_program_destroy(view), ARGUMENT, "view");

    OK(vkfx_device_destroy(device));
    WANT(second[6] == 0);
    FAILS(vkfx_program_reset(view), HANDLE, "destroyed");
    FAILS(vkfx_program_destroy(program), HANDLE, "destroyed");
}

int main(void) {
    vkfx_device *device;
    vkfx_host host = VKFX_INIT(vkfx_host);
    vkfx_device_params params = VKFX_INIT(vkfx_device_params);
    vkfx_device_info info = VKFX_INIT(vkfx_device_info);
    WANT(vkfx_api_version() == VKFX_API_VERSION && *vkfx_version() && !*vkfx_last_error());
    chains();
    FAILS(vkfx_device_import(&host, NULL, &device), NO_DEVICE, "instance");
    host.size = offsetof(vkfx_host, features); /* as version 1 has it */
    FAILS(vkfx_device_import(&host, NULL, &device), NO_DEVICE, "instance");
    params.log = count_log, params.user = (void *)7, params.validate = 1;
    params.size = offsetof(vkfx_device_params, no_disk_cache); /* as version 1 has it */
    OK(vkfx_device_open(&params, &device));
    OK(vkfx_device_describe(device, &info));
    WANT(logged == 1 && *info.name && info.largest_side >= 4096);
    frames(device);
    return failures > 0;
}
