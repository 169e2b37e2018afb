package passes

import (
	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// Color is mix(0.5, mix(luma, rgb · Brightness, Saturation), Contrast).
type Color struct {
	Brightness, Saturation, Contrast Opt[float64] // 0..16, default 1
}

func (e *Color) declare(d *declaration) {
	d.effect("color", "Adjusts brightness, saturation and contrast.", "color=brightness=1.2:saturation=1.4:contrast=1.1")
	d.number(&e.Brightness, "brightness", 1, 0, 16, "multiplies colour; it does nothing at saturation 0")
	d.number(&e.Saturation, "saturation", 1, 0, 16, "0 is grey")
	d.number(&e.Contrast, "contrast", 1, 0, 16, "stretches about 0.5")
}

// Add implements [Effect].
func (e Color) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	e.declare(&d)
	b, s, c := e.Brightness.value, e.Saturation.value, e.Contrast.value
	if !d.ok(g) || g.Optimized() && b == 1 && s == 1 && c == 1 {
		return img
	}
	return g.Map(g.Straight(img, compute.Working), compute.Pixel{
		Name: "color", Op: spirv.OpColor,
		Args: [16]float32{float32(b * s * c), float32((1 - s) * c), float32(0.5 * (1 - c))},
	})
}
