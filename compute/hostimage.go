package compute

import (
	"errors"
	"fmt"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A HostImage is an input or output of one recording.
type HostImage struct {
	Image *device.Image // from [device.Device.Wrap]
	// Before is how the host's earlier commands leave the image. An output's may be
	// zero, unless it is an input too. After is how the recording must leave it;
	// zero means as before. Of an image that is both, the input's Before and the
	// output's After count.
	Before, After device.State
	Alpha         HostAlpha
	// Projection is the matrix that a depth attachment was drawn with, from which
	// its values become distances along the view axis. It may be reversed,
	// infinite or orthographic. Leave it zero for an image of distances.
	// It also gives effects their field of view.
	Projection mgl32.Mat4
	// PixelAspect is the width of an input's pixels over their height. Zero means 1.
	PixelAspect float32

	// These say what its colours mean, as in a [Layout]. HDR10 is [PQ] in a format of 10
	// bits, and scRGB is [ScRGB] in one of halves. Nits may change on any frame.
	Transfer   Transfer
	Primaries  Primaries
	Nits       Nits
	Gamma      float32
	VideoRange bool

	// MotionScale multiplies an image of motion to give pixels: its width and height if it
	// holds UV, half of them for clip space, and negative where an axis or time runs the
	// other way. Zero means 1 and 1. It may change on any frame.
	MotionScale mgl32.Vec2

	// Rect, unless it is zero, is the part of the image that is the picture. No pixel outside it
	// is read or written. It may change on any frame, and then nothing is allocated or built,
	// unless it gives a video another size.
	Rect image.Rectangle

	// A frame of video is either a multi-planar Image, or has its luma there and its Chroma in
	// one more image or two. Before and After hold for them all. Samples of over 8 bits are in
	// the high bits where there are two planes, as in [P010], and else in the low bits.
	Chroma [2]*device.Image
	YUV    YUV
}

// HostImages are a recording's inputs or outputs, by name.
type HostImages map[string]HostImage

// HostAlpha says what a host image's fourth channel means, as [Alpha] does.
type HostAlpha uint8

// The meanings of a host's alpha.
const (
	HostData HostAlpha = iota
	HostStraight
	HostPremultiplied
	HostOpaque // an input's is known to be 1, and an output gets the picture over black
)

var hostAlphas = map[HostAlpha]Alpha{
	HostData: DataAlpha, HostStraight: Straight, HostPremultiplied: Premultiplied, HostOpaque: Opaque,
}

// layout describes the image as a frame that shaders would read alike.
func (h *HostImage) layout() (Layout, error) {
	alpha, known := hostAlphas[h.Alpha]
	if h.Image == nil || !known {
		return Layout{}, errors.New("it needs an image, and a known kind of alpha")
	}
	format := h.Image.Format()
	info := pixel.DescribeImage(format)
	l := Layout{
		Size: h.Image.Size(), Format: info.Frame, Alpha: alpha, PixelAspect: h.PixelAspect, MotionScale: h.MotionScale,
		Transfer: h.Transfer, Primaries: h.Primaries, Nits: h.Nits, Gamma: h.Gamma, VideoRange: h.VideoRange,
	}
	if !info.HasAlpha() {
		l.Alpha = Opaque
	}
	if info.SRGB {
		l.Transfer = LinearLight
	}
	switch {
	case info.PlaneOnly:
		return l, fmt.Errorf("%v can only be a plane of a video, with its chroma", format)
	case h.VideoRange && info.Packed && !info.Float:
		return l, fmt.Errorf("%v is always full range", format)
	case h.Transfer != ByFormat && info.SRGB, h.Transfer == ScRGB && info.Packed && info.Float:
		return l, fmt.Errorf("%v cannot hold another transfer than its own", format)
	}
	return l, nil
}

// port works out how a graph reads or writes the image.
func (h *HostImage) port(name string, role Role) (p exec.Port, err error) {
	if h.isVideo() {
		return h.videoPort(name, role)
	}
	if p.Layout, err = h.layout(); err != nil {
		return p, err
	}
	format, usage := h.Image.Format(), h.Image.Usage()
	info := pixel.DescribeImage(format)
	p.Name, p.Binding = name, gpu.Transition{Image: h.Image, Before: h.Before, After: h.After}
	p.Host.ImageFormat, p.Host.Format = format, format
	switch {
	case role == Output && info.Storage() == 0:
		return p, fmt.Errorf("%v cannot be written", format)
	case role == Output && usage&device.Storage != 0:
		if p.Format == BGRA8 {
			p.Format = RGBA8 // the store puts the channels in order
		}
	case role == Output && usage&device.CopyTarget != 0:
		p.Host.Format, p.Host.Staged = info.Storage(), true
	case role == Output:
		return p, fmt.Errorf("to be written, this %v image needs VK_IMAGE_USAGE_TRANSFER_DST_BIT, "+
			"or STORAGE in a format that shaders can store%s", format, storageHint(info))
	case usage&(device.Sampled|device.CopySource) == 0:
		return p, errors.New("to be read, it needs VK_IMAGE_USAGE_SAMPLED_BIT or TRANSFER_SRC")
	case h.Before.Layout == 0:
		return p, errUndefinedInput
	case info.Depth && h.Projection == mgl32.Mat4{}:
		return p, errors.New("a depth attachment needs its Projection")
	default:
		if p.Format == BGRA8 {
			p.Format = RGBA8 // the sampler puts the channels in order
		}
		p.Host.Staged, p.Host.Linearize = usage&device.Sampled == 0, linearization(h.Projection)
		p.Host.Lens = lensOf(h.Projection)
	}
	if h.Rect != (image.Rectangle{}) {
		p.Host.MaxExtent, p.Host.Corner = p.Size, h.Rect.Min
	}
	p.Size, err = h.pictureSize()
	return p, err
}

func storageHint(info *pixel.FormatInfo) string {
	if info.BlueFirst && !info.SRGB {
		return ", which for this one takes shaderStorageImageWriteWithoutFormat among the host's features"
	}
	return ""
}

var errUndefinedInput = errors.New("its layout before is undefined, which gives up its contents")

func (h *HostImage) pictureSize() (image.Point, error) {
	whole := h.Image.Size()
	switch {
	case h.Rect == image.Rectangle{}:
		return whole, nil
	case h.Rect.Empty() || !h.Rect.In(image.Rectangle{Max: whole}):
		return whole, fmt.Errorf("the rectangle %v is empty, or not within its %dx%d image", h.Rect, whole.X, whole.Y)
	}
	return h.Rect.Size(), nil
}

func (images HostImages) appendPorts(ports []exec.Port, role Role) ([]exec.Port, error) {
	for name, img := range images {
		p, err := img.port(name, role)
		if err != nil {
			return ports, fmt.Errorf("%v %q: %w", role, name, err)
		}
		ports = append(ports, p)
	}
	return ports, nil
}

// setHostPorts makes the ports those of a host's images.
func setHostPorts(p *exec.Ports, dst, src HostImages) (err error) {
	if p.Inputs, err = src.appendPorts(p.Inputs[:0], Input); err != nil {
		return err
	}
	if p.Outputs, err = dst.appendPorts(p.Outputs[:0], Output); err != nil {
		return err
	}
	p.Sort()
	for i := range p.Outputs {
		out := &p.Outputs[i]
		for j := range p.Inputs {
			if in := &p.Inputs[j]; out.Binding.Image == in.Binding.Image && in.IsBound() && out.IsBound() {
				in.Host.Shared, out.Host.Shared = true, true
			}
		}
		for _, other := range p.Outputs[:i] {
			if out.Binding.Image == other.Binding.Image {
				return fmt.Errorf("the outputs %q and %q are one image", other.Name, out.Name)
			}
		}
	}
	return nil
}

// linearization inverts d = (m22 z + m23) / (m32 z + m33), with the sign that makes
// the middle of the depth range positive.
func linearization(m mgl32.Mat4) mgl32.Vec4 {
	k := mgl32.Vec4{-m.At(3, 3), m.At(2, 3), m.At(3, 2), -m.At(2, 2)}
	if (k[0]/2+k[1])*(k[2]/2+k[3]) < 0 {
		k[0], k[1] = -k[0], -k[1]
	}
	return k
}
