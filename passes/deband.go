package passes

import "github.com/vkfx/vkfx/compute"

// Deband smooths the steps that rounding leaves in gradients. It works on encoded values.
type Deband struct {
	Threshold Opt[float64] // 0..16 steps of 8 bits, default 2.7
	Radius    Opt[float64] // 0..64 pixels, default 16
	Grain     Opt[float64] // 0..16 steps, default 0
	Seed      Opt[int]
}

// Declare implements [Declared].
func (e *Deband) Declare(d *Declaration) {
	d.Effect("deband", "Smooths the bands in gradients, such as skies.", "deband")
	d.Number(&e.Threshold, "threshold", 2.7, 0, 16, "the largest difference that is a band, in steps of 8 bits")
	d.Number(&e.Radius, "radius", 16, 0, 64, "how far it looks, in pixels; about half a band's width or more")
	d.Number(&e.Grain, "grain", 0, 0, 16, "noise for every pixel, from peak to peak in steps of 8 bits")
	declareSeed(d, &e.Seed)
}

// Add implements [Effect].
func (e Deband) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	n := filter(g, "deband", "deband", g.Premultiplied(img, compute.Encoded)).Constant("OPAQUE", oneIf(img.Opaque()))
	return withSeed(g, n, uint64(e.Seed.Value())|1<<40).Set("threshold", e.Threshold.Value()/255).
		Set("radius", e.Radius.Value()).
		Set("dither", 0.99*float64(g.OutputStep(compute.Color))).Set("grain", e.Grain.Value()/255).Write(target, likeSource)
}
