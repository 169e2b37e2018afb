// A Vulkan driver that has lavapipe do the work, and is as strict as a discrete GPU may be.
// It sits below the validation layers, so they check a program against what it reports:
//
//   - Memory on the device cannot be mapped, and its heap takes DISCRETE_HEAP_MIB in all.
//   - Cached memory is not coherent: only a flush or an invalidation moves its bytes. With
//     DISCRETE_NO_CACHED=1, it is full.
//   - New memory is full of NaN.
//   - It refuses to import a page of the host's memory that is imported already.
//   - A second family has DISCRETE_TRANSFER_QUEUES queues, which only copy.
//
// It can also imitate other devices:
//
//   - With DISCRETE_CARVE_OUT_MIB, it reports a device-local heap of only that size, as an APU does.
//   - With DISCRETE_NO_QUADS=1, it reports no subgroup quad operations.
//   - With DISCRETE_ONLY_ROBUST=1, it opens only with robust buffer and image access.
//   - With DISCRETE_FLAT_TIMESTAMPS=1, a pool's timestamps are all the last one, as on MoltenVK before macOS 15.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_icd.h>

#define REPLACED(X) \
	X(GetDeviceProcAddr) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) \
	X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceMemoryProperties2) \
	X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceQueueFamilyProperties2) \
	X(GetBufferMemoryRequirements) X(GetBufferMemoryRequirements2) \
	X(GetImageMemoryRequirements) X(GetImageMemoryRequirements2) \
	X(AllocateMemory) X(FreeMemory) X(MapMemory) X(UnmapMemory) X(FlushMappedMemoryRanges) X(InvalidateMappedMemoryRanges) \
	X(GetMemoryHostPointerPropertiesEXT) \
	X(CreateDevice) X(GetDeviceQueue) X(CreateCommandPool) X(QueueSubmit) X(GetQueryPoolResults)

#define DECLARE(name) static PFN_vk##name real##name;
REPLACED(DECLARE)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static unsigned long setting(const char *name, unsigned long otherwise) {
	const char *text = getenv(name);
	return text && *text ? strtoul(text, NULL, 10) : otherwise;
}

static void *chained(const void *head, VkStructureType type) {
	VkBaseOutStructure *s = (VkBaseOutStructure *)head;
	while (s && s->sType != type) s = s->pNext;
	return s;
}

static void disguise(VkPhysicalDeviceProperties *p) {
	p->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
	p->limits.nonCoherentAtomSize = 256;
	strcpy(p->deviceName, "llvmpipe as a discrete GPU");
}

static void GetPhysicalDeviceProperties(VkPhysicalDevice d, VkPhysicalDeviceProperties *p) {
	realGetPhysicalDeviceProperties(d, p);
	disguise(p);
}

