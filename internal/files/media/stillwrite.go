package media

import (
	"context"
	"io"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Write saves a still, laid out as [Stills.Layout] says, in the format that path
// names, whole or not at all.
func (s Stills) Write(ctx context.Context, path string, still Still) error {
	if err := CheckStillName(path); err != nil {
		return err
	}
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
