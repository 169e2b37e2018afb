// Package raster holds float images in memory, and the limits on their size.
package raster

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

// Alpha is its place in a pixel, after red, green and blue.
const Alpha = 3

const (
	halfOne  = 0x3c00
	floatOne = 0x3f800000
)

// SampleBytes is the size of one component.
func (s Samples) SampleBytes() int {
	if s == RGBAHalf {
		return 2
	}
	return 4
}

// PixelBytes is the size of one pixel.
func (s Samples) PixelBytes() int {
	if s == GrayFloat {
		return s.SampleBytes()
	}
	return 4 * s.SampleBytes()
}

// New returns a raster of zeros that is marked Opaque.
func New(size image.Point, samples Samples) *Raster {
	return &Raster{Size: size, Samples: samples, Pix: make([]byte, size.X*size.Y*samples.PixelBytes()), Opaque: true}
}

// Row returns the pixels of row y.
func (r *Raster) Row(y int) []byte {
	stride := r.Size.X * r.Samples.PixelBytes()
	return r.Pix[y*stride:][:stride]
}

// RGB returns the colour of the pixel at index i, counted along the rows.
func (r *Raster) RGB(i int) (color [3]float32) {
	pixel := r.Pix[i*r.Samples.PixelBytes():]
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

// FillAlpha sets every alpha of an RGBA raster to 1.
func (r *Raster) FillAlpha() {
	if r.Samples == RGBAHalf {
		for i := 2 * Alpha; i < len(r.Pix); i += 8 {
			le.PutUint16(r.Pix[i:], halfOne)
		}
		return
	}
	for i := 4 * Alpha; i < len(r.Pix); i += 16 {
		le.PutUint32(r.Pix[i:], floatOne)
	}
}

// EveryAlphaIsOne looks at the pixels of an RGBA raster, and not at Opaque.
func (r *Raster) EveryAlphaIsOne() bool {
	if r.Samples == RGBAHalf {
		for i := 2 * Alpha; i < len(r.Pix); i += 8 {
			if le.Uint16(r.Pix[i:]) != halfOne {
				return false
			}
		}
		return true
	}
	for i := 4 * Alpha; i < len(r.Pix); i += 16 {
		if le.Uint32(r.Pix[i:]) != floatOne {
			return false
		}
	}
	return true
}
