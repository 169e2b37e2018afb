package exr

import (
	"encoding/binary"
	"math"

	"github.com/vkfx/vkfx/internal/pixel"
)

// primaries is CIE x and y of red, green, blue and white.
type primaries [4][2]float64

var rec709 = primaries{{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}, {0.3127, 0.3290}}

func (f *file) primariesOf(p *part) (c primaries) {
	for _, from := range []*part{p, f.first} {
		if a, ok := from.attributes["chromaticities"]; ok {
			for i := range c {
				c[i] = [2]float64{float64(a.float(2 * i)), float64(a.float(2*i + 1))}
			}
			return c
		}
	}
	return rec709
}

func (c primaries) named() pixel.Primaries {
	xy := func(i int) [2]float32 { return [2]float32{float32(c[i][0]), float32(c[i][1])} }
	return pixel.PrimariesOf(pixel.Layout{Primaries: pixel.Primaries{Red: xy(0), Green: xy(1), Blue: xy(2), White: xy(3)}})
}

func chromaticitiesAttribute(p pixel.Primaries) attribute {
	value, _ := binary.Append(nil, le, p) // it has a fixed size
	return attribute{"chromaticities", value}
}

// luminance returns the shares of red, green and blue in Y, or Rec. 709's for
// primaries in which green has none. White is a mix of the primaries, each by
// the area of the triangle that white makes with the other two.
func (c primaries) luminance() (weights [3]float32) {
	var shares [3]float64
	white := c[3]
	for i := range shares {
		a, b := c[(i+1)%3], c[(i+2)%3]
		shares[i] = c[i][1] * ((a[0]-white[0])*(b[1]-white[1]) - (a[1]-white[1])*(b[0]-white[0]))
	}
	for i, share := range shares {
		weights[i] = float32(share / (shares[0] + shares[1] + shares[2]))
	}
	if weights[1] > 0 && weights[1] <= math.MaxFloat32 {
		return weights
	}
	return rec709.luminance()
}
