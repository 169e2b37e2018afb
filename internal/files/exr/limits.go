package exr

import (
	"image"

	"github.com/vkfx/vkfx/internal/files/codec"
)

// DWA can describe far more in a byte than the other codecs. Past the samples of
// an empty 8K frame, it is allowed no more than ZIP could hold.
const (
	freeBytes      = 640 << 20
	bytesPerStored = 1032
)

func checkExpansion(stored, raw int64) error {
	if raw > freeBytes+bytesPerStored*stored {
		return codec.Errorf("the EXR file has %d bytes of samples, too many for the %d bytes that they are stored in",
			raw, stored)
	}
	return nil
}

// checkProportion refuses a picture that is almost all border. shown is the size of the
// pixels that have data, and stored is their bytes in the file.
func checkProportion(size, shown image.Point, stored int64) error {
	switch {
	case codec.OutOfProportion(codec.Area(size), codec.Area(shown)):
		return codec.Errorf("the image is %dx%d, too large for the %dx%d pixels that it has data for",
			size.X, size.Y, shown.X, shown.Y)
	case codec.OutOfProportion(codec.Area(size), stored*bytesPerStored/2):
		return codec.Errorf("the image is %dx%d, too large for the %d bytes that it is stored in",
			size.X, size.Y, stored)
	}
	return nil
}
