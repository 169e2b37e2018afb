package gpu

import (
	"fmt"
	"image"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/surface"
	"github.com/vkfx/vkfx/internal/vk"
)

// This file copies a video frame between its images and the buffer that kernels work on. That needs only transfer
// usage, no feature and no view, and never writes to a frame that a decoder still refers to.

// A Video is the images of one frame: one that is multi-planar, or one for each plane.
type Video struct {
	Images [3]*Image
	Corner image.Point // of the picture, in pixels
}

// A PackedFrame is a frame in a buffer, with its rows padded to a multiple of Block pixels.
type PackedFrame struct {
	*Buffer
	Layout pixel.Layout
	Block  int
}

// A Direction says which way a frame is copied.
type Direction uint8

// The directions.
const (
	FromImages Direction = iota
	ToImages
)

// CopyVideo copies every plane of a frame. The images are in the general layout.
func (c *Commands) CopyVideo(way Direction, v Video, f PackedFrame) {
	c.copyPlanes(way, v, f, vk.ImageLayoutGeneral)
}

func (c *Commands) copyPlanes(way Direction, v Video, f PackedFrame, layout vk.ImageLayout) {
	info := pixel.Describe(f.Layout.Format)
	shapes, _ := pixel.Planes(f.Layout, f.Block)
	for i, step := range info.Steps {
		if step == 0 {
			break
		}
		shape, texel, corner := shapes[i], step*pixel.SampleBytes(f.Layout), v.Corner
		if i > 0 {
			corner = image.Pt(corner.X>>info.Shift.X, corner.Y>>info.Shift.Y)
		}
		img, aspect := v.Images[i], vk.ImageAspectColorBit
		if isMultiPlanar := v.Images[1] == nil && info.Steps[1] > 0; isMultiPlanar {
			img, aspect = v.Images[0], vk.ImageAspectPlane0Bit<<i
		}
		c.rowsCopy = vk.BufferImageCopy{
			BufferOffset: uint64(shape.Offset), BufferRowLength: uint32(shape.Stride / texel), ImageSubresource: img.layers(),
			ImageOffset: vk.Offset3D{X: int32(corner.X), Y: int32(corner.Y)},
			ImageExtent: extent(image.Pt(shape.Width/texel, shape.Rows)),
		}
		c.rowsCopy.ImageSubresource.AspectMask = aspect
		if way == FromImages {
			c.dev.api.CmdCopyImageToBuffer(c.handle, img.handle, layout, f.handle, 1, &c.rowsCopy)
		} else {
			c.dev.api.CmdCopyBufferToImage(c.handle, f.handle, img.handle, layout, 1, &c.rowsCopy)
		}
	}
}

// CopySurface submits a copy of a frame, and does not wait. It is a submission of its own, so that the surface is
// locked only for a moment and never together with another. Barriers on the queue order it with the dispatches.
func (b *Batch) CopySurface(way Direction, s surface.Surface, f PackedFrame) error {
	c, err := b.Begin()
	if err != nil {
		return err
	}
	inCopy := copySource
	if way == ToImages {
		inCopy = copyTarget
	}
	return s.Use(vk.ImageLayout(inCopy.Layout), func(images surface.Images) error {
		if end := images.Corner.Add(f.Layout.Size); end.X > images.Size.X || end.Y > images.Size.Y {
			return fmt.Errorf("a frame that ends at %v does not fit in a surface of %v", end, images.Size)
		}
		v := Video{Corner: images.Corner}
		var changes []stateChange
		for i, from := range images.Each[:images.Count] {
			v.Images[i] = &Image{handle: from.Handle}
			// The semaphore has made every earlier write visible. The barrier only continues its wait.
			before := State{Layout: ImageLayout(from.Layout), Stages: inCopy.Stages}
			changes = append(changes, stateChange{v.Images[i], before, inCopy})
		}
		c.change(changes...)
		c.copyPlanes(way, v, f, vk.ImageLayout(inCopy.Layout))
		return b.submitInTurn(images.Each[:images.Count])
	})
}
