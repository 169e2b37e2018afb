package passes

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
)

// A resize stretches a rectangle of a picture to a size. Each field of an interlaced picture is resized by itself.
type resize struct {
	name   string
	filter ScaleFilter
	shown  compute.Framing
	size   image.Point
}

func wholeOf(img compute.Image) compute.Framing {
	return compute.Framing{Size: mgl64.Vec2{float64(img.Size().X), float64(img.Size().Y)}}
}

// A line maps one axis of a resize: new texel i lies at origin + i·step among the old one's centres.
type line struct{ origin, step float64 }

// stretched is the line that lays count texels over a length of the source, from an edge at start.
func stretched(start, length float64, count int) line {
	step := length / float64(count)
	return line{start + (step-1)/2, step}
}

// lobes is how far a filter reaches on either side, in its own widths. The nearest texel counts as 0.
func (f ScaleFilter) lobes() int { return [...]int{Nearest: 0, Bilinear: 1, Bicubic: 2, Lanczos: 3}[f] }

// width is the source's texels in one lobe.
func (f ScaleFilter) width(step float64) float64 {
	if f.lobes() < 2 {
		return 1
	}
	return max(step, 1)
}

// reach is the source's texels that a filter weighs on either side.
func (f ScaleFilter) reach(step float64) float64 { return float64(max(f.lobes(), 1)) * f.width(step) }

func (r resize) add(g *compute.Graph, img compute.Image) compute.Image {
	whole := r.shown == wholeOf(img)
	kept := image.Rectangle{Max: r.size}.Add(image.Pt(int(r.shown.Origin[0]), int(r.shown.Origin[1])))
	crop := viewOf(kept)
	onlyCrops := r.shown == compute.Framing{Origin: crop.Origin, Size: mgl64.Vec2{float64(r.size.X), float64(r.size.Y)}}
	switch {
	case !onlyCrops || dynamicResolution(g):
	case whole:
		return g.Unchanged(r.name, img)
	case kept.In(image.Rectangle{Max: img.Size()}) && oddRowOfFields(img, kept.Min.Y) == 0:
		return g.Move(r.name, img, crop)
	}
	if whole {
		return r.resampled(g, img)
	}
	return g.Resized(r.resampled(g, img), img, r.shown)
}

func (r resize) resampled(g *compute.Graph, img compute.Image) compute.Image {
	p := resampling{name: r.name, filter: r.filter, size: r.size, fields: img.Fields() != compute.Progressive}
	for a := range p.lines {
		p.lines[a] = stretched(r.shown.Origin[a], r.shown.Size[a], axis(a).of(r.size))
	}
	if planes, ok := g.Planes(img); ok && !g.OutputIsFiner(planes) {
		return g.FromPlanes(p.ofPlanes(g, planes))
	}
	if img = img.CancelUnpremultiply(); r.filter != Nearest {
		img = g.PremultipliedSigned(img)
	}
	from, result := img.Size(), compute.Result{Size: r.size, Alpha: compute.KeepsAlpha}
	switch {
	case p.fields || r.shown != wholeOf(img) || r.filter.lobes() > 1:
		return p.axisByAxis(g, img, axisX)
	case r.filter == Nearest:
		return sumTaps(g, r.name, img, result, mapping{from.Mul(2), from, r.size.Mul(2)})
	}
	return sumTaps(g, r.name, img, result, centres(from, r.size), tap{weight: 1})
}

// stretchVideo brings a picture that is to be mixed into another to that one's size, if it has planes or fields
// to keep. Any other is stretched as it is read.
func stretchVideo(g *compute.Graph, name string, img compute.Image, size image.Point) compute.Image {
	planes, ok := g.Planes(img)
	if img.Size() == size || (!ok || g.OutputIsFiner(planes)) && img.Fields() == compute.Progressive {
		return img
	}
	return resize{name, Bicubic, wholeOf(img), size}.add(g, img)
}

// A resampling is the resize of one image, which may be a plane.
type resampling struct {
	name   string
	filter ScaleFilter
	lines  [2]line // by axis
	size   image.Point
	fields bool
	plane  bool
}

// axisByAxis takes two passes. The preferred axis goes first, unless the other leaves less between the two.
func (p resampling) axisByAxis(g *compute.Graph, img compute.Image, first axis) compute.Image {
	between := func(a axis) image.Point { return a.point(a.of(p.size), (1 - a).of(img.Size())) }
	if !dynamicResolution(g) {
		img = p.trim(g, img)
		if p.lines[first].step < muchLess*p.lines[1-first].step {
			first = 1 - first
		}
	}
	// The first axis is halved, so that its overshoot stays within a half float.
	img = p.along(g, img, first, 0.5).Write(target, compute.Result{Size: between(first), Alpha: compute.KeepsAlpha, Unclamped: true})
	return p.along(g, img, 1-first, 2).Write(target, compute.Result{Size: p.size, Alpha: compute.KeepsAlpha})
}

// muchLess leaves a margin, so that the rounding of a side does not decide between two equal ways.
const muchLess = 0.9

// trim crops away what no new texel depends on, and moves the lines to match.
func (p *resampling) trim(g *compute.Graph, img compute.Image) compute.Image {
	var start, end [2]int
	for a, l := range p.lines {
		margin := 2*p.filter.reach(l.step) + 1 // a field's taps are two rows apart
		start[a] = int(l.origin-margin) &^ 1
		end[a] = int(math.Ceil(l.origin+l.step*float64(axis(a).of(p.size)-1)+margin)) + 1
	}
	needed := image.Rect(start[0], start[1], end[0], end[1]).Intersect(image.Rectangle{Max: img.Size()})
	if needed.Empty() || float64(needed.Dx()*needed.Dy()) > muchLess*float64(img.Size().X*img.Size().Y) {
		return img
	}
	p.lines[axisX].origin -= float64(needed.Min.X)
	p.lines[axisY].origin -= float64(needed.Min.Y)
	return g.Move(p.name, img, viewOf(needed))
}

var scaleNames = axisNames{"scale.x", "scale.y"}

func (p resampling) along(g *compute.Graph, img compute.Image, a axis, gain float64) compute.Node {
	n := resizeNode(g, scaleNames[a], img, a, p.filter, p.lines[a]).Set("gain", gain).
		Constant("TAMED", oneIf(g.HighRange(img) && p.filter.lobes() > 1)).Constant("FIELDS", oneIf(p.fields && a == axisY))
	return quadsIf(p.plane && a == axisY, n)
}

// resizeNode begins a pass that resizes one axis of img.
func resizeNode(g *compute.Graph, name string, img compute.Image, a axis, f ScaleFilter, l line) compute.Node {
	n := filter(g, name, "resize", img).Constant("AXIS", float64(a)).Constant("LOBES", float64(f.lobes())).
		SetFixed("origin", l.origin).SetFixed("step", l.step).Set("width", f.width(l.step))
	return onePixelEachIf(f.width(l.step) > 128, n)
}
