package plan

import (
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/spirv"
)

// A Resource is an image or a buffer that a plan uses.
type Resource struct {
	Name string
	Role Role
	Content
	Packing Packing
	Port    Port // of an input or an output
	Index   int  // of a history or a table

	// Exact says that a shader reaches the image by itself, so that it cannot be larger than its picture.
	Exact   bool
	sizedBy Ref // the node whose picture it holds
}

// Role is what a resource is for.
type Role uint8

// The roles. A history's two resources swap roles after each frame.
const (
	Transient Role = iota
	Input
	Output
	HistoryRead
	HistoryWrite
	Lookup
)

func (r Role) String() string {
	return [...]string{"transient", "input", "output", "history read", "history write", "lookup"}[min(r, Lookup)]
}

// Packing says how a picture lies in a resource.
type Packing uint8

// The packings.
const (
	AsIs      Packing = iota // in an image; or the resource is a shader's own buffer
	InWords                  // in a buffer, a word to a pixel
	InSamples                // in a buffer, in planes whose rows are padded to whole blocks
)

// PackBlock is the pixels that an invocation packs or unpacks at a time.
const PackBlock = 8

type imageInfo struct {
	name            string
	bytes, channels int
	halves          bool
	data            bool              // whether a node may ask for it
	widened         spirv.ImageFormat // what serves where a device lacks it
}

var images = map[spirv.ImageFormat]imageInfo{
	spirv.RGBA8:   {name: "rgba8", bytes: 4, channels: 4},
	spirv.RGBA16:  {name: "rgba16", bytes: 8, channels: 4},
	spirv.RGBA16F: {name: "rgba16f", bytes: 8, channels: 4, halves: true, data: true},
	spirv.RGBA32F: {name: "rgba32f", bytes: 16, channels: 4, data: true},
	spirv.RG16F:   {name: "rg16f", bytes: 4, channels: 2, halves: true, data: true, widened: spirv.RG32F},
	spirv.RG32F:   {name: "rg32f", bytes: 8, channels: 2, data: true},
	spirv.R16F:    {name: "r16f", bytes: 2, channels: 1, halves: true, data: true, widened: spirv.R32F},
	spirv.R32F:    {name: "r32f", bytes: 4, channels: 1, data: true},
}

// DataChannels returns the channels of a format that data may have, and else 0.
func DataChannels(f spirv.ImageFormat) int {
	if !images[f].data {
		return 0
	}
	return images[f].channels
}

// frameImages hold a frame's bytes as they are.
var frameImages = map[pixel.Format]spirv.ImageFormat{
	pixel.RGBA8: spirv.RGBA8, pixel.BGRA8: spirv.RGBA8, pixel.RGBA16: spirv.RGBA16,
	pixel.RGBA16F: spirv.RGBA16F, pixel.RGBA32F: spirv.RGBA32F, pixel.Gray32F: spirv.R32F,
}

// imageFor is 0 if a frame must stay in a buffer.
func (t Target) imageFor(f pixel.Format) spirv.ImageFormat {
	if f == pixel.RGBA16 && !t.RGBA16 {
		return 0
	}
	return frameImages[f]
}

// Block is the multiple of pixels that a frame's rows are padded to on the device.
func (t Target) Block(l pixel.Layout) int {
	if t.imageFor(l.Format) == 0 {
		return PackBlock
	}
	return 1
}

// port returns the resource of an input or an output.
func (t Target) port(n *Node, role Role) Resource {
	l := n.Port.Layout
	r := Resource{Name: n.Name, Role: role, Content: Content{Size: l.Size, Format: t.imageFor(l.Format)}, Port: n.Port}
	switch {
	case n.Port.IsHost():
		r.Format = n.Port.Host.Storage
	case r.Format == 0:
		r.Packing = InSamples
	case r.Format == spirv.RGBA8 && t.Software && l.Bytes() <= t.StorageBuffer:
		r.Packing = InWords
	}
	return r
}

// IsPort reports whether r is an input or an output.
func (r *Resource) IsPort() bool { return r.Role == Input || r.Role == Output }

// IsImage reports whether shaders reach r as an image, and not as a buffer.
func (r *Resource) IsImage() bool { return r.Packing == AsIs && r.Buffer == 0 }

// Range is the bytes that shaders bind of a buffer.
func (r *Resource) Range() int {
	if r.Packing == InSamples {
		_, length := pixel.Planes(r.Port.Layout, PackBlock)
		return length
	}
	return r.Buffer
}

// Describe returns the name of r's format, and its bytes without padding.
func (r *Resource) Describe() (format string, bytes int64) {
	pixels := int64(r.Size.X) * int64(r.Size.Y)
	switch {
	case r.Port.IsHost():
		return r.Port.Host.Label, pixels * int64(r.Port.Host.TexelBytes)
	case r.IsPort():
		return r.Port.Layout.Format.String(), int64(r.Port.Layout.Bytes())
	case r.Buffer > 0:
		return "buffer", int64(r.Buffer)
	}
	return images[r.Format].name, pixels * int64(images[r.Format].bytes)
}

func (r *Resource) blueFirst() bool {
	return r.IsPort() && pixel.Describe(r.Port.Layout.Format).BlueFirst
}

// overwritten reports whether r is an input that is also an output.
func (r *Resource) overwritten() bool { return r.Role == Input && r.Port.Host.Shared }
