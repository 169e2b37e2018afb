package imagefile

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// DefaultQuality is what a quality of 0 stands for, unless a lossless WebP is written as WebP.
const DefaultQuality = 92

// Encode writes a frame of RGBA8, RGBA16, RGBA16F, RGBA32F or Gray32F, without changing it.
// A format that lacks 16 bits rounds to 8. The warnings say what the format could not hold.
func Encode(w io.Writer, f Format, o codec.Output) (warnings []string, err error) {
	if err := f.check(&o); err != nil {
		return nil, err
	}
	o.Frame = codec.Unpadded(o.Frame)
	if !isFloat(o.Frame) {
		o.Frame = f.storedIntegers(&o)
	}
	o.Channels = f.channels(&o)
	f.warnOfLosses(&o)
	f.prepareMetadata(&o)
	buffered := bufio.NewWriterSize(w, 256<<10)
	if err := f.info().encode(&codec.Writer{To: buffered}, &o); err != nil {
		return nil, err
	}
	return o.Warnings, buffered.Flush()
}

func (f Format) check(o *codec.Output) error {
	info := f.info()
	holdsFrame := !info.floatOnly && (o.Format == pixel.RGBA8 || o.Format == pixel.RGBA16) ||
		f.Holds(32) && (o.Format == pixel.RGBA16F || o.Format == pixel.RGBA32F) ||
		info.floatOnly && o.Format == pixel.Gray32F
	switch {
	case !f.Writable():
		return fmt.Errorf("%v can't be written: use %s", f, WritableExtensions())
	case !holdsFrame:
		return fmt.Errorf("%v can't hold a frame of %v", f, o.Format)
	case o.Profile != nil && !info.metadata:
		return fmt.Errorf("%v holds no colour profile", f)
	case o.Quality < 0 || o.Quality > 100:
		return fmt.Errorf("quality %d is outside 1 to 100", o.Quality)
	case o.Compression != "" && info.compressions != nil && !slices.Contains(info.compressions, o.Compression):
		return fmt.Errorf("%v has no compression %q", f, o.Compression)
	case info.maxSide > 0 && max(o.Size.X, o.Size.Y) > info.maxSide:
		return fmt.Errorf("%dx%d is too large for %v, which holds %d pixels a side: use PNG",
			o.Size.X, o.Size.Y, f, info.maxSide)
	}
	return pixel.CheckFrame(o.Frame)
}

// prepareMetadata leaves the blocks that the format holds, rewritten for the new pixels.
func (f Format) prepareMetadata(o *codec.Output) {
	if !f.info().metadata {
		o.WarnIf(len(o.Blocks.EXIF)+len(o.Blocks.XMP) > 0, fmt.Sprintf("%v is written without EXIF or XMP", f))
		o.Blocks = metadata.Blocks{}
	}
	if o.Profile != nil && o.Channels > 1 { // one channel cannot have an RGB profile
		o.Blocks.Profile = o.Profile.Data
	}
	isSRGB := o.Profile.IsSRGB() && o.ColorTags == metadata.Color{}
	blocks, warnings := o.Blocks.Rewrite(metadata.Output{Size: o.Size, Resolution: o.Resolution, SRGB: isSRGB})
	o.Blocks, o.Warnings = blocks, append(o.Warnings, warnings...)
}

// storedIntegers returns the frame with the depth and the tone curves that the file will have.
func (f Format) storedIntegers(o *codec.Output) pixel.Frame {
	sample := codec.SampleOf(o.Frame)
	if o.Narrow || !f.Holds(16) {
		sample = 1
	}
	if o.Profile != nil && o.Profile.Kind == iccprofile.CustomCurves {
		return mapped(rescaled(o.Frame, 2), o.Profile.ToCustomCurves(8*int(sample)), sample)
	}
	return rescaled(o.Frame, sample)
}

// channels is the fewest that lose nothing, but is 1 only for a picture that was read as grey.
func (f Format) channels(o *codec.Output) int {
	// A filter can leave a float's alpha just short of 1, so only integers are taken at their word.
	knownOpaque := o.Alpha == pixel.Opaque && !isFloat(o.Frame)
	needsProfile := o.Profile != nil && (isFloat(o.Frame) || !o.Profile.HasSRGBGreys())
	switch {
	case o.Format == pixel.Gray32F:
		return 1
	case !knownOpaque && !codec.IsOpaque(o.Frame):
		return 4
	case o.Gray && !f.FloatOnly() && !needsProfile && codec.IsGray(o.Frame):
		return 1
	}
	return 3
}

// warnOfLosses names only what someone might expect of the format: CMYK of a TIFF, say, but not of a PNG.
func (f Format) warnOfLosses(o *codec.Output) {
	o.WarnIf(o.Coding.CMYK && (f == JPEG || f == TIFF), "its CMYK is converted to RGB")
	if f.FloatOnly() && f != EXR {
		hasLayers := o.Passthrough != nil && o.Passthrough.HasChannels()
		o.WarnIf(o.Channels == 4, fmt.Sprintf("%v has no alpha, so transparency is laid over black", f))
		o.WarnIf(hasLayers, fmt.Sprintf("%v holds only colour, so the other channels are dropped", f))
	}
	if f.FloatOnly() && f != Radiance && o.Exposure != 0 {
		o.Warn(fmt.Sprintf("%v has no EXPOSURE, so divide the values by %g for radiances", f, o.Exposure))
	}
}
