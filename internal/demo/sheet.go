package demo

import (
	"context"
	"fmt"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/sheet"
	"github.com/vkfx/vkfx/passes"
)

const (
	columns = 3
	moment  = 1.0 // seconds into the scene
	leadIn  = 6   // frames before it, for effects with a history
)

// Sheet returns every effect's example on the scene, in labelled tiles of a size.
func Sheet(ctx context.Context, dev *device.Device, size image.Point, o compute.Options) (image.Image, error) {
	var frames []compute.Frames
	for i := -leadIn; i <= 0; i++ {
		frames = append(frames, Frames(size, moment+float64(i)/30))
	}
	var tiles []sheet.Tile
	for _, effect := range passes.All() {
		img, err := render(ctx, dev, effect.Example, frames, o)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", effect.Name, err)
		}
		tiles = append(tiles, sheet.Tile{Label: effect.Example, Image: img})
	}
	return sheet.Compose(tiles, columns)
}

func render(ctx context.Context, dev *device.Device, text string, frames []compute.Frames, o compute.Options) (image.Image, error) {
	chain, err := passes.Parse(text)
	if err != nil {
		return nil, err
	}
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
