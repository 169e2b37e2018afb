package passes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// AO is ambient occlusion: it darkens each point by the share of its sky that nearby surfaces
// hide. It works in linear light and needs [DepthInput].
type AO struct {
	Radius    Opt[float64] // in depth's units; default 0.5
	FOV       Opt[float64] // vertical, in degrees; default 40
	Intensity Opt[float64] // 0..16, default 1
	Only      Opt[float64] // 0..1
}

// Declare implements [Declared].
func (e *AO) Declare(d *Declaration) {
	d.Effect("ao", "Darkens corners and contacts by ambient occlusion. Needs the input depth.", "ao=0.6:fov=37:only=1")
	d.Number(&e.Radius, "radius", 0.5, 0.000001, 65504, "how far a surface can be and still hide light, in depth's units")
	d.Number(&e.FOV, "fov", 40, 1, 179, "the camera's vertical field of view, in degrees")
	d.Number(&e.Intensity, "intensity", 1, 0, 16, "the power that the open share is raised to; 1 is true to life")
	d.Number(&e.Only, "only", 0, 0, 1, "1 shows the occlusion alone, on white")
}

// Add implements [Effect].
func (e AO) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	// The field of view is that of the whole picture, so it is the result that follows a crop.
	depth := g.Depth(DepthInput)
	moved, shape := g.Follow(depth, img) != depth, img
	if moved {
		shape = depth
	}
	size, height := depth.Size(), 2*math.Tan(e.FOV.value*math.Pi/360)
	width := height * shape.PixelAspect() * float64(shape.Size().X) / float64(shape.Size().Y)
	hidden := builtin(g, "ao.horizons", "horizons").Read(source, depth).
		Set("pixelRay", width/float64(size.X), height/float64(size.Y)).Set("radius", e.Radius.value).Set("farthest", float64(size.Y)/2).
		Write(target, compute.Result{Data: spirv.RG32F})

	blur := func(name string, a axis) compute.Image {
		return filter(g, name, "occlusion", hidden).Constant("AXIS", float64(a)).Set("radius", e.Radius.value).Write(target, same)
	}
	hidden = blur("ao.x", across)
	fits := !moved && size == img.Size()
	if !fits {
		hidden = g.Follow(blur("ao.y", down), img)
	}
	img = g.Straight(img, compute.Linear)
	white := g.Paint(img, mgl32.Vec4{1, 1, 1, 1})
	n := builtin(g, "ao", "ops/occlude").Read(other, hidden).Constant("SMOOTHS", flag(fits)).
		Set("only", e.Only.value).Set("intensity", e.Intensity.value).Set("radius", e.Radius.value)
	setVector(n, "white", white[:3])
	return n.Map(img, compute.KeepsAlpha)
}
