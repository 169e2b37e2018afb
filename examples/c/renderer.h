/* The plain Vulkan of host.c: a device, images, a scene made of clears and copies, and frames in flight.
 * Only make_image and free_image call vkfx, to wrap each image. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vkfx.h>
#include <vulkan/vulkan.h>

enum { SLOTS = 2, LAMP = 6 };

static VkInstance instance;
static VkDebugUtilsMessengerEXT messenger;
static VkPhysicalDevice physical;
static VkDevice device;
static VkQueue queue;
static uint32_t family, messages;
static vkfx_device *fx;

static void fail(const char *what) {
    fprintf(stderr, "host: %s\n", what);
    exit(1);
}

#define VK(call) ((call) >= VK_SUCCESS ? (void)0 : fail(#call))
#define FX(call) ((call) == VKFX_OK ? (void)0 : fail(vkfx_last_error()))
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define INSTANCE_CALL(name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))

static VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                             VkDebugUtilsMessageTypeFlagsEXT type,
                                             const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)type, (void)user;
    fprintf(stderr, "validation: %s\n", data->pMessage);
    messages++;
    return VK_FALSE;
}

static uint32_t device_offers(const char *extension) {
    uint32_t count, found = 0;
    VK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL));
    VkExtensionProperties *all = calloc(count + 1, sizeof *all);
    if (!all) fail("out of memory");
    VK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, all));
    for (uint32_t i = 0; i < count; i++) found |= strcmp(all[i].extensionName, extension) == 0;
    free(all);
    return found;
}

/* With robust access, a user's shader that indexes out of bounds cannot damage this program's resources. */
static void open_device(void) {
    VkPhysicalDeviceFeatures offered;
    vkGetPhysicalDeviceFeatures(physical, &offered);
    VkPhysicalDeviceFeatures buffers = {.robustBufferAccess = offered.robustBufferAccess};
    VkPhysicalDeviceImageRobustnessFeaturesEXT images = {
        TYPE(PHYSICAL_DEVICE_IMAGE_ROBUSTNESS_FEATURES_EXT), .robustImageAccess = VK_TRUE,
    };
    const char *extension = VK_EXT_IMAGE_ROBUSTNESS_EXTENSION_NAME;
    uint32_t robust_images = device_offers(extension);
    VkDeviceQueueCreateInfo one = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = family, .queueCount = 1,
        .pQueuePriorities = &(float){1}};
    VK(vkCreateDevice(physical, &(VkDeviceCreateInfo){
        TYPE(DEVICE_CREATE_INFO), .pNext = robust_images ? &images : NULL, .pEnabledFeatures = &buffers,
        .enabledExtensionCount = robust_images, .ppEnabledExtensionNames = &extension,
        .queueCreateInfoCount = 1, .pQueueCreateInfos = &one,
    }, NULL, &device));
    vkGetDeviceQueue(device, family, 0, &queue);
}

static void open_vulkan(uint32_t validate) {
    /* Layers of 1.4 overlook what shaders read and write unless this is set. */
    if (validate) setenv("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "true", 0);
    const char *layer = "VK_LAYER_KHRONOS_validation", *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    VkValidationFeatureEnableEXT hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {TYPE(VALIDATION_FEATURES_EXT),
        .enabledValidationFeatureCount = 1, .pEnabledValidationFeatures = &hazards};
    VkApplicationInfo application = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_1};
    VK(vkCreateInstance(&(VkInstanceCreateInfo){
        TYPE(INSTANCE_CREATE_INFO), .pNext = validate ? &features : NULL, .pApplicationInfo = &application,
        .enabledLayerCount = validate, .ppEnabledLayerNames = &layer,
        .enabledExtensionCount = validate, .ppEnabledExtensionNames = &extension,
    }, NULL, &instance));
    if (validate) VK(INSTANCE_CALL(vkCreateDebugUtilsMessengerEXT)(instance, &(VkDebugUtilsMessengerCreateInfoEXT){
        TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT), .pfnUserCallback = report,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
    }, NULL, &messenger));

    uint32_t count = 1;
    VK(vkEnumeratePhysicalDevices(instance, &count, &physical));
    if (count == 0) fail("there is no Vulkan device");
    VkQueueFamilyProperties families[16];
    count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) family++;
    open_device();
}

/* Returns the first of some memory types that has the flags, or else the first of them. */
static uint32_t memory_type(uint32_t types, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties all;
    vkGetPhysicalDeviceMemoryProperties(physical, &all);
    for (uint32_t i = 0; i < all.memoryTypeCount; i++)
        if (types >> i & 1 && (all.memoryTypes[i].propertyFlags & flags) == flags) return i;
    return memory_type(types, 0);
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size,
        .memoryTypeIndex = memory_type(needs.memoryTypeBits, flags)};
    VkDeviceMemory memory;
    VK(vkAllocateMemory(device, &info, NULL, &memory));
    return memory;
}

typedef struct {
    VkImage handle;
    VkDeviceMemory memory;
    VkExtent3D extent;
    vkfx_image *wrapped;
} image;

