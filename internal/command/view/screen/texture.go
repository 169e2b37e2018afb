package screen

import (
	"fmt"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/view/host"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
)

var hostAlphas = map[compute.Alpha]compute.HostAlpha{
	compute.Straight: compute.HostStraight, compute.Premultiplied: compute.HostPremultiplied,
	compute.DataAlpha: compute.HostData, compute.Opaque: compute.HostOpaque,
}

// A texture is an image with what its pixels mean, which the CPU may fill.
type texture struct {
	image   *device.Image
	layout  compute.Layout
	staging [host.Slots]*gpu.Buffer
}

// hostImage returns the texture as a program's input.
func (t *texture) hostImage() compute.HostImage {
	l := t.layout
	img := compute.HostImage{
		Image: t.image, Before: device.General, Alpha: hostAlphas[l.Alpha], PixelAspect: l.PixelAspect, MotionScale: l.MotionScale,
		Transfer: l.Transfer, Primaries: l.Primaries, Nits: l.Nits, Gamma: l.Gamma, VideoRange: l.VideoRange,
	}
	if l.DepthScale != 0 {
		// An orthographic projection that divides distances by the scale.
		img.Projection = mgl32.Scale3D(1, 1, -1/l.DepthScale)
	}
	return img
}

// upload records a copy of a frame. The texture must be closed before it is
// given one of another size or format.
func (t *texture) upload(dev *gpu.Device, c *gpu.Commands, slot int, name string, f compute.Frame) (err error) {
	format := pixel.Describe(f.Format).Image()
	if format == 0 {
		return fmt.Errorf("%s: a %v frame cannot be shown", name, f.Format)
	}
	t.layout = f.Layout
	if t.image == nil {
		if t.image, err = dev.NewImage(name, format, f.Size); err != nil {
			return err
		}
	}
	if t.staging[slot] == nil {
		if t.staging[slot], err = dev.NewBuffer(name, f.Bytes(), gpu.Mapped); err != nil {
			return err
		}
	}
	mapped := compute.Frame{Layout: f.Layout}
	mapped.Planes[0] = compute.Plane{Pix: t.staging[slot].Bytes(), Stride: f.Size.X * format.Size()}
	if err := mapped.CopyFrom(f); err != nil {
		return err
	}
	c.Barrier(gpu.Compute|gpu.Transfer, gpu.Transfer, t.image)
	c.Upload(t.image, t.staging[slot], 0, f.Size.Y)
	return c.Err()
}

func (t *texture) close() {
	t.image.Close()
	for _, b := range t.staging {
		b.Close()
	}
	*t = texture{}
}

// download records a copy of the window's image, once that is ready to present.
func download(dev *gpu.Device, c *gpu.Commands, target *device.Image) (*gpu.Buffer, error) {
	if target.Usage()&device.CopySource == 0 {
		return nil, fmt.Errorf("reading the window back is %w", device.ErrUnsupported)
	}
	size := target.Size()
	b, err := dev.NewBuffer("screenshot", 4*size.X*size.Y, gpu.Mapped)
	if err != nil {
		return nil, err
	}
	transition := []gpu.Transition{{Image: target, Before: device.Present, After: device.Present}}
	c.Acquire(transition)
	c.Download(b, target, 0, size.Y)
	c.Barrier(gpu.Transfer, gpu.CPU)
	c.Release(transition)
	return b, c.Err()
}

// pictureOf copies what download has brought.
func pictureOf(b *gpu.Buffer, target *device.Image) *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: target.Size()})
	copy(img.Pix, b.Bytes())
	if pixel.DescribeImage(target.Format()).BlueFirst {
		for i := 0; i < len(img.Pix); i += 4 {
			img.Pix[i], img.Pix[i+2] = img.Pix[i+2], img.Pix[i]
		}
	}
	return img
}
