package bench

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/internal/command/scene"
	"github.com/vkfx/vkfx/passes"
)

// shot is small because ray tracing takes longer than any effect.
var shot = scene.Shot{Width: 480, Height: 270, Seconds: 1, Interval: 1.0 / 30}

// Inputs returns the built-in scene enlarged to a layout, with its auxiliary inputs.
func Inputs(ctx context.Context, dev *device.Device, l compute.Layout) (compute.Frames, error) {
	return resampleTo(ctx, dev, demo.Frames(shot), l)
}

// dataFormats are those in which a renderer would have each kind of data.
var dataFormats = map[compute.Content]compute.Format{
	compute.DepthContent: compute.Gray32F, compute.MaskContent: compute.Gray32F,
	compute.MotionContent: compute.RGBA16F, compute.SignedContent: compute.RGBA16F,
}

// resampleTo returns frames with the colour in a layout, and any data at its size.
func resampleTo(ctx context.Context, dev *device.Device, given compute.Frames, l compute.Layout) (compute.Frames, error) {
	frames := maps.Clone(given)
	if given[compute.Color].Layout == l {
		return frames, nil
	}
	resampled := compute.Frames{compute.Color: {Layout: l}}
	var data []passes.AuxInput
	for _, in := range passes.AuxInputs() {
		if _, ok := given[in.Name]; ok && in.IsData() {
			data = append(data, in)
			resampled[in.Name] = compute.Frame{Layout: compute.Layout{Format: dataFormats[in.Content]}}
		}
	}
	resize := passes.Scale{Width: passes.Set(l.Size.X), Height: passes.Set(l.Size.Y), Filter: passes.Bilinear}
	program, err := compute.Load(dev, func(g *compute.Graph) {
		img := resize.Add(g, g.Input(compute.Color))
		g.Output(compute.Color, img)
		for _, in := range data {
			g.Output(in.Name, resize.Add(g, in.Read(g, img)))
		}
	}, compute.Options{ExtraInputs: true})
	if err != nil {
		return nil, err
	}
	defer program.Close()
	if err := program.Run(ctx, resampled, given); err != nil {
		return nil, err
	}
	maps.Copy(frames, resampled)
	// The picture may be opaque, but a frame from a pipe is not known to be.
	color := frames[compute.Color]
	color.Layout = l
	frames[compute.Color] = color
	return frames, nil
}

func (c *Config) inputsAtSizes(ctx context.Context, dev *device.Device, video bool) (all []compute.Frames, err error) {
	all, l := make([]compute.Frames, len(c.Sizes)), c.Layout
	if video {
		l = compute.Layout{Format: compute.NV12}
	}
	for i, size := range c.Sizes {
		l.Size = size
		if all[i], err = c.inputs(ctx, dev, l); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// inputs are the user's frames in a layout. The scene replaces their colour if they have none, and in the suite any
// auxiliary input that they lack.
func (c *Config) inputs(ctx context.Context, dev *device.Device, l compute.Layout) (compute.Frames, error) {
	_, hasColor := c.Given[compute.Color]
	frames := compute.Frames{}
	if !hasColor || len(c.Subjects) > 1 && !c.Sweep && c.lacksInput() {
		frames = demo.Frames(shot)
	}
	maps.Copy(frames, c.Given)
	frames, err := resampleTo(ctx, dev, frames, l)
	if err != nil || hasColor {
		return frames, err
	}
	for _, s := range slices.Concat(c.Subjects, c.Rivals) {
		if s.Err == nil {
			addPlaceholders(frames, s)
		}
	}
	return frames, nil
}

// lacksInput reports whether any subject needs an input that the user has not given.
func (c *Config) lacksInput() bool {
	layouts := compute.Layouts{}
	for name, f := range c.Given {
		layouts[name] = f.Layout
	}
	return slices.ContainsFunc(c.Subjects, func(s Subject) bool {
		_, err := compute.Compile(s.Build, layouts, s.Options)
		_, missing := errors.AsType[*compute.MissingInputError](err)
		return missing
	})
}

// addPlaceholders gives a subject the colour in place of any auxiliary input that the scene lacks.
func addPlaceholders(frames compute.Frames, s Subject) {
	// A graph that fails is left for its run to report.
	if plan, err := planview.Suppose(s.Build, frames[compute.Color].Layout, s.Options); err == nil {
		for name := range plan.Layouts(compute.Input) {
			if _, ok := frames[name]; !ok {
				frames[name] = frames[compute.Color]
			}
		}
	}
}
