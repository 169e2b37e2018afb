package gpu

import (
	"fmt"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/spirv"
)

// A Pipeline is a linked module made ready to run. The linker leaves it no push constants and no specialization
// constants. Its other fields are set when done is closed.
type Pipeline struct {
	dev      *Device
	key      string
	users    int // under the cache's lock
	reusable atomic.Bool
	done     chan struct{}

	module    *spirv.Module
	setLayout vk.DescriptorSetLayout
	layout    vk.PipelineLayout
	handle    vk.Pipeline
	compiling time.Duration
	err       error
}

// Module returns the module of a pipeline that has been built.
func (p *Pipeline) Module() *spirv.Module { return p.module }

var descriptorTypes = [...]vk.DescriptorType{
	spirv.SampledImage:  vk.DescriptorTypeCombinedImageSampler,
	spirv.StorageImage:  vk.DescriptorTypeStorageImage,
	spirv.UniformBuffer: vk.DescriptorTypeUniformBuffer,
	spirv.StorageBuffer: vk.DescriptorTypeStorageBuffer,
}

func (p *Pipeline) checkLimits() error {
	m, l := spv.Of(p.module), &p.dev.Properties.Limits
	if missing := m.Features() &^ p.dev.Features; missing != 0 {
		return p.dev.refuse(missing)
	}
	g, most := m.GroupSize(nil), int(l.MaxComputeWorkGroupInvocations)
	for axis := range g {
		if g[axis] < 1 || g[axis] > int(l.MaxComputeWorkGroupSize[axis]) || g[0]*g[1]*g[2] > most {
			return fmt.Errorf("a group size of %dx%dx%d is %w, which takes up to %d invocations", g[0], g[1], g[2], ErrUnsupported, most)
		}
	}
	if size := m.SharedSize(nil); size > int(l.MaxComputeSharedMemorySize) {
		return fmt.Errorf("%d bytes of shared memory are %w, which has %d", size, ErrUnsupported, l.MaxComputeSharedMemorySize)
	}
	return nil
}

func (p *Pipeline) build() error {
	d := p.dev
	if err := p.checkLimits(); err != nil {
		return err
	}
	if err := p.buildLayout(); err != nil {
		return d.check(err)
	}
	code, cache, flags := spv.Of(p.module).Words, d.cache.handle, vk.PipelineCreateFlags(0)
	if !d.imported {
		flags = vk.PipelineCreateDispatchBaseBit
	}
	if d.measuring {
		cache = 0
	}
	if d.hasStatistics() {
		flags |= vk.PipelineCreateCaptureStatisticsBitKHR
	}
	defer func(start time.Time) { p.compiling = time.Since(start) }(time.Now())
	var shader vk.ShaderModule
	err := d.api.CreateShaderModule(d.handle, &vk.ShaderModuleCreateInfo{
		SType: vk.StructureTypeShaderModuleCreateInfo, CodeSize: uintptr(4 * len(code)), PCode: &code[0],
	}, &shader)
	if err != nil {
		return d.check(err)
	}
	defer d.api.DestroyShaderModule(d.handle, shader)
	return d.check(d.api.CreateComputePipelines(d.handle, cache, 1, &vk.ComputePipelineCreateInfo{
		SType: vk.StructureTypeComputePipelineCreateInfo, Flags: flags, Layout: p.layout,
		Stage: vk.PipelineShaderStageCreateInfo{
			SType: vk.StructureTypePipelineShaderStageCreateInfo, Stage: vk.ShaderStageComputeBit,
			Module: shader, PName: vk.CString("main"),
		},
	}, &p.handle))
}

func (p *Pipeline) buildLayout() error {
	d := p.dev
	var bindings []vk.DescriptorSetLayoutBinding
	for _, b := range p.module.Bindings {
		bindings = append(bindings, vk.DescriptorSetLayoutBinding{
			Binding: b.Number, DescriptorType: descriptorTypes[b.Kind], DescriptorCount: 1, StageFlags: vk.ShaderStageComputeBit,
		})
	}
	err := d.api.CreateDescriptorSetLayout(d.handle, &vk.DescriptorSetLayoutCreateInfo{
		SType:        vk.StructureTypeDescriptorSetLayoutCreateInfo,
		BindingCount: uint32(len(bindings)), PBindings: unsafe.SliceData(bindings),
	}, &p.setLayout)
	if err != nil {
		return err
	}
	info := vk.PipelineLayoutCreateInfo{
		SType: vk.StructureTypePipelineLayoutCreateInfo, SetLayoutCount: 1, PSetLayouts: &p.setLayout,
	}
	return d.api.CreatePipelineLayout(d.handle, &info, &p.layout)
}

func (p *Pipeline) destroy() {
	d := p.dev
	d.api.DestroyPipeline(d.handle, p.handle)
	d.api.DestroyPipelineLayout(d.handle, p.layout)
	d.api.DestroyDescriptorSetLayout(d.handle, p.setLayout)
}
