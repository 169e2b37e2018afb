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
	if radius == 0 && !g.AnyValues() {
		return g.Unchanged("gaussian", img)
	}
	p := gaussianProfile(sigma, radius)
	planes, ok := g.Planes(img)
	if !ok {
		return gaussianBlur(g, g.PremultipliedSigned(img), p, classes)
	}
	for i := range planes.Count {
		planes.Images[i] = gaussianOnPlane(g, planes.Images[i], planes.Info(i), p, classes)
	}
	return g.FromPlanes(planes)
}

var gaussianNames = axisNames{"gaussian.x", "gaussian.y"}

// reduction is the factor by which an image can shrink before it is blurred. A kernel that is cut off early
// has a step, which a smaller image cannot hold.
func (p profile) reduction() int {
	if p.reach-0.5 < 2.99*p.sigma {
		return 1
	}
	return max(int(p.sigma/smallSigma), 1)
}

// reduced is the blur for an image that has shrunk by f. Shrinking and enlarging are each a tent filter
// of variance (f² − 1)/6, which it leaves out.
func (p profile) reduced(f int) profile {
	p.sigma = math.Sqrt(p.sigma*p.sigma - float64(f*f-1)/3)
	return p.shrunk(f)
}

func gaussianBlur(g *compute.Graph, img compute.Image, p profile, classes radiusClasses) compute.Image {
	size, f := img.Size(), p.reduction()
	if f == 1 {
		return convolve(g, "gaussian", gaussianNames, img, p, classes)
	}
	img = convolve(g, "gaussian", gaussianNames, downsampleBoth(g, img, f), p.reduced(f), classes)
	withBorder := mapping{mul: image.Pt(1, 1), add: image.Pt(f, f), div: image.Pt(f, f)}
	return sumTaps(g, "gaussian.enlarge", img, compute.Result{Size: size}, withBorder, tap{weight: 1})
}

func gaussianOnPlane(g *compute.Graph, img compute.Image, plane compute.PlaneInfo, whole profile,
	classes radiusClasses) compute.Image {
	p := whole.onPlane(plane)
	if whole.reduction() == 1 || max(p[axisX].sigma, p[axisY].sigma) < 2*smallSigma {
		return convolvePlane(g, "gaussian", gaussianNames, img, plane.Channels, p, classes)
	}
	enlarge := resampling{name: "gaussian.enlarge", filter: Bilinear, size: img.Size()}
	for _, a := range [...]axis{axisY, axisX} {
		f := int(p[a].sigma / smallSigma)
		img = downsampleTent(g, img, a, f, a == axisY)
		p[a], enlarge.lines[a] = p[a].reduced(f), line{origin: 1, step: 1 / float64(f)}
	}
	return enlarge.ofPlane(g, convolvePlane(g, "gaussian", gaussianNames, img, plane.Channels, p, classes), plane.Channels)
}

var gaussianStrip = axisKnobs{compute.NewKnob("gaussian.downsample.strip.x", 8, 2048, 4, 32),
	compute.NewKnob("gaussian.downsample.strip.y", 8, 16, 4, 32)}

// borderedLength is the length that gaussian/downsample.comp makes.
func borderedLength(length, f int) int { return (length+f-2)/f + 3 }

func downsampleBoth(g *compute.Graph, img compute.Image, f int) compute.Image {
	if !fitsOneDispatch(g, 0) {
		return downsampleTent(g, downsampleTent(g, img, axisX, f, false), axisY, f, false)
	}
	const columns, rows = 128, 8 // of the kernel
	outputs, size := (columns+1)/f-1, image.Pt(borderedLength(img.Size().X, f), borderedLength(img.Size().Y, f))
	return kernelOn(g, "gaussian.reduce", "gaussian/downsampleboth", img).Tile(image.Pt(outputs, rows), image.Pt(columns, 1)).
		Set("factor", float64(f)).Set("outputs", float64(outputs)).Write(target, compute.Result{Size: size})
}

// downsampleTent shrinks one axis by f, and adds a border of edge pixels: see gaussian/downsample.comp.
func downsampleTent(g *compute.Graph, img compute.Image, a axis, f int, quads bool) compute.Image {
	strip, size := g.Knob(gaussianStrip[a]), a.point(borderedLength(a.of(img.Size()), f), (1-a).of(img.Size()))
	n := a.along(g, axisNames{"gaussian.reduce.x", "gaussian.reduce.y"}[a], "gaussian/downsample", img, strip)
	return quadsIf(quads, n).Set("strip", float64(strip)).Set("factor", float64(f)).Write(target, compute.Result{Size: size})
}