static image make_image(VkFormat format, uint32_t width, uint32_t height) {
    VkImageCreateInfo info = {
        TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = format, .extent = {width, height, 1},
        .mipLevels = 1, .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT |
            VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    image made = {.extent = info.extent};
    VkMemoryRequirements needs;
    VK(vkCreateImage(device, &info, NULL, &made.handle));
    vkGetImageMemoryRequirements(device, made.handle, &needs);
    made.memory = allocate(needs, 0);
    VK(vkBindImageMemory(device, made.handle, made.memory, 0));

    vkfx_image_params params = VKFX_INIT(vkfx_image_params);
    params.image = (uint64_t)made.handle;
    params.format = format;
    params.usage = info.usage;
    params.width = width;
    params.height = height;
    params.samples = info.samples;
    FX(vkfx_image_wrap(fx, &params, &made.wrapped));
    return made;
}

static void free_image(image *img) {
    if (img->wrapped) FX(vkfx_image_destroy(img->wrapped));
    vkDestroyImage(device, img->handle, NULL);
    vkFreeMemory(device, img->memory, NULL);
}

/* Fills an image with a colour, and leaves it ready for copies in the general layout. */
static void fill(VkCommandBuffer commands, const image *img, VkClearColorValue color) {
    const VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkImageMemoryBarrier barrier = {
        TYPE(IMAGE_MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT, .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED, .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = img->handle, .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    vkCmdPipelineBarrier(commands, transfer, transfer, 0, 0, NULL, 0, NULL, 1, &barrier);
    vkCmdClearColorImage(commands, img->handle, VK_IMAGE_LAYOUT_GENERAL, &color, 1, &barrier.subresourceRange);
    barrier.oldLayout = VK_IMAGE_LAYOUT_GENERAL;
    vkCmdPipelineBarrier(commands, transfer, transfer, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static const VkImageSubresourceLayers first_layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

/* The lamp comes from the left, and reaches the middle when progress is 1. */
static void draw(VkCommandBuffer commands, const image *scene, const image *lamp, double progress) {
    fill(commands, scene, (VkClearColorValue){{0.01f, 0.02f, 0.06f, 1}});
    fill(commands, lamp, (VkClearColorValue){{30, 12, 3, 1}});
    VkOffset3D at = {(int32_t)(progress * (scene->extent.width - LAMP) / 2), (int32_t)(scene->extent.height - LAMP) / 2, 0};
    VkImageCopy place = {.srcSubresource = first_layer, .dstSubresource = first_layer, .extent = lamp->extent, .dstOffset = at};
    vkCmdCopyImage(commands, lamp->handle, VK_IMAGE_LAYOUT_GENERAL, scene->handle, VK_IMAGE_LAYOUT_GENERAL, 1, &place);
}

static VkCommandPool pool;
static VkCommandBuffer buffers[SLOTS];
static VkFence finished[SLOTS];

static void open_slots(void) {
    VK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){
        TYPE(COMMAND_POOL_CREATE_INFO), .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = family}, NULL, &pool));
    VK(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool,
        .commandBufferCount = SLOTS}, buffers));
    VkFenceCreateInfo signalled = {TYPE(FENCE_CREATE_INFO), .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (int i = 0; i < SLOTS; i++) VK(vkCreateFence(device, &signalled, NULL, &finished[i]));
}

/* vkfx requires a slot's last frame to have finished before the slot is recorded again. */
static VkCommandBuffer begin(uint32_t slot) {
    VK(vkWaitForFences(device, 1, &finished[slot], VK_TRUE, UINT64_MAX));
    VK(vkResetFences(device, 1, &finished[slot]));
    VK(vkBeginCommandBuffer(buffers[slot], &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
    return buffers[slot];
}

static void submit(uint32_t slot) {
    VK(vkEndCommandBuffer(buffers[slot]));
    VK(vkQueueSubmit(queue, 1,
        &(VkSubmitInfo){TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &buffers[slot]}, finished[slot]));
}

static void write_ppm(const image *screen) {
    size_t pixels = (size_t)screen->extent.width * screen->extent.height;
    VkBuffer buffer;
    VkMemoryRequirements needs;
    void *mapped;
    VK(vkCreateBuffer(device, &(VkBufferCreateInfo){TYPE(BUFFER_CREATE_INFO), .size = 4 * pixels,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT}, NULL, &buffer));
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VK(vkBindBufferMemory(device, buffer, memory, 0));
    VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));

    VkCommandBuffer commands = begin(0);
    VkMemoryBarrier to_host = {TYPE(MEMORY_BARRIER),
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT, .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdCopyImageToBuffer(commands, screen->handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer, 1,
        &(VkBufferImageCopy){.imageSubresource = first_layer, .imageExtent = screen->extent});
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
    submit(0);
    VK(vkDeviceWaitIdle(device));
    printf("P6\n%u %u\n255\n", screen->extent.width, screen->extent.height);
    for (size_t i = 0; i < pixels; i++) fwrite((char *)mapped + 4 * i, 1, 3, stdout);
    vkDestroyBuffer(device, buffer, NULL);
    vkFreeMemory(device, memory, NULL);
}

static void close_vulkan(void) {
    for (int i = 0; i < SLOTS; i++) vkDestroyFence(device, finished[i], NULL);
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyDevice(device, NULL);
    if (messenger) INSTANCE_CALL(vkDestroyDebugUtilsMessengerEXT)(instance, messenger, NULL);
    vkDestroyInstance(instance, NULL);
}
