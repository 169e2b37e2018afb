package imagefile

import (
	"errors"
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/files/tiff"
)

// ErrUnknownFormat means that the content is in none of the formats read here.
var ErrUnknownFormat = errors.New("not a PNG, JPEG, TIFF, BMP, WebP, GIF, HEIC or AVIF image")

// Picture is a decoded still.
type Picture struct {
	// Image is an *image.NRGBA or, for a file of more than 8 bits, an *image.NRGBA64.
	// Its bounds start at 0,0 and its rows have no padding.
	Image image.Image
	// Floats takes the place of Image for a TIFF of linear light.
	Floats *tiff.Raster
	// Opaque says that every pixel has full alpha.
	Opaque bool
	// Gray says that the file stores one grey channel and no alpha.
	Gray       bool
	Format     Format
	Chroma     Chroma // a JPEG's, once it is upright
	Resolution metadata.Resolution
	// Color, unless it is zero, says what the pixels mean. They are then as they are stored.
	Color     metadata.Color
	Mastering metadata.Mastering
	// Blocks has what the request asked to keep.
	Blocks   metadata.Blocks
	Warnings []string
}

// A Request says how to decode. The zero value gives sRGB, with no limit on the size.
type Request struct {
	MaxSide   int
	MaxPixels int64

	Data         bool // for depth, masks and other numbers: profiles are ignored
	KeepMetadata bool // asks for EXIF and XMP
	KeepProfile  bool // leaves RGB as it is stored, and asks for its profile
}

// stored is what a file holds, before it is turned or its colours converted.
type stored struct {
	image      image.Image
	floats     *tiff.Raster // in place of image
	inks       raster       // CMYK, if the file has that
	gray       bool         // whether it stores one grey channel and no alpha, whatever image's type
	turn       orientation
	chroma     Chroma
	resolution metadata.Resolution
	color      metadata.Color
	mastering  metadata.Mastering
	metadata.Blocks
	profileErr error
	warnings   []string
}

const (
	moreFrames  = "the file is an animation; only its first frame is used"
	morePages   = "the file has several pages; only the first is used"
	longerBlock = "a block of metadata is over the limit of 16 MiB, and is not kept"
)

func (s *stored) warnIf(condition bool, warning string) {
	if condition {
		s.warnings = append(s.warnings, warning)
	}
}

// follow takes numbers that describe the colours in place of any profile, unless they are
// absent or unknown, or the file is data.
func (s *stored) follow(c metadata.Color, src *source) bool {
	if c == (metadata.Color{}) || src.Data {
		return false
	}
	if _, err := c.Layout(); err != nil {
		s.warnIf(true, err.Error())
		return false
	}
	s.color, s.Profile, s.profileErr = c, nil, nil
	return true
}

// followEXIF takes the orientation from EXIF, and the resolution unless the format has its own.
func (s *stored) followEXIF() {
	tags := metadata.FirstDirectory(s.EXIF)
	if s.turn = orientation(tags.Int(ifd.Orientation, 0)); !s.resolution.Known() {
		s.resolution = metadata.ResolutionIn(tags)
	}
}

// Decode reads the colour image that r holds from its start, telling the format
// by content. The result is upright, and converted to sRGB if the file has an
// ICC profile that is not kept; one that can't be used gives a warning. For a cut-off
// file the error matches io.ErrUnexpectedEOF.
//
// It stands in for imaging.Decode, which turns 16-bit images at 8 bits, fails on damaged
// EXIF, misses a TIFF's profile, reads lossy WebP in the wrong range and holds every frame
// of an animation in memory.
func Decode(r io.ReadSeeker, q Request) (_ *Picture, err error) {
	defer catch(&err)
	src := &source{r: r, Request: q}
	format, err := src.format()
	if err != nil {
		return nil, err
	}
	file, err := format.codec().read(src.rewind())
	if err != nil {
		return nil, src.explain(format, err)
	}

	picture := &Picture{
		Format: format, Gray: file.gray, Chroma: file.chroma,
		Resolution: file.resolution, Color: file.color, Mastering: file.mastering,
	}
	if file.turn.sideways() {
		picture.Resolution, picture.Chroma = file.resolution.Turned(), file.chroma.turned()
	}
	if q.KeepMetadata {
		picture.Blocks = metadata.Blocks{EXIF: file.EXIF, XMP: file.XMP}
	}
	if file.floats != nil {
		file.warnIf(!q.Data && !hasSRGBPrimaries(file), "its colour profile is ignored: floats are taken as linear light with Rec. 709 primaries")
		picture.Floats, picture.Opaque = file.turn.applyToFloats(file.floats), file.floats.Alpha == tiff.NoAlpha
		picture.Warnings = file.warnings
		return picture, nil
	}
	switch file.image.(type) {
	case *image.Gray, *image.Gray16:
		picture.Gray = true
	}
	pixels := rasterOf(file.image)
	switch {
	case q.Data:
	case q.KeepProfile && hasRGBProfile(file):
		picture.Blocks.Profile = file.Profile
	default:
		if err := convertToSRGB(pixels, file); err != nil {
			file.warnIf(true, "the colour profile can't be used, so sRGB is assumed: "+firstLine(err.Error()))
		}
	}
	picture.Image, picture.Opaque, picture.Warnings = file.turn.apply(pixels).image(), pixels.opaque(), file.warnings
	return picture, nil
}

// catch, when deferred, turns a parser's panic on damaged bytes into an error.
func catch(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("the data is damaged: %s", firstLine(fmt.Sprint(p)))
	}
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}
