package imagefile

import (
	"errors"
	"fmt"
	"image"
	"io"
	"strings"

	"github.com/jsummers/gobmp"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/heif"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/files/tiff"
	"github.com/vkfx/vkfx/internal/pixel"
)

// ErrUnknownFormat means that the content is in none of the formats.
var ErrUnknownFormat = func() error {
	var names []Format
	for _, row := range formats {
		names = append(names, row.name)
	}
	return fmt.Errorf("not a %s image", joined(names, "or"))
}()

// Decode reads the image that r holds from its start, and tells its format by content. The result is upright.
// A profile that can't be used gives a warning. For a truncated file the error matches io.ErrUnexpectedEOF.
//
// It replaces imaging.Decode, which rotates 16-bit images at 8 bits, fails on damaged EXIF, misses a TIFF's
// profile, reads lossy WebP in the wrong range and holds every frame of an animation in memory.
func Decode(r io.ReadSeeker, q codec.Request) (_ *codec.Picture, _ Format, err error) {
	defer catch(&err)
	src, err := codec.NewSource(r, q)
	if err != nil {
		return nil, "", err
	}
	head, err := src.Head(heif.HeadSize)
	format := find(func(row formatInfo) bool { return row.sniff(head) })
	switch {
	case err != nil:
		return nil, "", err
	case len(head) == 0:
		return nil, "", errors.New("the file is empty")
	case format.name == "":
		return nil, "", ErrUnknownFormat
	case q.Layer != "" && format.name != EXR:
		return nil, "", fmt.Errorf("there is no layer %q: only an EXR has layers", q.Layer)
	}
	p, err := format.decode(src.Rewind())
	if err != nil {
		return nil, "", explain(err, format.name, src)
	}
	if !format.floatOnly {
		finish(p, q)
	}
	return p, format.name, nil
}

// finish applies what the file says of its colours and its orientation.
func finish(p *codec.Picture, q codec.Request) {
	if !q.Data {
		warnOfAttachments(p)
		manageColor(p, q)
	}
	p.Coding.CMYK, p.CMYK, p.Blocks.Profile = codec.Pix(p.CMYK) != nil, pixel.Frame{}, nil
	if !q.KeepMetadata {
		p.Blocks = metadata.Blocks{}
	}
	p.Frame = upright(p)
	if p.IsTransposed() {
		p.Resolution, p.Coding.Chroma = p.Resolution.Transposed(), image.Pt(p.Coding.Chroma.Y, p.Coding.Chroma.X)
	}
	if !isFloat(p.Frame) && p.Alpha != pixel.Opaque && codec.IsOpaque(p.Frame) {
		p.Alpha = pixel.Opaque
	}
}

func isFloat(f pixel.Frame) bool { return pixel.Describe(f.Format).Float }

// explain words a codec's error for the user.
func explain(err error, format Format, src *codec.Source) error {
	switch {
	case src.ReadErr != nil:
		return src.ReadErr
	case errors.As(err, new(codec.WordedError)), errors.Is(err, heif.ErrNoLibheif):
		return err
	case src.HitEOF, errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return fmt.Errorf("the %v file is cut off: %w", format, io.ErrUnexpectedEOF)
	case errors.As(err, new(gobmp.UnsupportedError)), errors.As(err, new(tiff.UnsupportedError)):
		return fmt.Errorf("this kind of %v can't be read, so convert it to PNG: %w", format, err)
	}
	return fmt.Errorf("the %v file is damaged or of an unusual kind: %w", format, err)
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

// warnOfAttachments names all that are dropped in one warning.
func warnOfAttachments(p *codec.Picture) {
	if len(p.Attachments) == 1 {
		p.Warn(fmt.Sprintf("its %s is dropped", p.Attachments[0]))
	} else if len(p.Attachments) > 1 {
		p.Warn(fmt.Sprintf("its %s are dropped", joined(p.Attachments, "and")))
	}
}
