package device

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/spirv"
)

// A Resource is what one binding refers to: an image, or a part of a buffer.
type Resource struct {
	Image        *Image
	Buffer       *Buffer
	Offset, Size int // in bytes; Offset is a multiple of 256, and Size 0 means the rest
}

// Bindings tie a pipeline to its resources. They are for one goroutine at a time.
type Bindings struct {
	object
	pipeline *Pipeline
	pool     vk.DescriptorPool
	set      vk.DescriptorSet
	bound    []Resource
	write    vk.WriteDescriptorSet
	image    vk.DescriptorImageInfo
	buffer   vk.DescriptorBufferInfo
}

// NewBindings makes an empty set of bindings for the pipeline.
func (p *Pipeline) NewBindings() (*Bindings, error) {
	b := &Bindings{pipeline: p, bound: make([]Resource, len(p.module.Bindings))}
	if err := p.dev.create(&b.object, b.build, func() { p.dev.api.DestroyDescriptorPool(p.dev.handle, b.pool) }); err != nil {
		return nil, fmt.Errorf("shader %s: %w", p.module.Name, err)
	}
	return b, nil
}

func (b *Bindings) build() error {
	d := b.dev
	var sizes []vk.DescriptorPoolSize
	for _, t := range descriptorTypes {
		sizes = append(sizes, vk.DescriptorPoolSize{Type: t, DescriptorCount: uint32(max(len(b.bound), 1))})
	}
	err := d.api.CreateDescriptorPool(d.handle, &vk.DescriptorPoolCreateInfo{
		SType: vk.StructureTypeDescriptorPoolCreateInfo, MaxSets: 1, PoolSizeCount: uint32(len(sizes)), PPoolSizes: &sizes[0],
	}, &b.pool)
	if err != nil {
		return d.check(err)
	}
	return d.check(d.api.AllocateDescriptorSets(d.handle, &vk.DescriptorSetAllocateInfo{
		SType: vk.StructureTypeDescriptorSetAllocateInfo, DescriptorPool: b.pool, DescriptorSetCount: 1, PSetLayouts: &b.pipeline.setLayout,
	}, &b.set))
}

// Set gives a resource to each of the module's bindings, in their order. What is
// unchanged costs nothing. No unfinished work may be using the bindings.
func (b *Bindings) Set(resources []Resource) error {
	if err := b.usable(); err != nil {
		return err
	}
	m := b.pipeline.module
	if len(resources) != len(b.bound) {
		return fmt.Errorf("shader %s has %d bindings, not %d", m.Name, len(b.bound), len(resources))
	}
	for i, r := range resources {
		if err := r.check(m.Bindings[i].Kind); err != nil {
			return fmt.Errorf("shader %s, binding %q: %w", m.Name, m.Bindings[i].Name, err)
		}
		if r != b.bound[i] {
			b.update(m.Bindings[i], r)
			b.bound[i] = r
		}
	}
	return nil
}

func (r Resource) check(kind spirv.BindingKind) error {
	switch isImage := kind == spirv.SampledImage || kind == spirv.StorageImage; {
	case isImage && r.Image != nil && r.Buffer == nil:
		return r.Image.usable()
	case !isImage && r.Buffer != nil && r.Image == nil:
		return r.Buffer.holds(r.Offset, r.Size)
	}
	return errors.New("the resource is missing or of the wrong kind")
}

func (b *Bindings) update(to spirv.Binding, r Resource) {
	b.write = vk.WriteDescriptorSet{
		SType: vk.StructureTypeWriteDescriptorSet, DstSet: b.set, DstBinding: to.Number,
		DescriptorCount: 1, DescriptorType: descriptorTypes[to.Kind],
	}
	if r.Image != nil {
		b.image = vk.DescriptorImageInfo{Sampler: r.Image.sampler, ImageView: r.Image.view, ImageLayout: vk.ImageLayoutGeneral}
		b.write.PImageInfo = &b.image
	} else {
		b.buffer = vk.DescriptorBufferInfo{Buffer: r.Buffer.handle, Offset: uint64(r.Offset), Range: uint64(r.Size)}
		if r.Size == 0 {
			b.buffer.Range = vk.WholeSize
		}
		b.write.PBufferInfo = &b.buffer
	}
	b.dev.api.UpdateDescriptorSets(b.dev.handle, 1, &b.write, 0, nil)
}

func (b *Bindings) complete() error {
	if b == nil || slices.Contains(b.bound, Resource{}) {
		return errors.New("a dispatch needs bindings that have been set")
	}
	return b.usable()
}

// Close frees the bindings, which no unfinished work may still use.
func (b *Bindings) Close() {
	if b != nil {
		b.close()
	}
}
