package passes

import (
	"math"
	"math/rand/v2"

	"github.com/vkfx/vkfx/compute"
)

// Grain multiplies the picture by noise, which depends only on the seed, the
// frame's number and the position.
type Grain struct {
	Amount Opt[float64] // 0..1, default 0.08
	Size   Opt[float64] // 0..0.1 of the height, and at least a pixel; default 0.001
	Seed   Opt[int]
}

// Declare implements [Declared].
func (e *Grain) Declare(d *Declaration) {
	d.Effect("grain", "Adds film grain, new on every frame.", "grain=0.6:size=0.004")
	d.Number(&e.Amount, "amount", 0.08, 0, 1, "the most that a pixel changes by, as a share of its value")
	d.Number(&e.Size, "size", 0.001, 0, 0.1, "of a grain, as a share of the height; at least a pixel")
	declareSeed(d, &e.Seed)
}

func declareSeed(d *Declaration, seed *Opt[int]) {
	d.Integer(seed, "seed", 0, 0, math.MaxInt32, "picks the pattern")
}

// Add implements [Effect].
func (e Grain) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Amount.Value() == 0 && !staysOn(g, img) {
		return g.Unchanged("grain", img)
	}
	cell := e.Size.Value() * float64(img.Size().Y)
	width, height := max(cell/screenAspect(img), 1), max(cell, 1)
	return withSeed(g, builtin(g, "grain", "grain"), uint64(e.Seed.Value())<<1|1).Set("amount", e.Amount.Value()).
		Set("frequency", 1/width, 1/height).Map(g.Straight(img, compute.Working), compute.KeepsAlpha)
}

// withSeed gives a node the seeds of this frame's noise. A seed's lowest bit tells grain from dither.
func withSeed(g *compute.Graph, n compute.Node, seed uint64) compute.Node {
	var source rand.PCG
	source.Seed(seed, uint64(g.Clock().Frame))
	bits := source.Uint64()
	return n.Set("seeds", float64(bits&math.MaxUint32), float64(bits>>32))
}
