package passes

import (
	"math"

	"github.com/vkfx/vkfx/compute"
)

// Curves takes each channel through its own curve, and then through All. It works on
// encoded values. A curve that is not set changes nothing.
type Curves struct {
	All, Red, Green, Blue Opt[Points]
}

// maxSegments is the length of the arrays in curves.comp.
const maxSegments = 15

// Declare implements [Declared].
func (e *Curves) Declare(d *Declaration) {
	d.Effect("curves", "Grades by smooth curves through points.", "curves=0/0/0.25/0.15/0.75/0.85/1/1:blue=0/0.1/1/0.9")
	d.Curve(&e.All, "all", "x/y of 2 to 16 points in 0..1, for every channel after its own")
	d.Curve(&e.Red, "red", "likewise, for red")
	d.Curve(&e.Green, "green", "for green")
	d.Curve(&e.Blue, "blue", "for blue")
}

// Add implements [Effect].
func (e Curves) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	own := e.Red.IsSet() || e.Green.IsSet() || e.Blue.IsSet()
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if !own && !e.All.IsSet() && !staysOn(g, img) {
		return g.Unchanged("curves", img)
	}
	var first [4]float64
	var start, scale, linear, square, cube [4 * maxSegments]float64
	var segments [4]int
	for c, points := range [...]Points{e.Red.Value(), e.Green.Value(), e.Blue.Value(), e.All.Value()} {
		p := spline(points.Numbers())
		first[c], segments[c] = float64(p[1]), p.segments()
		for i := range p.segments() {
			at := 4*i + c
			start[at], scale[at] = float64(p[2*i]), min(1/p.width(i), 1e30)
			linear[at], square[at], cube[at] = p.cubic(i)
		}
	}
	channels, master := oneIf(own)*float64(max(segments[0], segments[1], segments[2])), oneIf(e.All.IsSet())*float64(segments[3])
	if g.AnyValues() {
		channels, master = segmentClass(channels), segmentClass(master)
	}
	return builtin(g, "curves", "curves").Constant("CHANNEL_SEGMENTS", channels).Constant("MASTER_SEGMENTS", master).
		Set("first", first[:]...).Set("start", start[:]...).Set("scale", scale[:]...).
		Set("linear", linear[:]...).Set("square", square[:]...).Set("cube", cube[:]...).
		Map(g.Straight(img, compute.Encoded), compute.KeepsAlpha)
}

// segmentClass rounds a count up to that of 4, 8 or 16 points. The extra segments are flat.
func segmentClass(count float64) float64 { return max(math.Exp2(math.Ceil(math.Log2(count+1))), 4) - 1 }

// At returns the curve's y, as [Curves] works it out.
func (p Points) At(x float64) float64 {
	if len(p.Numbers()) < 4 {
		return x
	}
	return spline(p.Numbers()).at(x)
}

// A spline is x and y of each control point.
type spline []float32

func (p spline) segments() int       { return len(p)/2 - 1 }
func (p spline) width(i int) float64 { return float64(p[2*i+2]) - float64(p[2*i]) }
func (p spline) secant(i int) float64 {
	return (float64(p[2*i+3]) - float64(p[2*i+1])) / p.width(i)
}

// cubic returns the coefficients of segment i's rise, as t goes from 0 to 1 across it.
func (p spline) cubic(i int) (linear, square, cube float64) {
	width := p.width(i)
	rise, before, after := width*p.secant(i), width*p.slope(i), width*p.slope(i+1)
	return before, 3*rise - 2*before - after, before + after - 2*rise
}

// at evaluates the curve, which is level beyond its ends.
func (p spline) at(x float64) float64 {
	y := float64(p[1])
	for i := range p.segments() {
		t := min(max((x-float64(p[2*i]))/p.width(i), 0), 1)
		linear, square, cube := p.cubic(i)
		y += t * (linear + t*(square+t*cube))
	}
	return min(max(y, 0), 1)
}

// slope is PCHIP's at point i: Fritsch and Butland's weighted harmonic mean of the secants
// on either side, and at an end that of a parabola through three points.
func (p spline) slope(i int) float64 {
	last := p.segments()
	if last == 1 {
		return p.secant(0)
	}
	if i == 0 || i == last {
		near, far := min(i, last-1), min(max(i-2, 0)+int(oneIf(i == 0)), last-1)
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
