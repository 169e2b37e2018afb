package passes

import "github.com/vkfx/vkfx/compute"

// Dither adds just enough noise that rounding to the output's steps leaves no
// bands. It works on encoded values, and does nothing for a float output.
type Dither struct {
	Amount Opt[float64] // 0..16 steps from peak to peak, default 1
	Seed   Opt[int]
}

// Declare implements [Declared].
func (e *Dither) Declare(d *Declaration) {
	d.Effect("dither", "Hides banding with noise of one step of the output. Put it last.", "dither")
	d.Number(&e.Amount, "amount", 1, 0, 16, "the noise from peak to peak, in steps of the output")
	declareSeed(d, &e.Seed)
}

// Add implements [Effect].
func (e Dither) Add(g *compute.Graph, img compute.Image) compute.Image {
	return e.AddAt(g, img, Position{})
}

// AddAt implements [Positioned]. A dither that comes last runs after the conversion to the output's colour.
func (e Dither) AddAt(g *compute.Graph, img compute.Image, at Position) compute.Image {
	var d Declaration
	e.Declare(&d)
	// A little under the whole step, so that a value that is on a step stays there.
	span := 0.99 * float32(e.Amount.Value()) * g.OutputStep(compute.Color)
	if !d.OK(g) {
		return img
	}
	if span == 0 && (!staysOn(g, img) || g.OutputStep(compute.Color) == 0) {
		return g.Unchanged("dither", img)
	}
	if at.Last {
		img = g.ForOutput(compute.Color, img)
	}
	return withSeed(g, builtin(g, "dither", "dither"), uint64(e.Seed.Value())<<1).Set("amount", float64(span)).
		Map(g.Straight(img, compute.Encoded), compute.KeepsAlpha)
}
