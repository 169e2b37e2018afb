package plan

import (
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/spirv"
)

// A Resource is an image or a buffer that a plan uses.
type Resource struct {
	Name string
	Role Role
	Content
	Packing Packing
	Port    Port // of an input or an output
	Index   int  // of a history, a storage buffer or a table

	// Exact says that a shader reaches the image by itself, so that it cannot be larger than its picture.
	Exact   bool
	sizedBy Ref // the node whose picture it holds

	frame       int // 1 more than the resource that a plane lies in, as its plane Index; or 0
	widenedFrom int // the bits that a transient frame's samples had, before they were shifted up; or 0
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
	Stored // a buffer that passes update in place, and that lasts between frames
)

func (r Role) String() string {
	return [...]string{"transient", "input", "output", "history read", "history write", "lookup", "storage"}[min(r, Stored)]
}

// Packing says how a picture lies in a resource.
type Packing uint8

// The packings.
const (
	AsIs      Packing = iota // in an image; or the resource is a shader's own buffer
	InWords                  // in a buffer, with whole words to a pixel
	InSamples                // in a buffer, in planes whose rows are padded to whole blocks
	InPlane                  // one plane of those, in a frame's buffer or in its own
)

// PackBlock is the pixels that an invocation packs or unpacks at a time.
const PackBlock = 8

// imageFor is 0 if a frame must stay in a buffer.
func (t Target) imageFor(f pixel.Format) spirv.ImageFormat {
	if f == pixel.RGBA16 && !t.RGBA16 {
		return 0
	}
	return pixel.Describe(f).Storage()
}

const (
	rgba8   = spirv.ImageFormat(vk.FormatR8G8B8A8Unorm)
	rgba16  = spirv.ImageFormat(vk.FormatR16G16B16A16Unorm)
	rgb10a2 = spirv.ImageFormat(vk.FormatA2B10G10R10UnormPACK32)
)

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
		r.Format = n.Port.Host.Format
	case r.Format == 0:
		r.Packing = InSamples
	case t.Software && fasterInWords(r.Format, role) && l.Bytes() <= t.StorageBuffer:
		r.Packing = InWords
	}
	return r
}

// fasterInWords reports whether a software device does better to leave a frame in its buffer than to copy it to or from
// an image. It loads a buffer a word at a time, which for four words to a pixel costs more than the copy.
func fasterInWords(f spirv.ImageFormat, role Role) bool {
	return f == rgba8 || f == spirv.RGBA32F && role == Output
}

// IsPort reports whether r is an input or an output.
func (r *Resource) IsPort() bool { return r.Role == Input || r.Role == Output }

// IsImage reports whether shaders reach r as an image, and not as a buffer.
func (r *Resource) IsImage() bool { return r.Packing == AsIs && r.Buffer == 0 }

// StartsAsZeroes reports whether r is a shader's own buffer, which is cleared before a frame writes to it.
func (r *Resource) StartsAsZeroes() bool { return r.Packing == AsIs && r.Buffer > 0 }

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
	switch {
	case r.IsPort() && !r.Port.IsHost():
		return r.Port.Layout.Format.String(), int64(r.Port.Layout.Bytes())
	case r.Packing == InSamples:
		return r.Port.Layout.Format.String() + " 16-bit", int64(r.Port.Layout.Bytes())
	case r.Packing == InPlane:
		return "plane 16-bit", int64(r.Buffer)
	case r.Buffer > 0:
		return "buffer", int64(r.Buffer)
	}
	return r.Format.String(), int64(r.Size.X) * int64(r.Size.Y) * int64(r.Format.Size())
}

func (r *Resource) isYUV() bool {
	return r.Packing == InSamples && pixel.Describe(r.Port.Layout.Format).YUV
}

func (r *Resource) blueFirst() bool {
	return r.IsPort() && pixel.Describe(r.Port.Layout.Format).BlueFirst
}

// overwritten reports whether r is an input that is also an output.
func (r *Resource) overwritten() bool { return r.Role == Input && r.Port.Host.Shared }
