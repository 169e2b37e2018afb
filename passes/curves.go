package passes

import "github.com/vkfx/vkfx/compute"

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
	if !own && !e.All.IsSet() {
		return g.Unchanged("curves", img)
	}
	var first [4]float64
	var start, scale, linear, square, cube [4 * maxSegments]float64
	var segments [4]int
	for c, points := range [...]Points{e.Red.Value(), e.Green.Value(), e.Blue.Value(), e.All.Value()} {
		p := spline(points.Numbers())
		first[c], segments[c] = float64(p[1]), p.segments()
		for i := range p.segments() {
			at, width := 4*i+c, p.width(i)
			rise, before, after := width*p.secant(i), width*p.slope(i), width*p.slope(i+1)
			start[at], scale[at] = float64(p[2*i]), min(1/width, 1e30)
			linear[at], square[at], cube[at] = before, 3*rise-2*before-after, before+after-2*rise
		}
	}
	return builtin(g, "curves", "curves").
		Constant("CHANNEL_SEGMENTS", oneIf(own)*float64(max(segments[0], segments[1], segments[2]))).
		Constant("MASTER_SEGMENTS", oneIf(e.All.IsSet())*float64(segments[3])).
		Set("first", first[:]...).Set("start", start[:]...).Set("scale", scale[:]...).
		Set("linear", linear[:]...).Set("square", square[:]...).Set("cube", cube[:]...).
		Map(g.Straight(img, compute.Encoded), compute.KeepsAlpha)
}

// A spline is x and y of each control point.
type spline []float32

func (p spline) segments() int       { return len(p)/2 - 1 }
func (p spline) width(i int) float64 { return float64(p[2*i+2]) - float64(p[2*i]) }
func (p spline) secant(i int) float64 {
	return (float64(p[2*i+3]) - float64(p[2*i+1])) / p.width(i)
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
