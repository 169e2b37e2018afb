package passes

import (
	"cmp"
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// Pad lays the picture, exactly, on a larger background that does not show through it.
type Pad struct {
	Width, Height Opt[int]        // by default the picture's
	Color         Opt[mgl32.Vec4] // straight sRGB, default black
	Anchor        Anchor
}

// Declare implements [Declared].
func (e *Pad) Declare(d *Declaration) {
	d.Effect("pad", "Adds bars or a border.", "scale=160,pad=width=200:color=navy")
	d.Integer(&e.Width, "width", 0, 1, compute.MaxSide, "in pixels")
	d.Derived("the picture's")
	d.Integer(&e.Height, "height", 0, 1, compute.MaxSide, "in pixels")
	d.Derived("the picture's")
	d.Color(&e.Color, "color", black, "of the background; it may be transparent")
	Choose(d, &e.Anchor, "anchor", anchors, "where the picture lies")
}

// Add implements [Effect].
func (e Pad) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	from := img.Size()
	size := image.Pt(cmp.Or(e.Width.Value(), from.X), cmp.Or(e.Height.Value(), from.Y))
	if (size.X+roundingSlack(e.Width) < from.X || size.Y+roundingSlack(e.Height) < from.Y) && !g.AnySize() {
		g.Fail(Invalidf("pad: %dx%d is smaller than the picture, which is %dx%d: scale it with fit=contain first",
			size.X, size.Y, from.X, from.Y))
	}
	size = image.Pt(max(size.X, from.X), max(size.Y, from.Y))
	corner := e.Anchor.corner(size, from)
	if e.Height.Keyed() {
		corner.Y -= oddRowOfFields(img, corner.Y)
	}
	m := viewOf(image.Rectangle{Max: size}.Sub(corner))
	m.Background = e.Color.Value()
	return g.Move("pad", img, m)
}
