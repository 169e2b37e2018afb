/* Records a frame on memory that the host supplies, with no pipeline cache on the disk. It prints what goes wrong. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vkfx.h>
#include <vulkan/vulkan.h>

#define WANT(condition) expect(__LINE__, condition)

static void expect(int line, int holds) {
    if (holds) return;
    printf("line %d fails; the last error is \"%s\"\n", line, vkfx_last_error());
    exit(1);
}

typedef struct {
    VkPhysicalDevice physical;
    VkDevice device;
    int full;
    uint64_t live, bytes, images, mapped;
} Heap;

/* It binds images itself, and leaves buffers to vkfx. The cookie holds the size. */
static int32_t allocate(void *user, const vkfx_memory_request *request, vkfx_allocation *out) {
    Heap *heap = user;
    if (heap->full) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    WANT(request->size == sizeof *request && out->size == sizeof *out && !request->buffer != !request->image);
    WANT(!request->mapped == !(request->required_flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) && request->preferred_flags);
    while (!(request->memory_type_bits >> out->memory_type & 1)) out->memory_type++;
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, request->alignment + request->bytes, out->memory_type};
    VkDeviceMemory memory;
    WANT(!vkAllocateMemory(heap->device, &info, NULL, &memory));
    out->memory = (uint64_t)memory, out->offset = request->alignment, out->cookie = request->bytes;
    if (request->mapped) {
        WANT(!vkMapMemory(heap->device, memory, 0, VK_WHOLE_SIZE, 0, &out->mapped));
        out->mapped = (char *)out->mapped + out->offset;
    }
    if (request->image) out->bound = !vkBindImageMemory(heap->device, (VkImage)request->image, memory, out->offset);
    heap->live++, heap->bytes += request->bytes, heap->images += out->bound, heap->mapped += request->mapped;
    return VK_SUCCESS;
}

static void release(void *user, const vkfx_allocation *allocation) {
    Heap *heap = user;
    vkFreeMemory(heap->device, (VkDeviceMemory)allocation->memory, NULL);
    heap->live--, heap->bytes -= allocation->cookie;
}

static vkfx_host open_host(Heap *heap) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    WANT(!vkCreateInstance(&instance_info, NULL, &instance));
    WANT(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &heap->physical) >= 0);
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    WANT(!vkCreateDevice(heap->physical, &info, NULL, &heap->device));
    vkfx_host host = VKFX_INIT(vkfx_host);
    host.instance = instance, host.physical_device = heap->physical, host.device = heap->device;
    return host;
}

static vkfx_binding new_image(Heap *heap, vkfx_device *device) {
    VkImageCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = VK_FORMAT_R16G16B16A16_SFLOAT,
        .extent = {16, 16, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT,
    };
    VkImage image;
    VkMemoryRequirements need;
    WANT(!vkCreateImage(heap->device, &info, NULL, &image));
    vkGetImageMemoryRequirements(heap->device, image, &need);
    vkfx_memory_request request = VKFX_INIT(vkfx_memory_request);
    request.image = (uint64_t)image, request.bytes = need.size, request.alignment = need.alignment;
    request.memory_type_bits = need.memoryTypeBits, request.preferred_flags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    Heap own = *heap; /* so that it is not counted */
    WANT(!allocate(&own, &request, &VKFX_INIT(vkfx_allocation)));

    vkfx_image_params params = VKFX_INIT(vkfx_image_params);
    vkfx_binding binding = VKFX_INIT(vkfx_binding);
    params.image = request.image, params.format = info.format, params.width = params.height = 16, params.usage = info.usage;
    WANT(!vkfx_image_wrap(device, &params, &binding.image));
    binding.layout_before = VK_IMAGE_LAYOUT_GENERAL;
    return binding;
}

static VkCommandBuffer begin_commands(VkDevice device) {
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandBuffer commands;
    WANT(!vkCreateCommandPool(device, &pool, NULL, &info.commandPool) && !vkAllocateCommandBuffers(device, &info, &commands));
    WANT(!vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    return commands;
}

int main(void) {
    Heap heap = {0};
    vkfx_device *device;
    vkfx_host host = open_host(&heap);
    vkfx_device_params params = VKFX_INIT(vkfx_device_params);
    params.cache_folder = "unwanted", params.no_disk_cache = 1;
    host.allocate_memory = allocate, host.memory_user = &heap;
    WANT(vkfx_device_import(&host, &params, &device) == VKFX_ERROR_ARGUMENT && strstr(vkfx_last_error(), "free_memory"));
    host.free_memory = release;
    WANT(!vkfx_device_import(&host, &params, &device));

    vkfx_chain *chain;
    vkfx_program *program;
    vkfx_program_params recorded = VKFX_INIT(vkfx_program_params);
    recorded.slots = 1;
    WANT(!vkfx_chain_parse("autoexposure,motionblur", &chain) && !vkfx_program_create(device, chain, &recorded, &program));
    vkfx_binding in = new_image(&heap, device), out = new_image(&heap, device);
    VkCommandBuffer commands = begin_commands(heap.device);
    heap.full = 1;
    WANT(vkfx_program_record(program, commands, 0, &out, &in, 1) == VKFX_ERROR_OUT_OF_MEMORY);
    WANT(strstr(vkfx_last_error(), "VK_ERROR_OUT_OF_DEVICE_MEMORY") != NULL);
    heap.full = 0;
    WANT(!vkfx_program_record(program, commands, 0, &out, &in, 1));

    vkfx_memory_usage usage = VKFX_INIT(vkfx_memory_usage);
    WANT(!vkfx_device_memory(device, &usage) && heap.images > 0 && heap.mapped > 0);
    WANT(usage.used == heap.bytes && usage.reserved == heap.bytes && usage.allocations == heap.live);
    WANT(vkfx_device_memory(device, NULL) == VKFX_ERROR_ARGUMENT);
    WANT(!vkfx_device_destroy(device) && heap.live == 0 && heap.bytes == 0);
    return 0;
}
