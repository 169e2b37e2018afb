package passes

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
)

// Rotate turns the picture clockwise about its centre, by an angle on screen. Quarter turns are exact.
// Any turn but a half mixes the fields of an interlaced picture, so it deinterlaces that first.
type Rotate struct {
	Degrees Opt[float64]    // default 0
	Expand  Opt[int]        // 1, the default, makes room for the corners; 0 keeps the size
	Color   Opt[mgl32.Vec4] // straight sRGB, default black
}

// Declare implements [Declared].
func (e *Rotate) Declare(d *Declaration) {
	d.Effect("rotate", "Turns the picture clockwise.", "rotate=12:expand=0")
	d.Number(&e.Degrees, "degrees", 0, -1e6, 1e6, "any angle")
	d.Integer(&e.Expand, "expand", 1, 0, 1, "1 makes room for the corners, and 0 keeps the size")
	d.Color(&e.Color, "color", black, "of the background; it may be transparent")
	d.LeadIn(1)
}

// Add implements [Effect].
func (e Rotate) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	sin, cos := math.Sincos(math.Mod(e.Degrees.Value(), 360) * math.Pi / 180)
	if math.Mod(e.Degrees.Value(), 90) == 0 {
		sin, cos = math.Round(sin), math.Round(cos)
	}
	if img.Fields() != compute.Progressive && (sin != 0 || e.Degrees.Keyed()) {
		img = deinterlaced(g, img, img.Fields())
	}
	// A quarter turn inverts the pixel aspect, which keeps it exact. An animation
	// that passes through one keeps its pixel aspect.
	if cos == 0 && !e.Degrees.Keyed() {
		return g.Move("rotate", img, e.move(img.Size(), sin, cos, 1)).WithPixelAspect(1 / img.PixelAspect())
	}
	return g.Move("rotate", img, e.move(img.Size(), sin, cos, img.PixelAspect()))
}

// move turns by the angle on screen, where a pixel is aspect times as wide as it is high.
func (e Rotate) move(size image.Point, sin, cos, aspect float64) compute.Move {
	m := compute.Move{Size: size, Background: e.Color.Value()}
	m.Right, m.Down = mgl64.Vec2{cos, -sin * aspect}, mgl64.Vec2{sin / aspect, cos}
	w, h := float64(size.X), float64(size.Y)
	if e.Expand.Value() == 1 {
		m.Size = image.Pt(roundSize(w*math.Abs(cos)+h*math.Abs(sin)/aspect),
			roundSize(w*math.Abs(sin)*aspect+h*math.Abs(cos)))
	}
	m.Origin = mgl64.Vec2{w, h}.Sub(m.Right.Mul(float64(m.Size.X))).Sub(m.Down.Mul(float64(m.Size.Y))).Mul(0.5)
	return m
}

// roundSize rounds a length to a number of pixels, with halves going up.
func roundSize(length float64) int { return max(int(length+0.5+1e-9), 1) }