static void GetPhysicalDeviceProperties2(VkPhysicalDevice d, VkPhysicalDeviceProperties2 *p) {
	realGetPhysicalDeviceProperties2(d, p);
	disguise(&p->properties);
	VkPhysicalDeviceSubgroupProperties *subgroup = chained(p, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
	if (subgroup && setting("DISCRETE_NO_QUADS", 0)) subgroup->supportedOperations &= ~VK_SUBGROUP_FEATURE_QUAD_BIT;
	VkPhysicalDeviceVulkan11Properties *core = chained(p, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
	if (core && setting("DISCRETE_NO_QUADS", 0)) core->subgroupSupportedOperations &= ~VK_SUBGROUP_FEATURE_QUAD_BIT;
}

// Memory.

enum { LOCAL, HIDDEN, COHERENT, CACHED, TYPES };
enum { FOR_IMAGES = 1 << LOCAL | 1 << HIDDEN, FOR_BUFFERS = (1 << TYPES) - 1 };

static void GetPhysicalDeviceMemoryProperties(VkPhysicalDevice d, VkPhysicalDeviceMemoryProperties *p) {
	realGetPhysicalDeviceMemoryProperties(d, p);
	VkDeviceSize size = p->memoryHeaps[0].size, local = setting("DISCRETE_CARVE_OUT_MIB", size >> 20) << 20;
	*p = (VkPhysicalDeviceMemoryProperties){
		.memoryHeapCount = 2, .memoryHeaps = {{local, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {size, 0}},
		.memoryTypeCount = TYPES, .memoryTypes = {
			[LOCAL] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
			[HIDDEN] = {0, 1},
			[COHERENT] = {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 1},
			[CACHED] = {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1},
		},
	};
}

static void GetPhysicalDeviceMemoryProperties2(VkPhysicalDevice d, VkPhysicalDeviceMemoryProperties2 *p) {
	realGetPhysicalDeviceMemoryProperties2(d, p);
	GetPhysicalDeviceMemoryProperties(d, &p->memoryProperties);
}

static void GetBufferMemoryRequirements(VkDevice d, VkBuffer b, VkMemoryRequirements *r) {
	realGetBufferMemoryRequirements(d, b, r);
	r->memoryTypeBits = FOR_BUFFERS;
}

static void GetBufferMemoryRequirements2(VkDevice d, const VkBufferMemoryRequirementsInfo2 *b, VkMemoryRequirements2 *r) {
	realGetBufferMemoryRequirements2(d, b, r);
	r->memoryRequirements.memoryTypeBits = FOR_BUFFERS;
}

static void GetImageMemoryRequirements(VkDevice d, VkImage i, VkMemoryRequirements *r) {
	realGetImageMemoryRequirements(d, i, r);
	r->memoryTypeBits = FOR_IMAGES;
}

static void GetImageMemoryRequirements2(VkDevice d, const VkImageMemoryRequirementsInfo2 *i, VkMemoryRequirements2 *r) {
	realGetImageMemoryRequirements2(d, i, r);
	r->memoryRequirements.memoryTypeBits = FOR_IMAGES;
}

typedef struct Memory {
	struct Memory *next;
	VkDevice device;
	VkDeviceMemory handle;
	VkDeviceSize size;
	uint32_t type;
	char *bytes, *seen; // by the device, and by the CPU
} Memory;

static Memory *memories;

static Memory *find(VkDeviceMemory handle) {
	pthread_mutex_lock(&lock);
	Memory *m = memories;
	while (m && m->handle != handle) m = m->next;
	pthread_mutex_unlock(&lock);
	return m;
}

static VkResult AllocateMemory(VkDevice d, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *a,
		VkDeviceMemory *handle) {
	VkDeviceSize size = info->allocationSize, local = size;
	VkImportMemoryHostPointerInfoEXT *import = chained(info, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT);
	char *pages = import ? import->pHostPointer : NULL;
	int taken = 0;
	pthread_mutex_lock(&lock);
	for (Memory *m = memories; m; m = m->next) {
		local += m->device == d && m->type == LOCAL ? m->size : 0;
		taken |= pages && m->bytes < pages + size && pages < m->bytes + m->size;
	}
	pthread_mutex_unlock(&lock);
	if (taken || (pages && info->memoryTypeIndex != COHERENT)) return VK_ERROR_INVALID_EXTERNAL_HANDLE;
	if (info->memoryTypeIndex == LOCAL && local > setting("DISCRETE_HEAP_MIB", 1 << 20) << 20)
		return VK_ERROR_OUT_OF_DEVICE_MEMORY;
	if (info->memoryTypeIndex == CACHED && setting("DISCRETE_NO_CACHED", 0)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;

	VkMemoryAllocateInfo plain = *info;
	plain.memoryTypeIndex = 0;
	VkResult result = realAllocateMemory(d, &plain, a, handle);
	if (result != VK_SUCCESS) return result;
	Memory *m = malloc(sizeof *m);
	*m = (Memory){.device = d, .handle = *handle, .size = size, .type = info->memoryTypeIndex};
	realMapMemory(d, *handle, 0, VK_WHOLE_SIZE, 0, (void **)&m->bytes);
	m->seen = pages ? pages : memset(m->bytes, 0xff, size);
	if (m->type == CACHED) m->seen = memset(aligned_alloc(4096, (size + 4095) / 4096 * 4096), 0xff, size);
	pthread_mutex_lock(&lock);
	m->next = memories;
	memories = m;
	pthread_mutex_unlock(&lock);
	return VK_SUCCESS;
}

static VkResult GetMemoryHostPointerPropertiesEXT(VkDevice d, VkExternalMemoryHandleTypeFlagBits type, const void *pages,
		VkMemoryHostPointerPropertiesEXT *p) {
	VkResult result = realGetMemoryHostPointerPropertiesEXT(d, type, pages, p);
	p->memoryTypeBits = 1 << COHERENT;
	return result;
}

static void FreeMemory(VkDevice d, VkDeviceMemory handle, const VkAllocationCallbacks *a) {
	Memory *m = find(handle), **link = &memories;
	if (m) {
		pthread_mutex_lock(&lock);
		while (*link != m) link = &(*link)->next;
		*link = m->next;
		pthread_mutex_unlock(&lock);
		if (m->type == CACHED) free(m->seen);
		free(m);
	}
	realFreeMemory(d, handle, a);
}

static VkResult MapMemory(VkDevice d, VkDeviceMemory handle, VkDeviceSize offset, VkDeviceSize size,
		VkMemoryMapFlags flags, void **at) {
	Memory *m = find(handle);
	if (m->type < COHERENT) return VK_ERROR_MEMORY_MAP_FAILED;
	*at = m->seen + offset;
	return VK_SUCCESS;
}

static void UnmapMemory(VkDevice d, VkDeviceMemory handle) {}

static VkResult move(uint32_t count, const VkMappedMemoryRange *r, int toDevice) {
	for (; count > 0; count--, r++) {
		Memory *m = find(r->memory);
		char *bytes = m->bytes + r->offset, *seen = m->seen + r->offset;
		memmove(toDevice ? bytes : seen, toDevice ? seen : bytes, r->size == VK_WHOLE_SIZE ? m->size - r->offset : r->size);
	}
	return VK_SUCCESS;
}

static VkResult FlushMappedMemoryRanges(VkDevice d, uint32_t n, const VkMappedMemoryRange *r) { return move(n, r, 1); }
static VkResult InvalidateMappedMemoryRanges(VkDevice d, uint32_t n, const VkMappedMemoryRange *r) { return move(n, r, 0); }

// Queues. All the work goes to lavapipe's one, in the order of its submission.

static uint32_t transferQueues(void) { return setting("DISCRETE_TRANSFER_QUEUES", 2); }

static VkQueueFamilyProperties family(VkPhysicalDevice d, uint32_t index) {
	VkQueueFamilyProperties f = {VK_QUEUE_TRANSFER_BIT, transferQueues(), 0, {16, 16, 8}};
	if (index == 0) realGetPhysicalDeviceQueueFamilyProperties(d, &(uint32_t){1}, &f);
	return f;
}

static void countFamilies(uint32_t *count, const void *list) {
	uint32_t all = transferQueues() > 0 ? 2 : 1;
	if (!list || *count > all) *count = all;
}

static void GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice d, uint32_t *count, VkQueueFamilyProperties *list) {
	countFamilies(count, list);
	for (uint32_t i = 0; list && i < *count; i++) list[i] = family(d, i);
}

static void GetPhysicalDeviceQueueFamilyProperties2(VkPhysicalDevice d, uint32_t *count, VkQueueFamilyProperties2 *list) {
	countFamilies(count, list);
	for (uint32_t i = 0; list && i < *count; i++) list[i].queueFamilyProperties = family(d, i);
}

static int isRobust(const VkDeviceCreateInfo *info) {
	VkPhysicalDeviceImageRobustnessFeatures *image = chained(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_ROBUSTNESS_FEATURES);
	return info->pEnabledFeatures && info->pEnabledFeatures->robustBufferAccess && image && image->robustImageAccess;
}

static VkResult CreateDevice(VkPhysicalDevice d, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *a, VkDevice *device) {
	if (setting("DISCRETE_ONLY_ROBUST", 0) && !isRobust(info)) return VK_ERROR_FEATURE_NOT_PRESENT;
	VkDeviceCreateInfo plain = *info;
	plain.queueCreateInfoCount = 1;
	return realCreateDevice(d, &plain, a, device);
}

static VkResult CreateCommandPool(VkDevice d, const VkCommandPoolCreateInfo *info, const VkAllocationCallbacks *a,
		VkCommandPool *pool) {
	VkCommandPoolCreateInfo plain = *info;
	plain.queueFamilyIndex = 0;
	return realCreateCommandPool(d, &plain, a, pool);
}

typedef struct Queue {
	VK_LOADER_DATA loader;
	struct Queue *next;
	VkQueue real;
} Queue;

static Queue *queues;

static void GetDeviceQueue(VkDevice d, uint32_t family, uint32_t index, VkQueue *handle) {
	realGetDeviceQueue(d, 0, 0, handle);
	if (family == 0) return;
	Queue *q = malloc(sizeof *q);
	pthread_mutex_lock(&lock);
	*q = (Queue){{ICD_LOADER_MAGIC}, queues, *handle};
	*handle = (VkQueue)(queues = q);
	pthread_mutex_unlock(&lock);
}

static VkResult QueueSubmit(VkQueue handle, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
	pthread_mutex_lock(&lock);
	Queue *q = queues;
	while (q && (VkQueue)q != handle) q = q->next;
	VkResult result = realQueueSubmit(q ? q->real : handle, count, submits, fence);
	pthread_mutex_unlock(&lock);
	return result;
}

static VkResult GetQueryPoolResults(VkDevice d, VkQueryPool pool, uint32_t first, uint32_t count, size_t size, void *data,
		VkDeviceSize stride, VkQueryResultFlags flags) {
	VkResult result = realGetQueryPoolResults(d, pool, first, count, size, data, stride, flags);
	for (uint32_t i = 0; setting("DISCRETE_FLAT_TIMESTAMPS", 0) && i + 1 < count; i++)
		memcpy((char *)data + i * stride, (char *)data + (count - 1) * stride, stride);
	return result;
}

// The loader's interface.

static PFN_vkVoidFunction replace(const char *name, PFN_vkVoidFunction real);

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice d, const char *name) { return replace(name, realGetDeviceProcAddr(d, name)); }

static PFN_vkVoidFunction replace(const char *name, PFN_vkVoidFunction real) {
#define REPLACE(own) \
	if (real && (!strcmp(name, "vk" #own) || !strcmp(name, "vk" #own "KHR"))) { \
		if (!real##own) real##own = (PFN_vk##own)real; \
		return (PFN_vkVoidFunction)own; \
	}
	REPLACED(REPLACE)
	return real;
}

static void *lavapipe(const char *symbol) {
	void *library = dlopen("libvulkan_lvp.so", RTLD_NOW);
	if (!library) {
		fprintf(stderr, "%s\n", dlerror());
		abort();
	}
	return dlsym(library, symbol);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
	if (*version > 5) *version = 5;
	return ((PFN_vkNegotiateLoaderICDInterfaceVersion)lavapipe(__func__))(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
	return replace(name, ((PFN_vkGetInstanceProcAddr)lavapipe(__func__))(instance, name));
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char *name) {
	return replace(name, ((PFN_vkGetInstanceProcAddr)lavapipe(__func__))(instance, name));
}
