package iccprofile

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/pixel"
)

// Tables give a new value for each value of red, green and blue.
type Tables [3][]uint16

func quantize(value float64) uint16 { return uint16(min(max(value, 0), 1)*math.MaxUint16 + 0.5) }

// FromOwnCurves takes samples of 8 or 16 bits, under a profile of the kind OwnCurves, to the 16-bit
// samples that mean the same under its Color.
func (p *Profile) FromOwnCurves(bits int) (tables Tables) {
	for c, curve := range p.measureCurves(pixel.PrimariesOf(p.Color), 1<<bits) {
		tables[c] = make([]uint16, len(curve))
		for level, light := range curve {
			tables[c][level] = quantize(encode(p.Color, light))
		}
	}
	return tables
}

// ToOwnCurves undoes FromOwnCurves: it takes 16-bit samples to the nearest of 8 or 16 bits.
func (p *Profile) ToOwnCurves(bits int) (tables Tables) {
	for c, rising := range p.FromOwnCurves(bits) {
		tables[c] = make([]uint16, 1<<16)
		level := 0
		for value := range tables[c] {
			for level+1 < len(rising) && 2*value > int(rising[level])+int(rising[level+1]) {
				level++
			}
			tables[c][value] = uint16(level)
		}
	}
	return tables
}

// FromLookUpTable chooses the smallest common gamut that holds the colours of a look-up table.
// convert takes samples from 0 to 1 to the 16-bit samples that mean the same in color.
func (p *Profile) FromLookUpTable() (color pixel.Layout, convert func(mgl64.Vec3) [3]uint16) {
	color.Primaries = p.gamut()
	toLight := p.toLight(color.Primaries)
	return color, func(rgb mgl64.Vec3) (samples [3]uint16) {
		for c, light := range toLight(rgb) {
			samples[c] = quantize(pixel.EncodeSRGB(light))
		}
		return samples
	}
}

func (p *Profile) gamut() pixel.Primaries {
	// Most samples of another space are no colours, so they say nothing of its pictures' gamut.
	if p.Kind == OtherSpace {
		return pixel.DisplayP3
	}
	for _, primaries := range []pixel.Primaries{pixel.Rec709, pixel.DisplayP3, pixel.AdobeRGB, pixel.Rec2020} {
		if p.liesWithin(primaries) {
			return primaries
		}
	}
	return pixel.ProPhotoRGB
}

func (p *Profile) liesWithin(primaries pixel.Primaries) bool {
	const tolerance = 0.01 // in light, for the table's interpolation
	toLight := p.toLight(primaries)
	for levels := range lattice() {
		if r, g, b := toLight(unit(levels)).Elem(); min(r, g, b) < -tolerance {
			return false
		}
	}
	return true
}
