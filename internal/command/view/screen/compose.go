package screen

import (
	_ "embed"
	"image"
	"math"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

//go:generate glslangValidator --quiet --target-env vulkan1.1 -o compose.spv compose.comp
//go:generate sh -c "sha256sum compose.comp >compose.sum"

//go:embed compose.spv
var composeCode []byte

// The composition's inputs.
const (
	overlayInput = "overlay"
	beforeInput  = "before"
	afterInput   = "after"
)

// A composition is the graph that draws the window.
type composition struct {
	kernel   *spirv.Module
	area     image.Rectangle
	split    int
	coverage float32
	data     Data
}

func (c *composition) build(g *compute.Graph) {
	corner, extent := c.area.Min, c.area.Size()
	n := g.Node("compose", c.kernel)
	n.Read("overlay", g.Input(overlayInput)).Read("before", g.Input(beforeInput)).Read("after", g.Signed(afterInput))
	n.Set("corner", float64(corner.X), float64(corner.Y)).Set("extent", float64(extent.X), float64(extent.Y))
	n.Set("split", float64(c.split)).Set("coverage", float64(c.coverage))
	n.Set("unit", float64(c.data.unit[0]), float64(c.data.unit[1])).Set("kind", float64(c.data.kind))
	g.Output(compute.Color, n.Write("target", compute.Result{}))
}

// Fit returns the largest rectangle in the middle of a window that has a picture's
// shape. aspect is the width of the picture's pixels over their height.
func Fit(picture image.Point, aspect float64, window image.Point) image.Rectangle {
	width, height := float64(picture.X)*aspect, float64(picture.Y)
	scale := min(float64(window.X)/width, float64(window.Y)/height)
	size := image.Pt(max(int(math.Round(width*scale)), 1), max(int(math.Round(height*scale)), 1))
	return image.Rectangle{Max: size}.Add(window.Sub(size).Div(2))
}
