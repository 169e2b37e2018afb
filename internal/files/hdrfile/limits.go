package hdrfile

import (
	"fmt"
	"image"
)

const (
	maxSide = 32768 // pixels

	maxEXRHeader  = 16 << 20 // bytes
	maxTextHeader = 64 << 10 // bytes, for Radiance and PFM

	// An EXR's display window and Radiance's old runs can both describe any area
	// in a few bytes. An empty 8K frame is a real use of that; a larger picture
	// has to be backed by data in proportion.
	freePixels     = 40_000_000
	pixelsPerDatum = 16 // per stored pixel of an EXR, per byte of a Radiance file
)

// checkSize applies the package's limit and the caller's, if that is not 0.
func checkSize(what string, width, height int64, callerLimit int) error {
	limit := maxSide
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

func area(size image.Point) int64 {
	return int64(size.X) * int64(size.Y)
}

func outOfProportion(pixels, data int64) bool {
	return pixels > freePixels+pixelsPerDatum*data
}
