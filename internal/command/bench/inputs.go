package bench

import (
	"context"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/passes"
)

// sceneSize is small because ray tracing takes longer than any effect.
var sceneSize = image.Pt(480, 270)

// Inputs returns the built-in scene enlarged to a layout, with its depth and mask.
func Inputs(ctx context.Context, dev *device.Device, l compute.Layout) (compute.Frames, error) {
	enlarge := passes.Scale{Width: passes.Set(l.Size.X), Height: passes.Set(l.Size.Y), Filter: passes.Bilinear}
	program, err := compute.Load(dev, func(g *compute.Graph) {
		g.Output(compute.Color, enlarge.Add(g, g.Input(compute.Color)))
		g.Output(passes.DepthInput, enlarge.Add(g, g.Depth(passes.DepthInput)))
		g.Output(passes.MaskInput, enlarge.Add(g, g.Data(passes.MaskInput)))
	}, compute.Options{})
	if err != nil {
		return nil, err
	}
	defer program.Close()
	data := compute.Frame{Layout: compute.Layout{Format: compute.Gray32F}}
	frames := compute.Frames{compute.Color: {Layout: l}, passes.DepthInput: data, passes.MaskInput: data}
	if err := program.Run(ctx, frames, demo.Frames(sceneSize, 1)); err != nil {
		return nil, err
	}
	// The scene is opaque, but a frame from a pipe is not known to be.
	color := frames[compute.Color]
	color.Layout = l
	frames[compute.Color] = color
	return frames, nil
}

// supply gives a subject the colour as any further input that the scene lacks.
func supply(frames compute.Frames, s Subject) {
	// A graph that fails is left for its run to report.
	if plan, err := planview.Suppose(s.Build, frames[compute.Color].Layout, s.Options); err == nil {
		for name := range plan.Layouts(compute.Input) {
			if _, ok := frames[name]; !ok {
				frames[name] = frames[compute.Color]
			}
		}
	}
}
