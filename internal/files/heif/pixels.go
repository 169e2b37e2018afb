package heif

import (
	"encoding/binary"
	"errors"
	"image"
	"unsafe"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Values of heif_colorspace, heif_chroma and heif_channel.
const (
	rgbSpace    = 1
	rgba8       = 11
	rgb16       = 12 // big-endian, as is rgba16
	rgba16      = 13
	interleaved = 10
)

// layout returns what the library is asked to decode to, and how many samples a pixel then has.
// Older versions can't add alpha to more than 8 bits.
func (l *library) layout(h handle) (chroma int32, samples int) {
	switch {
	case l.bits(h) <= 8:
		return rgba8, 4
	case l.hasAlpha(h) != 0:
		return rgba16, 4
	}
	return rgb16, 3
}

// frame decodes a picture, and copies it out of the library's memory as RGBA8 or RGBA16 with straight alpha.
func (l *library) frame(h handle, size image.Point) (f pixel.Frame, _ error) {
	var d decoded
	chroma, samples := l.layout(h)
	if err := l.decode(h, &d, rgbSpace, chroma, 0).err(); err != nil {
		return f, err
	}
	defer l.releaseImage(d)
	if image.Pt(int(l.planeWidth(d, interleaved)), int(l.planeHeight(d, interleaved))) != size {
		return f, errors.New("its picture has another size than it says")
	}
	depth, bits := 2, l.planeBits(d, interleaved)
	if chroma == rgba8 {
		depth = 1
	}
	var stride int32
	first, rowBytes := l.plane(d, interleaved, &stride), size.X*samples*depth
	if first == nil || int(stride) < rowBytes || depth == 2 && (bits < 8 || bits > 16) {
		return f, errors.New("libheif gave pixels of an unexpected kind")
	}
	plane := unsafe.Slice(first, int(stride)*(size.Y-1)+rowBytes)

	f = codec.NewFrame(size, codec.Sample(depth).Format(), pixel.Straight)
	for y := range size.Y {
		dst, src := codec.Row(f, y), plane[y*int(stride):][:rowBytes]
		if depth == 1 {
			copy(dst, src)
		} else {
			widen(dst, src, samples, uint32(bits))
		}
	}
	if l.premultiplied(h) != 0 {
		codec.Unpremultiply(f, 3, f)
	}
	return f, nil
}

// widen scales a row of RGB or RGBA to the full range of 16-bit RGBA.
func widen(dst, src []byte, samples int, bits uint32) {
	full := uint32(1)<<bits - 1
	for ; len(dst) > 0; dst, src = dst[8:], src[2*samples:] {
		dst[6], dst[7] = 0xff, 0xff
		for c := range samples {
			v := min(uint32(binary.BigEndian.Uint16(src[2*c:])), full)
			binary.LittleEndian.PutUint16(dst[2*c:], uint16((v*0xffff+full/2)/full))
		}
	}
}
