package passes

import "github.com/vkfx/vkfx/compute"

// FXAA smooths the stair-steps of edges. It works on encoded values.
type FXAA struct {
	Threshold Opt[float64] // 0..1, default 0.125
	Subpixel  Opt[float64] // 0..1, default 0.5
}

// Declare implements [Declared].
func (e *FXAA) Declare(d *Declaration) {
	d.Effect("fxaa", "Smooths the stair-steps of edges.", "fxaa")
	d.Number(&e.Threshold, "threshold", 0.125, 0, 1, "the least contrast that is an edge, as a share of its bright side")
	d.Number(&e.Subpixel, "subpixel", 0.5, 0, 1, "how much lone pixels are softened")
}

// Add implements [Effect].
func (e FXAA) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	return filter(g, "fxaa", "fxaa", g.Premultiplied(img, compute.Encoded)).Constant("COVERAGE", oneIf(!img.Opaque())).
		Set("threshold", e.Threshold.Value()).Set("subpixel", e.Subpixel.Value()).Write(target, likeSource)
}
