package passes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// TAA is temporal anti-aliasing, for frames rendered with [Jitter]. It works in linear light,
// needs [MotionInput], and uses [DepthInput] if there is one.
type TAA struct {
	Blend Opt[float64] // the new frame's share, 0..1; default 0.1
}

// Declare implements [Declared].
func (e *TAA) Declare(d *Declaration) {
	d.Effect("taa", "Smooths edges by blending jittered frames. Needs the input motion, and uses depth if given.", "taa")
	d.Number(&e.Blend, "blend", 0.1, 0, 1, "the new frame's share")
	d.LeadIn(int(min(math.Ceil(math.Log(256)/math.Abs(math.Log1p(-e.Blend.Value()))), WholeRun)))
}

// Jitter is how far from its centre each pixel of a frame shows the scene for [TAA], in pixels with y
// down. To get that, a host moves its picture by −2 × Jitter / size in clip space. The frame is
// that of [compute.Program.Clock].
func Jitter(frame int) mgl32.Vec2 {
	halton := func(base int) (sum float32) {
		for i, digit := frame&7+1, float32(1); i > 0; i /= base {
			digit /= float32(base)
			sum += digit * float32(i%base)
		}
		return sum - 0.5
	}
	return mgl32.Vec2{halton(2), halton(3)}
}

var taaStrip = compute.NewKnob("taa.strip", 4, 32, 2, 8)

// minBlendForHalves is the blend below which a history of half floats would stop converging, through rounding.
const minBlendForHalves = 0.05

// Add implements [Effect].
func (e TAA) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	motion := g.Motion(MotionInput, img)
	img = g.Premultiplied(img, compute.Linear)
	colors := compute.Result{Size: img.Size(), Data: spirv.RGBA16F}
	motions := compute.Result{Size: img.Size(), Data: spirv.RG16F}
	halves := !g.Wide() && e.Blend.Value() >= minBlendForHalves && !e.Blend.Keyed()
	if !halves {
		colors.Data = spirv.RGBA32F
	}
	history, last := g.HistoryOf("taa", colors), g.HistoryOf("taa.motion", motions)
	share, strip := 1.0, g.Knob(taaStrip)
	if history.Valid && last.Valid {
		share = e.Blend.Value()
	}
	n := axisY.along(g, "taa", "taa/resolve", img, strip).Loads(severalLoads).Constant("HALVES", oneIf(halves)).
		Constant("FILTERED", oneIf(halves && !dynamicResolution(g))).
		Read("motion", motion).Read("history", history.Previous).Read("previousMotion", last.Previous).
		Set("blend", share).Set("strip", float64(strip))
	img = withOptionalDepth(g, n, "taa.depth", img).Write(target, likeSource)
	g.Remember(history, n.Write("nextHistory", colors))
	g.Remember(last, n.Write("nextMotion", motions))
	return img
}

// withOptionalDepth gives a node the picture's depth, if there is any, and says so in the constant DEPTH.
func withOptionalDepth(g *compute.Graph, n compute.Node, name string, img compute.Image) compute.Node {
	if g.Has(DepthInput) {
		n.Read("depth", depthUnder(g, name, img))
	}
	return n.Constant("DEPTH", oneIf(g.Has(DepthInput)))
}
