package media

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/pixel"
)

// formatFor takes any name but a still's for a pipe's, which gets PNG.
func formatFor(path string) imagefile.Format {
	format, _ := imagefile.FormatOf(path)
	return cmp.Or(format, imagefile.PNG)
}

// IsStillName reports whether path has the extension of an image format.
func IsStillName(path string) bool {
	_, known := imagefile.FormatOf(path)
	return known
}

// CheckStillName refuses a name that no still can be written under.
func CheckStillName(path string) error {
	if format, _ := imagefile.FormatOf(path); !format.Writable() {
		return fmt.Errorf("%s: a picture's name must end in %s", path, imagefile.WritableExtensions())
	}
	return nil
}

// CheckOutputs refuses options that the files' formats lack. Among several, those that have
// no choice of compression are written as usual.
func (s Stills) CheckOutputs(paths ...string) error {
	compressible := false
	for _, path := range paths {
		format := formatFor(path)
		if s.Bits != 0 && !format.Holds(s.Bits) {
			depths := strings.ReplaceAll(strings.Trim(fmt.Sprint(format.Bits()), "[]"), " ", " or ")
			return fmt.Errorf("--bits: %s cannot have %d, only %s", path, s.Bits, depths)
		}
		if s.To.IsHDR() && (format != imagefile.PNG || s.Bits == 8) {
			return fmt.Errorf("--to: of stills, only a PNG of 16 bits holds HDR10 or HLG, which %s is not; "+
				"an EXR holds the same light with no flag", path)
		}
		names := format.Compressions()
		if s.Compression != "" && names != nil && !slices.Contains(names, s.Compression) {
			return fmt.Errorf("--compression: %s cannot have %q, only %s", path, s.Compression, strings.Join(names, ", "))
		}
		compressible = compressible || names != nil
	}
	if s.Compression != "" && !compressible {
		return fmt.Errorf("--compression is for EXR, TIFF and PNG, which %s is not", paths[0])
	}
	return nil
}

// IsEXRName reports whether path has OpenEXR's extension.
func IsEXRName(path string) bool { return formatFor(path) == imagefile.EXR }

// For returns the reader for a picture that is to be written under a name.
func (s Stills) For(path string) Stills {
	format := formatFor(path)
	s.toProfile = format.HoldsProfile() && s.Bits != 32 && s.To == AsInput
	s.toEXR = format == imagefile.EXR
	return s
}

// AlsoFor returns the reader for a picture that another reader is for too.
func (s Stills) AlsoFor(other Stills) Stills {
	s.toProfile, s.toEXR = s.toProfile && other.toProfile, s.toEXR || other.toEXR
	return s
}

// StillLayout is the layout in which frames like l are saved as integers. It keeps
// the bit depth, but for floats, which become 8-bit with straight alpha.
func StillLayout(l pixel.Layout) pixel.Layout {
	out := pixel.Layout{Size: l.Size, Format: pixel.RGBA8, Alpha: l.Alpha}
	if l.Format == pixel.RGBA16 || l.Format >= pixel.Gray && l.YUV.Bits > 8 {
		out.Format = pixel.RGBA16
	}
	if IsFloat(l) && l.Alpha == pixel.Premultiplied {
		out.Alpha = pixel.Straight
	}
	return out
}

// IsFloat reports whether a layout holds colour as floats.
func IsFloat(l pixel.Layout) bool {
	return l.Format == pixel.RGBA16F || l.Format == pixel.RGBA32F
}

// Layout is the one in which frames like l are saved under a name.
func (s Stills) Layout(path string, l pixel.Layout, from Origin) pixel.Layout {
	if from.Widened {
		l.Format = pixel.RGBA8
	}
	format := formatFor(path)
	out := s.samples(format, l, from)
	out = pixel.WithColor(out, s.stillColor(format, l, out, from))
	// The encoder converts 16 bits back to a profile's own tone curves.
	profile := s.keptProfile(format, out, from)
	if s.To.IsHDR() || profile != nil && profile.Kind == iccprofile.CustomCurves {
		out.Format = pixel.RGBA16
	}
	return out
}

// samples is Layout without the colour space.
func (s Stills) samples(format imagefile.Format, l pixel.Layout, from Origin) pixel.Layout {
	if format == imagefile.TIFF && s.Bits == 0 && from.isFloatTIFF() {
		return pixel.Layout{Size: l.Size, Format: l.Format, Alpha: l.Alpha}
	}
	if !format.FloatOnly() && s.Bits != 32 {
		// A JPEG is composited over white, for which the encoder takes straight colour.
		if format == imagefile.JPEG && l.Alpha == pixel.Premultiplied {
			l.Alpha = pixel.Straight
		}
		out := StillLayout(l)
		if s.Bits != 0 {
			out.Format = map[int]pixel.Format{8: pixel.RGBA8, 16: pixel.RGBA16}[s.Bits]
		}
		return out
	}
	out := pixel.Layout{Size: l.Size, Format: pixel.RGBA32F, Alpha: pixel.Premultiplied}
	fitsHalf := l.Format != pixel.RGBA32F && l.Format != pixel.RGBA16 && l.YUV.Bits <= 10
	if format == imagefile.EXR && (s.Bits == 16 || s.Bits == 0 && fitsHalf) {
		out.Format = pixel.RGBA16F
	}
	if l.Alpha == pixel.DataAlpha || s.KeepAlpha && IsFloat(l) {
		out.Alpha = l.Alpha
	}
	return out
}

// Write saves a still, laid out as [Stills.Layout] says, in the format that path
// names, whole or not at all.
func (s Stills) Write(ctx context.Context, path string, still Still) error {
	if err := CheckStillName(path); err != nil {
		return err
	}
	return s.save(ctx, path, still)
}

func (s Stills) save(ctx context.Context, path string, still Still) error {
	file, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := s.Encode(ctx, path, file, still); err != nil {
		return err
	}
	return file.Commit()
}

// Encode writes an unpadded still, which it may change, to what is already open: in the
// format of its name, or else as PNG.
func (s Stills) Encode(ctx context.Context, name string, w io.Writer, still Still) error {
	format := formatFor(name)
	warnings, err := imagefile.Encode(contextWriter{ctx, w}, format, s.output(format, still))
	if err != nil {
		return Named(name, err)
	}
	s.warn(name, warnings)
	return nil
}

func (s Stills) output(format imagefile.Format, still Still) codec.Output {
	from := still.withAspectOf(still.Layout)
	o := codec.Output{Frame: still.Frame, Metadata: from.Metadata, Quality: s.Quality, Compression: s.Compression}
	o.PixelAspect = from.aspect().pixels()
	o.Narrow = s.Bits == 8 || s.Bits == 0 && from.Widened && !s.To.IsHDR()
	o.Mastering = s.mastering(still.Transfer, s.Override.Apply(from.stored), from.Mastering)
	o.ColorTags, o.Profile = s.colorTags(format, still.Layout, from)
	if format.FloatOnly() {
		o.Profile = nil // EXR and Radiance name their primaries instead
	}
	if s.ToneMapped || s.To != AsInput {
		o.Exposure = 0 // a tone curve leaves no radiances to recover
	}
	if still.Alpha == pixel.DataAlpha && format == imagefile.JPEG {
		codec.FillAlpha(o.Frame) // its colour is opaque, and JPEG has no channel for the data
	}
	return o
}
