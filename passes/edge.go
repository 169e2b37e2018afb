package passes

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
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
var edgeSmoothing = [...][2]float64{Sobel: {1, 2}, Prewitt: {1, 1}, Scharr: {0.75, 2.5}, Roberts: {}}

// A block is the pixels that one invocation makes.
var (
	edgeGroup = axisKnobs{compute.NewKnob("edge.width", 32, 8, 16, 64), compute.NewKnob("edge.height", 4, 1, 2, 8)}
	edgeBlock = axisKnobs{compute.NewKnob("edge.columns", 1, 8, 2, 4), compute.NewKnob("edge.rows", 8, 24, 2, 4)}
)

// Declare implements [Declared].
func (e *Edge) Declare(d *Declaration) {
	d.Effect("edge", "Draws lines where the luma changes.", "edge=only=1:color=#203040")
	d.Number(&e.Only, "only", 0, 0, 1, "1 shows the lines alone, on the background")
	d.Color(&e.Color, "color", black, "of the lines")
	d.Color(&e.Background, "background", white, "what only fades the picture to")
	Choose(d, &e.Operator, "operator", edgeOperators, "how the gradient is measured")
	d.Vector(&e.Luma, "luma", mgl32.Vec3{0.2125, 0.7154, 0.0721}, -16, 16, "the weights of red, green and blue")
}

// Add implements [Effect].
func (e Edge) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	img = g.Premultiplied(img, compute.Working)
	line, background := g.Paint(img, e.Color.Value()), g.Paint(img, e.Background.Value())
	var result compute.Result
	if line[3] < 1 || background[3] < 1 && e.Only.Value() > 0 {
		result.Alpha = compute.Uncovers
	}
	group, block := knobPoint(g, edgeGroup), knobPoint(g, edgeBlock)
	n := kernelOn(g, "edge", "edge", img).Constant("ROBERTS", oneIf(e.Operator == Roberts)).
		Constant("COLUMNS", float64(block.X)).Constant("ROWS", float64(block.Y)).
		Tile(image.Pt(group.X*block.X, group.Y*block.Y), group)
	setVec4(n, "lineColor", line)
	setVec4(n, "backgroundColor", background)
	setVec3(n, "lumaWeights", e.Luma.Value())
	return n.Set("only", e.Only.Value()).Set("crossWeights", edgeSmoothing[e.Operator][:]...).Write(target, result)
}
