package main

import "strings"

// The binding holds these commands and every type they reach.
var commands = strings.Fields(`
	vkCreateInstance vkDestroyInstance vkEnumerateInstanceLayerProperties vkEnumerateInstanceExtensionProperties
	vkCreateDebugUtilsMessengerEXT vkDestroyDebugUtilsMessengerEXT vkSetDebugUtilsObjectNameEXT
	vkCmdBeginDebugUtilsLabelEXT vkCmdEndDebugUtilsLabelEXT vkFlushMappedMemoryRanges vkInvalidateMappedMemoryRanges
	vkEnumeratePhysicalDevices vkEnumerateDeviceExtensionProperties vkGetPhysicalDeviceProperties
	vkGetPhysicalDeviceProperties2 vkGetPhysicalDeviceMemoryProperties vkGetPhysicalDeviceQueueFamilyProperties
	vkGetPhysicalDeviceFormatProperties vkGetPhysicalDeviceFeatures2
	vkCreateDevice vkDestroyDevice vkGetDeviceProcAddr vkGetDeviceQueue
	vkDeviceWaitIdle vkQueueSubmit vkAllocateMemory vkFreeMemory vkMapMemory
	vkCreateBuffer vkDestroyBuffer vkGetBufferMemoryRequirements vkBindBufferMemory
	vkCreateImage vkDestroyImage vkGetImageMemoryRequirements vkBindImageMemory
	vkCreateImageView vkDestroyImageView vkCreateSampler vkDestroySampler
	vkCreateShaderModule vkDestroyShaderModule vkCreatePipelineCache vkDestroyPipelineCache vkGetPipelineCacheData
	vkCreateDescriptorSetLayout vkDestroyDescriptorSetLayout vkCreatePipelineLayout vkDestroyPipelineLayout
	vkCreateComputePipelines vkDestroyPipeline vkCreateDescriptorPool vkDestroyDescriptorPool
	vkAllocateDescriptorSets vkUpdateDescriptorSets vkCreateCommandPool vkDestroyCommandPool vkResetCommandPool
	vkAllocateCommandBuffers vkBeginCommandBuffer vkEndCommandBuffer
	vkCreateFence vkDestroyFence vkResetFences vkWaitForFences
	vkCreateQueryPool vkDestroyQueryPool vkGetQueryPoolResults vkCmdResetQueryPool vkCmdWriteTimestamp
	vkCmdBindPipeline vkCmdBindDescriptorSets vkCmdDispatch vkCmdDispatchBase vkCmdPipelineBarrier
	vkCmdCopyBuffer vkCmdCopyImage vkCmdCopyBufferToImage vkCmdCopyImageToBuffer vkCmdUpdateBuffer
	vkCmdClearColorImage vkCmdFillBuffer vkGetPipelineExecutableStatisticsKHR vkCreateSemaphore vkDestroySemaphore
	vkDestroySurfaceKHR vkGetPhysicalDeviceSurfaceSupportKHR vkGetPhysicalDeviceSurfaceCapabilitiesKHR
	vkGetPhysicalDeviceSurfaceFormatsKHR vkCreateSwapchainKHR vkDestroySwapchainKHR vkGetSwapchainImagesKHR
	vkAcquireNextImageKHR vkQueuePresentKHR
`)

// These types are reached only through a pNext chain or a callback.
var chained = strings.Fields(`
	VkValidationFeaturesEXT VkDebugUtilsMessengerCallbackDataEXT VkPhysicalDeviceDriverProperties
	VkPhysicalDeviceMaintenance3Properties VkImageViewUsageCreateInfo VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR
	VkPhysicalDeviceRobustness2FeaturesEXT VkPhysicalDeviceImageRobustnessFeatures VkPhysicalDeviceSubgroupProperties
`)

// Of the enum values that extensions and later versions add, the binding holds
// the results, the structure types it needs, and these.
var added = strings.Fields(`
	VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR
	VK_PIPELINE_CREATE_DISPATCH_BASE_BIT
`)

// These enums run to hundreds of values that nothing here names.
var valueless = strings.Fields(`VkDriverId VkStructureType`)

var scalars = map[string]string{
	"char": "byte", "uint8_t": "uint8", "uint32_t": "uint32", "uint64_t": "uint64", "int32_t": "int32",
	"float": "float32", "size_t": "uintptr", "VkBool32": "uint32", "VkDeviceSize": "uint64",
	"VkClearColorValue": "[4]float32", "VkPipelineExecutableStatisticValueKHR": "uint64", // unions
}
