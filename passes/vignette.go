package passes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// Vignette fades the picture to a colour towards its corners.
type Vignette struct {
	Amount Opt[float64]    // 0..1, default 0.5
	Start  Opt[float64]    // 0..0.99 of the way from the centre to a corner; default 0.35
	Color  Opt[mgl32.Vec4] // straight sRGB, default black
}

// Declare implements [Declared].
func (e *Vignette) Declare(d *Declaration) {
	d.Effect("vignette", "Darkens the corners.", "vignette=0.95:start=0.2")
	d.Number(&e.Amount, "amount", 0.5, 0, 1, "the colour's share at the corners")
	d.Number(&e.Start, "start", 0.35, 0, 0.99, "where the fade begins, from the centre at 0 to a corner at 1")
	d.Color(&e.Color, "color", black, "what the corners fade to")
}

// Add implements [Effect].
func (e Vignette) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Amount.Value() == 0 && !staysOn(g, img) {
		return g.Unchanged("vignette", img)
	}
	img = g.Straight(img, compute.Working)
	c := g.Paint(img, e.Color.Value().Vec3().Vec4(1))
	width, height := float64(img.Size().X), float64(img.Size().Y)
	fade := 1 - e.Start.Value()
	n := builtin(g, "vignette", "vignette").Set("amount", e.Amount.Value()*float64(e.Color.Value()[3])).
		Set("centre", (width-1)/2, (height-1)/2).Set("scale", math.Sqrt2/width/fade, math.Sqrt2/height/fade).
		Set("start", e.Start.Value()/fade)
	setVec3(n, "tint", c.Vec3())
	return n.Map(img, compute.KeepsAlpha)
}
