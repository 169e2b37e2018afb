package imagefile

import (
	"errors"
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/files/tiff"
	"github.com/vkfx/vkfx/internal/pixel"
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
	Coding     Coding
	Resolution metadata.Resolution

	// Color says what the pixels mean. Only the meaning of colour is set.
	Color pixel.Layout
	// Codes and Profile are how the file says so, if it does. Either can be written with pixels of that Color.
	Codes   metadata.Color
	Profile *iccprofile.Profile
	// Widened says that Image has 16 bits only so that converting its colours loses nothing: the file has 8.
	Widened   bool
	Mastering metadata.Mastering

	// Blocks has the EXIF and XMP, if the request asked for them.
	Blocks   metadata.Blocks
	Warnings []string
}

// Coding is how a file stores its pixels. An output follows it, where its format has the same choice.
type Coding struct {
	Chroma       Chroma // a JPEG's, once it is upright
	LosslessWebP bool
	CMYK         bool

	TIFFCompression tiff.Compression // the nearest that is written
	TIFFExtras      []string         // what a TIFF holds that is not read, by the names that a warning gives them
}

// A Request says how to decode. The zero value has no limit on the size.
type Request struct {
	MaxSide   int
	MaxPixels int64

	Data         bool // for depth, masks and other numbers: profiles are ignored
	KeepMetadata bool // asks for EXIF and XMP

	// KeepLookUpTable leaves samples under such a profile as they are, for an output that will carry it.
	// Picture.Color then only approximates them.
	KeepLookUpTable bool
	// Overridden leaves RGB samples as they are under any profile, since the user says what they mean.
	Overridden bool
}

// stored is what a file holds, before it is turned or its colours converted.
type stored struct {
	image       image.Image
	floats      *tiff.Raster // in place of image
	inks        raster       // CMYK, if the file has that
	gray        bool         // whether it stores one grey channel and no alpha, whatever image's type
	turn        orientation
	coding      Coding
	attachments []metadata.Attachment
	resolution  metadata.Resolution
	color       metadata.Color
	mastering   metadata.Mastering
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

func (s *stored) warnOfProfile(err error, assumed string) {
	if err != nil {
		s.warnIf(true, fmt.Sprintf("the colour profile can't be used, so %s is assumed: %s", assumed, firstLine(err.Error())))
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
	s.color = c
	return true
}

// followEXIF takes the orientation from EXIF, and the resolution unless the format has its own.
func (s *stored) followEXIF() {
	tags := metadata.FirstDirectory(s.EXIF)
	s.turn = orientation(tags.Int(ifd.Orientation, 0))
	if !s.resolution.Known() {
		s.resolution = metadata.ResolutionIn(tags)
	}
}

// Decode reads the colour image that r holds from its start, telling the format
// by content. The result is upright RGB. A profile that can't be used gives a warning.
// For a cut-off file the error matches io.ErrUnexpectedEOF.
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
		Format: format, Gray: file.gray, Coding: file.coding,
		Resolution: file.resolution, Codes: file.color, Mastering: file.mastering,
	}
	if file.turn.sideways() {
		picture.Resolution, picture.Coding.Chroma = file.resolution.Turned(), file.coding.Chroma.turned()
	}
	picture.Coding.CMYK = file.inks.pix != nil
	if len(file.attachments) > 0 && !q.Data {
		file.warnIf(true, droppedWarning(file.attachments))
	}
	if q.KeepMetadata {
		picture.Blocks = metadata.Blocks{EXIF: file.EXIF, XMP: file.XMP}
	}
	if file.floats != nil {
		if !q.Data {
			file.warnOfProfile(picture.describeFloats(file), "Rec. 709")
		}
		picture.Floats, picture.Opaque = file.turn.applyToFloats(file.floats), file.floats.Alpha == tiff.NoAlpha
		picture.Warnings = file.warnings
		return picture, nil
	}
	switch file.image.(type) {
	case *image.Gray, *image.Gray16:
		picture.Gray = true
	}
	pixels := rasterOf(file.image)
	if !q.Data {
		pixels, err = picture.describeColor(pixels, file, q)
		file.warnOfProfile(err, "sRGB")
	}
	picture.Image, picture.Warnings = file.turn.apply(pixels).image(), file.warnings
	picture.Opaque = format == JPEG || pixels.opaque()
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
