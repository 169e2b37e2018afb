package exr

import "math"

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

func (c primaries) isRec709() bool {
	for i, want := range rec709 {
		if max(math.Abs(c[i][0]-want[0]), math.Abs(c[i][1]-want[1])) > 0.005 {
			return false
		}
	}
	return true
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
