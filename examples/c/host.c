/* A Vulkan program with no window, which records vkfx's engine preset into its own frames, on its own memory.
 * It draws a lamp that moves, fades each effect in and out, and goes from one look to another.
 *
 *     cc host.c -o host $(pkg-config --cflags --libs vkfx vulkan)
 *     ./host FRAMES [validate] > last.ppm
 */
#define _XOPEN_SOURCE 700
#include <sys/resource.h>

#include "renderer.h"

/* ---- Memory. A real renderer would call VMA here: see docs/embedding.md. ---- */

static int allocations;

static int32_t allocate_for_vkfx(void *user, const vkfx_memory_request *request, vkfx_allocation *made) {
    (void)user;
    VkDeviceMemory memory;
    made->memory_type = memory_type(request->memory_type_bits, request->preferred_flags);
    VkResult result = vkAllocateMemory(device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO),
        .allocationSize = request->bytes, .memoryTypeIndex = made->memory_type}, NULL, &memory);
    if (result != VK_SUCCESS) return result;
    if (request->mapped) VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &made->mapped));
    made->memory = (uint64_t)memory;
    allocations++;
    return VK_SUCCESS;
}

static void free_for_vkfx(void *user, const vkfx_allocation *made) {
    (void)user;
    vkFreeMemory(device, (VkDeviceMemory)made->memory, NULL);
    allocations--;
}

/* ---- This host notes whether vkfx builds a pipeline, which could make a frame late. ---- */

static volatile int built;

static VKAPI_ATTR VkResult VKAPI_CALL note_pipelines(VkDevice on, VkPipelineCache cache, uint32_t count,
                                                     const VkComputePipelineCreateInfo *infos,
                                                     const VkAllocationCallbacks *callbacks, VkPipeline *pipelines) {
    built = 1;
    return vkCreateComputePipelines(on, cache, count, infos, callbacks, pipelines);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice on, const char *name) {
    return strcmp(name, "vkCreateComputePipelines") ? vkGetDeviceProcAddr(on, name) : (PFN_vkVoidFunction)note_pipelines;
}

static void import_device(void) {
    vkfx_host host = VKFX_INIT(vkfx_host);
    host.instance = instance;
    host.physical_device = physical;
    host.device = device;
    host.queue_family = family;
    host.get_instance_proc_addr = (vkfx_function)vkGetInstanceProcAddr;
    host.get_device_proc_addr = (vkfx_function)device_function;
    host.allocate_memory = allocate_for_vkfx;
    host.free_memory = free_for_vkfx;
    FX(vkfx_device_import(&host, NULL, &fx));
}

/* ---- Looks and fades ---- */

/* The chain that runs, and the two looks that it lies between. */
static vkfx_chain *chain, *day, *night;

/* The parameter that fades each effect. Nothing fades a tone curve, so its exposure does. */
static struct {
    const char *effect, *parameter;
    double off, on;
    size_t index;
} fades[] = {
    {"ao", "intensity", 0, 1, 0},         {"fog", "opacity", 0, 0.1, 0},        {"taa", "blend", 1, 0.1, 0},
    {"dof", "aperture", 0, 0.02, 0},      {"vectorblur", "shutter", 0, 0.5, 0}, {"autoexposure", "min", 0, -1, 0},
    {"autoexposure", "max", 0, 1, 0},     {"hdrbloom", "intensity", 0, 1, 0},   {"tonemap", "exposure", -2, 0, 0},
    {"dither", "amount", 0, 1, 0},
};

enum { FADES = sizeof fades / sizeof *fades };

static void set_text(vkfx_chain *look, const char *effect, const char *parameter, const char *text) {
    size_t index;
    FX(vkfx_chain_find(look, effect, &index));
    FX(vkfx_chain_set_text(look, index, parameter, text));
}

static void read_looks(void) {
    FX(vkfx_preset_read("engine", &chain));
    FX(vkfx_preset_read("engine", &day));
    FX(vkfx_preset_read("engine", &night));
    set_text(night, "fog", "color", "#102050");
    set_text(night, "dof", "focus", "4");
    set_text(night, "hdrbloom", "radius", "0.2");
    for (int i = 0; i < FADES; i++) FX(vkfx_chain_find(chain, fades[i].effect, &fades[i].index));
}

