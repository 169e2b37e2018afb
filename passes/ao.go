package passes

import (
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// AO is ambient occlusion: it darkens each point by how much of its hemisphere nearby
// surfaces hide. It works in linear light, needs [DepthInput], and uses [NormalInput] if there is one.
type AO struct {
	Radius    Opt[float64] // in depth's units; default 0.5
	FOV       Opt[float64] // vertical, in degrees; by default the host's, or 40
	Intensity Opt[float64] // 0..16, default 1
	Only      Opt[float64] // 0..1
}

// Declare implements [Declared].
func (e *AO) Declare(d *Declaration) {
	d.Effect("ao", "Darkens corners and contacts by ambient occlusion. Needs the input depth, and uses normal if given.",
		"ao=0.8:fov=37:intensity=2:only=1")
	d.Number(&e.Radius, "radius", 0.5, 0.000001, 65504, "how far a surface can be and still hide light, in depth's units")
	d.Number(&e.FOV, "fov", defaultFOV, 1, 179,
		"the camera's vertical field of view, in degrees; a host's projection replaces the default")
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
	depth, whole := g.Depth(DepthInput), img
	if g.Follow(depth, img) != depth {
		// Depth has no pixel aspect of its own, but lies over the colour input.
		whole = depth
		if g.Has(compute.Color) && g.Input(compute.Color).PixelAspect() != 1 {
			whole = g.Input(compute.Color)
		}
	}
	occlusion := g.Follow(e.occlusion(g, depth, whole.PixelAspect()*float64(whole.Size().X)/float64(whole.Size().Y)), img)
	img = g.Straight(img, compute.Linear)
	n := builtin(g, "ao", "ao/apply").Read(other, occlusion).Set("only", e.Only.Value()).
		Set("intensity", e.Intensity.Value())
	setVec3(n, "white", g.Paint(img, white).Vec3())
	return n.Map(img, compute.KeepsAlpha)
}

// Alone implements [Standalone]. It returns the share of the light that reaches each pixel of the depth, raised to the
// intensity. That is data of one channel, for a lighting pass.
func (e AO) Alone(g *compute.Graph) compute.Image {
	var d Declaration
	depth := g.Depth(DepthInput)
	if e.Declare(&d); !d.OK(g) {
		return depth
	}
	occlusion := e.occlusion(g, depth, float64(depth.Size().X)/float64(depth.Size().Y))
	return kernelOn(g, "ao", "ao/visibility", occlusion).Set("intensity", e.Intensity.Value()).
		Write(target, compute.Result{Data: spirv.R16F})
}

// maxFullSizeAO is the height above which occlusion is computed at half resolution.
const maxFullSizeAO = 540

// occlusion returns the share of the light that is blocked, for a picture of that aspect ratio on screen.
func (e AO) occlusion(g *compute.Graph, depth compute.Image, aspect float64) compute.Image {
	size, small, step := depth.Size(), depth, 1.0
	if maxHeight(g, depth) > maxFullSizeAO {
		everyOther := mapping{mul: image.Pt(2, 2), div: image.Pt(1, 1)}
		small, step = sumTaps(g, "ao.depth", depth, compute.Result{Size: ceilDiv(size, 2), Data: spirv.R32F}, everyOther), 2
	}
	view, _ := frustumOf(g, e.FOV, aspect)
	n := builtin(g, "ao.horizons", "ao/horizons").Read(source, small).Constant("NORMALS", oneIf(g.Has(NormalInput))).
		Set("pixelRay", step*view.Size[0]/float64(size.X), step*view.Size[1]/float64(size.Y)).
		Set("orthographic", oneIf(view.Orthographic)).Set("radius", e.Radius.Value()).Set("maxPixels", float64(small.Size().Y)/2)
	if g.Has(NormalInput) {
		normals, biased := g.Normals(NormalInput)
		n.Read("normals", resampleTo(g, "ao.normals", normals, depth)).Set("normalStep", step).Set("normalBias", oneIf(biased)/2)
	}
	occlusion := n.Write(target, compute.Result{Data: spirv.RG32F})
	for a, name := range (axisNames{"ao.x", "ao.y"}) {
		occlusion = filter(g, name, "ao/blur", occlusion).Constant("AXIS", float64(a)).
			Set("radius", e.Radius.Value()).Write(target, likeSource)
	}
	if small == depth {
		return occlusion
	}
	return kernelOn(g, "ao.enlarge", "ao/upsample", depth).Read("halfSize", occlusion).
		Write(target, compute.Result{Data: spirv.R16F})
}
