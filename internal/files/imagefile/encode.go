package imagefile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"
)

// DefaultQuality is the JPEG quality that Options.Quality 0 stands for.
const DefaultQuality = 92

// Options adjusts Encode. The zero value is a good default.
type Options struct {
	// Quality is JPEG's, from 1 to 100. The other formats are lossless.
	Quality int
	// Gray writes one channel, provided that every pixel is grey and opaque.
	Gray bool
}

// Encode writes img, untagged and so sRGB, without changing it. PNG and TIFF keep
// 16 bits; JPEG and BMP round to 8. JPEG has no alpha, so transparency is laid
// over white, with a warning.
func Encode(w io.Writer, img image.Image, f Format, o Options) (warnings []string, err error) {
	switch {
	case !f.Writable():
		return nil, fmt.Errorf("%v can't be written: use PNG, JPEG, TIFF or BMP", f)
	case o.Quality < 0 || o.Quality > 100:
		return nil, fmt.Errorf("quality %d is outside 1 to 100", o.Quality)
	case img == nil || img.Bounds().Empty():
		return nil, errors.New("the image has no pixels")
	}
	pixels := rasterOf(img)
	if f == JPEG || f == BMP {
		pixels = narrowed(pixels)
	}
	if err := checkFits(pixels, f); err != nil {
		return nil, err
	}

	channels := 4
	switch opaque := pixels.opaque(); {
	case opaque && o.Gray && pixels.gray():
		channels = 1
	case opaque:
		channels = 3
	case f == JPEG:
		channels, pixels = 3, overWhite(pixels)
		warnings = append(warnings, "JPEG has no transparency, so the image was laid over white")
	}

	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := write(buffered, pixels, channels, f, cmp.Or(o.Quality, DefaultQuality)); err != nil {
		return nil, err
	}
	return warnings, buffered.Flush()
}

// checkFits guards fields that the TIFF and BMP encoders would let wrap round.
func checkFits(r raster, f Format) error {
	const maxSide, maxBytes = 1<<16 - 1, 1<<32 - 1<<12 // a page is left for headers
	if (f == JPEG || f == TIFF) && max(r.width, r.height) > maxSide ||
		(f == TIFF || f == BMP) && 4*r.depth*r.width*r.height > maxBytes {
		return fmt.Errorf("%dx%d is too large for %v: use PNG", r.width, r.height, f)
	}
	return nil
}

func write(w io.Writer, r raster, channels int, f Format, quality int) error {
	if f == PNG {
		return writePNG(w, r, channels)
	}
	img := r.image()
	switch {
	case channels == 1:
		img = grayImage(r)
	case f == JPEG:
		// The same bytes when opaque, and the encoder is fast only for this type.
		img = &image.RGBA{Pix: r.pix, Stride: r.stride, Rect: r.bounds()}
	}
	switch {
	case f == JPEG:
		return jpeg.Encode(w, img, &jpeg.Options{Quality: quality})
	case f == TIFF:
		return tiff.Encode(w, img, nil)
	case channels == 4:
		return writeAlphaBMP(w, r)
	}
	return bmp.Encode(w, img)
}
