package exr

import (
	"encoding/binary"
	"math"

	"github.com/vkfx/vkfx/internal/pixel"
)

// primariesOf returns a part's chromaticities, or else the first part's. They are zero if neither has any.
func (f *file) primariesOf(p *part) (stated pixel.Primaries) {
	a, ok := p.attributes["chromaticities"]
	if !ok {
		a = f.first.attributes["chromaticities"]
	}
	_, _ = binary.Decode(a.value, le, &stated) // it fails only if there is no value
	return stated
}

// resolved is Rec. 709 for primaries that are zero or close to it.
func resolved(p pixel.Primaries) pixel.Primaries {
	return pixel.PrimariesOf(pixel.Layout{Primaries: p})
}

// lumaWeights returns the shares of red, green and blue in Y, or Rec. 709's for primaries in which green has
// none. White is a mix of the primaries, each by the area of the triangle that white makes with the other two.
func lumaWeights(p pixel.Primaries) (weights rgb) {
	var shares [3]float64
	corners := [...][2]float32{p.Red, p.Green, p.Blue}
	fromWhite := func(i, axis int) float64 { return float64(corners[i%3][axis]) - float64(p.White[axis]) }
	for i, corner := range corners {
		shares[i] = float64(corner[1]) * (fromWhite(i+1, 0)*fromWhite(i+2, 1) - fromWhite(i+1, 1)*fromWhite(i+2, 0))
	}
	for i, share := range shares {
		weights[i] = float32(share / (shares[0] + shares[1] + shares[2]))
	}
	if weights[1] > 0 && weights[1] <= math.MaxFloat32 {
		return weights
	}
	return rgb{0.212639005871510, 0.715168678767756, 0.072192315360734}
}
