package iccprofile

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/pixel"
)

// Tables give a new value for each value of red, green and blue.
type Tables [3][]uint16

func quantize(value float64) uint16 { return uint16(min(max(value, 0), 1)*math.MaxUint16 + 0.5) }

// FromCustomCurves takes samples of 8 or 16 bits, under a profile of the kind CustomCurves, to the 16-bit
// samples that mean the same under its Color.
func (p *Profile) FromCustomCurves(bits int) (tables Tables) {
	for c, curve := range p.measureCurves(pixel.PrimariesOf(p.Color), 1<<bits) {
		tables[c] = make([]uint16, len(curve))
		for level, light := range curve {
			tables[c][level] = quantize(encode(p.Color, light))
		}
	}
	return tables
}

// ToCustomCurves undoes FromCustomCurves: it takes 16-bit samples to the nearest of 8 or 16 bits.
func (p *Profile) ToCustomCurves(bits int) (tables Tables) {
	for c, rising := range p.FromCustomCurves(bits) {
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
	toLinear := p.toLinear(color.Primaries)
	return color, func(rgb mgl64.Vec3) (samples [3]uint16) {
		for c, light := range toLinear(rgb) {
			samples[c] = quantize(pixel.EncodeSRGB(light))
		}
		return samples
	}
}

func (p *Profile) gamut() pixel.Primaries {
	// Most sample values of such a space are not real colours, so they say nothing about its gamut.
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
	const tolerance = 0.01 // in linear light, for the table's interpolation
	toLinear := p.toLinear(primaries)
	for _, levels := range lattice() {
		if r, g, b := toLinear(unit(levels)).Elem(); min(r, g, b) < -tolerance {
			return false
		}
	}
	return true
}
