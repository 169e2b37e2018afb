package passes

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// Skin is separable subsurface scattering, after Jimenez et al. 2015. It works in
// linear light and needs [DepthInput]. Its mask is that of [SSS].
type Skin struct {
	Width    Opt[float64]    // how far light travels, in depth's units; default 0.012
	FOV      Opt[float64]    // the vertical field of view, 1..170 degrees; by default the host's, or 40
	Strength Opt[mgl32.Vec3] // the share of red, green and blue that scatters
	Falloff  Opt[mgl32.Vec3] // how far each goes, against the width
}

// Declare implements [Declared].
func (e *Skin) Declare(d *Declaration) {
	d.Effect("skin", "Scatters light under skin, red the farthest. "+
		"Needs the input depth, and works where the input mask is above 0.", "skin=width=0.1")
	d.Number(&e.Width, "width", 0.012, 0, 65504, "how far light travels, in depth's units; the default suits metres")
	d.Number(&e.FOV, "fov", defaultFOV, 1, 170,
		"the camera's vertical field of view, in degrees; a host's projection replaces the default")
	d.Vector(&e.Strength, "strength", mgl32.Vec3{0.48, 0.41, 0.28}, 0, 1, "the share of red, green and blue that scatters")
	d.Vector(&e.Falloff, "falloff", mgl32.Vec3{1, 0.37, 0.3}, 0, 1, "how far each of them goes, against the width")
}

// maxSkinRadius bounds the cost of a surface very near the camera, in pixels, or half the
// height if that is more.
const maxSkinRadius = 512

// The pixels in a block, and the blocks that one invocation makes.
var skinBlock, skinBlocks = compute.NewKnob("skin.block", 4, 8, 2), compute.NewKnob("skin.blocks", 1, 64, 4, 16)

// skinColumns is the blocks that lie side by side in a group of the horizontal pass. A GPU's
// loads coalesce when neighbouring lanes are in one row.
var skinColumns = compute.NewKnob("skin.columns", 16, 1, 4)

// Add implements [Effect].
func (e Skin) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Width.Value() == 0 && !staysOn(g, img, DepthInput) {
		return g.Unchanged("skin", img)
	}
	depth := depthUnder(g, "skin.depth", img)
	mask, masked := skinMask(g, img)
	if masked {
		mask = resampleTo(g, "skin.mask", g.Prefiltered("skin.mask", mask, img.Size()), img)
	}
	original := img
	img = g.StraightSurface(img, compute.Linear)

	// The width stands for 3 units of the profile.
	var span mgl32.Vec3
	for c := range span {
		span[c] = 3 / (0.001 + e.Falloff.Value()[c])
	}
	height := img.Size().Y
	block, limit := g.Knob(skinBlock), max(maxSkinRadius, height/2)
	lines, blocks := g.Knob(axisLines), min(g.Knob(skinBlocks), maxLoopIterations/limit)
	view, _ := frustumOf(g, e.FOV, inputAspect(g, img))
	unitRadius := e.Width.Value() / raysOf(g, img, view).Down.Len()
	pixelLengths := [...]float64{axisX: screenAspect(img), axisY: 1}
	columns := [...]int{axisX: min(g.Knob(skinColumns), lines), axisY: lines}
	diffuse := func(name string, a axis) compute.Node {
		tile := a.point(block, 1)
		tile.X *= columns[a]
		tile.Y *= lines / columns[a]
		n := filter(g, name, "skin", img).Read("depths", depth).Tile(image.Pt(blocks*tile.X, tile.Y), image.Pt(lines, 1)).
			Constant("AXIS", float64(a)).Constant("BLOCK", float64(block)).Constant("COLUMNS", float64(columns[a])).
			Constant("MASKED", oneIf(masked)).Constant("OPAQUE", oneIf(img.Opaque())).Set("blocks", float64(blocks))
		setVec3(n, "span", span)
		setVec3(n, "strength", e.Strength.Value())
		return n.Set("unitRadius", unitRadius/pixelLengths[a]).Set("orthographic", oneIf(view.Orthographic)).
			Set("maxRadius", float64(limit)).Set("depthSteepness", 2/max(e.Width.Value(), 1e-8))
	}
	first := diffuse("skin.x", axisX)
	if masked {
		first.Read("mask", mask)
	}
	scattered := first.Write(target, compute.Result{Unclamped: true})
	return g.RestoreAlpha(diffuse("skin.y", axisY).Read("horizontal", scattered).Write(target, likeSource), original)
}
