package imagefile

import (
	"image"

	"github.com/vkfx/vkfx/internal/files/turbojpeg"
)

// fullChromaQuality is the quality from which halved chroma would be the larger part of a JPEG's error.
const fullChromaQuality = 95

// subsamplingFor returns the coarsest that keeps all of an input's chroma. If that is unknown, the quality decides.
func subsamplingFor(c image.Point, quality int) turbojpeg.Subsampling {
	halfAcross, halfDown := c.X%2 == 0, c.Y%2 == 0
	switch {
	case c == image.Point{} && quality >= fullChromaQuality:
		return turbojpeg.YCbCr444
	case c == image.Pt(4, 1):
		return turbojpeg.YCbCr411
	case c == image.Point{}, halfAcross && halfDown:
		return turbojpeg.YCbCr420
	case halfAcross:
		return turbojpeg.YCbCr422
	case halfDown:
		return turbojpeg.YCbCr440
	}
	return turbojpeg.YCbCr444
}

// chromaOf reads the subsampling in a JPEG's frame header. A grey picture has no chroma.
func chromaOf(frameHeader []byte) image.Point {
	components := frameComponents(frameHeader)
	if len(components) < 3 {
		return image.Point{}
	}
	// A component's factors count its samples in a block of the picture, across and then down.
	share := func(shift int) int {
		factor := func(component int) int { return int(components[component][1] >> shift & 15) }
		finest := max(factor(1), factor(2), 1)
		return max(factor(0)/finest, 1)
	}
	return image.Pt(share(4), share(0))
}
