package png

import (
	"encoding/binary"
	"image"
)

// A Raster is RGBA with straight alpha, laid out as image.NRGBA or image.NRGBA64.
type Raster struct {
	Pix    []byte
	Stride int
	Size   image.Point
	Depth  int // bytes in a sample
}

func newRaster(size image.Point, depth int) Raster {
	return Raster{make([]byte, 4*depth*size.X*size.Y), 4 * depth * size.X, size, depth}
}

func (r Raster) row(y int) []byte { return r.Pix[y*r.Stride:][:4*r.Depth*r.Size.X] }

func (r Raster) image() image.Image {
	if r.Depth == 2 {
		return &image.NRGBA64{Pix: r.Pix, Stride: r.Stride, Rect: image.Rectangle{Max: r.Size}}
	}
	return &image.NRGBA{Pix: r.Pix, Stride: r.Stride, Rect: image.Rectangle{Max: r.Size}}
}

// unpack fills row y from grey, grey and alpha, RGB or RGBA. Its words reach into the line's margin.
func (r Raster) unpack(y int, from line, channels int) {
	le, dst, src := binary.LittleEndian, r.row(y), from[margin:]
	switch d := r.Depth; {
	case channels == 4:
		copy(dst, src)
	case channels == 3 && d == 1:
		for ; len(dst) >= 8 && len(src) >= 8; dst, src = dst[8:], src[6:] {
			two := le.Uint64(src)
			le.PutUint64(dst, two&0xffffff|two>>24<<32|0xff000000_ff000000)
		}
		if len(dst) > 0 {
			le.PutUint32(dst, le.Uint32(src)|0xff<<24)
		}
	case channels == 3:
		for ; len(dst) >= 8 && len(src) >= 8; dst, src = dst[8:], src[6:] {
			le.PutUint64(dst, le.Uint64(src)|0xffff<<48)
		}
	case d == 1:
		for x := range r.Size.X {
			alpha := uint32(0xff)
			if channels == 2 {
				alpha = uint32(src[2*x+1])
			}
			le.PutUint32(dst[4*x:], uint32(src[channels*x])*0x010101|alpha<<24)
		}
	default:
		for x := range r.Size.X {
			alpha := uint64(0xffff)
			if channels == 2 {
				alpha = uint64(le.Uint16(src[4*x+2:]))
			}
			le.PutUint64(dst[8*x:], uint64(le.Uint16(src[2*channels*x:]))*0x0001_0001_0001|alpha<<48)
		}
	}
}

// pack copies the first channels of each pixel in row y. Its words reach into the line's margin.
func (r Raster) pack(to line, y, channels int) {
	le, dst, src := binary.LittleEndian, to[margin:], r.row(y)
	switch keep := channels * r.Depth; {
	case channels == 4:
		copy(dst, src)
	case keep == 3:
		for ; len(src) >= 8 && len(dst) >= 8; dst, src = dst[6:], src[8:] {
			two := le.Uint64(src)
			le.PutUint64(dst, two&0xffffff|two>>32<<24)
		}
		copy(dst, src)
	case r.Depth == 1:
		for x := range r.Size.X {
			dst[x] = src[4*x]
		}
	default:
		for ; len(src) >= 8 && len(dst) >= 8; dst, src = dst[keep:], src[8:] {
			le.PutUint64(dst, le.Uint64(src))
		}
	}
}
