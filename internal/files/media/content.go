package media

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/vkfx/vkfx/internal/pixel"
)

// This file looks at frames' pixels for what an output would lose.

// HoldsAlpha reports whether frames of a layout can be transparent.
func HoldsAlpha(l pixel.Layout) bool {
	return pixel.Describe(l.Format).HasAlpha() && l.Alpha != pixel.OverBlack
}

// MayBeTransparent reports whether frames of a layout have an alpha that is coverage, and is not known to be 1.
func MayBeTransparent(l pixel.Layout) bool {
	return pixel.Describe(l.Format).HasAlpha() && (l.Alpha == pixel.Straight || l.Alpha == pixel.Premultiplied)
}

// opaqueAlphas are the bytes of an alpha of 1.
var opaqueAlphas = map[pixel.Format][]byte{
	pixel.RGBA8: {0xff}, pixel.BGRA8: {0xff}, pixel.RGBA16: {0xff, 0xff},
	pixel.RGBA16F: {0, 0x3c}, pixel.RGBA32F: {0, 0, 0x80, 0x3f},
}

// IsTransparent reports whether any pixel of an unpadded frame is.
func IsTransparent(f pixel.Frame) bool {
	if !MayBeTransparent(f.Layout) {
		return false
	}
	pix, one := f.Planes[0].Pix, opaqueAlphas[f.Format]
	if len(one) == 1 {
		// Two pixels at a time, since this can be on a stream's path.
		const alphas = 0xff000000_ff000000
		for ; len(pix) >= 8; pix = pix[8:] {
			if binary.LittleEndian.Uint64(pix)&alphas != alphas {
				return true
			}
		}
	}
	for p := range slices.Chunk(pix, 4*len(one)) {
		if !bytes.HasSuffix(p, one) {
			return true
		}
	}
	return false
}

// PlainFrame returns an opaque frame of middle grey, or of black if it holds floats.
func PlainFrame(l pixel.Layout) pixel.Frame {
	f := pixel.NewFrame(l)
	size := pixel.SampleBytes(l)
	if !pixel.Describe(l.Format).Float {
		middle := binary.LittleEndian.AppendUint16(nil, 1<<(pixel.Bits(l)-1))
		for _, plane := range f.Planes {
			copy(plane.Pix, bytes.Repeat(middle[:size], len(plane.Pix)/size))
		}
	}
	if one := opaqueAlphas[l.Format]; one != nil {
		for p := range slices.Chunk(f.Planes[0].Pix, 4*size) {
			copy(p[3*size:], one)
		}
	}
	return f
}

// IsColored reports whether any pixel of an unpadded RGBA8 frame is more than a step from grey.
func IsColored(f pixel.Frame) bool {
	for p := range slices.Chunk(f.Planes[0].Pix, 4) {
		if slices.Max(p[:3])-slices.Min(p[:3]) > 1 {
			return true
		}
	}
	return false
}
