package imagefile

import (
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"io"
	"strings"

	"github.com/kovidgoyal/imaging/jpeg"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"
)

// ErrUnknownFormat means that the content is in none of the formats read here.
var ErrUnknownFormat = errors.New("not a PNG, JPEG, TIFF, BMP, WebP or GIF image")

// Picture is a decoded still.
type Picture struct {
	// Image is an *image.NRGBA or, for a 16-bit file, an *image.NRGBA64. Its
	// bounds start at 0,0 and its rows have no padding.
	Image image.Image
	// Opaque says that every pixel has full alpha.
	Opaque bool
	// Gray says that the file stores one grey channel and no alpha.
	Gray     bool
	Format   Format
	Warnings []string
}

// Limits bounds what a header may ask for. A zero field sets no limit.
type Limits struct {
	MaxSide   int
	MaxPixels int64
}

func (l Limits) check(width, height int) error {
	switch {
	case width < 1 || height < 1:
		return fmt.Errorf("the image is %dx%d, so it has no pixels", width, height)
	case l.MaxSide > 0 && max(width, height) > l.MaxSide:
		return fmt.Errorf("the image is %dx%d, over the limit of %d pixels a side", width, height, l.MaxSide)
	case l.MaxPixels > 0 && int64(width) > l.MaxPixels/int64(height):
		return fmt.Errorf("the image is %dx%d, over the limit of %d pixels", width, height, l.MaxPixels)
	}
	return nil
}

// stored is what a file holds, before it is turned or its colours converted.
type stored struct {
	image      image.Image
	turn       orientation
	profile    []byte
	profileErr error
	more       string // what else the file holds, as a warning
}

const (
	moreFrames = "the file is an animation; only its first frame is used"
	morePages  = "the file has several pages; only the first is used"
)

// readers stands in for imaging.Decode, which turns 16-bit images at 8 bits,
// fails on damaged EXIF, misses a TIFF's profile, reads lossy WebP in the wrong
// range and holds every frame of an animation in memory.
var readers = [...]struct {
	header func(io.Reader) (image.Config, error)
	read   func(*source, image.Config) (stored, error)
}{
	PNG:  {png.DecodeConfig, readPNG},
	JPEG: {jpeg.DecodeConfig, readJPEG},
	TIFF: {tiff.DecodeConfig, readTIFF},
	BMP:  {bmp.DecodeConfig, readBMP},
	WebP: {webp.DecodeConfig, readWebP},
	GIF:  {gif.DecodeConfig, readGIF},
}

// densest is the most pixels that a byte of a format can hold, where that has a
// bound. A shorter file is cut off, which is then known before room is made for it.
// Deflate packs 1,032 bytes into one, and a JPEG spends at least a bit on each block.
var densest = map[Format]int64{PNG: 8 * 1032, JPEG: 8 * 64 * 4, BMP: 8}

// Decode reads the colour image that r holds from its start, telling the format
// by content. The result is upright, and converted to sRGB if the file has an
// ICC profile; one that can't be used gives a warning. For a cut-off file the
// error matches io.ErrUnexpectedEOF.
func Decode(r io.ReadSeeker, lim Limits) (*Picture, error) {
	return decode(r, lim, true)
}

// DecodeData is Decode for depth, masks and other numbers: it ignores profiles.
func DecodeData(r io.ReadSeeker, lim Limits) (*Picture, error) {
	return decode(r, lim, false)
}

func decode(r io.ReadSeeker, lim Limits, manageColor bool) (_ *Picture, err error) {
	defer catch(&err)
	src := &source{r: r}
	format, err := src.format()
	if err != nil {
		return nil, err
	}
	config, err := readers[format].header(src.rewind())
	if err != nil {
		return nil, src.explain(format, err)
	}
	if err := lim.check(config.Width, config.Height); err != nil {
		return nil, err
	}
	if length, err := r.Seek(0, io.SeekEnd); err == nil && densest[format] > 0 && int64(config.Width)*int64(config.Height)/densest[format] > length {
		src.ranOut = true
		return nil, src.explain(format, nil)
	}
	file, err := readers[format].read(src.rewind(), config)
	if err != nil {
		return nil, src.explain(format, err)
	}

	picture := &Picture{Format: format}
	switch file.image.(type) {
	case *image.Gray, *image.Gray16:
		picture.Gray = true
	}
	if file.more != "" {
		picture.Warnings = append(picture.Warnings, file.more)
	}
	pixels := rasterOf(file.image)
	if manageColor {
		if err := convertToSRGB(pixels, file); err != nil {
			picture.Warnings = append(picture.Warnings,
				fmt.Sprintf("the colour profile can't be used, so sRGB is assumed: %s", firstLine(err.Error())))
		}
	}
	picture.Image = file.turn.apply(pixels).image()
	picture.Opaque = pixels.opaque()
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
