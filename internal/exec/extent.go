package exec

import (
	"image"

	"github.com/vkfx/vkfx/internal/plan"
)

// This file is for dynamic resolution, where a host names rectangles. Sizes are then only uniforms to a plan, and its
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
