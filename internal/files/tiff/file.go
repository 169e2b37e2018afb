// Package tiff reads the first page of a TIFF or BigTIFF file, and writes TIFF.
package tiff

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/files/codec"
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

// colorChannels counts the samples before any extra ones, and is 0 for what is not read.
func (p photometric) colorChannels() int {
	return map[photometric]int{whiteIsZero: 1, blackIsZero: 1, palette: 1, rgb: 3, yCbCr: 3, separated: 4}[p]
}

// The values of SampleFormat.
const (
	unsignedFormat  = 1
	floatFormat     = 3
	undefinedFormat = 4
)

// extraSample is a value of the tag ExtraSamples.
type extraSample int

const (
	noAlpha      extraSample = iota
	associated               // premultiplied alpha
	unassociated             // straight alpha
)

// A page is an image whose header has been read. Only a truncated file gives errors that match io.ErrUnexpectedEOF.
type page struct {
	extent image.Point
	tags   ifd.Directory
	src    *codec.Source

	photometric photometric
	samples     int // in a pixel
	bits        int // in a sample
	float       bool
	alpha       extraSample
	alphaAt     int // which of a pixel's samples it is
	planar      bool
	scheme      scheme
	predictor   predictor
}

func open(src *codec.Source) (*page, error) {
	tags, err := ifd.First(src, src.Length)
	if err != nil {
		return nil, err
	}
	const separatePlanes = 2
	f := &page{
		extent: image.Pt(tags.Int(ifd.ImageWidth, 0), tags.Int(ifd.ImageLength, 0)), tags: tags, src: src,
		photometric: photometric(tags.Int(ifd.PhotometricInterpretation, int(whiteIsZero))),
		planar:      tags.Int(ifd.PlanarConfiguration, 1) == separatePlanes,
		scheme:      scheme(max(tags.Int(ifd.Compression, 0), int(uncompressed))),
	}
	for _, read := range []func() error{f.readSamples, f.readAlpha, f.checkColors, f.checkScheme} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// readSamples finds their number and their type.
func (f *page) readSamples() error {
	const maxSamples = 1 << 10
	bits, err := f.tags.Uints(ifd.BitsPerSample, maxSamples)
	if err != nil {
		return err
	}
	formats, err := f.tags.Uints(ifd.SampleFormat, maxSamples)
	if err != nil {
		return err
	}
	f.samples = f.tags.Int(ifd.SamplesPerPixel, max(len(bits), 1))
	f.bits = f.tags.Int(ifd.BitsPerSample, 1)
	format := f.tags.Int(ifd.SampleFormat, unsignedFormat)
	f.float = format == floatFormat
	switch {
	case f.samples > maxSamples:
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
func (f *page) readAlpha() error {
	colors := f.photometric.colorChannels()
	extras, err := f.tags.Uints(ifd.ExtraSamples, max(f.samples-colors, 0))
	for i, extra := range extras {
		if extra == uint64(associated) || extra == uint64(unassociated) {
			f.alpha, f.alphaAt = extraSample(extra), colors+i
			break
		}
	}
	return err
}

// hasUnnamedChannel reports a channel beyond the colours of which the file says
// nothing at all. It is left out, though its writer may have meant alpha.
func (f *page) hasUnnamedChannel() bool {
	return f.samples > f.photometric.colorChannels() && !f.tags.Has(ifd.ExtraSamples)
}

// extras names what the page holds that Decode leaves out, but for an unnamed channel.
func (f *page) extras() (names []string) {
	const photoshopLayers, widestInteger = 37724, 16
	read := f.photometric.colorChannels()
	if f.alpha != noAlpha {
		read++
	}
	if f.samples > read && !f.hasUnnamedChannel() {
		names = append(names, "extra channels")
	}
	if f.tags.Has(photoshopLayers) {
		names = append(names, "layers")
	}
	if !f.float && f.bits > widestInteger {
		names = append(names, "bits beyond 16")
	}
	return names
}

// compressionName names the page's own if that can be written, and else one that keeps a compressed page small.
func (f *page) compressionName() string {
	switch f.scheme {
	case uncompressed:
		return "none"
	case lzwScheme:
		return "lzw"
	}
	return "zip"
}

func (f *page) checkColors() error {
	const cmyk = 1
	switch {
	case f.photometric.colorChannels() == 0:
		return unsupported("colours that are not grey, RGB or CMYK (kind %d)", int(f.photometric))
	case f.photometric == separated && f.tags.Int(ifd.InkSet, cmyk) != cmyk:
		return UnsupportedError("inks other than CMYK")
	case f.samples < f.photometric.colorChannels():
		return errors.New("it has too few channels for its colours")
	case f.photometric == yCbCr && (f.scheme != jpegScheme || f.planar || f.samples != 3):
		return UnsupportedError("YCbCr that is not three interleaved channels of JPEG")
	case f.photometric == palette && f.bits > 8:
		return unsupported("a palette of %d bits", f.bits)
	case f.float && f.photometric != blackIsZero && f.photometric != rgb:
		return UnsupportedError("floats that are not grey or RGB")
	}
	return nil
}
