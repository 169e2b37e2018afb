package passes

import (
	"math"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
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
	toneOps       = [...]spirv.Op{ACES: spirv.OpACES, AgX: spirv.OpAgX, Neutral: spirv.OpNeutral, Reinhard: spirv.OpReinhard, NoCurve: spirv.OpColor}
)

func (e *Tonemap) declare(d *declaration) {
	d.effect("tonemap", "Brings high dynamic range into that of a display.", "tonemap=agx:exposure=0.5")
	choice(d, &e.Operator, "operator", toneOperators, "the curve; neutral is Khronos PBR Neutral")
	d.number(&e.Exposure, "exposure", 0, -16, 16, "in stops, before the curve")
}

// Add implements [Effect].
func (e Tonemap) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) || g.Optimized() && e.Operator == NoCurve && e.Exposure.value == 0 {
		return img
	}
	return g.Map(g.Straight(img, compute.Linear), compute.Pixel{
		Name: "tonemap", Op: toneOps[e.Operator], Args: [16]float32{float32(math.Exp2(e.Exposure.value))},
	})
}
