// Package demo shows the effects on the built-in scene.
package demo

import (
	"encoding/binary"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/scene"
	"github.com/vkfx/vkfx/passes"
)

// Frames renders the scene's colour, depth, motion and skin mask as a graph's inputs.
func Frames(shot scene.Shot) compute.Frames {
	s, size := scene.Render(shot), image.Pt(shot.Width, shot.Height)
	frame := func(format compute.Format, values []float32) compute.Frame {
		f := compute.NewFrame(compute.Layout{Size: size, Format: format, Alpha: compute.Opaque})
		_, _ = binary.Encode(f.Planes[0].Pix, binary.LittleEndian, values) // the frame was made to fit
		return f
	}
	return compute.Frames{
		compute.Color:      frame(compute.RGBA32F, s.Color),
		passes.DepthInput:  frame(compute.Gray32F, s.Depth),
		passes.MotionInput: frame(compute.RGBA32F, s.Motion),
		passes.MaskInput:   frame(compute.Gray32F, s.Mask),
	}
}
