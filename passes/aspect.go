package passes

import (
	"image"

	"github.com/vkfx/vkfx/compute"
)

// mostAspect is past any anamorphic format's. It bounds the cost of an effect whose reach on one axis grows with it.
const mostAspect = 4.0

// screenAspect is the width of a pixel over its height, for an effect that must be round on screen.
func screenAspect(img compute.Image) float64 {
	return min(max(img.PixelAspect(), 1/mostAspect), mostAspect)
}

// squarePixels is the largest size, within the picture's, at which its pixels would be square.
func squarePixels(img compute.Image) image.Point {
	size, aspect := img.Size(), screenAspect(img)
	return image.Pt(side(float64(size.X)*min(aspect, 1)), side(float64(size.Y)/max(aspect, 1)))
}
