package hdrfile

import (
	"bufio"
	"fmt"
	"io"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr"
	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Options says how to encode. The zero value gives square pixels, and ZIP unless Kept has another compression.
type Options struct {
	// Aspect is a pixel's width over its height, for EXR and Radiance. 0 is 1.
	Aspect float32
	// Compression is an EXR's, for all its parts.
	Compression Compression
	// Kept is what an EXR gets besides img. It may be nil.
	Kept *Kept
	// Primaries are named in an EXR or a Radiance file, unless they are zero or Rec. 709's.
	Primaries pixel.Primaries
	// Exposure is a Radiance file's, as in [Picture].
	Exposure float64
}

// Encode writes img. An EXR has scanlines of the raster's own
// sample type, and no A channel if img is Opaque; GrayFloat becomes channel Y.
// The warnings say what the format could not hold.
func Encode(w io.Writer, f Format, img Raster, o Options) (warnings []string, err error) {
	if err := checkRaster(&img); err != nil {
		return nil, err
	}
	if f != EXR && img.Samples != GrayFloat && !img.Opaque {
		warnings = append(warnings, fmt.Sprintf("%v has no alpha, so transparency is laid over black", f))
	}
	if f != EXR && o.Kept.HasChannels() {
		warnings = append(warnings, fmt.Sprintf("%v holds only colour, so the other channels are dropped", f))
	}
	if f != Radiance && o.Exposure != 0 {
		warnings = append(warnings, fmt.Sprintf("%v has no EXPOSURE, so divide the values by %g for radiances", f, o.Exposure))
	}
	o.Aspect = raster.ValidAspect(o.Aspect)
	out := bufio.NewWriterSize(w, 64<<10)
	switch f {
	case EXR:
		err = exr.Encode(out, &img, exr.Options{Aspect: o.Aspect, Compression: o.Compression, Kept: o.Kept, Primaries: o.Primaries})
	case Radiance:
		var clamped bool
		if clamped, err = encodeRadiance(out, &img, o); clamped {
			warnings = append(warnings, "Radiance has no negative, infinite or NaN values, so those are clamped")
		}
	case PFM:
		err = encodePFM(out, &img)
	default:
		err = fmt.Errorf("%v can't be written", f)
	}
	if err == nil {
		err = out.Flush()
	}
	if err != nil {
		return nil, err
	}
	return warnings, nil
}

func checkRaster(img *Raster) error {
	if img.Samples > GrayFloat {
		return fmt.Errorf("the image has the unknown sample layout %d", img.Samples)
	}
	if err := raster.CheckSize("image", int64(img.Size.X), int64(img.Size.Y), 0); err != nil {
		return err
	}
	if want := raster.Area(img.Size) * int64(img.Samples.PixelBytes()); int64(len(img.Pix)) != want {
		return fmt.Errorf("the %dx%d image has %d bytes instead of %d", img.Size.X, img.Size.Y, len(img.Pix), want)
	}
	return nil
}
