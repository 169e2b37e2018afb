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
	Offset, Size int         // in bytes; Offset suits the device, as any multiple of 256 does, and Size 0 means the rest
	Sampling     Sampling    // of an image in a sampler2D
	Layout       ImageLayout // of an image; 0 means the general one
}

// bytes is the length of the part of a buffer.
func (r Resource) bytes() int { return cmp.Or(r.Size, r.Buffer.size-r.Offset) }

// Bindings tie a pipeline to its resources. They are for one goroutine at a time.
type Bindings struct {
	object
	pipeline *Pipeline
	pool     vk.DescriptorPool
	set      vk.DescriptorSet
	label    *vk.DebugUtilsLabelEXT
	bound    []Resource
	write    vk.WriteDescriptorSet
	image    vk.DescriptorImageInfo
	buffer   vk.DescriptorBufferInfo
}

// NewBindings makes an empty set of bindings for a pipeline that is built. They keep it until they are closed.
func (p *Pipeline) NewBindings() (*Bindings, error) {
	b := &Bindings{pipeline: p, bound: make([]Resource, len(p.module.Bindings))}
	destroy := func() {
		p.dev.api.DestroyDescriptorPool(p.dev.handle, b.pool)
		p.Release()
	}
	if err := p.dev.create(&b.object, b.build, destroy); err != nil {
		return nil, fmt.Errorf("shader %s: %w", p.module.Name, err)
	}
	return b, nil
}

func (b *Bindings) build() error {
	d := b.dev
	b.pipeline.retain()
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
	m := b.pipeline.module
	for i, r := range resources {
		if err := b.check(r); err != nil {
			return fmt.Errorf("shader %s, binding %q: %w", m.Name, m.Bindings[i].Name, err)
		}
		if r != b.bound[i] {
			b.update(m.Bindings[i], r)
			b.bound[i] = r
		}
	}
	return nil
}

// check refuses a host's image that is closed or another device's, and a buffer past the device's limit.
// The planner keeps uniform blocks within what every device binds.
func (b *Bindings) check(r Resource) error {
	switch most := int(b.dev.Properties.Limits.MaxStorageBufferRange); {
	case r.Image != nil:
		return r.Image.usableOn(b.dev)
	case r.Buffer == nil:
		return errors.New("the resource is missing")
	case r.bytes() > most:
		return fmt.Errorf("a buffer of %d bytes is %w, which binds up to %d", r.Buffer.size, ErrUnsupported, most)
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
		layout := vk.ImageLayout(cmp.Or(r.Layout, generalLayout))
		b.image = vk.DescriptorImageInfo{Sampler: sampler, ImageView: r.Image.view, ImageLayout: layout}
		b.write.PImageInfo = &b.image
	} else {
		b.buffer = vk.DescriptorBufferInfo{Buffer: r.Buffer.handle, Offset: uint64(r.Offset), Range: uint64(r.bytes())}
		b.write.PBufferInfo = &b.buffer
	}
	b.dev.api.UpdateDescriptorSets(b.dev.handle, 1, &b.write, 0, nil)
}

// Close frees the bindings, which no unfinished work may still use.
func (b *Bindings) Close() {
	if b != nil {
		b.close()
	}
}

// Sampling says how a sampler2D reads an image. Zero is bilinear, where the device can
// filter the format, and clamps to the edge.
type Sampling uint8

// Nearest may be joined to either of the others by |.
const (
	Nearest Sampling = 1 << iota
	Repeat           // the image tiles the plane
	Mirror           // likewise, with every other copy mirrored

	samplings = Mirror | Nearest + 1
)

// Valid reports whether s is one of the six that there are.
func (s Sampling) Valid() bool { return s < samplings }

func (d *Device) makeSamplers() error {
	for s := range samplings {
		filter := vk.FilterLinear
		if s&Nearest != 0 {
			filter = vk.FilterNearest
		}
		outside := vk.SamplerAddressModeClampToEdge
		if s&Repeat != 0 {
			outside = vk.SamplerAddressModeRepeat
		} else if s&Mirror != 0 {
			outside = vk.SamplerAddressModeMirroredRepeat
		}
		err := d.api.CreateSampler(d.handle, &vk.SamplerCreateInfo{
			SType: vk.StructureTypeSamplerCreateInfo, MagFilter: filter, MinFilter: filter,
			AddressModeU: outside, AddressModeV: outside, AddressModeW: outside,
		}, &d.samplers[s])
		if err != nil {
			return d.check(err)
		}
	}
	return nil
}
