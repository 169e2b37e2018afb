package tiff

import (
	"errors"
	"slices"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/pixel"
)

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
