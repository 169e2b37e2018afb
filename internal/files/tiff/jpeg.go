package tiff

import (
	"bytes"
	"errors"
	"image"
	"io"
	"slices"

	"github.com/kovidgoyal/imaging/jpeg"
	"github.com/kovidgoyal/imaging/nrgb"

	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/files/ycbcr"
)

const (
	startOfImage = "\xff\xd8"
	endOfImage   = "\xff\xd9"
	// noTransform is Adobe's segment for channels that need no conversion. The decoder
	// takes four channels only with it.
	noTransform = "\xff\xee\x00\x0eAdobe\x00\x64\x00\x00\x00\x00\x00"
)

// jpegRows decodes a block, with the tables that all blocks share.
func (u *decompressor) jpegRows(b block) (io.Reader, error) {
	const longestTables = 16 << 10
	tables, err := u.tags.Field(ifd.JPEGTables, longestTables)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(b.data)
	if err != nil {
		return nil, err
	}
	head := []byte(startOfImage)
	if u.perPixel == 4 {
		head = append(head, noTransform...)
	}
	file := slices.Concat(head, withoutEnds(tables.Data), withoutEnds(data), []byte(endOfImage))

	const widestUnit = 32
	config, err := jpeg.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	if config.Width < b.bounds.Dx() || config.Height < b.bounds.Dy() ||
		config.Width >= u.size.X+widestUnit || config.Height >= u.size.Y+widestUnit {
		return nil, errors.New("a JPEG has another size than its strip or tile")
	}
	img, err := jpeg.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	channels := channelsOf(img, u.photometric == yCbCr)
	if len(channels) != u.perPixel {
		return nil, errors.New("a JPEG has other channels than its strip or tile")
	}
	rows := make([]byte, u.rowBytes*b.bounds.Dy())
	for y := range b.bounds.Dy() {
		for i, c := range channels {
			copySamples(rows[y*u.rowBytes+i:], len(channels), c.pix[y*c.stride:], c.step, 1, b.bounds.Dx())
		}
	}
	return bytes.NewReader(rows), nil
}

func withoutEnds(jpeg []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimPrefix(jpeg, []byte(startOfImage)), []byte(endOfImage))
}

type channel struct {
	pix          []byte
	step, stride int
}

func interleaved(pix []byte, count, step, stride int) (channels []channel) {
	for i := range count {
		channels = append(channels, channel{pix[i:], step, stride})
	}
	return channels
}

// channelsOf returns a JPEG's channels as they are stored, unless they are to be
// converted from YCbCr to RGB. The TIFF's tags decide that, and not the JPEG's markers.
func channelsOf(img image.Image, toRGB bool) []channel {
	switch m := img.(type) {
	case *image.Gray:
		return interleaved(m.Pix, 1, 1, m.Stride)
	case *nrgb.Image:
		return interleaved(m.Pix, 3, 3, m.Stride)
	case *image.CMYK:
		for i := range m.Pix {
			m.Pix[i] ^= 0xff // the decoder expects Adobe's inverted CMYK
		}
		return interleaved(m.Pix, 4, 4, m.Stride)
	case *image.YCbCr:
		if toRGB {
			converted := ycbcr.FullRange.Frame(m).Planes[0]
			return interleaved(converted.Pix, 3, 4, converted.Stride)
		}
		if m.SubsampleRatio == image.YCbCrSubsampleRatio444 {
			return []channel{{m.Y, 1, m.YStride}, {m.Cb, 1, m.CStride}, {m.Cr, 1, m.CStride}}
		}
	}
	return nil
}
