package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// Vignette fades the picture to a colour towards its corners.
type Vignette struct {
	Amount Opt[float64]    // 0..1, default 0.5
	Start  Opt[float64]    // 0..0.99 of the way from the centre to a corner; default 0.35
	Color  Opt[mgl32.Vec4] // straight sRGB, default black
}

func (e *Vignette) declare(d *declaration) {
	d.effect("vignette", "Darkens the corners.", "vignette=0.95:start=0.2")
	d.number(&e.Amount, "amount", 0.5, 0, 1, "the colour's share at the corners")
	d.number(&e.Start, "start", 0.35, 0, 0.99, "where the fade begins, from the centre at 0 to a corner at 1")
	d.color(&e.Color, "color", black, "what the corners fade to")
}

// Add implements [Effect].
func (e Vignette) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) || e.Amount.value == 0 && g.Optimized() {
		return img
	}
	img = g.Straight(img, compute.Working)
	c := g.Paint(img, e.Color.value.Vec3().Vec4(1))
	return g.Map(img, compute.Pixel{
		Name: "vignette", Op: spirv.OpVignette,
		Args: [16]float32{float32(e.Amount.value) * e.Color.value[3], float32(e.Start.value), 4: c[0], c[1], c[2]},
	})
}
