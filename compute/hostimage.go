package compute

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/device"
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
	variant float32       // the number that it takes
	bits    int           // of an integer format's colour
}

// hostFormats holds each format as a layout that is like it, with how to write it
// through a stand-in. One with no stand-in is no output.
var hostFormats = map[device.Format]Layout{
	device.RGBA8:      {host: hostForm{image: device.RGBA8, bits: 8}},
	device.BGRA8:      {Format: BGRA8, host: hostForm{image: device.RGBA8, bits: 8}},
	device.RGBA8SRGB:  {Transfer: LinearLight, host: hostForm{image: device.RGBA8, bits: 8, finish: spirv.OpEncode}},
	device.BGRA8SRGB:  {Format: BGRA8, Transfer: LinearLight, host: hostForm{image: device.RGBA8, bits: 8, finish: spirv.OpEncode}},
	device.RGB10A2:    {host: hostForm{image: device.RGBA8, bits: 10, finish: spirv.OpPack10}},
	device.BGR10A2:    {host: hostForm{image: device.RGBA8, bits: 10, finish: spirv.OpPack10, variant: 1}},
	device.B10G11R11F: {Format: RGBA16F, Alpha: Opaque, host: hostForm{image: device.RGBA8, finish: spirv.OpPack11}},
	device.RGBA16:     {Format: RGBA16, host: hostForm{image: device.RGBA16, bits: 16}},
	device.RGBA16F:    {Format: RGBA16F, host: hostForm{image: device.RGBA16F}},
	device.RGBA32F:    {Format: RGBA32F, host: hostForm{image: device.RGBA32F}},
	device.R32F:       {Format: Gray32F, host: hostForm{image: device.R32F}},
	device.R16F:       {Format: Gray32F},
	device.R8:         {Format: Gray32F},
}

// port works out how a graph reads or writes the image.
func (h *HostImage) port(name string, role Role) (port, error) {
	if h.Image == nil || h.Alpha > HostOpaque {
		return port{}, errors.New("it needs an image, and a known kind of alpha")
	}
	format, usage := h.Image.Format(), h.Image.Usage()
	l, isColor := hostFormats[format]
	if !isColor {
		l.Format = Gray32F
	}
	if l.Size = h.Image.Size(); l.Alpha != Opaque {
		l.Alpha = [...]Alpha{HostData: DataAlpha, HostStraight: Straight, HostPremultiplied: Premultiplied, HostOpaque: Opaque}[h.Alpha]
	}
	p := port{name: name}
	switch {
	case role == Output && l.host.image == 0:
		return p, fmt.Errorf("%v cannot be written", format)
	case role == Output && usage&device.Storage != 0:
		if l.host = (hostForm{image: format, bits: l.host.bits}); format == device.B10G11R11F {
			l.host.finish, l.host.variant = spirv.OpPack11, 1
		}
	case role == Output && usage&device.CopyTarget != 0:
		l.host.copied = true
	case role == Output:
		return p, fmt.Errorf("to be written, this %v image needs VK_IMAGE_USAGE_TRANSFER_DST_BIT, or STORAGE in a format that shaders can store", format)
	case usage&(device.Sampled|device.CopySource) == 0:
		return p, errors.New("to be read, it needs VK_IMAGE_USAGE_SAMPLED_BIT or TRANSFER_SRC")
	case h.Before.Layout == 0:
		return p, errors.New("its layout before is undefined, which gives up its contents")
	case !isColor && h.Projection == mgl32.Mat4{}:
		return p, errors.New("a depth attachment needs its Projection")
	default:
		if l.Format == BGRA8 {
			l.Format = RGBA8 // the sampler puts the channels in order
		}
		l.host, p.depth = hostForm{image: format, copied: usage&device.Sampled == 0}, depthNumbers(h.Projection)
	}
	p.Layout = l
	return p, nil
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
