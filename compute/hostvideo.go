package compute

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
)

// This file describes a host's YUV images. To a graph they are a frame in a buffer, which the runtime copies
// them from or to.

func (h *HostImage) isVideo() bool {
	return h.Image != nil && (h.Chroma != [2]*device.Image{} || pixel.DescribeImage(h.Image.Format()).MultiPlanar)
}

// videoPort is [HostImage.port] for YUV.
func (h *HostImage) videoPort(name string, role Role) (p exec.Port, err error) {
	if p.Layout, err = h.videoLayout(); err != nil {
		return p, err
	}
	p.Name, p.Binding = name, gpu.Transition{Image: h.Image, Before: h.Before, After: h.After}
	p.Video = gpu.Video{Images: [3]*device.Image{h.Image, h.Chroma[0], h.Chroma[1]}, Corner: h.Rect.Min}
	for _, img := range p.Video.Images {
		switch {
		case img == nil:
		case role == Input && img.Usage()&device.CopySource == 0:
			return p, errors.New("to be read, a video's images need VK_IMAGE_USAGE_TRANSFER_SRC_BIT")
		case role == Output && img.Usage()&device.CopyTarget == 0:
			return p, errors.New("to be written, a video's images need VK_IMAGE_USAGE_TRANSFER_DST_BIT")
		}
	}
	if role == Input && h.Before.Layout == 0 {
		return p, errUndefinedInput
	}
	if p.Size, err = h.pictureSize(); err != nil {
		return p, err
	}
	grid := image.Pt(1, 1).Add(pixel.Describe(p.Format).Shift)
	if p.YUV.Fields != Progressive {
		grid.Y *= 2
	}
	if h.Rect.Min.X%grid.X != 0 || h.Rect.Min.Y%grid.Y != 0 {
		return p, fmt.Errorf("the rectangle %v would split chroma or swap fields: start it at multiples of %d and %d",
			h.Rect, grid.X, grid.Y)
	}
	return p, nil
}

func (h *HostImage) videoLayout() (l Layout, err error) {
	luma := pixel.DescribeImage(h.Image.Format())
	l = Layout{
		Format: luma.Frame, YUV: h.YUV, Alpha: Opaque, PixelAspect: h.PixelAspect,
		Transfer: h.Transfer, Primaries: h.Primaries, Nits: h.Nits, Gamma: h.Gamma,
	}
	l.YUV.Bits = cmp.Or(h.YUV.Bits, luma.Bits)
	switch {
	case luma.MultiPlanar && h.Chroma != [2]*device.Image{}:
		return l, fmt.Errorf("a %s image holds its own chroma, so it takes no other", luma.Name)
	case !luma.MultiPlanar:
		if l.Format, err = h.formatOfPlanes(); err != nil {
			return l, err
		}
	}
	switch {
	case l.YUV.Bits == 0:
		return l, fmt.Errorf("a %s image does not tell its samples' depth: give their bits", luma.Name)
	case l.YUV.Bits != cmp.Or(luma.Bits, l.YUV.Bits) || pixel.SampleBytes(l) != luma.TexelBytes:
		return l, fmt.Errorf("a %s image cannot have samples of %d bits", luma.Name, l.YUV.Bits)
	}
	return l, nil
}

// formatOfPlanes finds the frame that the separate images make.
func (h *HostImage) formatOfPlanes() (Format, error) {
	single, pair, interleaved := device.R8, device.RG8, NV12
	if h.Image.Format() != device.R8 {
		single, pair, interleaved = device.R16, device.RG16, P010
	}
	size := h.Image.Size()
	half := size.Add(image.Pt(1, 1)).Div(2)
	is := func(img *device.Image, format device.Format, size image.Point) bool {
		return img != nil && img.Format() == format && img.Size() == size
	}
	bothAre := func(size image.Point) bool { return is(h.Chroma[0], single, size) && is(h.Chroma[1], single, size) }
	switch {
	case h.Image.Format() != single:
	case is(h.Chroma[0], pair, half) && h.Chroma[1] == nil:
		return interleaved, nil
	case bothAre(half):
		return YUV420, nil
	case bothAre(image.Pt(half.X, size.Y)):
		return YUV422, nil
	case bothAre(size):
		return YUV444, nil
	}
	return 0, errors.New("luma must be r8 or r16, and chroma either one image of two such channels at half its size, " +
		"or two like luma in 4:2:0, 4:2:2 or 4:4:4")
}
