package passes

import (
	"math"

	"github.com/vkfx/vkfx/compute"
)

// Aberration is chromatic aberration: it moves red outwards and blue inwards, more so far from the centre.
type Aberration struct {
	Amount Opt[float64] // -0.1..0.1 of the height, at the corners; default 0.003
}

// Declare implements [Declared].
func (e *Aberration) Declare(d *Declaration) {
	d.Effect("aberration", "Separates red from blue towards the corners, as a cheap lens does.", "aberration=0.012")
	d.Number(&e.Amount, "amount", 0.003, -0.1, 0.1, "how far red moves out at the corners, as a share of the height")
}

// Add implements [Effect].
func (e Aberration) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Amount.Value() == 0 && !staysOn(g, img) {
		return g.Unchanged("aberration", img)
	}
	w, h := float64(img.Size().X)*screenAspect(img), float64(img.Size().Y)
	return filter(g, "aberration", "aberration", g.Premultiplied(img, compute.Working)).
		Set("amount", e.Amount.Value()*h/math.Hypot(w/2, h/2)).Write(target, likeSource)
}
