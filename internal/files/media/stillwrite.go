package media

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/hdrfile"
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
	buffered := bufio.NewWriterSize(contextWriter{ctx, w}, 256<<10)
	still.Origin = still.at(still.Layout)
	warnings, err := s.encode(buffered, targetOf(name), still)
	if err := cmp.Or(err, buffered.Flush()); err != nil {
		return Named(name, err)
	}
	s.warn(name, warnings)
	return nil
}

func (s Stills) encode(w io.Writer, t target, still Still) (warnings []string, err error) {
	if t.floats != 0 {
		o := hdrfile.Options{Kept: still.kept, Primaries: still.Primaries}
		if !s.ToneMapped && s.To == AsInput {
			o.Exposure = still.exposure // a curve leaves no radiances to recover
		}
		if aspect := still.aspect(); aspect.Known() {
			o.Aspect = float32(aspect.Value())
		}
		if t.floats == hdrfile.EXR && s.Compression != "" {
			if o.Compression, err = hdrfile.ParseCompression(s.Compression); err != nil {
				return nil, err
			}
		}
		warnings, err = hdrfile.Encode(w, t.floats, rasterOf(still.Frame), o)
		if len(still.blocks.EXIF)+len(still.blocks.XMP) > 0 {
			warnings = append(warnings, fmt.Sprintf("%v is written without EXIF or XMP", t.floats))
		}
		return warnings, err
	}
	o := imagefile.Options{
		Quality: s.Quality, Source: still.coding, Compression: s.Compression, Gray: still.Gray,
		Opaque: still.Alpha == compute.Opaque, Resolution: still.resolution, Blocks: still.blocks,
	}
	o.Narrow = s.Bits == 8 || s.Bits == 0 && still.widened && !s.To.IsHDR()
	o.Codes, o.Profile = s.colorTags(t, still.Layout, still.Origin)
	o.Mastering = s.mastering(still.Transfer, s.Override.Apply(still.stored), still.Mastering)
	if IsFloat(still.Layout) {
		return imagefile.EncodeFloats(w, tiffOf(still.Frame), o)
	}
	if still.Alpha == compute.DataAlpha && t.integers == imagefile.JPEG {
		makeOpaque(still.Frame) // its colour is, and the data has nowhere to go
	}
	// The file gets the samples as they are, whatever its alpha was said to mean.
	still.Alpha = compute.Straight
	img, err := still.Image()
	if err != nil {
		return nil, err
	}
	return imagefile.Encode(w, img, t.integers, o)
}

// makeOpaque takes an unpadded frame of RGBA integers.
func makeOpaque(f compute.Frame) {
	sample := pixel.SampleBytes(f.Layout)
	for texel := range slices.Chunk(f.Planes[0].Pix, 4*sample) {
		texel[3*sample], texel[4*sample-1] = 0xff, 0xff
	}
}
