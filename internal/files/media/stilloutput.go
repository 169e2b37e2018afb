package media

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/hdrfile"
	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A target is the format of a still that is to be written. One of its two is set.
type target struct {
	integers imagefile.Format
	floats   hdrfile.Format
}

// targetOf takes any name but a still's for a pipe's, which gets PNG.
func targetOf(path string) target {
	if format, ok := hdrfile.FormatOf(path); ok {
		return target{floats: format}
	}
	format, _ := imagefile.FormatOf(path)
	return target{integers: cmp.Or(format, imagefile.PNG)}
}

func (t target) bits() []int {
	switch {
	case t.integers != 0:
		return t.integers.Bits()
	case t.floats == hdrfile.EXR:
		return []int{16, 32}
	}
	return []int{32}
}

func (t target) compressions() (names []string) {
	if t.floats != hdrfile.EXR {
		return t.integers.Compressions()
	}
	for _, c := range hdrfile.Compressions {
		names = append(names, c.String())
	}
	return names
}

// IsStillName reports whether path has the extension of an image format.
func IsStillName(path string) bool {
	_, ordinary := imagefile.FormatOf(path)
	_, floats := hdrfile.FormatOf(path)
	return ordinary || floats
}

// CheckStillName refuses a name that no still can be written under.
func CheckStillName(path string) error {
	if format, ordinary := imagefile.FormatOf(path); !IsStillName(path) || ordinary && !format.Writable() {
		return fmt.Errorf("%s: a picture's name must end in .png, .jpg, .tif, .bmp, .webp, .exr, .hdr or .pfm", path)
	}
	return nil
}

// CheckOutputs refuses options that the files' formats lack. Among several, those that have
// no choice of compression are written as usual.
func (s Stills) CheckOutputs(paths ...string) error {
	compressible := false
	for _, path := range paths {
		t := targetOf(path)
		if s.Bits != 0 && !slices.Contains(t.bits(), s.Bits) {
			return fmt.Errorf("--bits: %s cannot have %d, only %s", path, s.Bits, strings.ReplaceAll(strings.Trim(fmt.Sprint(t.bits()), "[]"), " ", " or "))
		}
		if s.To.IsHDR() && (t.integers != imagefile.PNG || s.Bits == 8) {
			return fmt.Errorf("--to: of stills, only a PNG of 16 bits holds HDR10 or HLG, which %s is not; an EXR holds the same light with no flag", path)
		}
		names := t.compressions()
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
func IsEXRName(path string) bool { return targetOf(path).floats == hdrfile.EXR }

// For returns what reads a picture that is to be written under a name.
func (s Stills) For(path string) Stills {
	t := targetOf(path)
	s.toProfile = t.integers.HoldsProfile() && s.Bits != 32 && s.To == AsInput
	s.toEXR = t.floats == hdrfile.EXR
	return s
}

// StillLayout is the layout in which frames like l are saved as integers. It keeps
// the bit depth, but for floats, which become 8-bit with straight alpha.
func StillLayout(l compute.Layout) compute.Layout {
	out := compute.Layout{Size: l.Size, Format: compute.RGBA8, Alpha: l.Alpha}
	if l.Format == compute.RGBA16 || l.Format >= compute.Gray && l.YUV.Bits > 8 {
		out.Format = compute.RGBA16
	}
	if IsFloat(l) && l.Alpha == compute.Premultiplied {
		out.Alpha = compute.Straight
	}
	return out
}

// IsFloat reports whether a layout holds colour as floats.
func IsFloat(l compute.Layout) bool {
	return l.Format == compute.RGBA16F || l.Format == compute.RGBA32F
}

// Layout is the one in which frames like l are saved under a name.
func (s Stills) Layout(path string, l compute.Layout, from Origin) compute.Layout {
	if from.widened {
		l.Format = compute.RGBA8
	}
	t := targetOf(path)
	out := s.samples(t, l, from)
	out = pixel.WithColor(out, s.stillColor(t, l, out, from))
	// The encoder takes 16 bits back to a profile's own curves.
	profile := s.keptProfile(t, out, from)
	if s.To.IsHDR() || profile != nil && profile.Kind == iccprofile.OwnCurves {
		out.Format = compute.RGBA16
	}
	return out
}

// samples is Layout without the meaning of colour.
func (s Stills) samples(t target, l compute.Layout, from Origin) compute.Layout {
	if t.integers == imagefile.TIFF && s.Bits == 0 && from.FloatTIFF {
		return compute.Layout{Size: l.Size, Format: l.Format, Alpha: l.Alpha}
	}
	if t.floats == 0 && s.Bits != 32 {
		// A JPEG is laid over white, for which the encoder takes straight colour.
		if t.integers == imagefile.JPEG && l.Alpha == compute.Premultiplied {
			l.Alpha = compute.Straight
		}
		out := StillLayout(l)
		if s.Bits != 0 {
			out.Format = map[int]compute.Format{8: compute.RGBA8, 16: compute.RGBA16}[s.Bits]
		}
		return out
	}
	out := compute.Layout{Size: l.Size, Format: compute.RGBA32F, Alpha: compute.Premultiplied}
	shallow := l.Format != compute.RGBA32F && l.Format != compute.RGBA16 && l.YUV.Bits <= 10
	if t.floats == hdrfile.EXR && (s.Bits == 16 || s.Bits == 0 && shallow) {
		out.Format = compute.RGBA16F
	}
	if l.Alpha == compute.DataAlpha || s.KeepAlpha && IsFloat(l) {
		out.Alpha = l.Alpha
	}
	return out
}
