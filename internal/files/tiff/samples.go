package tiff

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/vkfx/vkfx/internal/files/ifd"
)

// sample is the type that the file's samples are decoded to.
func (f *File) sample() Sample {
	switch {
	case f.float && f.bits == 16:
		return Half
	case f.float:
		return Float
	case f.bits > 8:
		return Uint16
	}
	return Uint8
}

// convert returns a row's first count samples as f.sample(), in row or in scratch.
func (f *File) convert(row, scratch []byte, count int) []byte {
	order := f.Tags.Order
	switch {
	case f.bits == 64:
		for i := range count {
			v := math.Float64frombits(order.Uint64(row[8*i:]))
			if !math.IsInf(v, 0) {
				v = min(max(v, -math.MaxFloat32), math.MaxFloat32)
			}
			binary.LittleEndian.PutUint32(scratch[4*i:], math.Float32bits(float32(v)))
		}
		return scratch
	case f.bits%8 == 0 && f.float == (order == ifd.Order(binary.BigEndian)):
		reverseSamples(row, f.bits/8)
	}
	if f.bits == 8*f.sample().Size() {
		return row
	}
	f.rescale(scratch, row, count)
	return scratch
}

func reverseSamples(row []byte, size int) {
	for i := 0; size > 1 && i < len(row); i += size {
		slices.Reverse(row[i : i+size])
	}
}

// rescale brings integers that are packed high bit first to the full range of 8 or 16
// bits. A palette's indices are then scaled too: see colourMap.
func (f *File) rescale(dst, src []byte, count int) {
	out := Raster{Sample: f.sample()}
	var pending uint64
	held := 0
	for i := range count {
		for ; held < f.bits; held, src = held+8, src[1:] {
			pending = pending<<8 | uint64(src[0])
		}
		held -= f.bits
		out.set(dst, i, f.scaled(pending>>held&(1<<f.bits-1)))
	}
}

func (f *File) scaled(v uint64) uint32 {
	from, to := uint64(1)<<f.bits-1, uint64(0xff)
	if f.bits > 8 {
		to = 0xffff
	}
	return uint32((v*to + from/2) / from)
}
