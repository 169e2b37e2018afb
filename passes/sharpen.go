package passes

import "github.com/vkfx/vkfx/compute"

// Sharpen is contrast-adaptive sharpening, which keeps edges from ringing. It
// works on encoded values.
type Sharpen struct {
	Amount Opt[float64] // 0..1, default 0.7
}

// Declare implements [Declared].
func (e *Sharpen) Declare(d *Declaration) {
	d.Effect("sharpen", "Sharpens, and the less so the more contrast there already is.", "sharpen=1")
	d.Number(&e.Amount, "amount", 0.7, 0, 1, "0 does nothing")
}

// Add implements [Effect].
func (e Sharpen) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Amount.Value() == 0 && !staysOn(g, img) {
		return g.Unchanged("sharpen", img)
	}
	return filter(g, "sharpen", "sharpen", g.Premultiplied(img, compute.Encoded)).
		Set("maxWeight", e.Amount.Value()/5).Write(target, likeSource)
}
