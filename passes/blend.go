package passes

import "github.com/vkfx/vkfx/compute"

// Blend lays another input over the picture, stretched to its size.
type Blend struct {
	Mode    BlendMode
	Opacity Opt[float64] // 0..1, default 1
	With    Opt[string]  // the input or a preset's pass, default "overlay"
}

// BlendMode is how [Blend] combines two colours where both are opaque.
type BlendMode uint8

// The modes.
const (
	BlendNormal BlendMode = iota
	BlendAdd
	BlendMultiply
	BlendScreen
)

var blendModes = []string{BlendNormal: "normal", BlendAdd: "add", BlendMultiply: "multiply", BlendScreen: "screen"}

// Declare implements [Declared].
func (e *Blend) Declare(d *Declaration) {
	d.Effect("blend", "Lays another input over the picture.", "blend=screen:opacity=0.8")
	Choose(d, &e.Mode, "mode", blendModes, "how the colours combine")
	d.Number(&e.Opacity, "opacity", 1, 0, 1, "multiplies the overlay's alpha")
	d.Word(&e.With, "with", "overlay", "the input, or an earlier pass of a preset")
}

// Add implements [Effect].
func (e Blend) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) || e.Opacity.value == 0 && g.Optimized() {
		return img
	}
	over := g.Premultiplied(g.Matched(g.Input(e.With.value), img), compute.Working)
	return builtin(g, "blend", "ops/blend").Read(other, over).Set("opacity", e.Opacity.value).Set("mode", float64(e.Mode)).
		Set("underIsOpaque", flag(img.Opaque())).Set("overIsOpaque", flag(over.Opaque())).
		Map(g.Premultiplied(img, compute.Working), compute.FiltersAlpha)
}
