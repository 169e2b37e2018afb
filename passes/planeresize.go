package passes

import (
	"image"
	"math"

	"github.com/vkfx/vkfx/compute"
)

// This file resizes a video's planes.

var (
	resizeStrip = compute.NewKnob("planes.resize.strip", 16, 360, 8, 32, 64)
	// resizeRegisters is the most that planes/resize.comp may fill with weights and rows. A greater reduction takes two passes.
	resizeRegisters = compute.NewKnob("planes.resize.registers", 176, 320)
)

// ofPlanes resizes each plane, with its samples at their own sites.
func (p resampling) ofPlanes(g *compute.Graph, planes compute.Planes) compute.Planes {
	for i := range planes.Count {
		info, own := planes.Info(i), p
		for a, l := range p.lines {
			site := info.Site()[a] - 0.5
			own.lines[a].origin = (l.origin + site*l.step - site) / float64(1+axis(a).of(info.Halved))
		}
		own.size = info.Size(p.size)
		planes.Images[i] = own.ofPlane(g, planes.Images[i], info.Channels)
	}
	return planes
}

func (p resampling) ofPlane(g *compute.Graph, img compute.Image, channels int) compute.Image {
	x, y := p.lines[axisX], p.lines[axisY]
	stepX, stepY, enlarges := x.step, y.step, y.step < 1
	// An animated ratio is rounded up, so that it needs few pipelines.
	if g.Varies(p.name, x.step*y.step) {
		stepX, stepY, enlarges = nextPowerOfTwo(stepX), nextPowerOfTwo(stepY), true
	}
	texels := 4 / channels
	taps := int(math.Ceil(float64(texels-1)*stepX + 2*p.filter.reach(stepX)))
	span := (taps + 2*(texels-1)) / texels // the first tap may be the last texel of its quad
	rows := 2 * int(math.Ceil(p.filter.reach(stepY)))
	if (texels*texels+4)*span+4*rows > g.Knob(resizeRegisters) {
		p.plane = true
		return p.axisByAxis(g, img, axisY)
	}
	strip, lines := evenStrip(p.size.Y, g.Knob(resizeStrip)), g.Knob(axisLines)
	grid := image.Pt((p.size.X+texels-1)/texels, p.size.Y)
	if p.fields {
		strip = evenStrip((p.size.Y+1)/2, g.Knob(resizeStrip))
		grid.Y = (grid.Y + 2*strip - 1) / (2 * strip) * 2 * strip // a group for each field
	}
	return filter(g, p.name, "planes/resize", img).Quads().Grid(grid).Tile(image.Pt(lines, strip), image.Pt(lines, 1)).
		Constant("CHANNELS", float64(channels)).Constant("LOBES", float64(p.filter.lobes())).Constant("FIELDS", oneIf(p.fields)).
		Constant("SPAN", float64(span)).Constant("ROWS", float64(rows)).Constant("ENLARGES", oneIf(enlarges)).
		SetFixed("originX", x.origin).SetFixed("stepX", x.step).SetFixed("originY", y.origin).SetFixed("stepY", y.step).
		Set("width", p.filter.width(x.step), p.filter.width(y.step)).Set("strip", float64(strip)).
		Write(target, compute.Result{Size: p.size})
}

func nextPowerOfTwo(step float64) float64 { return math.Exp2(math.Ceil(math.Log2(max(step, 1)))) }
