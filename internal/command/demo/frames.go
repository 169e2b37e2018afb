// Package demo shows the effects on the built-in scene.
package demo

import (
	"encoding/binary"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/scene"
	"github.com/vkfx/vkfx/passes"
)

// Frames renders the scene's colour, and a frame for each built-in auxiliary input: its depth, its skin mask, its motion
// or, for any other content, its colour as a placeholder.
func Frames(shot scene.Shot) compute.Frames {
	s, size := scene.Render(shot), image.Pt(shot.Width, shot.Height)
	frame := func(format compute.Format, values []float32) compute.Frame {
		f := compute.NewFrame(compute.Layout{Size: size, Format: format, Alpha: compute.Opaque})
		_, _ = binary.Encode(f.Planes[0].Pix, binary.LittleEndian, values) // the frame was made to fit
		return f
	}
	color := frame(compute.RGBA32F, s.Color)
	rendered := map[passes.Content]compute.Frame{
		passes.DepthContent:  frame(compute.Gray32F, s.Depth),
		passes.MaskContent:   frame(compute.Gray32F, s.Mask),
		passes.MotionContent: frame(compute.RGBA32F, s.Motion),
		passes.ColorContent:  color,
		passes.SignedContent: color,
	}
	frames := compute.Frames{compute.Color: color}
	for _, in := range passes.AuxInputs() {
		frames[in.Name] = rendered[in.Content]
	}
	return frames
}
