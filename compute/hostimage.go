package compute

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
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
	// is read or written. It may change on any frame, and then nothing is allocated or built.
	Rect image.Rectangle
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

// A hostForm is how kernels reach a host's image. It is zero for a frame.
type hostForm struct {
	image   device.Format // of the image that they bind
	copied  bool          // whether that is a stand-in, copied from or to the host's
	shared  bool          // whether they bind it both as an input and as an output
	finish  spirv.Op      // turns a pixel into what that image must be given
	variant bool          // of that operation, if it has two
	bits    int           // of an integer format's colour

	room, corner image.Point // of the image, and of the picture in it, if that is a rectangle
}

func (h hostForm) planned() plan.Host {
	if h.image == 0 {
		return plan.Host{}
	}
	return plan.Host{Label: h.image.String(), TexelBytes: h.image.Size(), Storage: qualifiers[h.image], Copied: h.copied, Shared: h.shared, Room: h.room}
}

// hostFormats holds each format as a layout that is like it, with how to write it
// through a stand-in. One with no stand-in is no output.
var hostFormats = map[device.Format]port{
	device.RGBA8:      {host: hostForm{image: device.RGBA8, bits: 8}},
	device.BGRA8:      {Layout: Layout{Format: BGRA8}, host: hostForm{image: device.RGBA8, bits: 8}},
	device.RGBA8SRGB:  {Layout: Layout{Transfer: LinearLight}, host: hostForm{image: device.RGBA8, bits: 8, finish: spirv.OpEncode}},
	device.BGRA8SRGB:  {Layout: Layout{Format: BGRA8, Transfer: LinearLight}, host: hostForm{image: device.RGBA8, bits: 8, finish: spirv.OpEncode}},
	device.RGB10A2:    {host: hostForm{image: device.RGBA8, bits: 10, finish: spirv.OpPack10}},
	device.BGR10A2:    {host: hostForm{image: device.RGBA8, bits: 10, finish: spirv.OpPack10, variant: true}},
	device.B10G11R11F: {Layout: Layout{Format: RGBA16F, Alpha: Opaque}, host: hostForm{image: device.RGBA8, finish: spirv.OpPack11}},
	device.RGBA16:     {Layout: Layout{Format: RGBA16}, host: hostForm{image: device.RGBA16, bits: 16}},
	device.RGBA16F:    {Layout: Layout{Format: RGBA16F}, host: hostForm{image: device.RGBA16F}},
	device.RGBA32F:    {Layout: Layout{Format: RGBA32F}, host: hostForm{image: device.RGBA32F}},
	device.RG16F:      {Layout: Layout{Format: RGBA16F, Alpha: Opaque}, host: hostForm{image: device.RG16F}},
	device.RG32F:      {Layout: Layout{Format: RGBA32F, Alpha: Opaque}, host: hostForm{image: device.RG32F}},
	device.R32F:       {Layout: Layout{Format: Gray32F}, host: hostForm{image: device.R32F}},
	device.R16F:       {Layout: Layout{Format: Gray32F}, host: hostForm{image: device.R16F}},
	device.R8:         {Layout: Layout{Format: Gray32F}},
}

// port works out how a graph reads or writes the image.
func (h *HostImage) port(name string, role Role) (port, error) {
	if h.Image == nil || h.Alpha > HostOpaque {
		return port{}, errors.New("it needs an image, and a known kind of alpha")
	}
	format, usage := h.Image.Format(), h.Image.Usage()
	p, isColor := hostFormats[format]
	if !isColor {
		p.Format = Gray32F
	}
	p.name, p.Size = name, h.Image.Size()
	if p.Alpha != Opaque {
		p.Alpha = [...]Alpha{HostData: DataAlpha, HostStraight: Straight, HostPremultiplied: Premultiplied, HostOpaque: Opaque}[h.Alpha]
	}
	if h.VideoRange && p.host.bits == 10 {
		return p, fmt.Errorf("%v is always full range", format)
	}
	if h.Transfer != ByFormat && (p.Transfer != ByFormat || h.Transfer == ScRGB && format == device.B10G11R11F) {
		return p, fmt.Errorf("%v cannot hold another transfer than its own", format)
	}
	p.PixelAspect, p.MotionScale = h.PixelAspect, h.MotionScale
	p.Transfer, p.Primaries, p.Nits, p.Gamma, p.VideoRange = cmp.Or(h.Transfer, p.Transfer), h.Primaries, h.Nits, h.Gamma, h.VideoRange
	switch {
	case role == Output && p.host.image == 0:
		return p, fmt.Errorf("%v cannot be written", format)
	case role == Output && usage&device.Storage != 0:
		p.host = (hostForm{image: format, bits: p.host.bits})
		if format == device.B10G11R11F {
			p.host.finish, p.host.variant = spirv.OpPack11, true
		}
	case role == Output && usage&device.CopyTarget != 0:
		p.host.copied = true
	case role == Output:
		return p, fmt.Errorf("to be written, this %v image needs VK_IMAGE_USAGE_TRANSFER_DST_BIT, or STORAGE in a format that shaders can store", format)
	case usage&(device.Sampled|device.CopySource) == 0:
		return p, errors.New("to be read, it needs VK_IMAGE_USAGE_SAMPLED_BIT or TRANSFER_SRC")
	case h.Before.Layout == 0:
		return p, errors.New("its layout before is undefined, which gives up its contents")
	case !isColor && h.Projection == mgl32.Mat4{}:
		return p, errors.New("a depth attachment needs its Projection")
	default:
		if p.Format == BGRA8 {
			p.Format = RGBA8 // the sampler puts the channels in order
		}
		p.host, p.depth = hostForm{image: format, copied: usage&device.Sampled == 0}, depthNumbers(h.Projection)
	}
	placeErr := p.place(h.Rect) // before p is read
	return p, placeErr
}

// appendPorts appends the images' ports, in the order of their names.
func (images HostImages) appendPorts(ports []port, role Role) ([]port, error) {
	for name, img := range images {
		p, err := img.port(name, role)
		if err != nil {
			return ports, fmt.Errorf("%v %q: %w", role, name, err)
		}
		ports = append(ports, p)
	}
	return sorted(ports), nil
}

// setHost makes the ports those of a host's images.
func (p *ports) setHost(dst, src HostImages) (err error) {
	if p.inputs, err = src.appendPorts(p.inputs[:0], Input); err != nil {
		return err
	}
	if p.outputs, err = dst.appendPorts(p.outputs[:0], Output); err != nil {
		return err
	}
	for i := range p.outputs {
		out := &p.outputs[i]
		for j := range p.inputs {
			if in := &p.inputs[j]; dst[out.name].Image == src[in.name].Image && !in.host.copied && !out.host.copied {
				in.host.shared, out.host.shared = true, true
			}
		}
		for _, other := range p.outputs[:i] {
			if dst[out.name].Image == dst[other.name].Image {
				return fmt.Errorf("the outputs %q and %q are one image", other.name, out.name)
			}
		}
	}
	return nil
}

// depthNumbers inverts d = (m22 z + m23) / (m32 z + m33), with the sign that makes
// the middle of the depth range positive.
func depthNumbers(m mgl32.Mat4) mgl32.Vec4 {
	k := mgl32.Vec4{-m.At(3, 3), m.At(2, 3), m.At(3, 2), -m.At(2, 2)}
	if (k[0]/2+k[1])*(k[2]/2+k[3]) < 0 {
		k[0], k[1] = -k[0], -k[1]
	}
	return k
}
