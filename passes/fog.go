package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// Fog fades the picture to a colour with distance. It works in linear light and needs [DepthInput].
type Fog struct {
	Density Opt[float64]    // for each unit of depth; default 0.05
	Start   Opt[float64]    // in depth's units
	Color   Opt[mgl32.Vec4] // straight sRGB, default #c0c8d0
	Opacity Opt[float64]    // 0..1, default 1
	FOV     Opt[float64]    // vertical, in degrees; by default the host's. With neither, fog goes by depth
}

// Declare implements [Declared].
func (e *Fog) Declare(d *Declaration) {
	d.Effect("fog", "Fades what is far to a colour. Needs the input depth.", "fog=0.08:start=4:color=#8a7fa0")
	d.Number(&e.Density, "density", 0.05, 0, 65504, "after a depth of 1 / density, 37% of the light is left")
	d.Number(&e.Start, "start", 0, 0, 65504, "the depth at which the fog begins")
	d.Color(&e.Color, "color", mgl32.Vec4{0xc0 / 255., 0xc8 / 255., 0xd0 / 255., 1}, "of the fog")
	d.Number(&e.Opacity, "opacity", 1, 0, 1, "the colour's share at infinity")
	d.Number(&e.FOV, "fov", defaultFOV, 1, 179, "the camera's vertical field of view; with one, fog goes by distance from the eye")
	d.Derived("the host's, or none")
}

// Add implements [Effect].
func (e Fog) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	depth := g.Follow(g.Depth(DepthInput), img)
	img = g.Straight(img, compute.Linear)
	tint := g.Paint(img, e.Color.Value().Vec3().Vec4(1))
	n := builtin(g, "fog", "fog").Read(other, depth).
		Set("density", e.Density.Value()).Set("start", e.Start.Value()).
		Set("opacity", e.Opacity.Value()*float64(e.Color.Value()[3]))
	var rays compute.Move
	if view, known := frustumOf(g, e.FOV, inputAspect(g, img)); known && !view.Orthographic {
		rays = raysOf(g, img, view)
	}
	n.Set("origin", rays.Origin[:]...).Set("right", rays.Right[:]...).Set("down", rays.Down[:]...)
	setVec3(n, "tint", tint.Vec3())
	return n.Map(img, compute.KeepsAlpha)
}
