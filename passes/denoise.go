package passes

import "github.com/vkfx/vkfx/compute"

// Denoise is non-local means, within one frame. It works on encoded values.
type Denoise struct {
	Strength Opt[float64] // 0..50, default 5: the noise's standard deviation, in steps of 8 bits
}

// Declare implements [Declared].
func (e *Denoise) Declare(d *Declaration) {
	d.Effect("denoise", "Removes noise, and keeps edges and texture.", "denoise=10")
	d.Number(&e.Strength, "strength", 5, 0, 50, "the noise's standard deviation, in steps of 8 bits")
}

// Add implements [Effect].
func (e Denoise) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Strength.Value() == 0 && !staysOn(g, img) {
		return g.Unchanged("denoise", img)
	}
	const loads = 58
	sigma := max(e.Strength.Value(), 1e-3) / 255
	return kernelOn(g, "denoise", "denoise", g.Premultiplied(img, compute.Encoded)).Loads(loads).
		Set("scale", 1/(27*sigma*sigma)).Write(target, likeSource)
}
