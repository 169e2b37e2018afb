package media

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/vkfx/vkfx/internal/files/codec"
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

// IsTransparent reports whether any pixel of an unpadded frame is.
func IsTransparent(f pixel.Frame) bool { return MayBeTransparent(f.Layout) && !codec.IsOpaque(f) }

// PlainFrame returns an opaque frame of middle grey, or of black if it holds floats.
func PlainFrame(l pixel.Layout) pixel.Frame {
	f := pixel.NewFrame(l)
	size := pixel.SampleBytes(l)
	if !pixel.Describe(l.Format).Float {
		middle := binary.LittleEndian.AppendUint16(nil, 1<<(pixel.Bits(l)+pixel.Padding(l)-1))
		for _, plane := range f.Planes {
			copy(plane.Pix, bytes.Repeat(middle[:size], len(plane.Pix)/size))
		}
	}
	if pixel.Describe(l.Format).HasAlpha() {
		codec.FillAlpha(f)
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
