package imagefile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/files/tiff"
)

// DefaultQuality is what Options.Quality 0 stands for.
const DefaultQuality = 92

// Options adjusts Encode. The zero value is a good default.
type Options struct {
	// Quality is JPEG's and WebP's, from 1 to 100, at which WebP is lossless.
	Quality int
	// Chroma is the detail that a JPEG keeps. If it is unknown, Quality decides.
	Chroma Chroma
	// Compression is one of Format.Compressions. A format that has none ignores it.
	Compression string
	// Gray writes one channel, provided that every pixel is grey and opaque.
	Gray       bool
	Resolution metadata.Resolution
	// Blocks are as they were read. Without a profile the picture is sRGB.
	Blocks metadata.Blocks
	// Color and Mastering are for a PNG that is not sRGB.
	Color     metadata.Color
	Mastering metadata.Mastering
}

// An output is a picture on its way into a file, with options that suit the format.
type output struct {
	raster
	channels int // 1 for grey, 3 for RGB and 4 for RGBA
	Options
	warnings []string
}

func newOutput(size image.Point, f Format, o Options) (*output, error) {
	c := f.codec()
	switch {
	case !f.Writable():
		return nil, fmt.Errorf("%v can't be written: use PNG, JPEG, TIFF, BMP or WebP", f)
	case o.Quality < 0 || o.Quality > 100:
		return nil, fmt.Errorf("quality %d is outside 1 to 100", o.Quality)
	case o.Compression != "" && c.compressions != nil && !slices.Contains(c.compressions, o.Compression):
		return nil, fmt.Errorf("%v has no compression %q", f, o.Compression)
	case c.maxSide > 0 && max(size.X, size.Y) > c.maxSide:
		return nil, fmt.Errorf("%dx%d is too large for %v, which holds %d pixels a side: use PNG", size.X, size.Y, f, c.maxSide)
	}
	out := &output{Options: o}
	out.Quality = cmp.Or(o.Quality, DefaultQuality)
	out.dropUnless(c.holds.exif, &out.Blocks.EXIF, "%v is written without EXIF", f)
	out.dropUnless(c.holds.xmp, &out.Blocks.XMP, "%v is written without XMP", f)
	out.dropUnless(c.holds.profile, &out.Blocks.Profile, "%v is written without a colour profile", f)
	blocks, warnings := out.Blocks.For(metadata.Output{Size: size, Resolution: o.Resolution, SRGB: isSRGB(out.Blocks.Profile) && o.Color == metadata.Color{}})
	out.Blocks, out.warnings = blocks, append(out.warnings, warnings...)
	return out, nil
}

func (o *output) dropUnless(fits bool, block *[]byte, warning string, f Format) {
	if !fits && len(*block) > 0 {
		*block, o.warnings = nil, append(o.warnings, fmt.Sprintf(warning, f))
	}
}

// Encode writes img without changing it. A format that lacks 16 bits rounds to 8.
func Encode(w io.Writer, img image.Image, f Format, o Options) (warnings []string, err error) {
	if img == nil || img.Bounds().Empty() {
		return nil, errors.New("the image has no pixels")
	}
	out, err := newOutput(img.Bounds().Size(), f, o)
	if err != nil {
		return nil, err
	}
	if out.raster = rasterOf(img); !slices.Contains(f.Bits(), 16) {
		out.raster = narrowed(out.raster)
	}
	switch {
	case !out.opaque():
		out.channels = 4
	case o.Gray && len(out.Blocks.Profile) == 0 && out.gray():
		out.channels = 1
	default:
		out.channels = 3
	}
	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := f.codec().write(buffered, out); err != nil {
		return nil, err
	}
	return out.warnings, buffered.Flush()
}

// EncodeFloats writes a TIFF of linear light.
func EncodeFloats(w io.Writer, r tiff.Raster, o Options) (warnings []string, err error) {
	out, err := newOutput(r.Size, TIFF, o)
	if err != nil {
		return nil, err
	}
	r.Gray = o.Gray && r.Alpha == tiff.NoAlpha && rasterOfFloats(&r).gray()
	return out.warnings, tiff.Encode(w, &r, out.tiffOptions())
}
