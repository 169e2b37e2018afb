package tiff

import (
	"bufio"
	"errors"
	"io"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Decode reads the first page. Only floats keep associated alpha: integers are unpremultiplied.
func Decode(src *codec.Source) (*codec.Picture, error) {
	f, err := open(src)
	if err != nil {
		return nil, err
	}
	if err := src.CheckSize(f.extent); err != nil {
		return nil, err
	}
	p := &codec.Picture{Orientation: f.tags.Int(ifd.Orientation, 0)}
	if err := f.readPixels(p); err != nil {
		return nil, err
	}
	p.Gray, p.Resolution = f.isGray() && f.alpha == noAlpha, metadata.ResolutionIn(f.tags)
	p.Coding = codec.Coding{TIFFCompression: f.compressionName(), TIFFExtras: f.extras()}
	profile, err := f.tags.Field(ifd.ICCProfile, metadata.MaxBlock)
	p.Blocks.Profile, p.ProfileErr = profile.Data, err
	if src.KeepMetadata {
		xmp, err := f.tags.Field(ifd.XMP, metadata.MaxBlock)
		p.WarnIf(err != nil, "its XMP can't be read, so it is not kept")
		p.Blocks.XMP, p.Blocks.EXIF = xmp.Data, metadata.EXIFOfTIFF(f.tags)
	}
	p.WarnIf(f.tags.HasNext, "the file has several pages; only the first is used")
	p.WarnIf(f.hasUnnamedChannel(), "it does not say what its extra channel is, so that is left out")
	return p, nil
}

func (f *page) readPixels(p *codec.Picture) error {
	g, err := f.readGrid()
	if err != nil {
		return err
	}
	colors, err := f.colorMap()
	if err != nil {
		return err
	}
	alphas := [...]pixel.Alpha{noAlpha: pixel.Opaque, associated: pixel.Premultiplied, unassociated: pixel.Straight}
	p.Frame = codec.NewFrame(f.extent, f.format(), alphas[f.alpha])
	if f.photometric == separated {
		p.CMYK = pixel.NewFrame(p.Layout)
	}

	u := decompressor{page: f, grid: g, buffer: bufio.NewReaderSize(nil, 32<<10)}
	row := make([]byte, g.rowBytes)
	scratch := make([]byte, max(g.rowBytes, g.size.X*g.perPixel*pixel.SampleBytes(p.Layout)))
	for i := range g.offsets {
		b := f.block(g, i)
		if f.planar && f.channel(p, b.first) == nil {
			continue
		}
		// The block lies within the file, so it is what has run out.
		if err := u.read(p, b, row, scratch); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errShortBlock
		} else if err != nil {
			return err
		}
	}
	f.toRGBA(p, colors)
	return nil
}

// channel returns p's samples from the first one that a pixel's ith goes to, or nil if it is not used.
func (f *page) channel(p *codec.Picture, i int) []byte {
	size := pixel.SampleBytes(p.Layout)
	switch {
	case f.alpha != noAlpha && i == f.alphaAt:
		return codec.Pix(p.Frame)[3*size:]
	case i >= f.photometric.colorChannels():
		return nil
	case f.photometric == separated:
		return codec.Pix(p.CMYK)[i*size:]
	}
	return codec.Pix(p.Frame)[i*size:]
}

// read puts a block's samples in their places in p.
func (u *decompressor) read(p *codec.Picture, b block, row, scratch []byte) error {
	rows, err := u.rows(b)
	if err != nil {
		return err
	}
	channels := make([][]byte, u.perPixel)
	for i := range channels {
		channels[i] = u.channel(p, b.first+i)
	}
	size, width := pixel.SampleBytes(p.Layout), b.bounds.Dx()
	for y := b.bounds.Min.Y; y < b.bounds.Max.Y; y++ {
		if _, err := io.ReadFull(rows, row); err != nil {
			return err
		}
		u.predictor.undo(row, scratch, rowLayout{u.bits / 8, u.perPixel, u.tags.Order})
		samples := u.convert(row, scratch, width*u.perPixel, size)
		at := 4 * size * (y*p.Size.X + b.bounds.Min.X)
		for i, dst := range channels {
			if dst != nil {
				copySamples(dst[at:], 4*size, samples[i*size:], u.perPixel*size, size, width)
			}
		}
	}
	return u.verify(rows)
}
