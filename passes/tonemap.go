package passes

import (
	"math"

	"github.com/vkfx/vkfx/compute"
)

// Tonemap brings scene light into the range of a display. It works in linear light, and
// with any curve leaves an SDR picture in Rec. 709.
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
	Blender  // the formula behind Blender 4's AgX
	BT2390   // what an SDR output does to HDR video
)

var (
	toneOperators = []string{ACES: "aces", AgX: "agx", Neutral: "neutral", Reinhard: "reinhard",
		NoCurve: "none", Blender: "blender", BT2390: "bt2390"}
	toneShaders = [...]string{ACES: "tonemap/aces", AgX: "tonemap/agx", Neutral: "tonemap/neutral",
		Reinhard: "tonemap/reinhard", NoCurve: "ops/color", Blender: "tonemap/blender", BT2390: "ops/color"}
)

// Declare implements [Declared].
func (e *Tonemap) Declare(d *Declaration) {
	d.Effect("tonemap", "Brings high dynamic range into that of a display.", "tonemap=agx:exposure=0.5")
	Choose(d, &e.Operator, "operator", toneOperators,
		"the curve; neutral is Khronos PBR Neutral, blender is Blender's AgX, and bt2390 is for HDR video")
	d.Number(&e.Exposure, "exposure", 0, -16, 16, "in stops, before the curve")
}

// Add implements [Effect].
func (e Tonemap) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Operator == NoCurve && e.Exposure.Value() == 0 && !staysOn(g, img) {
		return g.Unchanged("tonemap", img)
	}
	n := builtin(g, "tonemap", toneShaders[e.Operator]).Set("gain", math.Exp2(e.Exposure.Value()))
	switch e.Operator {
	case NoCurve:
		return n.Map(g.Straight(img, compute.Linear), compute.KeepsAlpha)
	case BT2390:
		return g.ToSDR(n.Map(g.Straight(img, compute.Linear), compute.KeepsAlpha))
	default:
		return n.Map(g.InPrimaries(img, compute.Rec709), compute.KeepsAlpha).ToneMapped()
	}
}
