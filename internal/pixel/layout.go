// Package pixel says what a frame's bytes mean: formats, planes, matrix, transfer and primaries.
// Package compute is its public face, so a method here is a promise and a function is not.
package pixel

import (
	"cmp"
	"fmt"
	"image"
)

// A Layout says how a frame's pixels lie in memory, and what they mean.
type Layout struct {
	Size     image.Point
	Format   Format
	Alpha    Alpha
	Transfer Transfer

	// DepthScale multiplies a frame that is read as depth. Zero means 1.
	DepthScale float32

	// YUV describes [Gray] and the YUV formats, and is otherwise ignored.
	YUV YUV

	// PixelAspect is a pixel's width over its height. Zero means 1. An output's follows from the graph.
	PixelAspect float32

	// Primaries, if zero, are Rec. 2020's for PQ and HLG, and else Rec. 709's.
	Primaries Primaries
	// Gamma is the exponent of the transfer of that name.
	Gamma float32
	// VideoRange says that integer RGB has black at 16 and white at 235, in 8 bits.
	VideoRange bool
	Nits       Nits

	// MotionScale multiplies the x and y of a frame that is read as motion, to give its own pixels. Zero means 1 and 1.
	MotionScale [2]float32
}

// Alpha says what a frame's fourth channel means.
type Alpha uint8

// The meanings of alpha.
const (
	Straight      Alpha = iota // coverage, which colour is not multiplied by
	Premultiplied              // coverage, which colour is multiplied by
	DataAlpha                  // a value of its own, which passes through; colour is opaque
	Opaque                     // known to be 1 everywhere, which saves work
	OverBlack                  // an output is laid over black, in the working space, and so is opaque
	alphas
)

// MaxSide is the longest side of an image, which keeps the kernels' integers safe.
const MaxSide = 32768

// CheckSize refuses a size that no image can have.
func CheckSize(size image.Point) error {
	if min(size.X, size.Y) < 1 {
		return fmt.Errorf("the size %dx%d is empty", size.X, size.Y)
	}
	if max(size.X, size.Y) > MaxSide {
		return fmt.Errorf("the size %dx%d is past the limit of %d pixels a side", size.X, size.Y, MaxSide)
	}
	return nil
}

// Check refuses a layout that no frame can have.
func Check(l Layout) error {
	known := Describe(l.Format) != unknownFormat
	_, weighted := lumaWeights[l.Matrix()]
	_, sited := cosited[l.YUV.Siting]
	switch {
	case !known || !weighted || !sited || l.Alpha >= alphas || l.Transfer >= transfers || l.YUV.Fields >= fieldOrders:
		return fmt.Errorf("the layout %+v holds an unknown constant", l)
	case !(l.PixelAspect >= 0 && l.PixelAspect < 1e6):
		return fmt.Errorf("the pixel aspect %g is out of range", l.PixelAspect)
	case !(max(l.MotionScale[0], -l.MotionScale[0], l.MotionScale[1], -l.MotionScale[1]) < 1e9):
		return fmt.Errorf("the motion's scale %v is out of range", l.MotionScale)
	case Bits(l) < 8 || Describe(l.Format).YUV && Bits(l) > 16:
		return fmt.Errorf("YUV has 8 to 16 bits, not %d", l.YUV.Bits)
	case Bits(l) == 8 && Describe(l.Format).HighBits:
		return fmt.Errorf("%v has 9 to 16 bits, and with 8 is nv12", l.Format)
	}
	return cmp.Or(checkColor(l), CheckSize(l.Size))
}

// Bits is the precision of a sample.
func Bits(l Layout) int {
	info := Describe(l.Format)
	if info.YUV {
		return cmp.Or(l.YUV.Bits, info.Bits, 8)
	}
	return info.Bits
}

// Padding is how many unused bits lie below each sample.
func Padding(l Layout) int {
	if Describe(l.Format).HighBits {
		return 16 - Bits(l)
	}
	return 0
}

// SampleBytes is the length of a sample.
func SampleBytes(l Layout) int { return (Bits(l) + 7) / 8 }

// SameSamples reports whether the same bytes are the same picture in both layouts.
func SameSamples(a, b Layout) bool {
	for _, l := range []*Layout{&a, &b} {
		l.YUV.Bits, l.YUV.Matrix = Bits(*l), l.Matrix()
	}
	return a.Size == b.Size && a.Format == b.Format && (a.YUV == b.YUV || !Describe(a.Format).YUV)
}
