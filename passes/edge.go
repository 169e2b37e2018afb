package passes

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// Edge draws lines where the luma changes.
type Edge struct {
	Only              Opt[float64]    // 0..1, default 0: how far the picture gives way to Background
	Color, Background Opt[mgl32.Vec4] // straight sRGB; default black and white
	Operator          EdgeOperator
	Luma              Opt[mgl32.Vec3] // the weights of red, green and blue
}

// EdgeOperator is how [Edge] measures a gradient.
type EdgeOperator uint8

// The operators.
const (
	Sobel EdgeOperator = iota
	Prewitt
	Scharr
	Roberts
)

var edgeOperators = []string{Sobel: "sobel", Prewitt: "prewitt", Scharr: "scharr", Roberts: "roberts"}

// edgeSmoothing is the outer and the middle weight across a difference.
var edgeSmoothing = [...][2]float32{Sobel: {1, 2}, Prewitt: {1, 1}, Scharr: {0.75, 2.5}, Roberts: {}}

func (e *Edge) declare(d *declaration) {
	d.effect("edge", "Draws lines where the luma changes.", "edge=only=1:color=#203040")
	d.number(&e.Only, "only", 0, 0, 1, "1 shows the lines alone, on the background")
	d.color(&e.Color, "color", black, "of the lines")
	d.color(&e.Background, "background", white, "what only fades the picture to")
	choice(d, &e.Operator, "operator", edgeOperators, "how the gradient is measured")
	d.vector(&e.Luma, "luma", mgl32.Vec3{0.2125, 0.7154, 0.0721}, -16, 16, "the weights of red, green and blue")
}

// Add implements [Effect].
func (e Edge) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) {
		return img
	}
	img = g.Premultiplied(img, compute.Working)
	line, background := g.Paint(img, e.Color.value), g.Paint(img, e.Background.value)
	args, numbers := g.Reserve(16)
	copy(numbers, line[:])
	copy(numbers[4:], background[:])
	copy(numbers[8:], e.Luma.value[:])
	numbers[11] = float32(e.Only.value)
	copy(numbers[12:], edgeSmoothing[e.Operator][:])

	t := tuned(g)
	return g.Dispatch(compute.Pass{
		Name: "edge", Kernel: spirv.Builtin("edge"), Reads: [4]compute.Image{img}, Args: args,
		Constants: [8]uint32{uint32(t.edgeBlock.X), uint32(t.edgeBlock.Y), flag(e.Operator == Roberts)},
		Group:     t.edgeGroup, Tile: image.Pt(t.edgeGroup.X*t.edgeBlock.X, t.edgeGroup.Y*t.edgeBlock.Y),
		Translucent: line[3] < 1 || background[3] < 1 && e.Only.value > 0,
	})
}
