package passes

import (
	"image"
	"math"

	"github.com/vkfx/vkfx/compute"
)

// Gaussian blurs with the weights exp(−i²/2σ²) for |i| ≤ Radius, divided by their sum.
type Gaussian struct {
	Sigma  Opt[float64] // 0..256 pixels, default 1
	Radius Opt[int]     // 0..768 pixels, default ⌈3 Sigma⌉
}

// Declare implements [Declared].
func (e *Gaussian) Declare(d *Declaration) {
	d.Effect("gaussian", "Blurs with a Gaussian.", "gaussian=4")
	d.Number(&e.Sigma, "sigma", 1, 0, maxSigma, "the standard deviation, in pixels")
	d.Integer(&e.Radius, "radius", int(math.Ceil(3*e.Sigma.Value())), 0, maxRadius, "where the weights stop, in pixels")
	d.Derived("ceil(3*sigma)")
}

const (
	maxSigma, maxRadius = 256, 768
	// Past so many sigmas the weights are below 1e-9, which nothing can show.
	gaussianTail = 6.5

	// A wide blur is done at a reduced size, where it has at least this sigma.
	smallSigma = 5
)

// Add implements [Effect].
func (e Gaussian) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	sigma := e.Sigma.Value()
	radius := min(e.Radius.Value(), int(math.Ceil(gaussianTail*sigma)))
	classes := classesFor(g, "gaussian", float64(radius))
	if radius == 0 && g.Optimized() {
		return img
	}
	return gaussianBlur(g, g.Premultiplied(img, compute.Working), sigma, radius, classes)
}

func gaussianBlur(g *compute.Graph, img compute.Image, sigma float64, radius int, classes radiusClasses) compute.Image {
	// A kernel that is cut off early has a step, which a smaller image cannot hold.
	if f := int(sigma / smallSigma); f > 1 && float64(radius) >= 2.99*sigma {
		return downsampledGaussian(g, img, sigma, radius, f, classes)
	}
	return gaussianPasses(g, img, sigma, float64(radius)+0.5, classes)
}

// gaussianPasses blurs with the weights that lie within reach of the centre. A
// texel that the reach ends in counts in part.
func gaussianPasses(g *compute.Graph, img compute.Image, sigma, reach float64, classes radiusClasses) compute.Image {
	weight := func(distance int) float64 {
		if distance == 0 {
			return 1
		}
		x := float64(distance)
		return math.Exp(-x*x/(2*sigma*sigma)) * min(reach-x+0.5, 1)
	}
	radius := int(math.Ceil(reach - 0.5))
	return convolve(g, "gaussian", axisNames{"gaussian.x", "gaussian.y"}, img, radius, classes, weight)
}

// downsampledGaussian shrinks by f, blurs and enlarges. Shrinking and enlarging are
// each a tent filter of variance (f² − 1)/6, which the small blur leaves out.
func downsampledGaussian(g *compute.Graph, img compute.Image, sigma float64,
	radius, f int, classes radiusClasses) compute.Image {
	size, factor := img.Size(), float64(f)
	img = downsampleTent(g, "gaussian.reduce.y", downsampleTent(g, "gaussian.reduce.x", img, axisX, f), axisY, f)
	img = gaussianPasses(g, img, math.Sqrt(sigma*sigma-(factor*factor-1)/3)/factor, (float64(radius)+0.5)/factor, classes)
	withBorder := mapping{mul: image.Pt(1, 1), add: image.Pt(f, f), div: image.Pt(f, f)}
	return sumTaps(g, "gaussian.enlarge", img, compute.Result{Size: size}, withBorder, tap{weight: 1})
}

var gaussianStrip = axisKnobs{compute.NewKnob("gaussian.downsample.strip.x", 8, 2048, 4, 32),
	compute.NewKnob("gaussian.downsample.strip.y", 8, 16, 4, 32)}

// downsampleTent shrinks one axis by f, and adds a border of edge pixels: see gaussian/downsample.comp.
func downsampleTent(g *compute.Graph, name string, img compute.Image, a axis, f int) compute.Image {
	strip, size := g.Knob(gaussianStrip[a]), a.point((a.of(img.Size())+f-2)/f+3, (1-a).of(img.Size()))
	return a.along(g, name, "gaussian/downsample", img, strip).Set("strip", float64(strip)).
		Set("factor", float64(f)).Write(target, compute.Result{Size: size})
}
