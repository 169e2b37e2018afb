package compute

import (
	"fmt"
	"image"

	"github.com/vkfx/vkfx/internal/plan"
)

// This file is for hosts that name rectangles. Sizes are then only numbers to a plan, and its
// images are made with room for the pictures that the whole image would give.

// place makes a port a rectangle of its image.
func (p *port) place(r image.Rectangle) error {
	if r == (image.Rectangle{}) {
		return nil
	}
	if r.Empty() || !r.In(image.Rectangle{Max: p.Size}) {
		return fmt.Errorf("the rectangle %v is empty, or not within its %dx%d image", r, p.Size.X, p.Size.Y)
	}
	p.host.room, p.host.corner, p.Size = p.Size, r.Min, r.Size()
	return nil
}

func larger(a, b image.Point) image.Point { return image.Pt(max(a.X, b.X), max(a.Y, b.Y)) }

// roomOf returns the largest size of the images that rectangles lie in, or zero.
func roomOf(ports []port) (size image.Point) {
	for i := range ports {
		size = larger(size, ports[i].host.room)
	}
	return size
}

func (p *ports) room() image.Point { return larger(roomOf(p.inputs), roomOf(p.outputs)) }

// MaxExtent reports whether a host has named a rectangle, and returns the largest that an input's can be.
// Sizes may then change on every frame, so an effect should not choose its shaders or constants by them.
func (g *Graph) MaxExtent() (size image.Point, resizes bool) { return roomOf(g.inputs), g.shape.Roomy }

func (p *ports) of(r *plan.Resource) port {
	all := p.inputs
	if r.Role == Output {
		all = p.outputs
	}
	found, _ := findPort(all, r.Name)
	return found
}

func (p *ports) corner(r *plan.Resource) image.Point { return p.of(r).host.corner }

// capacity returns the size of an image for a picture that grows with the rectangles. It is twice
// what they would make it at their largest, since some effects reduce by whole factors.
func (p *ports) capacity(picture image.Point) image.Point {
	size, room := picture, p.room()
	for _, all := range [...][]port{p.inputs, p.outputs} {
		for i := range all {
			if whole, part := all[i].host.room, all[i].Size; whole != (image.Point{}) {
				size = larger(size, image.Pt(min(2*(picture.X+1)*whole.X/part.X, room.X), min(2*(picture.Y+1)*whole.Y/part.Y, room.Y)))
			}
		}
	}
	return size
}
