package passes

import "github.com/vkfx/vkfx/compute"

// BoxBlur is the mean of the (2 Radius + 1)² pixels around each pixel.
type BoxBlur struct {
	Radius Opt[int] // 0..256, default 1
}

// Declare implements [Declared].
func (e *BoxBlur) Declare(d *Declaration) {
	d.Effect("boxblur", "Takes the mean of a square around each pixel.", "boxblur=6")
	d.Integer(&e.Radius, "radius", 1, 0, 256, "from the centre to a side, in pixels")
}

// maxWeightedBox is the radius past which a running sum is the faster.
const maxWeightedBox = 12

var boxStrip = axisKnobs{compute.NewKnob("boxblur.strip.x", 128, 2048, 64, 512),
	compute.NewKnob("boxblur.strip.y", 128, 1152, 64, 512)}

// Add implements [Effect].
func (e BoxBlur) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	e.Declare(&d)
	radius := e.Radius.Value()
	classes := classesFor(g, "boxblur", float64(radius))
	if !d.OK(g) {
		return img
	}
	if radius == 0 && !g.AnyValues() {
		return g.Unchanged("boxblur", img)
	}
	p := boxProfile(radius)
	if planes, ok := g.Planes(img); ok {
		for i := range planes.Count {
			planes.Images[i] = boxOnPlane(g, planes.Images[i], planes.Info(i), p, classes)
		}
		return g.FromPlanes(planes)
	}
	img = g.PremultipliedSigned(img)
	if radius <= maxWeightedBox || fitsOneDispatch(g, radius) {
		return convolve(g, "boxblur", boxNames, img, p, classes)
	}
	img = runningSum(g, img, axisX, p).Coarse().Write(target, likeSource)
	return runningSum(g, img, axisY, p).Write(target, likeSource)
}

var boxNames = axisNames{"boxblur.x", "boxblur.y"}

func boxOnPlane(g *compute.Graph, img compute.Image, plane compute.PlaneInfo, whole profile,
	classes radiusClasses) compute.Image {
	p := whole.onPlane(plane)
	if widestRadius(p) <= maxDirect {
		return convolvePlane(g, "boxblur", boxNames, img, plane.Channels, p, classes)
	}
	img = runningSum(g, img, axisY, p[axisY]).Quads().Write(target, likeSource)
	return runningSum(g, img, axisX, p[axisX]).Write(target, likeSource)
}

// runningSum begins the pass of boxblur.comp along one axis.
func runningSum(g *compute.Graph, img compute.Image, a axis, p profile) compute.Node {
	strip := g.Knob(boxStrip[a])
	return a.along(g, boxNames[a], "boxblur", img, strip).Set("strip", float64(strip)).
		Set("radius", float64(p.radius())).Set("ends", p.weight(p.radius()))
}
