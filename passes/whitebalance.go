package passes

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
)

// WhiteBalance removes the cast of a light. It works in linear light.
type WhiteBalance struct {
	Temperature Opt[float64] // 2000..15000 K, default 6500
	Tint        Opt[float64] // -1..1, default 0
}

const daylight = 6500

// Declare implements [Declared].
func (e *WhiteBalance) Declare(d *Declaration) {
	d.Effect("whitebalance", "Removes the colour cast of a light.", "whitebalance=4500:tint=0.05")
	d.Number(&e.Temperature, "temperature", daylight, 2000, 15000, "of the light, in kelvin, so 3200 cools the picture")
	d.Number(&e.Tint, "tint", 0, -1, 1, "the stops by which green is lowered")
}

// Add implements [Effect].
func (e WhiteBalance) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Temperature.Value() == daylight && e.Tint.Value() == 0 && !staysOn(g, img) {
		return g.Unchanged("whitebalance", img)
	}
	tint, own := mgl64.Diag3(mgl64.Vec3{1, math.Exp2(-e.Tint.Value()), 1}), img.Primaries()
	m := tint.Mul3(compute.AdaptationMatrix(e.Temperature.Value(), daylight))
	m = compute.PrimariesMatrix(compute.Rec709, own).Mul3(m).Mul3(compute.PrimariesMatrix(own, compute.Rec709))
	return builtin(g, "whitebalance", "ops/matrix").Set("matrix", m[:]...).
		Map(g.Straight(img, compute.Linear), compute.KeepsAlpha)
}
