package tiff

import (
	"bufio"
	"errors"
	"io"
)

// Decode reads the pixels. The caller has checked Size against its own limits.
// Only floats come with associated alpha: integers are divided by it.
func (f *File) Decode() (*Raster, error) {
	const longestSide = 1 << 24 // so that no product overflows
	if min(f.Size.X, f.Size.Y) < 1 || max(f.Size.X, f.Size.Y) > longestSide {
		return nil, errors.New("its size is out of range")
	}
	g, err := f.readGrid()
	if err != nil {
		return nil, err
	}
	colours, err := f.colourMap()
	if err != nil {
		return nil, err
	}
	r := &Raster{Size: f.Size, Sample: f.sample(), Alpha: f.alpha, Gray: f.meaning == whiteIsZero || f.meaning == blackIsZero}
	r.Stride = 4 * r.Sample.Size() * r.Size.X
	r.Pix = make([]byte, r.Stride*r.Size.Y)
	if f.meaning == separated {
		r.Inks = make([]byte, len(r.Pix))
	}

	u := unpacker{File: f, grid: g, buffer: bufio.NewReaderSize(nil, 32<<10)}
	row := make([]byte, g.rowBytes)
	scratch := make([]byte, max(g.rowBytes, g.size.X*g.perPixel*r.Sample.Size()))
	for i := range g.offsets {
		b := f.block(g, i)
		if f.planar && f.channel(r, b.first) == nil {
			continue
		}
		// The block lies within the file, so it is what has run out.
		if err := u.read(r, b, row, scratch); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, errShortBlock
		} else if err != nil {
			return nil, err
		}
	}
	f.toRGBA(r, colours)
	return r, nil
}

// channel returns r's samples from the first one that a pixel's ith goes to, or nil if it is not used.
func (f *File) channel(r *Raster, i int) []byte {
	size := r.Sample.Size()
	switch {
	case f.alpha != NoAlpha && i == f.alphaAt:
		return r.Pix[3*size:]
	case i >= f.meaning.colours():
		return nil
	case r.Inks != nil:
		return r.Inks[i*size:]
	}
	return r.Pix[i*size:]
}

// read puts a block's samples in their places in r.
func (u *unpacker) read(r *Raster, b block, row, scratch []byte) error {
	rows, err := u.rows(b)
	if err != nil {
		return err
	}
	channels := make([][]byte, u.perPixel)
	for i := range channels {
		channels[i] = u.channel(r, b.first+i)
	}
	size, width := r.Sample.Size(), b.bounds.Dx()
	for y := b.bounds.Min.Y; y < b.bounds.Max.Y; y++ {
		if _, err := io.ReadFull(rows, row); err != nil {
			return err
		}
		u.predictor.undo(row, scratch, rowLayout{u.bits / 8, u.perPixel, u.Tags.Order})
		samples := u.convert(row, scratch, width*u.perPixel)
		for i, dst := range channels {
			if dst != nil {
				copySamples(dst[y*r.Stride+4*size*b.bounds.Min.X:], 4*size, samples[i*size:], u.perPixel*size, size, width)
			}
		}
	}
	return u.verify(rows)
}