/* As progress goes from 0 to 1, day becomes night. The effects come in one by one, go out, and come in again. */
static void animate(double progress) {
    FX(vkfx_chain_mix(chain, day, night, progress));
    int third = progress < 1 ? (int)(3 * progress) : 2;
    for (int i = 0; i < FADES; i++) {
        double share = (3 * progress - third) * FADES - i;
        share = share < 0 ? 0 : share > 1 ? 1 : share;
        if (third == 1) share = 1 - share;
        double value = fades[i].off + share * (fades[i].on - fades[i].off);
        FX(vkfx_chain_set(chain, fades[i].index, fades[i].parameter, &value, 1));
    }
}

/* ---- Frames ---- */

static vkfx_program *program;
static vkfx_binding inputs[2], output;
static image lamp, scene, depth, screen;

static void free_targets(void) {
    VK(vkDeviceWaitIdle(device));
    free_image(&scene);
    free_image(&depth);
    free_image(&screen);
}

/* The host's copies come before vkfx, and after it. */
static void resize(uint32_t width, uint32_t height) {
    free_targets();
    scene = make_image(VK_FORMAT_R16G16B16A16_SFLOAT, width, height);
    depth = make_image(VK_FORMAT_R32_SFLOAT, width, height);
    screen = make_image(VK_FORMAT_R8G8B8A8_UNORM, width, height);
    inputs[0] = output = VKFX_INIT(vkfx_binding);
    inputs[0].layout_before = VK_IMAGE_LAYOUT_GENERAL;
    inputs[0].stages_before = output.stages_after = VK_PIPELINE_STAGE_TRANSFER_BIT;
    inputs[0].access_before = VK_ACCESS_TRANSFER_WRITE_BIT;
    inputs[1] = inputs[0];
    inputs[0].image = scene.wrapped;
    inputs[1].image = depth.wrapped;
    inputs[1].name = "depth";
    output.image = screen.wrapped;
    output.layout_after = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    output.access_after = VK_ACCESS_TRANSFER_READ_BIT;
    FX(vkfx_program_prepare(program, chain, &output, inputs, 2));
}

static void frame(double progress) {
    static uint32_t count;
    uint32_t slot = count++ % SLOTS;
    VkCommandBuffer commands = begin(slot);
    draw(commands, &scene, &lamp, progress);
    fill(commands, &depth, (VkClearColorValue){{4, 0, 0, 0}});
    animate(progress);
    FX(vkfx_program_record(program, commands, slot, &output, inputs, 2));
    submit(slot);
}

static long peak_memory(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int main(int argc, char **argv) {
    int frames = argc > 1 ? atoi(argv[1]) : 0;
    if (frames < 1 || argc > 3) fail("usage: host FRAMES [validate] > last.ppm");
    open_vulkan(argc == 3);
    open_slots();
    import_device();
    read_looks();
    animate(0);

    vkfx_program_params params = VKFX_INIT(vkfx_program_params);
    params.slots = SLOTS;
    FX(vkfx_program_create(fx, chain, &params, &program));
    /* This orthographic camera stands still. vkfx makes the motion that taa and vectorblur need from it. */
    const float camera[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0.1f, 0, 0, 0, 0, 1};
    FX(vkfx_program_set_camera(program, camera, camera));
    lamp = make_image(VK_FORMAT_R16G16B16A16_SFLOAT, LAMP, LAMP);

    /* The window opens small, and then gets its size. */
    resize(80, 45);
    frame(0);
    resize(127, 72);
    if (!built) fail("preparing built no pipeline");
    built = 0;

    long warm_peak = 0;
    for (int i = 0; i < frames; i++) {
        frame((i + 1.0) / frames);
        if (built) fail("a frame built a pipeline");
        if (i == frames * 8 / 10) warm_peak = peak_memory(); /* the graph has changed for the last time */
    }
    vkfx_memory_usage usage = VKFX_INIT(vkfx_memory_usage);
    FX(vkfx_device_memory(fx, &usage));
    if (usage.allocations != (uint64_t)allocations) fail("vkfx holds memory that is not the host's");
    fprintf(stderr, "peak memory grew by %ld KiB in the last %d frames, and vkfx holds %lu KiB on the device\n",
        peak_memory() - warm_peak, frames - frames * 8 / 10, (unsigned long)(usage.reserved >> 10));
    write_ppm(&screen);

    free_targets();
    free_image(&lamp);
    FX(vkfx_device_destroy(fx));
    FX(vkfx_chain_destroy(chain));
    FX(vkfx_chain_destroy(day));
    FX(vkfx_chain_destroy(night));
    close_vulkan();
    if (allocations != 0) fail("vkfx left memory behind");
    return messages > 0;
}
