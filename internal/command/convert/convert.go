// Package convert changes the format, the colour and the size of frames on a device.
package convert

import (
	"context"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/passes"
)

// On returns a function that makes converters for a device. Each costs nothing until it is used.
func On(dev *device.Device) func() media.Converter {
	return func() media.Converter { return &converter{device: dev} }
}

type converter struct {
	device  *device.Device
	program *compute.Program
	size    image.Point // of the program's result
}

func (c *converter) build(g *compute.Graph) {
	passes.Chain{passes.Scale{Width: passes.Set(c.size.X), Height: passes.Set(c.size.Y)}}.Build(g)
}

func (c *converter) Convert(ctx context.Context, dst, src compute.Frame) (err error) {
	if c.program == nil {
		if c.program, err = compute.Load(c.device, c.build, compute.Options{}); err != nil {
			return err
		}
	}
	if dst.Size != c.size {
		c.size = dst.Size
		c.program.Update()
	}
	return c.program.Run(ctx, compute.Frames{compute.Color: dst}, compute.Frames{compute.Color: src})
}

func (c *converter) Close() {
	if c.program != nil {
		c.program.Close()
	}
}
