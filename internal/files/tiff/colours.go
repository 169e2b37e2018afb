package tiff

import (
	"errors"
	"slices"

	"github.com/vkfx/vkfx/internal/files/ifd"
)

// colourMap returns a palette's colours by index, once that is scaled to 8 bits as any sample is.
func (f *File) colourMap() (colours [256][3]byte, err error) {
	if f.meaning != palette {
		return colours, nil
	}
	values, err := f.Tags.Uints(ifd.ColorMap, 3*len(colours))
	if err != nil {
		return colours, err
	}
	count, shift := len(values)/3, 8
	if count == 0 {
		return colours, errors.New("its palette is missing")
	}
	if slices.Max(values) <= 0xff {
		shift = 0 // some writers store 8 bits where 16 belong
	}
	for i := range min(count, 1<<f.bits) {
		for c := range 3 {
			colours[f.scaled(uint64(i))][c] = byte(values[c*count+i] >> shift)
		}
	}
	return colours, nil
}

// toRGBA completes a raster that holds the file's own samples.
func (f *File) toRGBA(r *Raster, colours [256][3]byte) {
	size, count := r.Sample.Size(), r.Size.X*r.Size.Y
	if r.Alpha == NoAlpha {
		copySamples(r.Pix[3*size:], 4*size, r.Sample.opaque(), 0, size, count)
	}
	if f.meaning == palette {
		for px := range slices.Chunk(r.Pix, 4) {
			*(*[3]byte)(px) = colours[px[0]]
		}
	}
	if r.Gray {
		copySamples(r.Pix[size:], 4*size, r.Pix, 4*size, size, count)
		copySamples(r.Pix[2*size:], 4*size, r.Pix, 4*size, size, count)
	}
	if f.float {
		return
	}
	if r.Alpha == Associated {
		r.divideByAlpha()
	}
	if f.meaning == whiteIsZero {
		r.eachColour(func(i int) uint32 { return r.full() - r.get(r.Pix, i) })
	}
	if r.Inks != nil {
		r.eachColour(func(i int) uint32 {
			return ((r.full()-r.get(r.Inks, i))*(r.full()-r.get(r.Inks, i|3)) + r.full()/2) / r.full()
		})
	}
}

func (r *Raster) full() uint32 { return 1<<(8*r.Sample.Size()) - 1 }

// eachColour sets every sample but alpha, given its index.
func (r *Raster) eachColour(value func(i int) uint32) {
	for i := range 4 * r.Size.X * r.Size.Y {
		if i&3 != 3 {
			r.set(r.Pix, i, value(i))
		}
	}
}

func (r *Raster) divideByAlpha() {
	pix, colours, full := r.Pix, 3, r.full()
	if r.Inks != nil {
		pix, colours = r.Inks, 4
	}
	for i := 0; i < 4*r.Size.X*r.Size.Y; i += 4 {
		alpha := r.get(r.Pix, i+3)
		for c := i; c < i+colours && alpha < full; c++ {
			var v uint32
			if alpha > 0 {
				v = min((r.get(pix, c)*full+alpha/2)/alpha, full)
			}
			r.set(pix, c, v)
		}
	}
	r.Alpha = Unassociated
}
