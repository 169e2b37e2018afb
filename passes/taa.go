package passes

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// TAA is temporal anti-aliasing and upscaling, for frames that are drawn as [Chain.Rendering] says. It works in
// linear light, needs [MotionInput], and uses [DepthInput] and [ReactiveInput] if they are given.
type TAA struct {
	Blend Opt[float64] // how fast history is forgotten, 0..1; default 0.1
	Scale Opt[float64] // 1..3, default 1

	// Width and Height name the result's size in place of Scale, for dynamic resolution. One alone keeps the aspect.
	Width, Height Opt[int]
}

const maxTAAScale = 3

// Declare implements [Declared].
func (e *TAA) Declare(d *Declaration) {
	d.Effect("taa", "Smooths edges and upscales, by blending jittered frames. "+
		"Needs the input motion, and uses depth and reactive if given.", "taa")
	d.Number(&e.Blend, "blend", 0.1, 0, 1, "the new frame's share; below 0.3, a still picture takes down to a third of it")
	d.Number(&e.Scale, "scale", 1, 1, maxTAAScale, "the result's size over the render's")
	d.Integer(&e.Width, "width", 0, 1, 32768, "the result's, in place of scale")
	d.Derived("keeps the aspect")
	d.Integer(&e.Height, "height", 0, 1, 32768, "the same")
	d.Derived("keeps the aspect")
	d.Require(e.Scale.Value() == 1 || !e.namesSize(), "give either a scale or a size")
	d.Require(!e.Scale.Keyed() && !e.Width.Keyed() && !e.Height.Keyed(),
		"its size cannot have keyframes, since the jitter follows it")
	scale := e.Scale.Value()
	if e.namesSize() {
		scale = maxTAAScale
	}
	d.LeadIn(int(min(math.Ceil(scale*math.Log(256)/math.Abs(math.Log1p(-e.shareAtRest()))), WholeRun)))
}

func (e TAA) namesSize() bool { return e.Width.IsSet() || e.Height.IsSet() }

// shareAtRest is lower than the blend, since a history that is not resampled loses nothing by lasting.
func (e TAA) shareAtRest() float64 { return e.Blend.Value() * min(max(e.Blend.Value()/0.3, 1./3), 1) }

// Ratio implements [Jittered].
func (e TAA) Ratio(render image.Point) float64 {
	scale := e.Scale.Value()
	if e.Width.IsSet() {
		scale = float64(e.Width.Value()) / float64(max(render.X, 1))
	} else if e.Height.IsSet() {
		scale = float64(e.Height.Value()) / float64(max(render.Y, 1))
	}
	return max(scale, 1)
}

var taaStrip, taaCarry = compute.NewKnob("taa.strip", 2, 32, 1, 4, 8), compute.NewKnob("taa.carry", 0, 1)

const (
	// minBlendForHalves is the blend below which a history of half floats would stop converging, through rounding.
	minBlendForHalves = 0.05
	// taaTile is TILE of taa/history.glsl.
	taaTile = 16
	// taaMotion names the motion that TAA has read. By it, later effects know that their depth is jittered.
	taaMotion = "taa.motion"
)

// sizeFor returns the result's size.
func (e TAA) sizeFor(render image.Point) image.Point {
	scaled := func(length int) int { return roundSize(e.Ratio(render) * float64(length)) }
	return image.Pt(cmp.Or(e.Width.Value(), scaled(render.X)), cmp.Or(e.Height.Value(), scaled(render.Y)))
}

// Add implements [Effect].
func (e TAA) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	render, size, scale := img.Size(), e.sizeFor(img.Size()), e.Ratio(img.Size())
	if (size.X < render.X || size.Y < render.Y) && !g.AnySize() {
		g.Fail(Invalidf("taa cannot reduce %dx%d to %dx%d: use scale after it", render.X, render.Y, size.X, size.Y))
	}
	img = g.Premultiplied(img, compute.Linear)
	colors, states := compute.Result{Size: size, Data: spirv.RGBA16F}, compute.Result{Size: size, Data: spirv.RGBA16F}
	halves := !g.Wide() && e.Blend.Value() >= minBlendForHalves && !e.Blend.Keyed()
	if !halves {
		colors.Data = spirv.RGBA32F
	}
	in := taaInputs{
		colors: g.HistoryOf("taa", colors), states: g.HistoryOf("taa.states", states), motion: g.Motion(MotionInput, img),
	}
	if g.Has(ReactiveInput) {
		in.reactive = resampleTo(g, "taa.reactive", g.Follow(g.Data(ReactiveInput), img), img)
	}
	vote := in.readBy(g, kernelOn(g, "taa.changes", "taa/changes", img))
	changes := vote.Write(target, compute.Result{Size: ceilDiv(render, taaTile), Data: spirv.R16F})

	cycle, strip, rest := jitterCycle(scale), g.Knob(taaStrip)*int(math.Ceil(e.Scale.Value())), e.shareAtRest()
	jitter := offsetIn(g, img, jitterAt(g.Clock().Frame, cycle))
	n := in.readBy(g, axisY.along(g, "taa", "taa/resolve", img, strip)).Loads(severalLoads).
		Constant("HALVES", oneIf(halves)).Constant("FILTERED", oneIf(halves && !dynamicResolution(g))).
		Constant("CARRY", float64(g.Knob(taaCarry))).
		Read("changes", changes).ReadBuffer("Votes", vote.WriteBuffer("Votes", 0)).
		Set("jitter", jitter[:]...).Set("drift", 2*(e.Blend.Value()-rest)*scale).Set("maxWeight", (1-rest)/max(rest*scale, 1e-3)).
		Set("lockDecay", decayOver(cycle)).Set("kept", oneIf(in.colors.Valid && in.states.Valid)).Set("strip", float64(strip))
	result := withOptionalDepth(g, n, "taa.depth", img).Write(target, compute.Result{Size: size})
	g.Remember(in.colors, n.Write("nextHistory", colors))
	g.Remember(in.states, n.Write("nextStates", states))
	g.Name(taaMotion, in.motion)
	if e.namesSize() && dynamicResolution(g) {
		// Later effects must resize their depth and motion even in a frame that has the result's size, or the graph would change.
		return g.Resized(result, img, compute.Framing{Size: mgl64.Vec2{float64(render.X), float64(render.Y)}})
	}
	return result
}

// taaInputs are what both of TAA's passes read.
type taaInputs struct {
	colors, states   compute.History
	motion, reactive compute.Image
}

func (in *taaInputs) readBy(g *compute.Graph, n compute.Node) compute.Node {
	if g.Has(ReactiveInput) {
		n.Read("reactive", in.reactive)
	}
	return n.Constant("REACTIVE", oneIf(g.Has(ReactiveInput))).
		Read("motion", in.motion).Read("history", in.colors.Previous).Read("states", in.states.Previous)
}

// withOptionalDepth gives a node the picture's depth, if there is any, and says so in the constant DEPTH.
func withOptionalDepth(g *compute.Graph, n compute.Node, name string, img compute.Image) compute.Node {
	if g.Has(DepthInput) {
		n.Read("depth", depthUnder(g, name, img))
	}
	return n.Constant("DEPTH", oneIf(g.Has(DepthInput)))
}
