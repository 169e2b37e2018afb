package exr

import (
	"fmt"
	"image"

	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
)

// DWA can describe far more in a byte than the other codecs. Past the samples of
// an empty 8K frame, it is allowed no more than ZIP could hold.
const (
	freeBytes      = 640 << 20
	bytesPerStored = 1032
)

func checkExpansion(stored, raw int64) error {
	if raw > freeBytes+bytesPerStored*stored {
		return fmt.Errorf("the EXR file has %d bytes of samples, too many for the %d bytes that they are stored in", raw, stored)
	}
	return nil
}

// checkProportion refuses a picture that is almost all border. It has data for
// the shown pixels, which are stored in some bytes.
func checkProportion(size, shown image.Point, stored int64) error {
	switch {
	case raster.OutOfProportion(raster.Area(size), raster.Area(shown)):
		return fmt.Errorf("the image is %dx%d, too large for the %dx%d pixels that it has data for", size.X, size.Y, shown.X, shown.Y)
	case raster.OutOfProportion(raster.Area(size), stored*bytesPerStored/2):
		return fmt.Errorf("the image is %dx%d, too large for the %d bytes that it is stored in", size.X, size.Y, stored)
	}
	return nil
}
