package passes

import "github.com/vkfx/vkfx/compute"

// Color is mix(0.5, mix(luma, rgb · Brightness, Saturation), Contrast).
type Color struct {
	Brightness, Saturation, Contrast Opt[float64] // 0..16, default 1
}

// Declare implements [Declared].
func (e *Color) Declare(d *Declaration) {
	d.Effect("color", "Adjusts brightness, saturation and contrast.", "color=brightness=1.2:saturation=1.4:contrast=1.1")
	d.Number(&e.Brightness, "brightness", 1, 0, 16, "multiplies colour; it does nothing at saturation 0")
	d.Number(&e.Saturation, "saturation", 1, 0, 16, "0 is grey")
	d.Number(&e.Contrast, "contrast", 1, 0, 16, "stretches about 0.5")
}

// Add implements [Effect].
func (e Color) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	e.Declare(&d)
	b, s, c := e.Brightness.Value(), e.Saturation.Value(), e.Contrast.Value()
	if !d.OK(g) {
		return img
	}
	if b == 1 && s == 1 && c == 1 && !staysOn(g, img) {
		return g.Unchanged("color", img)
	}
	return builtin(g, "color", "ops/color").Set("gain", b*s*c).Set("lumaGain", (1-s)*c).Set("lift", 0.5*(1-c)).
		Map(g.Straight(img, compute.Working), compute.KeepsAlpha)
}
