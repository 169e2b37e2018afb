//go:build cgo

package main

// #include <vulkan/vulkan.h>
import "C"

import (
	_ "embed"
	"encoding/binary"
	"runtime"
	"unsafe"
)

//go:generate glslangValidator --quiet -V -g0 -o shaders/scene.vert.spv shaders/scene.vert
//go:generate glslangValidator --quiet -V -g0 -o shaders/scene.frag.spv shaders/scene.frag

var (
	//go:embed shaders/scene.vert.spv
	vertexCode []byte
	//go:embed shaders/scene.frag.spv
	fragmentCode []byte
)

const sceneDescriptor = C.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC

func (g *gpu) newLayouts(o *owner) (set C.VkDescriptorSetLayout, layout C.VkPipelineLayout, err error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	setInfo := C.VkDescriptorSetLayoutCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, bindingCount: 1,
		pBindings: pinned(&pins, C.VkDescriptorSetLayoutBinding{
			descriptorType: sceneDescriptor, descriptorCount: 1, stageFlags: C.VK_SHADER_STAGE_VERTEX_BIT | C.VK_SHADER_STAGE_FRAGMENT_BIT,
		}),
	}
	result := C.vkCreateDescriptorSetLayout(g.device, &setInfo, nil, &set)
	if err := o.own("making a set layout", result, func() { C.vkDestroyDescriptorSetLayout(g.device, set, nil) }); err != nil {
		return nil, nil, err
	}
	info := C.VkPipelineLayoutCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, setLayoutCount: 1, pSetLayouts: pinned(&pins, set),
	}
	result = C.vkCreatePipelineLayout(g.device, &info, nil, &layout)
	err = o.own("making a pipeline layout", result, func() { C.vkDestroyPipelineLayout(g.device, layout, nil) })
	return set, layout, err
}

func (g *gpu) newSet(o *owner, layout C.VkDescriptorSetLayout, scenes C.VkBuffer) (set C.VkDescriptorSet, err error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	var pool C.VkDescriptorPool
	poolInfo := C.VkDescriptorPoolCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, maxSets: 1,
		poolSizeCount: 1, pPoolSizes: pinned(&pins, C.VkDescriptorPoolSize{_type: sceneDescriptor, descriptorCount: 1}),
	}
	result := C.vkCreateDescriptorPool(g.device, &poolInfo, nil, &pool)
	if err := o.own("making a descriptor pool", result, func() { C.vkDestroyDescriptorPool(g.device, pool, nil) }); err != nil {
		return nil, err
	}
	info := C.VkDescriptorSetAllocateInfo{
		sType: C.VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, descriptorPool: pool,
		descriptorSetCount: 1, pSetLayouts: pinned(&pins, layout),
	}
	if err := check("making a descriptor set", C.vkAllocateDescriptorSets(g.device, &info, &set)); err != nil {
		return nil, err
	}
	write := C.VkWriteDescriptorSet{
		sType: C.VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, dstSet: set, descriptorCount: 1, descriptorType: sceneDescriptor,
		pBufferInfo: pinned(&pins, C.VkDescriptorBufferInfo{buffer: scenes, _range: C.VkDeviceSize(unsafe.Sizeof(scene{}))}),
	}
	C.vkUpdateDescriptorSets(g.device, 1, &write, 0, nil)
	return set, nil
}

func (g *gpu) newShader(o *owner, code []byte) (module C.VkShaderModule, err error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	// Embedded bytes need not be aligned as words.
	words := make([]C.uint32_t, len(code)/4)
	for i := range words {
		words[i] = C.uint32_t(binary.LittleEndian.Uint32(code[4*i:]))
	}
	info := C.VkShaderModuleCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, codeSize: C.size_t(len(code)), pCode: pinned(&pins, words...),
	}
	result := C.vkCreateShaderModule(g.device, &info, nil, &module)
	err = o.own("loading a shader", result, func() { C.vkDestroyShaderModule(g.device, module, nil) })
	return module, err
}

func (g *gpu) newPipeline(o *owner, pass C.VkRenderPass, layout C.VkPipelineLayout) (pipeline C.VkPipeline, err error) {
	var shaders owner
	defer shaders.close()
	vertex, err := g.newShader(&shaders, vertexCode)
	if err != nil {
		return nil, err
	}
	fragment, err := g.newShader(&shaders, fragmentCode)
	if err != nil {
		return nil, err
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	stage := func(kind C.VkShaderStageFlagBits, module C.VkShaderModule) C.VkPipelineShaderStageCreateInfo {
		return C.VkPipelineShaderStageCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
			stage: kind, module: module, pName: cString(&pins, "main"),
		}
	}
	const rgba = C.VK_COLOR_COMPONENT_R_BIT | C.VK_COLOR_COMPONENT_G_BIT | C.VK_COLOR_COMPONENT_B_BIT | C.VK_COLOR_COMPONENT_A_BIT
	unblended := C.VkPipelineColorBlendAttachmentState{colorWriteMask: rgba}
	info := C.VkGraphicsPipelineCreateInfo{
		sType: C.VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, layout: layout, renderPass: pass,
		stageCount: 2,
		pStages:    pinned(&pins, stage(C.VK_SHADER_STAGE_VERTEX_BIT, vertex), stage(C.VK_SHADER_STAGE_FRAGMENT_BIT, fragment)),
		pVertexInputState: pinned(&pins, C.VkPipelineVertexInputStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
		}),
		pInputAssemblyState: pinned(&pins, C.VkPipelineInputAssemblyStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, topology: C.VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
		}),
		pViewportState: pinned(&pins, C.VkPipelineViewportStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, viewportCount: 1, scissorCount: 1,
		}),
		pRasterizationState: pinned(&pins, C.VkPipelineRasterizationStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, cullMode: C.VK_CULL_MODE_BACK_BIT, lineWidth: 1,
		}),
		pMultisampleState: pinned(&pins, C.VkPipelineMultisampleStateCreateInfo{
			sType: C.VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, rasterizationSamples: C.VK_SAMPLE_COUNT_1_BIT,
		}),
		pDepthStencilState: pinned(&pins, C.VkPipelineDepthStencilStateCreateInfo{
			sType:           C.VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
			depthTestEnable: C.VK_TRUE, depthWriteEnable: C.VK_TRUE, depthCompareOp: C.VK_COMPARE_OP_LESS,
		}),
		pColorBlendState: pinned(&pins, C.VkPipelineColorBlendStateCreateInfo{
			sType:           C.VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
			attachmentCount: 2, pAttachments: pinned(&pins, unblended, unblended),
		}),
		pDynamicState: pinned(&pins, C.VkPipelineDynamicStateCreateInfo{
			sType:             C.VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
			dynamicStateCount: 2, pDynamicStates: pinned[C.VkDynamicState](&pins, C.VK_DYNAMIC_STATE_VIEWPORT, C.VK_DYNAMIC_STATE_SCISSOR),
		}),
	}
	result := C.vkCreateGraphicsPipelines(g.device, nil, 1, &info, nil, &pipeline)
	err = o.own("making a pipeline", result, func() { C.vkDestroyPipeline(g.device, pipeline, nil) })
	return pipeline, err
}
