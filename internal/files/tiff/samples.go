package tiff

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/pixel"
)

// format is what the file's samples are decoded to.
func (f *page) format() pixel.Format {
	switch {
	case f.float && f.bits == 16:
		return pixel.RGBA16F
	case f.float:
		return pixel.RGBA32F
	case f.bits > 8:
		return pixel.RGBA16
	}
	return pixel.RGBA8
}

// convert returns a row's first count samples as a frame has them, of size bytes each, in row or in scratch.
func (f *page) convert(row, scratch []byte, count, size int) []byte {
	order := f.tags.Order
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
	case f.bits == 8*size && order == ifd.Order(binary.BigEndian):
		reverseSamples(row, size)
		return row
	case f.bits == 8*size:
		return row
	case f.bits%8 == 0 && order == ifd.Order(binary.LittleEndian):
		reverseSamples(row, f.bits/8) // rescale reads the high byte first
	}
	f.rescale(scratch, row, count, codec.Sample(size))
	return scratch
}

func reverseSamples(row []byte, size int) {
	for i := 0; size > 1 && i < len(row); i += size {
		slices.Reverse(row[i : i+size])
	}
}

// rescale brings integers that are packed high bit first to the full range of 8 or 16
// bits. A palette's indices are then scaled too: see colorMap.
func (f *page) rescale(dst, src []byte, count int, out codec.Sample) {
	var pending uint64
	held := 0
	for i := range count {
		for ; held < f.bits; held, src = held+8, src[1:] {
			pending = pending<<8 | uint64(src[0])
		}
		held -= f.bits
		out.Set(dst, i, f.scaled(pending>>held&(1<<f.bits-1)))
	}
}

func (f *page) scaled(v uint64) uint32 {
	from, to := uint64(1)<<f.bits-1, uint64(0xff)
	if f.bits > 8 {
		to = 0xffff
	}
	return uint32((v*to + from/2) / from)
}

// copySamples copies count values of size bytes. Steps are in bytes.
func copySamples(dst []byte, dstStep int, src []byte, srcStep, size, count int) {
	switch size {
	case 1:
		for i := range count {
			dst[i*dstStep] = src[i*srcStep]
		}
	case 2:
		for i := range count {
			*(*[2]byte)(dst[i*dstStep:]) = [2]byte(src[i*srcStep:])
		}
	default:
		for i := range count {
			*(*[4]byte)(dst[i*dstStep:]) = [4]byte(src[i*srcStep:])
		}
	}
}

// colorMap returns a palette's colours by index, once that is scaled to 8 bits as any sample is.
func (f *page) colorMap() (colors [256][3]byte, err error) {
	if f.photometric != palette {
		return colors, nil
	}
	values, err := f.tags.Uints(ifd.ColorMap, 3*len(colors))
	if err != nil {
		return colors, err
	}
	count, shift := len(values)/3, 8
	if count == 0 {
		return colors, errors.New("its palette is missing")
	}
	if slices.Max(values) <= 0xff {
		shift = 0 // some writers store 8 bits where 16 belong
	}
	for i := range min(count, 1<<f.bits) {
		for c := range 3 {
			colors[f.scaled(uint64(i))][c] = byte(values[c*count+i] >> shift)
		}
	}
	return colors, nil
}

func (f *page) isGray() bool { return f.photometric == whiteIsZero || f.photometric == blackIsZero }

// toRGBA completes a picture that holds the file's own samples.
func (f *page) toRGBA(p *codec.Picture, colors [256][3]byte) {
	pix, inks, s := codec.Pix(p.Frame), codec.Pix(p.CMYK), codec.SampleOf(p.Frame)
	size, count := int(s), p.Size.X*p.Size.Y
	if f.alpha == noAlpha {
		codec.FillAlpha(p.Frame)
	}
	if f.photometric == palette {
		for px := range slices.Chunk(pix, 4) {
			*(*[3]byte)(px) = colors[px[0]]
		}
	}
	if f.isGray() {
		copySamples(pix[size:], 4*size, pix, 4*size, size, count)
		copySamples(pix[2*size:], 4*size, pix, 4*size, size, count)
	}
	if f.float {
		return
	}
	if f.alpha == associated {
		p.Alpha = pixel.Straight
		if inks != nil {
			codec.Unpremultiply(p.CMYK, 4, p.Frame)
		} else {
			codec.Unpremultiply(p.Frame, 3, p.Frame)
		}
	}
	if f.photometric != whiteIsZero && inks == nil {
		return
	}
	full := s.Max()
	for i := range 4 * count {
		switch {
		case i&3 == 3:
		case inks != nil:
			ink, black := s.Get(inks, i), s.Get(inks, i|3)
			s.Set(pix, i, ((full-ink)*(full-black)+full/2)/full)
		default:
			s.Set(pix, i, full-s.Get(pix, i))
		}
	}
}
