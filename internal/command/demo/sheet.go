package demo

import (
	"cmp"
	"context"
	"fmt"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/scene"
	"github.com/vkfx/vkfx/internal/command/sheet"
	"github.com/vkfx/vkfx/passes"
)

const (
	columns = 5
	moment  = 1.0 // seconds into the scene
	preRoll = 7   // frames before it, for effects with a history
)

// Sheet returns every effect and built-in preset on the scene, in labelled tiles of a size.
func Sheet(ctx context.Context, dev *device.Device, size image.Point, o compute.Options) (image.Image, error) {
	var frames, jittered []compute.Frames
	for i := range preRoll + 1 {
		shot := scene.Shot{Width: size.X, Height: size.Y, Seconds: moment + float64(i-preRoll)/30, Interval: 1.0 / 30}
		frames = append(frames, Frames(shot))
		frames[i]["overlay"] = lightLeak()
		shot.Raw, shot.Jitter = true, passes.Jitter(i)
		jittered = append(jittered, Frames(shot))
	}
	var tiles []sheet.Tile
	add := func(label string, chain passes.Chain) error {
		frames := frames
		if label == "taa" || label == "-p engine" {
			frames = jittered
		}
		preRoll := chain.PreRoll().InFrames(compute.Clock{}.Interval())
		img, err := render(ctx, dev, chain, frames[max(len(frames)-1-preRoll, 0):], o)
		if err != nil {
			return fmt.Errorf("%s: %w", label, err)
		}
		tiles = append(tiles, sheet.Tile{Label: label, Image: img})
		return nil
	}
	for _, effect := range passes.All() {
		text := cmp.Or(showcases[effect.Name], effect.Example)
		chain, err := Example(text)
		if err == nil {
			err = add(text, chain)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, name := range passes.Presets() {
		preset, err := passes.ReadPreset(name)
		if err == nil {
			err = add("-p "+name, passes.Chain{preset})
		}
		if err != nil {
			return nil, err
		}
	}
	return sheet.Compose(tiles, columns)
}

// showcases holds chains that show an effect on the scene better than its example alone.
var showcases = map[string]string{
	"hdrbloom":   "hdrbloom=intensity=1:radius=0.06,tonemap",
	"dof":        "dof=focus=3:aperture=0.025,tonemap",
	"vectorblur": "vectorblur=4,tonemap",
	"dither":     "dither=16",
	"crop":       "scale=320:height=180,crop=80/50/160/90",
}

func render(ctx context.Context, dev *device.Device, chain passes.Chain, frames []compute.Frames,
	o compute.Options,
) (image.Image, error) {
	program, err := compute.Load(dev, chain.Build, o)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	dst := compute.Frames{compute.Color: {Layout: compute.Layout{Format: compute.RGBA8}}}
	for _, src := range frames {
		if err := program.Run(ctx, dst, src); err != nil {
			return nil, err
		}
	}
	return dst[compute.Color].Image()
}
