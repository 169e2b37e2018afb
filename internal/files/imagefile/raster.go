package imagefile

import (
	"bytes"
	"encoding/binary"
	"image"

	parallel "github.com/kovidgoyal/go-parallel"
)

// raster is RGBA with straight alpha, laid out as image.NRGBA or image.NRGBA64.
type raster struct {
	pix           []byte
	stride        int
	width, height int
	depth         int // bytes a channel: 1, or 2 with the high byte first
}

func newRaster(width, height, depth int) raster {
	return raster{make([]byte, 4*depth*width*height), 4 * depth * width, width, height, depth}
}

func (r raster) row(y int) []byte { return r.pix[y*r.stride:][:4*r.depth*r.width] }

func (r raster) bounds() image.Rectangle { return image.Rect(0, 0, r.width, r.height) }

// image shares r's pixels.
func (r raster) image() image.Image {
	if r.depth == 2 {
		return &image.NRGBA64{Pix: r.pix, Stride: r.stride, Rect: r.bounds()}
	}
	return &image.NRGBA{Pix: r.pix, Stride: r.stride, Rect: r.bounds()}
}

// full is the largest value of a channel.
func (r raster) full() uint32 { return 1<<(8*r.depth) - 1 }

// get returns the ith channel value of a row.
func (r raster) get(row []byte, i int) uint32 {
	if r.depth == 2 {
		return uint32(row[2*i])<<8 | uint32(row[2*i+1])
	}
	return uint32(row[i])
}

func (r raster) set(row []byte, i int, v uint32) {
	if r.depth == 2 {
		row[2*i], row[2*i+1] = byte(v>>8), byte(v)
	} else {
		row[i] = byte(v)
	}
}

// setAlpha copies a plane into an 8-bit raster.
func (r raster) setAlpha(plane []byte, stride int) {
	for y := range r.height {
		row := r.row(y)
		for x, a := range plane[y*stride:][:r.width] {
			row[4*x+3] = a
		}
	}
}

func (r raster) opaque() bool {
	alphas := [...]uint64{1: 0xff000000_ff000000, 2: 0xffff << 48}[r.depth]
	for y := range r.height {
		all, row := alphas, r.row(y)
		for ; len(row) >= 8; row = row[8:] {
			all &= binary.LittleEndian.Uint64(row)
		}
		if all != alphas || len(row) > 0 && row[3] != 0xff {
			return false
		}
	}
	return true
}

// gray reports whether red, green and blue are equal in every pixel.
func (r raster) gray() bool {
	d := r.depth
	for y := range r.height {
		for p := r.row(y); len(p) > 0; p = p[4*d:] {
			if !bytes.Equal(p[:2*d], p[d:3*d]) {
				return false
			}
		}
	}
	return true
}

// pack copies the first channels of each pixel in row y to dst.
func (r raster) pack(dst []byte, y, channels int) {
	src := r.row(y)
	switch keep, size := channels*r.depth, 4*r.depth; keep {
	case size:
		copy(dst, src)
	case 3:
		for x := range r.width {
			*(*[3]byte)(dst[3*x:]) = [3]byte(src[4*x:])
		}
	default:
		for x := range r.width {
			copy(dst[keep*x:][:keep], src[size*x:])
		}
	}
}

// inBands shares rows 0 to height among the processors. A panic in work is
// raised again on the caller's goroutine, where it can be caught.
func inBands(height int, work func(top, bottom int)) {
	if err := parallel.Run_in_parallel_over_range(0, work, 0, height); err != nil {
		panic(err)
	}
}

func eachRow(height int, work func(y int)) {
	inBands(height, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			work(y)
		}
	})
}
