package hdrfile

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/x448/float16"
)

// Samples is the layout of one pixel.
type Samples uint8

// The layouts of a Raster. Half is IEEE 754 binary16 and Float is binary32.
const (
	RGBAHalf Samples = iota
	RGBAFloat
	GrayFloat
)

// Raster is an image in memory.
type Raster struct {
	Size    image.Point
	Samples Samples
	// Pix is little-endian and interleaved, with rows from the top and no padding.
	Pix []byte
	// Opaque says that every alpha is 1. Decode sets it for GrayFloat too.
	Opaque bool
}

var le = binary.LittleEndian

const (
	alpha = 3 // its place in a pixel, after red, green and blue

	halfOne  = 0x3c00
	floatOne = 0x3f800000
)

func (s Samples) sampleBytes() int {
	if s == RGBAHalf {
		return 2
	}
	return 4
}

func (s Samples) pixelBytes() int {
	if s == GrayFloat {
		return s.sampleBytes()
	}
	return 4 * s.sampleBytes()
}

func newRaster(size image.Point, samples Samples) *Raster {
	return &Raster{Size: size, Samples: samples, Pix: make([]byte, size.X*size.Y*samples.pixelBytes()), Opaque: true}
}

func (r *Raster) row(y int) []byte {
	stride := r.Size.X * r.Samples.pixelBytes()
	return r.Pix[y*stride:][:stride]
}

// rgb returns the colour of the pixel at index i, counted along the rows.
func (r *Raster) rgb(i int) (color [3]float32) {
	pixel := r.Pix[i*r.Samples.pixelBytes():]
	for c := range color {
		switch r.Samples {
		case RGBAHalf:
			color[c] = float16.Frombits(le.Uint16(pixel[2*c:])).Float32()
		case RGBAFloat:
			color[c] = math.Float32frombits(le.Uint32(pixel[4*c:]))
		case GrayFloat:
			color[c] = math.Float32frombits(le.Uint32(pixel))
		}
	}
	return color
}

func (r *Raster) fillAlpha() {
	if r.Samples == RGBAHalf {
		for i := 2 * alpha; i < len(r.Pix); i += 8 {
			le.PutUint16(r.Pix[i:], halfOne)
		}
		return
	}
	for i := 4 * alpha; i < len(r.Pix); i += 16 {
		le.PutUint32(r.Pix[i:], floatOne)
	}
}

func (r *Raster) everyAlphaIsOne() bool {
	if r.Samples == RGBAHalf {
		for i := 2 * alpha; i < len(r.Pix); i += 8 {
			if le.Uint16(r.Pix[i:]) != halfOne {
				return false
			}
		}
		return true
	}
	for i := 4 * alpha; i < len(r.Pix); i += 16 {
		if le.Uint32(r.Pix[i:]) != floatOne {
			return false
		}
	}
	return true
}
