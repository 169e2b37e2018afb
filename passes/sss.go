package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// SSS is screen-space subsurface scattering. It needs [DepthInput]. Its mask is
// [MaskInput], else alpha if that is [compute.DataAlpha], else 1.
type SSS struct {
	// Strength is 0..100000. The default, 1, suits Unity's 0..1 depth, where a
	// face lies near 0.001; depth 0.5 needs a strength in the hundreds.
	Strength   Opt[float64]
	Correction Opt[float64]    // 0..100000, default 1
	Blend      Opt[mgl32.Vec3] // the scattered light's share of red, green and blue
}

// Declare implements [Declared].
func (e *SSS) Declare(d *Declaration) {
	d.Effect("sss", "Scatters light under skin. Needs the input depth, and works where the input mask is above 0.",
		"sss=strength=2000:correction=4")
	d.Number(&e.Strength, "strength", 1, 0, 100000, "the reach is 0.0125 * strength / depth pixels; "+
		"the default suits Unity's 0..1 depth, where a face lies near 0.001, and depth 0.5 needs a strength in the hundreds")
	d.Number(&e.Correction, "correction", 1, 0, 100000, "stops light at a step in depth of 1 / correction")
	d.Vector(&e.Blend, "blend", mgl32.Vec3{0.3251, 0.45, 0.3584}, 0, 1, "the scattered light's share of red, green and blue")
}

// Add implements [Effect].
func (e SSS) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	depth := g.Follow(g.Depth(DepthInput), img)
	mask, masked := skinMask(g, img)
	original := img
	img = g.StraightSurface(img, compute.Working)

	scatter := func(name string) compute.Node {
		n := kernelOn(g, name, "sss", img).Read("depths", depth).Constant("MASKED", oneIf(masked)).
			Constant("UNROLL", oneIf(g.Tuning() == compute.GPU))
		if masked {
			n.Read("masks", mask)
		}
		setVec3(n, "blend", e.Blend.Value())
		return n.Set("unitRadius", 0.0125*e.Strength.Value()).Set("correction", e.Correction.Value())
	}
	halved := scatter("sss.x").Loads(severalLoads).Write(target, compute.Result{Size: floorDiv(img.Size(), 2)})
	img = scatter("sss.y").Read("halfSize", halved).Constant("VERTICAL", 1).
		Constant("DEPTH_SAME_SIZE", oneIf(depth.Size() == img.Size())).
		Constant("MASK_SAME_SIZE", oneIf(mask.Size() == img.Size())).Write(target, likeSource)
	return g.RestoreAlpha(img, original)
}

// skinMask is [MaskInput], else the picture's alpha if that is data, else nothing.
func skinMask(g *compute.Graph, img compute.Image) (compute.Image, bool) {
	if g.Has(MaskInput) {
		return g.Follow(g.Data(MaskInput), img), true
	}
	return g.AlphaData(img)
}
