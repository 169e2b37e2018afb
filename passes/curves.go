package passes

import (
	"strings"

	"github.com/vkfx/vkfx/compute"
)

// Curves takes each channel through its own curve, and then through All. It works on
// encoded values. A curve that is not set changes nothing.
type Curves struct {
	All, Red, Green, Blue Opt[Points]
}

const mostPoints = 16

// Points are those that a curve goes through, with no overshoot between them.
type Points struct {
	count int // of numbers
	xy    [2 * mostPoints]float32
}

// PointsOf takes x and y of 2 to 16 points, from 0 to 1 and with x rising.
func PointsOf(xy ...float32) Points {
	p := Points{count: len(xy)}
	copy(p.xy[:], xy)
	return p
}

// Numbers returns x and y of each point.
func (p Points) Numbers() []float32 { return p.xy[:min(p.count, len(p.xy))] }

func (p *Points) valid() bool {
	for i := 2; i < min(p.count, len(p.xy)); i += 2 {
		if !(p.xy[i] > p.xy[i-2]) {
			return false
		}
	}
	return p.count%2 == 0 && p.count >= 4 && p.count <= len(p.xy)
}

var pointsType = valueType[Points]{
	kind: Numbers, expects: "x/y of 2 to 16 points with x rising, as in 0/0/0.25/0.2/1/1",
	parse: func(text string) (p Points, ok bool) {
		p.count = strings.Count(text, "/") + 1
		return p, p.count <= len(p.xy) && parseVector(p.xy[:p.count], text) && p.valid()
	},
	format: func(p Points) string { return formatVector(p.Numbers()) },
	within: func(p Points, low, high float64) bool { return allWithin(p.xy[:], low, high) },
	split:  func(p Points) numbers { return numbersOf(p.Numbers()...) },
	join:   func(n numbers) (p Points) { p.count = n.count; n.fill(p.xy[:]); return p },
}

// Declare implements [Declared].
func (e *Curves) Declare(d *Declaration) {
	d.Effect("curves", "Grades by smooth curves through points.", "curves=0/0/0.25/0.15/0.75/0.85/1/1:blue=0/0.1/1/0.9")
	straight := PointsOf(0, 0, 1, 1)
	parameter(d, &pointsType, &e.All, "all", straight, 0, 1, "x/y of 2 to 16 points in 0..1, for every channel after its own")
	parameter(d, &pointsType, &e.Red, "red", straight, 0, 1, "likewise, for red")
	parameter(d, &pointsType, &e.Green, "green", straight, 0, 1, "for green")
	parameter(d, &pointsType, &e.Blue, "blue", straight, 0, 1, "for blue")
	d.Require(e.All.value.valid() && e.Red.value.valid() && e.Green.value.valid() && e.Blue.value.valid(), "a curve has x and y of 2 to 16 points, with x rising")
}

// Add implements [Effect].
func (e Curves) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	own := e.Red.set || e.Green.set || e.Blue.set
	if e.Declare(&d); !d.OK(g) || !own && !e.All.set && g.Optimized() {
		return img
	}
	var first [4]float64
	var start, scale, linear, square, cube [4 * (mostPoints - 1)]float64
	for c, p := range [...]*Points{&e.Red.value, &e.Green.value, &e.Blue.value, &e.All.value} {
		first[c] = float64(p.xy[1])
		for i := range p.pieces() {
			at, width := 4*i+c, p.width(i)
			rise, before, after := width*p.secant(i), width*p.slope(i), width*p.slope(i+1)
			start[at], scale[at] = float64(p.xy[2*i]), min(1/width, 1e30)
			linear[at], square[at], cube[at] = before, 3*rise-2*before-after, before+after-2*rise
		}
	}
	return builtin(g, "curves", "ops/splines").
		Constant("OWN_PIECES", flag(own)*float64(max(e.Red.value.pieces(), e.Green.value.pieces(), e.Blue.value.pieces()))).
		Constant("SHARED_PIECES", flag(e.All.set)*float64(e.All.value.pieces())).
		Set("first", first[:]...).Set("start", start[:]...).Set("scale", scale[:]...).
		Set("linear", linear[:]...).Set("square", square[:]...).Set("cube", cube[:]...).
		Map(g.Straight(img, compute.Encoded), compute.KeepsAlpha)
}

func (p *Points) pieces() int         { return p.count/2 - 1 }
func (p *Points) width(i int) float64 { return float64(p.xy[2*i+2]) - float64(p.xy[2*i]) }
func (p *Points) secant(i int) float64 {
	return (float64(p.xy[2*i+3]) - float64(p.xy[2*i+1])) / p.width(i)
}

// slope is PCHIP's at point i: Fritsch and Butland's weighted harmonic mean of the secants
// on either side, and at an end that of a parabola through three points.
func (p *Points) slope(i int) float64 {
	last := p.pieces()
	if last == 1 {
		return p.secant(0)
	}
	if i == 0 || i == last {
		near, far := min(i, last-1), min(max(i-2, 0)+int(flag(i == 0)), last-1)
		h0, h1, secant := p.width(near), p.width(far), p.secant(near)
		slope := ((2*h0+h1)*secant - h0*p.secant(far)) / (h0 + h1)
		return min(max(slope, min(3*secant, 0)), max(3*secant, 0))
	}
	before, after := p.secant(i-1), p.secant(i)
	if before*after <= 0 {
		return 0
	}
	w0, w1 := 2*p.width(i)+p.width(i-1), p.width(i)+2*p.width(i-1)
	return (w0 + w1) / (w0/before + w1/after)
}
