package exec

import (
	"cmp"
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// A Port is a named input or output.
type Port struct {
	Name string
	pixel.Layout
	Host HostPort // zero for a frame

	// Binding is the host's image in this frame, which a graph does not depend on.
	Binding gpu.Transition
	// Video has all of the host's images, if they are YUV. To a graph, the port is then a frame.
	Video gpu.Video
}

// A HostPort is how shaders reach a host's image.
type HostPort struct {
	plan.Host
	ImageFormat pixel.ImageFormat // the host's own, where Format may be a staging image's
	Corner      image.Point       // of the picture, if that is a rectangle of the image
	Linearize   mgl32.Vec4        // turns a depth attachment's values into distances: see ops/depth
	Lens        mgl32.Vec3        // the picture's size at a depth of 1, and 1 if it is orthographic
}

// IsHost reports whether the port is a host's image.
func (p *Port) IsHost() bool { return p.Host.Format != 0 }

// IsBound reports whether shaders reach the host's own image, and not a copy of it.
func (p *Port) IsBound() bool { return p.IsHost() && !p.Host.Staged }

func (p *Port) isVideo() bool { return p.Video.Images[0] != nil }

// Bits is the precision of the port's samples.
func (p *Port) Bits() int {
	if p.IsHost() {
		return pixel.DescribeImage(p.Host.ImageFormat).Bits
	}
	return pixel.Bits(p.Layout)
}

// Planned returns the part of the port that a plan depends on. The rest only sets uniforms.
func (p *Port) Planned() plan.Port {
	planned := plan.Port{Layout: p.Layout, Host: p.Host.Host}
	planned.Layout.Nits, planned.Layout.MotionScale = pixel.Nits{}, [2]float32{}
	return planned
}

// Ports are what a frame is given.
type Ports struct{ Inputs, Outputs []Port }

// Sort puts the ports in the order of their names, which comparing them needs.
func (p *Ports) Sort() {
	byName := func(a, b Port) int { return cmp.Compare(a.Name, b.Name) }
	slices.SortFunc(p.Inputs, byName)
	slices.SortFunc(p.Outputs, byName)
}

func (p *Ports) set(from Ports) {
	p.Inputs, p.Outputs = append(p.Inputs[:0], from.Inputs...), append(p.Outputs[:0], from.Outputs...)
}

func (p *Ports) equal(other Ports) bool {
	same := func(a, b Port) bool { return a.Name == b.Name && a.Layout == b.Layout && a.Host == b.Host }
	return slices.EqualFunc(p.Inputs, other.Inputs, same) && slices.EqualFunc(p.Outputs, other.Outputs, same)
}

func (p *Ports) setLayouts(inputs, outputs pixel.Layouts) {
	setPorts(p, inputs, outputs, func(l pixel.Layout) pixel.Layout { return l })
}

func (p *Ports) setFrames(inputs, outputs pixel.Frames) {
	setPorts(p, inputs, outputs, func(f pixel.Frame) pixel.Layout { return f.Layout })
}

func setPorts[T pixel.Layout | pixel.Frame](p *Ports, inputs, outputs map[string]T, layoutOf func(T) pixel.Layout) {
	p.Inputs, p.Outputs = p.Inputs[:0], p.Outputs[:0]
	for name, in := range inputs {
		p.Inputs = append(p.Inputs, Port{Name: name, Layout: layoutOf(in)})
	}
	for name, out := range outputs {
		p.Outputs = append(p.Outputs, Port{Name: name, Layout: layoutOf(out)})
	}
	p.Sort()
}

// FindPort returns the port that has a name.
func FindPort(ports []Port, name string) (Port, bool) {
	for i := range ports {
		if ports[i].Name == name {
			return ports[i], true
		}
	}
	return Port{}, false
}

// of returns the port of an input or an output, or a zero one.
func (p *Ports) of(r *plan.Resource) Port {
	all := p.Inputs
	if r.Role == plan.Output {
		all = p.Outputs
	}
	found, _ := FindPort(all, r.Name)
	return found
}

// The rest is for dynamic resolution, where a host names rectangles. Sizes are then only uniforms to a plan, and its
// images are made large enough for the pictures that the whole image would give.

func larger(a, b image.Point) image.Point { return image.Pt(max(a.X, b.X), max(a.Y, b.Y)) }

// MaxExtent returns the largest size of the images that rectangles lie in, or zero.
func MaxExtent(ports []Port) (size image.Point) {
	for i := range ports {
		size = larger(size, ports[i].Host.MaxExtent)
	}
	return size
}

func (p *Ports) maxExtent() image.Point { return larger(MaxExtent(p.Inputs), MaxExtent(p.Outputs)) }

func (p *Ports) corner(r *plan.Resource) image.Point { return p.of(r).Host.Corner }

// capacity returns the size of an image for a picture that grows with the rectangles. It is twice
// what they would make it at their largest, since some effects reduce by whole factors.
func (p *Ports) capacity(picture image.Point) image.Point {
	size, most := picture, p.maxExtent()
	for _, all := range [...][]Port{p.Inputs, p.Outputs} {
		for i := range all {
			if whole, part := all[i].Host.MaxExtent, all[i].Size; whole != (image.Point{}) {
				width, height := 2*(picture.X+1)*whole.X/part.X, 2*(picture.Y+1)*whole.Y/part.Y
				size = larger(size, image.Pt(min(width, most.X), min(height, most.Y)))
			}
		}
	}
	return size
}
