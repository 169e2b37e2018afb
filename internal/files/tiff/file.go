// Package tiff reads the first page of a TIFF or BigTIFF file, and writes TIFF.
package tiff

import (
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/vkfx/vkfx/internal/files/ifd"
)

// An UnsupportedError names a valid feature that is not read.
type UnsupportedError string

func (e UnsupportedError) Error() string { return "it has " + string(e) }

func unsupported(format string, code int) error { return UnsupportedError(fmt.Sprintf(format, code)) }

// photometric is the meaning of a pixel's first samples.
type photometric int

const (
	whiteIsZero photometric = 0
	blackIsZero photometric = 1
	rgb         photometric = 2
	palette     photometric = 3
	separated   photometric = 5
	yCbCr       photometric = 6
)

// colours counts the samples before any extra ones, and is 0 for what is not read.
func (p photometric) colours() int {
	return map[photometric]int{whiteIsZero: 1, blackIsZero: 1, palette: 1, rgb: 3, yCbCr: 3, separated: 4}[p]
}

// The values of SampleFormat.
const (
	unsignedFormat  = 1
	floatFormat     = 3
	undefinedFormat = 4
)

// A File is a page whose header has been read. Only a file that is cut off gives
// errors that match io.ErrUnexpectedEOF.
type File struct {
	Size image.Point
	Tags ifd.Directory

	r      io.ReaderAt
	length int64

	meaning   photometric
	samples   int // in a pixel
	bits      int // in a sample
	float     bool
	alpha     Alpha
	alphaAt   int // which of a pixel's samples it is
	planar    bool
	scheme    scheme
	predictor predictor
}

// Open reads the header of a file of length bytes.
func Open(r io.ReaderAt, length int64) (*File, error) {
	tags, err := ifd.First(r, length)
	if err != nil {
		return nil, err
	}
	const separatePlanes = 2
	f := &File{
		Size: image.Pt(tags.Int(ifd.ImageWidth, 0), tags.Int(ifd.ImageLength, 0)), Tags: tags, r: r, length: length,
		meaning: photometric(tags.Int(ifd.PhotometricInterpretation, int(whiteIsZero))),
		planar:  tags.Int(ifd.PlanarConfiguration, 1) == separatePlanes,
		scheme:  scheme(max(tags.Int(ifd.Compression, 0), int(uncompressed))),
	}
	for _, read := range []func() error{f.readSamples, f.readAlpha, f.checkColours, f.checkScheme} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// readSamples finds their number and their type.
func (f *File) readSamples() error {
	const mostSamples = 1 << 10
	bits, err := f.Tags.Uints(ifd.BitsPerSample, mostSamples)
	if err != nil {
		return err
	}
	formats, err := f.Tags.Uints(ifd.SampleFormat, mostSamples)
	if err != nil {
		return err
	}
	f.samples = f.Tags.Int(ifd.SamplesPerPixel, max(len(bits), 1))
	f.bits = f.Tags.Int(ifd.BitsPerSample, 1)
	format := f.Tags.Int(ifd.SampleFormat, unsignedFormat)
	f.float = format == floatFormat
	switch {
	case f.samples > mostSamples:
		return unsupported("%d channels", f.samples)
	case len(slices.Compact(bits)) > 1 || len(slices.Compact(formats)) > 1:
		return UnsupportedError("channels of different types")
	case f.float && f.bits != 16 && f.bits != 32 && f.bits != 64:
		return unsupported("floats of %d bits", f.bits)
	case !f.float && format != unsignedFormat && format != undefinedFormat:
		return UnsupportedError("signed or complex samples")
	case !f.float && (f.bits < 1 || f.bits > 32):
		return unsupported("integers of %d bits", f.bits)
	}
	return nil
}

// readAlpha finds the first extra sample that is called alpha.
func (f *File) readAlpha() error {
	colours := f.meaning.colours()
	extras, err := f.Tags.Uints(ifd.ExtraSamples, max(f.samples-colours, 0))
	for i, extra := range extras {
		if extra == uint64(Associated) || extra == uint64(Unassociated) {
			f.alpha, f.alphaAt = Alpha(extra), colours+i
			break
		}
	}
	return err
}

// HasUnnamedChannel reports a channel beyond the colours of which the file says
// nothing at all. It is left out, though its writer may have meant alpha.
func (f *File) HasUnnamedChannel() bool {
	return f.samples > f.meaning.colours() && !f.Tags.Has(ifd.ExtraSamples)
}

// Extras names what the page holds that Decode leaves out, but for an unnamed channel.
func (f *File) Extras() (names []string) {
	const photoshopLayers, widestInteger = 37724, 16
	read := f.meaning.colours()
	if f.alpha != NoAlpha {
		read++
	}
	if f.samples > read && !f.HasUnnamedChannel() {
		names = append(names, "extra channels")
	}
	if f.Tags.Has(photoshopLayers) {
		names = append(names, "layers")
	}
	if !f.float && f.bits > widestInteger {
		names = append(names, "bits beyond 16")
	}
	return names
}

// Compression returns the page's own if that can be written, and else one that keeps a compressed page small.
func (f *File) Compression() Compression {
	switch f.scheme {
	case uncompressed:
		return None
	case lzwScheme:
		return LZW
	default:
		return ZIP
	}
}

func (f *File) checkColours() error {
	const cmyk = 1
	switch {
	case f.meaning.colours() == 0:
		return unsupported("colours that are not grey, RGB or CMYK (kind %d)", int(f.meaning))
	case f.meaning == separated && f.Tags.Int(ifd.InkSet, cmyk) != cmyk:
		return UnsupportedError("inks other than CMYK")
	case f.samples < f.meaning.colours():
		return errors.New("it has too few channels for its colours")
	case f.meaning == yCbCr && (f.scheme != jpegScheme || f.planar || f.samples != 3):
		return UnsupportedError("YCbCr that is not three interleaved channels of JPEG")
	case f.meaning == palette && f.bits > 8:
		return unsupported("a palette of %d bits", f.bits)
	case f.float && f.meaning != blackIsZero && f.meaning != rgb:
		return UnsupportedError("floats that are not grey or RGB")
	}
	return nil
}
