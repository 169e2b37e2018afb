package passes

import (
	"math"

	"github.com/vkfx/vkfx/compute"
)

// SpreadBlur shrinks the picture, blurs it with five taps that move apart on each
// iteration, and enlarges it again.
type SpreadBlur struct {
	Iterations Opt[int]     // 0..16, default 3
	Spread     Opt[float64] // 0..8, default 0.6
	Downsample Opt[int]     // 1..16, default 2
}

// Declare implements [Declared].
func (e *SpreadBlur) Declare(d *Declaration) {
	d.Effect("spreadblur", "Blurs a smaller copy with five taps that spread on each iteration.",
		"spreadblur=iterations=4:spread=1")
	declareSpread(d, &e.Iterations, &e.Spread, &e.Downsample)
}

func declareSpread(d *Declaration, iterations *Opt[int], spread *Opt[float64], downsample *Opt[int]) {
	d.Integer(iterations, "iterations", 3, 0, 16, "pairs of vertical and horizontal passes")
	d.Number(spread, "spread", 0.6, 0, 8, "how much farther apart each iteration's taps are, in small pixels")
	d.Integer(downsample, "downsample", 2, 1, 16, "divides the size that is blurred")
}

// Add implements [Effect].
func (e SpreadBlur) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Iterations.Value() == 0 && e.Downsample.Value() == 1 {
		return g.Unchanged("spreadblur", img)
	}
	small := resample(g, "spreadblur.reduce", g.PremultipliedSigned(img),
		floorDiv(img.Size(), e.Downsample.Value()))
	small = spreadPasses(g, "spreadblur", axisNames{"spreadblur.x", "spreadblur.y"}, small,
		iterations{end: e.Iterations.Value(), spread: e.Spread.Value()})
	return resample(g, "spreadblur.enlarge", small, img.Size())
}

// iterations are those from first up to end.
type iterations struct {
	first, end int
	spread     float64
	coarse     bool // whether a pass over both axes is [compute.Node.Coarse]
}

var spreadWeights = [5]float64{0.0545, 0.2442, 0.4026, 0.2442, 0.0545}

// offset is where tap t of iteration i lies.
func (r iterations) offset(i, t int) float64 { return float64(t-2) * (1 + float64(i)*r.spread) }

func (r iterations) withNext() iterations {
	r.end++
	return r
}

func (r iterations) reach() (texels int) {
	for i := r.first; i < r.end; i++ {
		texels += int(math.Ceil(r.offset(i, 4)))
	}
	return texels
}

// spreadPasses runs the iterations. The two axes commute, so each runs as many in one dispatch as have room for
// their reach. A pass over both axes gets name, and a pass over one gets its entry of names.
func spreadPasses(g *compute.Graph, name string, names axisNames, img compute.Image, all iterations) compute.Image {
	for run := (iterations{spread: all.spread, coarse: all.coarse}); run.end < all.end; {
		run.first, run.end = run.end, run.end+1
		for g.Optimized() && run.end < all.end && run.withNext().reach() <= maxDirect {
			run.end++
		}
		// The two axes share their border's weights only where neither is short.
		radius, size := steadyRadii.of(min(run.reach(), maxDirect)), img.Size()
		if fitsOneDispatch(g, radius) && !dynamicResolution(g) && min(size.X, size.Y) >= 2*radius {
			img = run.merged(coarseIf(run.coarse, bothAxesNode(g, name, img, radius)), radius, size.X)
			continue
		}
		for _, a := range [...]axis{axisY, axisX} {
			if g.Optimized() && run.reach() <= maxDirect {
				img = run.merged(oneAxisNode(g, names[a], img, a, radius), radius, a.of(size))
			} else {
				img = run.single(g, names[a], img, a)
			}
		}
	}
	return img
}

// single runs the first iteration on one axis, as five bilinear taps.
func (r iterations) single(g *compute.Graph, name string, img compute.Image, a axis) compute.Image {
	var taps [5]tap
	for t, weight := range spreadWeights {
		taps[t] = tap{r.offset(r.first, t), 0, weight}
		if a == axisY {
			taps[t] = tap{0, taps[t].x, weight}
		}
	}
	return sumTaps(g, name, img, likeSource, centres(img.Size(), img.Size()), taps[:]...)
}

// merged has a pass run the iterations as one filter, on lines of some length. Each iteration clamps at
// the border, so the outputs near it get weights of their own.
func (r iterations) merged(n compute.Node, radius, length int) compute.Image {
	var weights [maxDirect + 1 + 2*maxDirect*maxDirect]float64
	interior := r.weights(radius, 2*radius+1)
	copy(weights[:], interior[radius:2*radius+1])
	for row := range min(radius, length) {
		border := r.weights(row, min(length, 2*radius))
		copy(weights[radius+1+row*2*radius:], border[:2*radius])
	}
	return n.Constant("BORDER", 1).Set("weights", weights[:radius+1+2*radius*radius]...).Write(target, likeSource)
}

// weights returns what each texel of a line weighs in one output, by following
// the taps back from it.
func (r iterations) weights(output, length int) (weights [2*maxDirect + 1]float64) {
	weights[output] = 1
	for i := r.end - 1; i >= r.first; i-- {
		var before [len(weights)]float64
		for t, weight := range spreadWeights {
			whole := math.Floor(r.offset(i, t))
			part := r.offset(i, t) - whole
			for at, share := range weights[:length] {
				before[min(max(at+int(whole), 0), length-1)] += share * weight * (1 - part)
				before[min(max(at+int(whole)+1, 0), length-1)] += share * weight * part
			}
		}
		weights = before
	}
	return weights
}
