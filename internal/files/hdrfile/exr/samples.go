package exr

import (
	"math"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr/codec"
	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
)

func toFloat(sample []byte, kind codec.Type) float32 {
	switch kind {
	case codec.Half:
		return float16.Frombits(le.Uint16(sample)).Float32()
	case codec.Float:
		return math.Float32frombits(le.Uint32(sample))
	}
	return float32(le.Uint32(sample))
}

// spread converts consecutive samples into one component of consecutive pixels.
// Only halves go into halves.
func spread(to []byte, samples raster.Samples, from []byte, kind codec.Type) {
	switch step := samples.PixelBytes(); {
	case samples == raster.RGBAHalf:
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
	case kind == codec.Float:
		for i := range len(from) / 4 {
			le.PutUint32(to[i*step:], le.Uint32(from[4*i:]))
		}
	default:
		for i := range len(from) / kind.Bytes() {
			le.PutUint32(to[i*step:], math.Float32bits(toFloat(from[i*kind.Bytes():], kind)))
		}
	}
}

// gather fills to with one component of consecutive pixels.
func gather(to, from []byte, samples raster.Samples) {
	step := samples.PixelBytes()
	if samples != raster.RGBAHalf {
		for i := range len(to) / 4 {
			le.PutUint32(to[4*i:], le.Uint32(from[i*step:]))
		}
		return
	}
	for ; len(to) >= 8 && len(from) >= 32; to, from = to[8:], from[32:] {
		le.PutUint64(to, uint64(le.Uint16(from))|uint64(le.Uint16(from[8:]))<<16|uint64(le.Uint16(from[16:]))<<32|uint64(le.Uint16(from[24:]))<<48)
	}
	for i := range len(to) / 2 {
		le.PutUint16(to[2*i:], le.Uint16(from[i*step:]))
	}
}
