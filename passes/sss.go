package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// The names of the further inputs that effects read.
const (
	DepthInput = "depth"
	MaskInput  = "mask"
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

func (e *SSS) declare(d *declaration) {
	d.effect("sss", "Scatters light under skin. Needs the input depth, and works where the input mask is above 0.", "sss=strength=2000:correction=4")
	d.number(&e.Strength, "strength", 1, 0, 100000,
		"the reach is 0.0125 * strength / depth pixels; the default suits Unity's 0..1 depth, where a face lies near 0.001, and depth 0.5 needs a strength in the hundreds")
	d.number(&e.Correction, "correction", 1, 0, 100000, "stops light at a step in depth of 1 / correction")
	d.vector(&e.Blend, "blend", mgl32.Vec3{0.3251, 0.45, 0.3584}, 0, 1, "the scattered light's share of red, green and blue")
}

// Add implements [Effect].
func (e SSS) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) {
		return img
	}
	depth := g.Depth(DepthInput)
	mask, masked := skinMask(g, img)
	img = g.Straight(img, compute.Working)

	blend, size := e.Blend.value, img.Size()
	pass := compute.Pass{
		Name: "sss.x", Kernel: spirv.Builtin("scatter"), Reads: [4]compute.Image{img, depth, mask}, Size: reduced(size, 2),
		Constants: [8]uint32{2: flag(masked), 3: flag(depth.Size() == size)<<1 | flag(mask.Size() == size)<<2},
		Args:      g.Args(float32(0.0125*e.Strength.value), float32(e.Correction.value), 0, 0, blend[0], blend[1], blend[2], 0),
		Rereads:   true,
	}
	pass.Reads[3] = g.Dispatch(pass)
	pass.Name, pass.Size, pass.Constants[1], pass.Rereads = "sss.y", size, 1, false
	return g.Dispatch(pass)
}

// skinMask is [MaskInput], else the picture's alpha if that is data, else nothing.
func skinMask(g *compute.Graph, img compute.Image) (compute.Image, bool) {
	if g.Has(MaskInput) {
		return g.Data(MaskInput), true
	}
	return g.AlphaData(img)
}
