package passes

import (
	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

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

func (e *Blend) declare(d *declaration) {
	d.effect("blend", "Lays another input over the picture.", "blend=screen:opacity=0.8")
	choice(d, &e.Mode, "mode", blendModes, "how the colours combine")
	d.number(&e.Opacity, "opacity", 1, 0, 1, "multiplies the overlay's alpha")
	d.word(&e.With, "with", "overlay", "the input, or an earlier pass of a preset")
}

// Add implements [Effect].
func (e Blend) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) || e.Opacity.value == 0 && g.Optimized() {
		return img
	}
	over := g.Premultiplied(g.Input(e.With.value), compute.Working)
	return g.Map(g.Premultiplied(img, compute.Working), compute.Pixel{
		Name: "blend", Op: spirv.OpBlend, With: over,
		Args: [16]float32{float32(e.Opacity.value), float32(e.Mode), float32(flag(img.Opaque())), float32(flag(over.Opaque()))},
	})
}
