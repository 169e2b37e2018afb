package raster

import (
	"fmt"
	"image"
)

// MaxSide is the limit in pixels on each side of an image.
const MaxSide = 32768

const (
	// An EXR's display window and Radiance's old runs can both describe any area
	// in a few bytes. An empty 8K frame is a real use of that; a larger picture
	// has to be backed by data in proportion.
	freePixels     = 40_000_000
	pixelsPerDatum = 16 // per stored pixel of an EXR, per byte of a Radiance file
)

// CheckSize applies the package's limit and the caller's, if that is not 0.
func CheckSize(what string, width, height int64, callerLimit int) error {
	limit := MaxSide
	if callerLimit > 0 {
		limit = min(limit, callerLimit)
	}
	switch {
	case width < 1 || height < 1:
		return fmt.Errorf("the %s is %dx%d, so it has no pixels", what, width, height)
	case max(width, height) > int64(limit):
		return fmt.Errorf("the %s is %dx%d, over the limit of %d pixels a side", what, width, height, limit)
	}
	return nil
}

// Area is the number of pixels in a size.
func Area(size image.Point) int64 {
	return int64(size.X) * int64(size.Y)
}

// OutOfProportion reports whether a picture has too little data for its pixels.
func OutOfProportion(pixels, data int64) bool {
	return pixels > freePixels+pixelsPerDatum*data
}

// ValidAspect returns the pixel aspect ratio, or 1 for one that OpenEXR's readers would refuse.
func ValidAspect(aspect float32) float32 {
	if aspect >= 1e-6 && aspect <= 1e6 {
		return aspect
	}
	return 1
}
