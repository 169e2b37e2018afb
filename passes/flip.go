package passes

import (
	"image"

	"github.com/vkfx/vkfx/compute"
)

// Flip mirrors the picture, exactly.
type Flip struct {
	Direction FlipDirection
}

// FlipDirection is the axis along which [Flip] moves pixels.
type FlipDirection uint8

// The directions.
const (
	Horizontal FlipDirection = iota // left and right change places
	Vertical
)

var flipDirections = []string{Horizontal: "horizontal", Vertical: "vertical"}

// Declare implements [Declared].
func (e *Flip) Declare(d *Declaration) {
	d.Effect("flip", "Mirrors the picture.", "flip")
	Choose(d, &e.Direction, "direction", flipDirections, "horizontal swaps left and right")
}

// Add implements [Effect].
func (e Flip) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	m := viewOf(image.Rectangle{Max: img.Size()})
	if e.Direction == Horizontal {
		m.Origin[0], m.Right[0] = float64(m.Size.X), -1
	} else {
		m.Origin[1], m.Down[1] = float64(m.Size.Y), -1
	}
	return g.Move("flip", img, m)
}
