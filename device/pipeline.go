package device

import (
	"errors"
	"fmt"
	"slices"
	"time"
	"unsafe"

	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/spirv"
)

// A Pipeline is a module made ready to run. It belongs to its device.
type Pipeline struct {
	dev       *Device
	module    *spirv.Module
	formats   []Format // by binding; 0 where any will do
	setLayout vk.DescriptorSetLayout
	layout    vk.PipelineLayout
	handle    vk.Pipeline
	compiling time.Duration

	key   pipelineKey
	users int           // under the set's lock
	ready chan struct{} // closed once it is built, or err is set
	err   error
}

var descriptorTypes = [...]vk.DescriptorType{
	spirv.SampledImage:  vk.DescriptorTypeCombinedImageSampler,
	spirv.StorageImage:  vk.DescriptorTypeStorageImage,
	spirv.UniformBuffer: vk.DescriptorTypeUniformBuffer,
	spirv.StorageBuffer: vk.DescriptorTypeStorageBuffer,
}

func (p *Pipeline) checkLimits(constants []spirv.Constant) error {
	m, l := p.module, p.dev.info.Limits
	g := m.GroupSize(constants)
	for axis := range g {
		if g[axis] < 1 || g[axis] > l.GroupSize[axis] || g[0]*g[1]*g[2] > l.Invocations {
			return fmt.Errorf("a group size of %dx%dx%d is %w, which takes up to %d invocations", g[0], g[1], g[2], ErrUnsupported, l.Invocations)
		}
	}
	if size := m.SharedSize(constants); size > l.SharedMemory {
		return fmt.Errorf("%d bytes of shared memory are %w, which has %d", size, ErrUnsupported, l.SharedMemory)
	}
	if m.PushSize > l.PushConstants {
		return fmt.Errorf("%d bytes of push constants are %w, which has %d", m.PushSize, ErrUnsupported, l.PushConstants)
	}
	return nil
}

func (p *Pipeline) build(constants []spirv.Constant, storage []Format) error {
	d := p.dev
	if err := p.checkLimits(constants); err != nil {
		return err
	}
	for i, c := range constants {
		if slices.ContainsFunc(constants[:i], func(earlier spirv.Constant) bool { return earlier.ID == c.ID }) {
			return fmt.Errorf("constant %d is set twice", c.ID)
		}
	}
	var qualifiers []spirv.ImageFormat
	for _, f := range storage {
		if !d.Supports(f).Store {
			return fmt.Errorf("storing to %v is %w", f, ErrUnsupported)
		}
		qualifiers = append(qualifiers, formats[f].qualifier)
	}
	p.formats = make([]Format, len(p.module.Bindings))
	for i, b := range p.module.Bindings {
		if b.Kind == spirv.StorageImage && len(storage) > 0 {
			p.formats[i], storage = storage[0], storage[1:]
		}
	}
	if err := p.buildLayout(); err != nil {
		return d.check(err)
	}
	code := p.module.Code(qualifiers...)
	if len(code) == 0 {
		return errors.New("it has no code: make a module with spirv.Parse")
	}
	cache, flags := d.cache.handle, vk.PipelineCreateFlags(0)
	if !d.imported {
		flags = vk.PipelineCreateDispatchBaseBit
	}
	if d.pipelines.measuring {
		d.pipelines.alone.Lock()
		defer d.pipelines.alone.Unlock()
		cache = 0
		if d.hasStatistics() {
			flags |= vk.PipelineCreateCaptureStatisticsBitKHR
		}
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
			Module: shader, PName: vk.CString("main"), PSpecializationInfo: specialization(constants),
		},
	}, &p.handle))
}

func specialization(constants []spirv.Constant) *vk.SpecializationInfo {
	if len(constants) == 0 {
		return nil
	}
	var entries []vk.SpecializationMapEntry
	var values []uint32
	for i, c := range constants {
		entries = append(entries, vk.SpecializationMapEntry{ConstantID: c.ID, Offset: uint32(4 * i), Size: 4})
		values = append(values, c.Value)
	}
	return &vk.SpecializationInfo{
		MapEntryCount: uint32(len(entries)), PMapEntries: &entries[0],
		DataSize: uintptr(4 * len(values)), PData: unsafe.Pointer(&values[0]),
	}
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
		SType: vk.StructureTypeDescriptorSetLayoutCreateInfo, BindingCount: uint32(len(bindings)), PBindings: unsafe.SliceData(bindings),
	}, &p.setLayout)
	if err != nil {
		return err
	}
	info := vk.PipelineLayoutCreateInfo{SType: vk.StructureTypePipelineLayoutCreateInfo, SetLayoutCount: 1, PSetLayouts: &p.setLayout}
	if size := p.module.PushSize; size > 0 {
		info.PushConstantRangeCount = 1
		info.PPushConstantRanges = &vk.PushConstantRange{StageFlags: vk.ShaderStageComputeBit, Size: uint32(size)}
	}
	return d.api.CreatePipelineLayout(d.handle, &info, &p.layout)
}

func (p *Pipeline) destroy() {
	d := p.dev
	d.api.DestroyPipeline(d.handle, p.handle)
	d.api.DestroyPipelineLayout(d.handle, p.layout)
	d.api.DestroyDescriptorSetLayout(d.handle, p.setLayout)
}
