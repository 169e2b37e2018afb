package passes

import (
	"math"

	"github.com/vkfx/vkfx/compute"
)

// Tonemap brings scene light into the range of a display. It works in linear light.
type Tonemap struct {
	Operator ToneOperator
	Exposure Opt[float64] // -16..16 stops, default 0
}

// ToneOperator is the curve of a [Tonemap].
type ToneOperator uint8

// The curves.
const (
	ACES ToneOperator = iota
	AgX
	Neutral  // Khronos PBR Neutral
	Reinhard // c / (1 + c)
	NoCurve  // the exposure alone
)

var (
	toneOperators = []string{ACES: "aces", AgX: "agx", Neutral: "neutral", Reinhard: "reinhard", NoCurve: "none"}
	toneShaders   = [...]string{ACES: "ops/aces", AgX: "ops/agx", Neutral: "ops/neutral", Reinhard: "ops/reinhard", NoCurve: "ops/color"}
)

// Declare implements [Declared].
func (e *Tonemap) Declare(d *Declaration) {
	d.Effect("tonemap", "Brings high dynamic range into that of a display.", "tonemap=agx:exposure=0.5")
	Choose(d, &e.Operator, "operator", toneOperators, "the curve; neutral is Khronos PBR Neutral")
	d.Number(&e.Exposure, "exposure", 0, -16, 16, "in stops, before the curve")
}

// Add implements [Effect].
func (e Tonemap) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) || g.Optimized() && e.Operator == NoCurve && e.Exposure.value == 0 {
		return img
	}
	return builtin(g, "tonemap", toneShaders[e.Operator]).Set("gain", math.Exp2(e.Exposure.value)).Map(g.Straight(img, compute.Linear), compute.KeepsAlpha)
}
