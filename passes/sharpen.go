package passes

import "github.com/vkfx/vkfx/compute"

// Sharpen adds detail where there is room for it, so that edges do not ring. It
// works on encoded values.
type Sharpen struct {
	Amount Opt[float64] // 0..1, default 0.7
}

func (e *Sharpen) declare(d *declaration) {
	d.effect("sharpen", "Sharpens, and the less so the more contrast there already is.", "sharpen=1")
	d.number(&e.Amount, "amount", 0.7, 0, 1, "0 does nothing")
}

// Add implements [Effect].
func (e Sharpen) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) || e.Amount.value == 0 && g.Optimized() {
		return img
	}
	return filter(g, "sharpen", "sharpen", g.Premultiplied(img, compute.Encoded), float32(e.Amount.value/5))
}
