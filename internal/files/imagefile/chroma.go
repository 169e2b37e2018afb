package imagefile

import "github.com/vkfx/vkfx/internal/files/turbojpeg"

// Chroma is how many pixels share a chroma sample along each axis: 2 and 1 for 4:2:2. The zero value is unknown.
type Chroma struct{ Across, Down int }

// fullChromaQuality is the quality from which halved chroma would be the larger part of a JPEG's error.
const fullChromaQuality = 95

func (c Chroma) turned() Chroma { return Chroma{c.Down, c.Across} }

// subsampling returns the coarsest kind that keeps all of c's detail. Where c is unknown, the quality decides.
func (c Chroma) subsampling(quality int) turbojpeg.Subsampling {
	halfAcross, halfDown := c.Across%2 == 0, c.Down%2 == 0
	switch {
	case c == Chroma{} && quality >= fullChromaQuality:
		return turbojpeg.YCbCr444
	case c == Chroma{4, 1}:
		return turbojpeg.YCbCr411
	case c == Chroma{}, halfAcross && halfDown:
		return turbojpeg.YCbCr420
	case halfAcross:
		return turbojpeg.YCbCr422
	case halfDown:
		return turbojpeg.YCbCr440
	}
	return turbojpeg.YCbCr444
}

// chromaOf reads a JPEG's frame header. A grey picture has no chroma.
func chromaOf(frameHeader []byte) Chroma {
	components := frameComponents(frameHeader)
	if len(components) < 3 {
		return Chroma{}
	}
	// A component's factors count its samples in a block of the picture, across and then down.
	share := func(shift int) int {
		factor := func(component int) int { return int(components[component][1] >> shift & 15) }
		finest := max(factor(1), factor(2), 1)
		return max(factor(0)/finest, 1)
	}
	return Chroma{share(4), share(0)}
}
