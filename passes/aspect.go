package passes

import (
	"image"

	"github.com/vkfx/vkfx/compute"
)

// maxAspect is past any anamorphic format's. It bounds the cost of an effect whose radius grows with it.
const maxAspect = 4.0

// screenAspect is the width of a pixel over its height, for an effect that must be round on screen.
func screenAspect(img compute.Image) float64 {
	return min(max(img.PixelAspect(), 1/maxAspect), maxAspect)
}

// squarePixels is the largest size, within the picture's, at which its pixels would be square.
func squarePixels(img compute.Image) image.Point {
	size, aspect := img.Size(), screenAspect(img)
	return image.Pt(roundSize(float64(size.X)*min(aspect, 1)), roundSize(float64(size.Y)/max(aspect, 1)))
}
