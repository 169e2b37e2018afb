package passes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// Skin is separable subsurface scattering, after Jimenez et al. 2015. It works in
// linear light and needs [DepthInput]. Its mask is that of [SSS].
type Skin struct {
	Width    Opt[float64]    // how far light travels, in depth's units; default 0.012
	FOV      Opt[float64]    // the vertical field of view, 1..170 degrees; default 40
	Strength Opt[mgl32.Vec3] // the share of red, green and blue that scatters
	Falloff  Opt[mgl32.Vec3] // how far each goes, against the width
}

// Declare implements [Declared].
func (e *Skin) Declare(d *Declaration) {
	d.Effect("skin", "Scatters light under skin, red the farthest. Needs the input depth, and works where the input mask is above 0.", "skin=width=0.1")
	d.Number(&e.Width, "width", 0.012, 0, 65504, "how far light travels, in depth's units; the default suits metres")
	d.Number(&e.FOV, "fov", 40, 1, 170, "the camera's vertical field of view, in degrees")
	d.Vector(&e.Strength, "strength", mgl32.Vec3{0.48, 0.41, 0.28}, 0, 1, "the share of red, green and blue that scatters")
	d.Vector(&e.Falloff, "falloff", mgl32.Vec3{1, 0.37, 0.3}, 0, 1, "how far each of them goes, against the width")
}

const (
	skinEntries = 128
	// widestSkin bounds the cost of a surface very near the camera, in pixels, or
	// half the height if that is more.
	widestSkin = 512
)

// skinProfile is d'Eon and Luebke's fit to red light in skin, as weights and
// variances of Gaussians, without the narrowest, which is light that hardly enters.
var skinProfile = [...][2]float64{{0.1, 0.0484}, {0.118, 0.187}, {0.113, 0.567}, {0.358, 1.99}, {0.078, 7.41}}

// Add implements [Effect].
func (e Skin) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) || e.Width.value == 0 && g.Optimized() {
		return img
	}
	depth := fitted(g, "skin.depth", g.Depth(DepthInput), img)
	mask, masked := skinMask(g, img)
	if masked {
		mask = fitted(g, "skin.mask", mask, img)
	}
	img = g.Straight(img, compute.Linear)

	var profile [3 * (skinEntries + 1)]float64
	for c := range 3 {
		// The width stands for 3 units of the profile.
		reach := 3 / (0.001 + float64(e.Falloff.value[c]))
		scale := float64(e.Strength.value[c]) / (2 * profileUpTo(reach))
		for i := range skinEntries + 1 {
			profile[3*i+c] = scale * profileUpTo(reach*float64(i)/skinEntries)
		}
	}
	// Up to full HD, reading every texel costs less than the passes that a stride needs.
	stride, height := 1, img.Size().Y
	if height > 1200 {
		stride = (height + 539) / 540
	}
	diffuse := func(name string, a int) compute.Node {
		n := filter(g, name, "diffuse", img).Read("depths", depth).Constant("AXIS", float64(a)).Constant("MASKED", flag(masked)).
			Constant("OPAQUE", flag(img.Opaque())).Constant("ENTRIES", skinEntries).Constant("STRIDE", float64(stride))
		if masked {
			n.Read("mask", mask)
		}
		return n.Set("unitReach", e.Width.value*float64(height)/2/math.Tan(e.FOV.value*math.Pi/360)).
			Set("mostReach", float64(max(widestSkin, height/2))).Set("depthWidth", max(e.Width.value, 1e-20)).Set("profile", profile[:]...)
	}
	for a, name := range (axisNames{"skin.x", "skin.y"}) {
		n := diffuse(name, a)
		if stride > 1 {
			n.Read("spread", diffuse("skin.spread", a).Constant("SPREADING", 1).Write(target, same))
		}
		img = n.Write(target, same)
	}
	return img
}

// profileUpTo integrates the profile along a line from its centre, but for a constant factor.
func profileUpTo(r float64) (sum float64) {
	for _, gaussian := range skinProfile {
		width := math.Sqrt(2 * gaussian[1])
		sum += gaussian[0] / width * math.Erf(r/width)
	}
	return sum
}
