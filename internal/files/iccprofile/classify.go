package iccprofile

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/pixel"
)

// spaceNames has the primaries that other programs know by name. No two are within rounding of each other.
var spaceNames = map[pixel.Primaries]string{
	pixel.Rec709: "Rec. 709", pixel.DisplayP3: "Display P3", pixel.AdobeRGB: "Adobe RGB", pixel.Rec2020: "Rec. 2020",
	pixel.ProPhotoRGB: "ProPhoto RGB", pixel.ACEScg: "ACEScg", pixel.ACES: "ACES",
}

// classify sets Color and Kind.
func (p *Profile) classify() {
	primaries := p.measurePrimaries()
	curves := p.measureCurves(primaries, 1<<8)
	color, worst := nearestTransfer(curves)
	if primaries != pixel.Rec709 {
		color.Primaries = primaries
	}
	// Many profiles that mean sRGB round its curve. A true gamma of 2.2 is 9 levels off in the shadows.
	tolerance := 0.5 / 255
	if color == (pixel.Layout{}) {
		tolerance = 3.0 / 255
	}
	p.Color = color
	switch {
	case !p.hasNeutralGreys():
		p.Kind = OtherSpace
	case !p.isMatrix(primaries, curves), worst > tolerance && !isInvertible(curves):
		p.Kind = LookUpTable
	case worst > tolerance:
		p.Kind = CustomCurves
	}
}

// toLinear returns a function from samples to linear light in the given primaries.
func (p *Profile) toLinear(primaries pixel.Primaries) func(mgl64.Vec3) mgl64.Vec3 {
	fromXYZ := toD50(primaries).Inv()
	return func(rgb mgl64.Vec3) mgl64.Vec3 { return fromXYZ.Mul3x1(p.toXYZ(rgb)) }
}

// toD50 takes linear RGB to the profile connection space.
func toD50(primaries pixel.Primaries) mgl64.Mat3 {
	return pixel.Adaptation(primaries.White, chromaticity(d50)).Mul3(pixel.ToXYZ(primaries))
}

func chromaticity(xyz mgl64.Vec3) [2]float32 {
	sum := xyz[0] + xyz[1] + xyz[2]
	return [2]float32{float32(xyz[0] / sum), float32(xyz[1] / sum)}
}

// measurePrimaries prefers named ones, which have their own white. A profile has adapted its colours to D50.
func (p *Profile) measurePrimaries() pixel.Primaries {
	measured := pixel.Primaries{
		Red:   chromaticity(p.toXYZ(mgl64.Vec3{1, 0, 0})),
		Green: chromaticity(p.toXYZ(mgl64.Vec3{0, 1, 0})),
		Blue:  chromaticity(p.toXYZ(mgl64.Vec3{0, 0, 1})),
		White: chromaticity(d50),
	}
	if !pixel.Usable(measured) {
		return pixel.Rec709
	}
	const rounding = 0.001 // of the numbers in published profiles
	isNear := func(a, b float64) bool { return math.Abs(a-b) <= rounding }
	for known := range spaceNames {
		if pixel.Conversion(measured, known).ApproxFuncEqual(mgl64.Ident3(), isNear) {
			return known
		}
	}
	return measured
}

// measureCurves returns the linear value of each level of each channel. The highest level's is 1.
func (p *Profile) measureCurves(primaries pixel.Primaries, levels int) (curves [3][]float64) {
	toLinear := p.toLinear(primaries)
	for c := range curves {
		var rgb mgl64.Vec3
		rgb[c] = 1
		brightest := max(toLinear(rgb)[c], 1e-9)
		curves[c] = make([]float64, levels)
		for level := range levels {
			rgb[c] = float64(level) / float64(levels-1)
			curves[c][level] = max(toLinear(rgb)[c]/brightest, 0)
		}
	}
	return curves
}

// lattice returns 6x6x6 colours of 8 bits, spread over the RGB cube.
func lattice() (colors [6 * 6 * 6][3]int) {
	const step = 255 / 5
	for i := range colors {
		colors[i] = [3]int{i / 36 * step, i / 6 % 6 * step, i % 6 * step}
	}
	return colors
}

func unit(levels [3]int) mgl64.Vec3 {
	return mgl64.Vec3{float64(levels[0]), float64(levels[1]), float64(levels[2])}.Mul(1.0 / 255)
}

// isMatrix reports whether three curves of 8 bits, and then the primaries, give the profile's colours.
func (p *Profile) isMatrix(primaries pixel.Primaries, curves [3][]float64) bool {
	const tolerance = 0.004 // in linear light, where it is half a level at white
	toLinear := p.toLinear(primaries)
	for _, levels := range lattice() {
		light := toLinear(unit(levels))
		for c, level := range levels {
			if !(math.Abs(light[c]-curves[c][level]) <= tolerance) {
				return false
			}
		}
	}
	return true
}

// isInvertible reports whether curves of 8 bits are monotonic. One that clips, as that of log film does,
// would merge levels. A few may merge at black, where a profile's table runs out of precision.
func isInvertible(curves [3][]float64) bool {
	const fewestLevels = 250
	for _, curve := range curves {
		if !slices.IsSorted(curve) || len(slices.Compact(slices.Clone(curve))) < fewestLevels {
			return false
		}
	}
	return true
}

// hasNeutralGreys allows for the colour cast of a scanner or a paper.
func (p *Profile) hasNeutralGreys() bool {
	const mostCast = 2 // the brightest channel over the darkest
	r, g, b := p.toLinear(pixel.Rec709)(mgl64.Vec3{0.5, 0.5, 0.5}).Elem()
	return max(r, g, b) <= mostCast*min(r, g, b)
}

// nearestTransfer returns the best match for curves of 8 bits, and its largest error as an sRGB value.
func nearestTransfer(curves [3][]float64) (nearest pixel.Layout, worst float64) {
	const middle = 128
	gamma := math.Log(curves[1][middle]) / math.Log(middle/255.0)
	candidates := []pixel.Layout{{}, {Transfer: pixel.LinearLight}}
	if gamma >= 0.1 && gamma <= 10 {
		// Rounding hides the noise of the measurement, so that equivalent profiles get equal layouts.
		candidates = append(candidates, pixel.Layout{Transfer: pixel.Gamma, Gamma: float32(math.Round(gamma*1000) / 1000)})
	}
	worst = math.Inf(1)
	for _, candidate := range candidates {
		// A later candidate must be clearly better, since a gamma of 1 is linear too.
		if off := curveError(curves, candidate); off < worst-1e-4 {
			nearest, worst = candidate, off
		}
	}
	return nearest, worst
}

func curveError(curves [3][]float64, color pixel.Layout) (worst float64) {
	for _, curve := range curves {
		for level, light := range curve {
			wanted := decode(color, float64(level)/255)
			worst = max(worst, math.Abs(pixel.EncodeSRGB(light)-pixel.EncodeSRGB(wanted)))
		}
	}
	return worst
}

// decode is the EOTF of an SDR transfer function.
func decode(color pixel.Layout, value float64) float64 {
	switch color.Transfer {
	case pixel.LinearLight:
		return value
	case pixel.Gamma:
		return math.Pow(value, float64(color.Gamma))
	default:
		return pixel.DecodeSRGB(value)
	}
}

// encode undoes decode.
func encode(color pixel.Layout, light float64) float64 {
	switch color.Transfer {
	case pixel.LinearLight:
		return light
	case pixel.Gamma:
		return math.Pow(light, 1/float64(color.Gamma))
	default:
		return pixel.EncodeSRGB(light)
	}
}
