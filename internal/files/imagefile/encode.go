package imagefile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/files/tiff"
)

// DefaultQuality is what Options.Quality 0 stands for, unless a lossless WebP is written as WebP.
const DefaultQuality = 92

// Options adjusts Encode. The zero value is a good default.
type Options struct {
	// Quality is JPEG's and WebP's, from 1 to 100, at which WebP is lossless.
	Quality int
	// Source is the input's coding, which decides what Quality and Compression leave open.
	Source Coding
	// Compression is one of Format.Compressions. A format that has none ignores it.
	Compression string
	// Opaque promises that every pixel has full alpha, which saves looking.
	Opaque bool
	// Gray writes one channel, provided that every pixel is grey and opaque.
	Gray       bool
	Resolution metadata.Resolution
	// Blocks are the EXIF and XMP as they were read.
	Blocks metadata.Blocks
	// Profile is embedded, and the pixels are in its Color. With no profile and no Codes they are sRGB.
	Profile *iccprofile.Profile
	// Narrow rounds pixels of 16 bits to 8, even if the format has 16.
	Narrow bool
	// Codes and Mastering are for a PNG.
	Codes     metadata.Color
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
	case o.Profile != nil && !c.holdsMetadata:
		return nil, fmt.Errorf("%v holds no colour profile", f)
	case o.Quality < 0 || o.Quality > 100:
		return nil, fmt.Errorf("quality %d is outside 1 to 100", o.Quality)
	case o.Compression != "" && c.compressions != nil && !slices.Contains(c.compressions, o.Compression):
		return nil, fmt.Errorf("%v has no compression %q", f, o.Compression)
	case c.maxSide > 0 && max(size.X, size.Y) > c.maxSide:
		return nil, fmt.Errorf("%dx%d is too large for %v, which holds %d pixels a side: use PNG", size.X, size.Y, f, c.maxSide)
	}
	out := &output{Options: o}
	out.Quality = cmp.Or(o.Quality, DefaultQuality)
	if f == WebP && o.Quality == 0 && o.Source.LosslessWebP {
		out.Quality = losslessQuality
	}
	// Nobody expects inks of a format that has none.
	if o.Source.CMYK && (f == JPEG || f == TIFF) {
		out.warnings = append(out.warnings, "its CMYK is converted to RGB")
	}
	if o.Profile != nil {
		out.Blocks.Profile = o.Profile.Data
	}
	if !c.holdsMetadata && len(o.Blocks.EXIF)+len(o.Blocks.XMP) > 0 {
		out.Blocks, out.warnings = metadata.Blocks{}, append(out.warnings, fmt.Sprintf("%v is written without EXIF or XMP", f))
	}
	isSRGB := o.Profile.IsSRGB() && o.Codes == metadata.Color{}
	blocks, warnings := out.Blocks.For(metadata.Output{Size: size, Resolution: o.Resolution, SRGB: isSRGB})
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
	out.raster = out.asStored(rasterOf(img), f)
	switch {
	case !o.Opaque && !out.opaque():
		out.channels = 4
	case o.Gray && o.Profile.HasSRGBGreys() && out.gray():
		out.channels, out.Blocks.Profile = 1, nil // one channel cannot have an RGB profile
	default:
		out.channels = 3
	}
	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := f.codec().write(buffered, out); err != nil {
		return nil, err
	}
	return out.warnings, buffered.Flush()
}

// asStored gives pixels the depth and the curves that the file has.
func (o *output) asStored(pixels raster, f Format) raster {
	depth := pixels.depth
	if o.Narrow || !slices.Contains(f.Bits(), 16) {
		depth = 1
	}
	switch {
	case o.Profile != nil && o.Profile.Kind == iccprofile.OwnCurves:
		return mapped(widened(pixels), o.Profile.ToOwnCurves(8*depth), depth)
	case depth == 1:
		return narrowed(pixels)
	}
	return pixels
}

// EncodeFloats writes a TIFF of linear light.
func EncodeFloats(w io.Writer, r tiff.Raster, o Options) (warnings []string, err error) {
	out, err := newOutput(r.Size, TIFF, o)
	if err != nil {
		return nil, err
	}
	r.Gray = o.Gray && o.Profile == nil && r.Alpha == tiff.NoAlpha && rasterOfFloats(&r).gray()
	err = out.encodeTIFF(w, &r)
	return out.warnings, err
}
