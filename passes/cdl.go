package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// CDL is the ASC's colour decision list: (Slope · rgb + Offset) to the Power, and then Saturation.
type CDL struct {
	Slope      Opt[mgl32.Vec3] // 0..16, default 1
	Offset     Opt[mgl32.Vec3] // -1..1, default 0
	Power      Opt[mgl32.Vec3] // 0.1..10, default 1
	Saturation Opt[float64]    // 0..16, default 1
}

// Declare implements [Declared].
func (e *CDL) Declare(d *Declaration) {
	d.Effect("cdl", "Grades by an ASC colour decision list.", "cdl=slope=1.2/1/0.8:offset=0.02:power=1.2:saturation=0.9")
	d.Channels(&e.Slope, "slope", mgl32.Vec3{1, 1, 1}, 0, 16, "multiplies; one number, or red/green/blue")
	d.Channels(&e.Offset, "offset", mgl32.Vec3{}, -1, 1, "is then added; one number or three")
	d.Channels(&e.Power, "power", mgl32.Vec3{1, 1, 1}, 0.1, 10, "is then the exponent; one number or three")
	d.Number(&e.Saturation, "saturation", 1, 0, 16, "comes last; 0 is grey")
}

// Add implements [Effect].
func (e CDL) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	n := builtin(g, "cdl", "cdl").Set("saturation", e.Saturation.Value())
	setVec3(n, "slope", e.Slope.Value())
	setVec3(n, "offset", e.Offset.Value())
	setVec3(n, "power", e.Power.Value())
	return n.Map(g.Straight(img, compute.Working), compute.KeepsAlpha)
}
