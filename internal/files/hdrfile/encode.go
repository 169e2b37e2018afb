package hdrfile

import (
	"bufio"
	"fmt"
	"io"
)

// Encode writes img. An EXR has ZIP-compressed scanlines of the raster's own
// sample type, and no A channel if img is Opaque; GrayFloat becomes channel Y.
// The warnings say what the format could not hold.
func Encode(w io.Writer, f Format, img Raster) (warnings []string, err error) {
	if err := checkRaster(&img); err != nil {
		return nil, err
	}
	if f != EXR && img.Samples != GrayFloat && !img.Opaque {
		warnings = append(warnings, fmt.Sprintf("%v has no alpha, so transparency is dropped", f))
	}
	out := bufio.NewWriterSize(w, 64<<10)
	switch f {
	case EXR:
		err = encodeEXR(out, &img)
	case Radiance:
		var clamped bool
		if clamped, err = encodeRadiance(out, &img); clamped {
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
	if err := checkSize("image", int64(img.Size.X), int64(img.Size.Y), 0); err != nil {
		return err
	}
	if want := area(img.Size) * int64(img.Samples.pixelBytes()); int64(len(img.Pix)) != want {
		return fmt.Errorf("the %dx%d image has %d bytes instead of %d", img.Size.X, img.Size.Y, len(img.Pix), want)
	}
	return nil
}
