package gpu

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/spirv"
)

// A Resource is what one binding refers to: an image, or a part of a buffer.
type Resource struct {
	Image        *Image
	Buffer       *Buffer
	Offset, Size int      // in bytes; Offset is a multiple of 256, and Size 0 means the rest
	Sampling     Sampling // of an image in a sampler2D
}

// Bindings tie a pipeline to its resources. They are for one goroutine at a time.
type Bindings struct {
	object
	pipeline *Pipeline
	holds    bool // whether they count among its users
	pool     vk.DescriptorPool
	set      vk.DescriptorSet
	label    *vk.DebugUtilsLabelEXT
	bound    []Resource
	write    vk.WriteDescriptorSet
	image    vk.DescriptorImageInfo
	buffer   vk.DescriptorBufferInfo
}

// NewBindings makes an empty set of bindings, which keep the pipeline until they are closed.
func (p *Pipeline) NewBindings() (*Bindings, error) {
	b := &Bindings{pipeline: p, bound: make([]Resource, len(p.module.Bindings))}
	destroy := func() {
		p.dev.api.DestroyDescriptorPool(p.dev.handle, b.pool)
		if b.holds {
			p.Release()
		}
	}
	if err := p.dev.create(&b.object, b.build, destroy); err != nil {
		return nil, fmt.Errorf("shader %s: %w", p.module.Name, err)
	}
	return b, nil
}

func (b *Bindings) build() error {
	d := b.dev
	if b.holds = b.pipeline.retain(); !b.holds {
		return errReleased
	}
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
		SType:          vk.StructureTypeDescriptorSetAllocateInfo,
		DescriptorPool: b.pool, DescriptorSetCount: 1, PSetLayouts: &b.pipeline.setLayout,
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
	if err := b.checkAll(resources); err != nil {
		return err
	}
	for i, r := range resources {
		if r != b.bound[i] {
			b.update(m.Bindings[i], r)
			b.bound[i] = r
		}
	}
	return nil
}

func (b *Bindings) checkAll(resources []Resource) error {
	m := b.pipeline.module
	for i, r := range resources {
		if err := b.check(i, r); err != nil {
			return fmt.Errorf("shader %s, binding %q: %w", m.Name, m.Bindings[i].Name, err)
		}
	}
	return nil
}

// offsetAlignment is the most that a device may ask of a buffer binding's offset.
const offsetAlignment = 256

// check says why r cannot be the resource of binding i.
func (b *Bindings) check(i int, r Resource) error {
	kind, format := b.pipeline.module.Bindings[i].Kind, b.pipeline.module.Bindings[i].Format
	switch isImage := kind == spirv.SampledImage || kind == spirv.StorageImage; {
	case isImage && r.Image != nil && r.Buffer == nil && r.Sampling.Valid():
		if format != 0 && format != r.Image.format {
			return fmt.Errorf("image %q is %v, and the pipeline was made for %v", r.Image.name, r.Image.format, format)
		}
		if kind == spirv.SampledImage && r.Image.usage&Sampled == 0 || kind == spirv.StorageImage && r.Image.usage&Storage == 0 {
			return fmt.Errorf("image %q lacks the usage for it", r.Image.name)
		}
		return r.Image.check(b.dev)
	case !isImage && r.Buffer != nil && r.Image == nil:
		return b.checkRange(kind, r)
	}
	return errors.New("the resource is missing or of the wrong kind")
}

func (b *Bindings) checkRange(kind spirv.BindingKind, r Resource) error {
	if err := r.Buffer.holds(b.dev, r.Offset, max(r.Size, 1)); err != nil {
		return err
	}
	if r.Size < 0 || r.Offset%offsetAlignment != 0 {
		return fmt.Errorf("%d bytes at %d: the size must not be negative, and the offset must be a multiple of %d",
			r.Size, r.Offset, offsetAlignment)
	}
	most := int(b.dev.Properties.Limits.MaxStorageBufferRange)
	if kind == spirv.UniformBuffer {
		most = int(b.dev.Properties.Limits.MaxUniformBufferRange)
	}
	if size := cmp.Or(r.Size, r.Buffer.size-r.Offset); size > most {
		return fmt.Errorf("a range of %d bytes is %w, which binds up to %d", size, ErrUnsupported, most)
	}
	return nil
}

func (b *Bindings) update(to spirv.Binding, r Resource) {
	b.write = vk.WriteDescriptorSet{
		SType: vk.StructureTypeWriteDescriptorSet, DstSet: b.set, DstBinding: to.Number,
		DescriptorCount: 1, DescriptorType: descriptorTypes[to.Kind],
	}
	if r.Image != nil {
		sampler := b.dev.samplers[r.Sampling|r.Image.forced]
		b.image = vk.DescriptorImageInfo{Sampler: sampler, ImageView: r.Image.view, ImageLayout: vk.ImageLayoutGeneral}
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

// ready checks that d can dispatch with the bindings: a resource may have been
// closed since it was set.
func (b *Bindings) ready(d *Device) error {
	if b == nil {
		return errors.New("the bindings are nil")
	}
	if err := b.usableOn(d); err != nil {
		return err
	}
	return b.checkAll(b.bound)
}

// Close frees the bindings, which no unfinished work may still use.
func (b *Bindings) Close() {
	if b != nil {
		b.close()
	}
}
