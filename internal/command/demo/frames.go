// Package demo shows the effects on the built-in scene.
package demo

import (
	"encoding/binary"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/scene"
	"github.com/vkfx/vkfx/passes"
)

// Frames renders the scene's colour, depth and skin mask as a graph's inputs.
func Frames(size image.Point, seconds float64) compute.Frames {
	s := scene.Render(size.X, size.Y, seconds)
	frame := func(format compute.Format, values []float32) compute.Frame {
		f := compute.NewFrame(compute.Layout{Size: size, Format: format, Alpha: compute.Opaque})
		_, _ = binary.Encode(f.Planes[0].Pix, binary.LittleEndian, values) // the frame was made to fit
		return f
	}
	return compute.Frames{
		compute.Color:     frame(compute.RGBA32F, s.Color),
		passes.DepthInput: frame(compute.Gray32F, s.Depth),
		passes.MaskInput:  frame(compute.Gray32F, s.Mask),
	}
}
