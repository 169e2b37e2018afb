package heif

import (
	"encoding/binary"
	"errors"
	"image"
	"unsafe"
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

func (l *library) decodeRGB(h handle) (d decoded, err error) {
	chroma, _ := l.layout(h)
	err = l.decode(h, &d, rgbSpace, chroma, 0).err()
	return d, err
}

// pixels copies a decoded picture out of the library's memory.
func (l *library) pixels(h handle, d decoded, size image.Point) (image.Image, error) {
	if image.Pt(int(l.planeWidth(d, interleaved)), int(l.planeHeight(d, interleaved))) != size {
		return nil, errors.New("its picture has another size than it says")
	}
	chroma, samples := l.layout(h)
	depth, bits := 2, l.planeBits(d, interleaved)
	if chroma == rgba8 {
		depth = 1
	}
	var stride int32
	first, rowBytes := l.plane(d, interleaved, &stride), size.X*samples*depth
	if first == nil || int(stride) < rowBytes || depth == 2 && (bits < 8 || bits > 16) {
		return nil, errors.New("libheif gave pixels of an unexpected kind")
	}
	plane := unsafe.Slice(first, int(stride)*(size.Y-1)+rowBytes)

	bounds, pitch := image.Rectangle{Max: size}, 4*depth*size.X
	pix := make([]byte, pitch*size.Y)
	for y := range size.Y {
		if dst, src := pix[y*pitch:][:pitch], plane[y*int(stride):][:rowBytes]; depth == 1 {
			copy(dst, src)
		} else {
			widen(dst, src, samples, uint32(bits))
		}
	}
	switch premultiplied := l.premultiplied(h) != 0; {
	case depth == 1 && premultiplied:
		return &image.RGBA{Pix: pix, Stride: pitch, Rect: bounds}, nil
	case depth == 1:
		return &image.NRGBA{Pix: pix, Stride: pitch, Rect: bounds}, nil
	case premultiplied:
		return &image.RGBA64{Pix: pix, Stride: pitch, Rect: bounds}, nil
	}
	return &image.NRGBA64{Pix: pix, Stride: pitch, Rect: bounds}, nil
}

// widen scales a row of RGB or RGBA to the full range of 16-bit RGBA.
func widen(dst, src []byte, samples int, bits uint32) {
	full := uint32(1)<<bits - 1
	for ; len(dst) > 0; dst, src = dst[8:], src[2*samples:] {
		dst[6], dst[7] = 0xff, 0xff
		for c := range samples {
			v := min(uint32(binary.BigEndian.Uint16(src[2*c:])), full)
			binary.BigEndian.PutUint16(dst[2*c:], uint16((v*0xffff+full/2)/full))
		}
	}
}
