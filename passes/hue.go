package passes

import "github.com/vkfx/vkfx/compute"

// Hue adds to HSV's hue.
type Hue struct {
	Degrees Opt[float64] // -360..360, default 0
}

// Declare implements [Declared].
func (e *Hue) Declare(d *Declaration) {
	d.Effect("hue", "Turns every colour round the colour wheel.", "hue=120")
	d.Number(&e.Degrees, "degrees", 0, -360, 360, "120 turns red green")
}

// Add implements [Effect].
func (e Hue) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Degrees.Value() == 0 && !staysOn(g, img) {
		return g.Unchanged("hue", img)
	}
	return builtin(g, "hue", "hue").Set("sixths", e.Degrees.Value()/60).
		Map(g.Straight(img, compute.Working), compute.KeepsAlpha)
}
