package codec

import (
	"image"

	"github.com/vkfx/vkfx/internal/pixel"
)

// FreePixels is how many an almost empty file may have. An EXR's display window and the runs of Radiance
// and BMP can describe any area in a few bytes. An empty 8K frame is a real use of that, but a larger
// picture has to be backed by data in proportion.
const FreePixels = 40_000_000

// CheckSize applies pixel.MaxSide and the caller's limit, if that is not 0.
func CheckSize(what string, width, height int64, callerLimit int) error {
	limit := pixel.MaxSide
	if callerLimit > 0 {
		limit = min(limit, callerLimit)
	}
	switch {
	case width < 1 || height < 1:
		return Errorf("the %s is %dx%d, so it has no pixels", what, width, height)
	case max(width, height) > int64(limit):
		return Errorf("the %s is %dx%d, over the limit of %d pixels a side", what, width, height, limit)
	}
	return nil
}

// Area is the number of pixels in a size.
func Area(size image.Point) int64 { return int64(size.X) * int64(size.Y) }

// OutOfProportion reports whether a picture has too little data: stored pixels of an EXR, or bytes of Radiance.
func OutOfProportion(pixels, data int64) bool { return pixels > FreePixels+16*data }

// ValidAspect returns the pixel aspect ratio, or 1 for one that OpenEXR's readers would refuse.
func ValidAspect(aspect float32) float32 {
	if aspect >= 1e-6 && aspect <= 1e6 {
		return aspect
	}
	return 1
}
