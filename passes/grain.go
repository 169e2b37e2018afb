package passes

import (
	"math"
	"math/rand/v2"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// Grain multiplies the picture by noise, which depends only on the seed, the
// frame's number and the position.
type Grain struct {
	Amount Opt[float64] // 0..1, default 0.08
	Size   Opt[float64] // 0..0.1 of the height, and at least a pixel; default 0.001
	Seed   Opt[int]
}

func (e *Grain) declare(d *declaration) {
	d.effect("grain", "Adds film grain, new on every frame.", "grain=0.6:size=0.004")
	d.number(&e.Amount, "amount", 0.08, 0, 1, "the most that a pixel changes by, as a share of its value")
	d.number(&e.Size, "size", 0.001, 0, 0.1, "of a grain, as a share of the height; at least a pixel")
	declareSeed(d, &e.Seed)
}

func declareSeed(d *declaration, seed *Opt[int]) {
	d.integer(seed, "seed", 0, 0, math.MaxInt32, "picks the pattern")
}

// Add implements [Effect].
func (e Grain) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) || e.Amount.value == 0 && g.Optimized() {
		return img
	}
	cell := max(e.Size.value*float64(img.Size().Y), 1)
	return g.Map(g.Straight(img, compute.Working), noise(g, "grain", spirv.OpGrain, e.Seed.value, float32(e.Amount.value), float32(1/cell)))
}

// noise returns an operation with two numbers, and the seeds of this frame's noise.
// Each operation has noise of its own.
func noise(g *compute.Graph, name string, op spirv.Op, seed int, k0, k1 float32) compute.Pixel {
	var source rand.PCG
	source.Seed(uint64(seed)<<1|uint64(flag(op == spirv.OpGrain)), uint64(g.Clock().Frame))
	bits := source.Uint64()
	const mask = 1<<22 - 1
	return compute.Pixel{Name: name, Op: op, Args: [16]float32{k0, k1, float32(bits & mask), float32(bits >> 22 & mask)}}
}
