package passes

import (
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// VectorBlur is per-pixel motion blur: each point becomes a streak along its velocity. It
// works in linear light, needs [MotionInput], and uses [DepthInput] if there is one.
type VectorBlur struct {
	Shutter Opt[float64] // 0..4 frames, default 0.5
	Limit   Opt[float64] // the longest streak, 0..0.2 of the height; default 0.2
}

// Declare implements [Declared].
func (e *VectorBlur) Declare(d *Declaration) {
	d.Effect("vectorblur", "Blurs what moves, as an open shutter does. Needs the input motion, and uses depth if given.",
		"vectorblur=2")
	d.Number(&e.Shutter, "shutter", 0.5, 0, 4, "how long the shutter is open, in frames")
	d.Number(&e.Limit, "limit", 0.2, 0, 0.2,
		"the longest streak, as a share of the height or of 160 pixels; it bounds the cost")
}

// Add implements [Effect].
func (e VectorBlur) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	motion, size := g.Motion(MotionInput, img), img.Size()
	// Half of the longest streak is then seven tiles.
	tileSize, maxLength := max((size.Y+67)/68, 8), e.Limit.Value()*float64(max(size.Y, 160))
	node := func(name, kernel string, img compute.Image) compute.Node {
		return kernelOn(g, name, kernel, img).Set("halfShutter", e.Shutter.Value()/2).
			Set("maxVelocity", maxLength/2).Set("tileSize", float64(tileSize))
	}
	tiles := compute.Result{Size: ceilDiv(size, tileSize), Data: spirv.RGBA32F}
	columns := node("vectorblur.columns", "vectorblur/tilemax", motion)
	columnMax := columns.Write(target, compute.Result{Size: image.Pt(size.X, tiles.Size.Y), Data: tiles.Data})
	rows := node("vectorblur.tiles", "vectorblur/tilemax", columnMax).Constant("HORIZONTAL", 1)
	columns.WriteBuffer("Fastest", 0)
	lines := node("vectorblur.lines", "vectorblur/neighbormax", rows.Write(target, tiles)).
		ReadBuffer("Fastest", rows.WriteBuffer("Fastest", 0)).Write(target, likeSource)

	img = g.Premultiplied(img, compute.Linear)
	n := node("vectorblur", "vectorblur/gather", img).Loads(severalLoads).Read("motion", motion).Read("lines", lines)
	return onePixelEachIf(maxHeight(g, img) > 1500, withOptionalDepth(g, n, "vectorblur.depth", img)).
		Write(target, likeSource)
}
