package bench

import (
	"context"
	"maps"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/internal/command/scene"
	"github.com/vkfx/vkfx/passes"
)

// shot is small because ray tracing takes longer than any effect.
var shot = scene.Shot{Width: 480, Height: 270, Seconds: 1, Interval: 1.0 / 30}

// Inputs returns the built-in scene enlarged to a layout, with its depth, motion and mask.
func Inputs(ctx context.Context, dev *device.Device, l compute.Layout) (compute.Frames, error) {
	return Fit(ctx, dev, demo.Frames(shot), l)
}

// Fit returns frames with the colour in a layout, and any depth, motion and mask at its size.
func Fit(ctx context.Context, dev *device.Device, given compute.Frames, l compute.Layout) (compute.Frames, error) {
	frames := maps.Clone(given)
	if given[compute.Color].Layout == l {
		return frames, nil
	}
	fitted := compute.Frames{compute.Color: {Layout: l}}
	resize := passes.Scale{Width: passes.Set(l.Size.X), Height: passes.Set(l.Size.Y), Filter: passes.Bilinear}
	program, err := compute.Load(dev, func(g *compute.Graph) {
		img := resize.Add(g, g.Input(compute.Color))
		g.Output(compute.Color, img)
		if g.Has(passes.MotionInput) {
			g.Output(passes.MotionInput, g.Motion(passes.MotionInput, img))
		}
		if g.Has(passes.DepthInput) {
			g.Output(passes.DepthInput, resize.Add(g, g.Depth(passes.DepthInput)))
		}
		if g.Has(passes.MaskInput) {
			g.Output(passes.MaskInput, resize.Add(g, g.Data(passes.MaskInput)))
		}
	}, compute.Options{})
	if err != nil {
		return nil, err
	}
	defer program.Close()
	for name, format := range map[string]compute.Format{passes.DepthInput: compute.Gray32F, passes.MaskInput: compute.Gray32F, passes.MotionInput: compute.RGBA16F} {
		if _, ok := given[name]; ok {
			fitted[name] = compute.Frame{Layout: compute.Layout{Format: format}}
		}
	}
	if err := program.Run(ctx, fitted, given); err != nil {
		return nil, err
	}
	maps.Copy(frames, fitted)
	// The picture may be opaque, but a frame from a pipe is not known to be.
	color := frames[compute.Color]
	color.Layout = l
	frames[compute.Color] = color
	return frames, nil
}

// inputs are the user's frames in a layout. The scene stands in for their colour, and in
// the suite for their depth and motion, if they have none.
func (c *Config) inputs(ctx context.Context, dev *device.Device, l compute.Layout) (compute.Frames, error) {
	_, hasColor := c.Given[compute.Color]
	_, hasDepth := c.Given[passes.DepthInput]
	_, hasMotion := c.Given[passes.MotionInput]
	frames := compute.Frames{}
	if !hasColor || (!hasDepth || !hasMotion) && len(c.Subjects) > 1 {
		frames = demo.Frames(shot)
	}
	maps.Copy(frames, c.Given)
	frames, err := Fit(ctx, dev, frames, l)
	if err != nil || hasColor {
		return frames, err
	}
	for _, s := range c.field(c.Subjects...) {
		supply(frames, s)
	}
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
