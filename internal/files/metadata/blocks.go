// Package metadata carries EXIF, XMP, resolution and colour tags from one file
// to another, and removes whatever describes the old pixels.
package metadata

import (
	"cmp"
	"fmt"
	"image"
	"io"
)

// MaxBlock is the size limit of one block of metadata, in bytes.
const MaxBlock = 16 << 20

// ErrTooLong means that a block has more than MaxBlock bytes.
var ErrTooLong = fmt.Errorf("it has more than %d MiB", MaxBlock>>20)

// ReadBlock reads r to its end, or fails with ErrTooLong.
func ReadBlock(r io.Reader) ([]byte, error) {
	block, err := io.ReadAll(io.LimitReader(r, MaxBlock+1))
	if err != nil || len(block) > MaxBlock {
		return nil, cmp.Or(err, ErrTooLong)
	}
	return block, nil
}

// Blocks is a picture's metadata, free of any file format's wrapping.
type Blocks struct {
	EXIF    []byte // from its TIFF header on
	XMP     []byte // a packet of UTF-8
	Profile []byte // the ICC profile of RGB pixels
}

// Output is the picture that blocks are to describe. It is upright.
type Output struct {
	Size       image.Point
	Resolution Resolution
	SRGB       bool // whether its colours are sRGB, by a profile or by default
}

// The values of EXIF's ColorSpace.
const sRGB, uncalibrated = 1, 0xffff

func (o Output) colorSpace() int {
	if o.SRGB {
		return sRGB
	}
	return uncalibrated
}

// Rewrite returns the blocks for a new picture, and leaves b as it is. It removes previews of the old pixels,
// and removes or updates whatever describes them. A block too damaged to check is left out, with a warning.
func (b Blocks) Rewrite(o Output) (_ Blocks, warnings []string) {
	rewrite := func(name string, block []byte, with func([]byte, Output) ([]byte, error)) []byte {
		if len(block) == 0 {
			return nil
		}
		block, err := with(block, o)
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("the %s data is damaged, so it is not kept: %v", name, err))
		}
		return block
	}
	b.EXIF, b.XMP = rewrite("EXIF", b.EXIF, rewriteEXIF), rewrite("XMP", b.XMP, rewriteXMP)
	return b, warnings
}
