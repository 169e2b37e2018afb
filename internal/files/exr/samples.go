package exr

import (
	"image"
	"math"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
	"github.com/vkfx/vkfx/internal/pixel"
)

func toFloat(sample []byte, kind compress.Type) float32 {
	switch kind {
	case compress.Half:
		return float16.Frombits(le.Uint16(sample)).Float32()
	case compress.Float:
		return math.Float32frombits(le.Uint32(sample))
	}
	return float32(le.Uint32(sample))
}

// putFloat stores a half or a float.
func putFloat(sample []byte, kind compress.Type, v float32) {
	if kind == compress.Half {
		le.PutUint16(sample, float16.Fromfloat32(v).Bits())
	} else {
		le.PutUint32(sample, math.Float32bits(v))
	}
}

// halfPixelBytes is the size of an RGBA16F pixel. The other formats, of 4 and 16 bytes, hold floats.
const halfPixelBytes = 8

// scatter converts consecutive samples into one component of pixels of step bytes. Only halves go into halves.
func scatter(to []byte, step int, from []byte, kind compress.Type) {
	switch {
	case step == halfPixelBytes:
		for ; len(from) >= 8 && len(to) >= 32; from, to = from[8:], to[32:] {
			four := le.Uint64(from)
			le.PutUint16(to, uint16(four))
			le.PutUint16(to[8:], uint16(four>>16))
			le.PutUint16(to[16:], uint16(four>>32))
			le.PutUint16(to[24:], uint16(four>>48))
		}
		for i := range len(from) / 2 {
			le.PutUint16(to[i*step:], le.Uint16(from[2*i:]))
		}
	case kind == compress.Float:
		for i := range len(from) / 4 {
			le.PutUint32(to[i*step:], le.Uint32(from[4*i:]))
		}
	default:
		for i := range len(from) / kind.Bytes() {
			le.PutUint32(to[i*step:], math.Float32bits(toFloat(from[i*kind.Bytes():], kind)))
		}
	}
}

// gather fills to with one component of pixels of step bytes.
func gather(to, from []byte, step int) {
	if step != halfPixelBytes {
		for i := range len(to) / 4 {
			le.PutUint32(to[4*i:], le.Uint32(from[i*step:]))
		}
		return
	}
	for ; len(to) >= 8 && len(from) >= 32; to, from = to[8:], from[32:] {
		le.PutUint64(to, uint64(le.Uint16(from))|uint64(le.Uint16(from[8:]))<<16|
			uint64(le.Uint16(from[16:]))<<32|uint64(le.Uint16(from[24:]))<<48)
	}
	for i := range len(to) / 2 {
		le.PutUint16(to[2*i:], le.Uint16(from[i*step:]))
	}
}

// sampleType is that of a frame's components.
func sampleType(format pixel.Format) compress.Type {
	if format == pixel.RGBA16F {
		return compress.Half
	}
	return compress.Float
}

// plane is all the samples of one channel, in the type that they are stored as.
type plane struct {
	compress.Channel
	grid image.Rectangle // the data window in samples
	pix  []byte
}

func (p *plane) bytes() int64 {
	return codec.Area(p.grid.Size()) * int64(p.Type.Bytes())
}

func (p *plane) row(y int) []byte {
	stride := p.grid.Dx() * p.Type.Bytes()
	return p.pix[(y-p.grid.Min.Y)*stride:][:stride]
}

// set takes the samples of some pixels within the data window.
func (p *plane) set(pixels image.Rectangle, rows compress.Plane) {
	corner := p.Grid(pixels).Min
	for y, row := range rows {
		copy(p.row(corner.Y + y)[(corner.X-p.grid.Min.X)*p.Type.Bytes():], row)
	}
}

// get gives the samples of some lines that are at least as wide as the data
// window. Outside it they are zero.
func (p *plane) get(pixels image.Rectangle, rows compress.Plane) {
	corner := p.Grid(pixels).Min
	for i, row := range rows {
		clear(row)
		if y := corner.Y + i; y >= p.grid.Min.Y && y < p.grid.Max.Y {
			copy(row[(p.grid.Min.X-corner.X)*p.Type.Bytes():], p.row(y))
		}
	}
}

func (p *plane) floats() []float32 {
	values := make([]float32, codec.Area(p.grid.Size()))
	for i := range values {
		values[i] = toFloat(p.pix[i*p.Type.Bytes():], p.Type)
	}
	return values
}
