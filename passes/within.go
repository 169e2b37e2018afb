package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// Within keeps a chain's result so far inside a rectangle, or else inside
// [MaskInput]. Outside it, it restores the result of the Within before it, or if
// the chain has had none, what the chain began with.
type Within struct {
	Rect    Opt[mgl32.Vec4] // x, y, width and height, in pixels
	Feather Opt[float64]    // 0..0.5 of the height, default 0
	Invert  bool
}

// Declare implements [Declared].
func (e *Within) Declare(d *Declaration) {
	d.Effect("within", "Keeps the chain's result so far inside a rectangle or the input mask. "+
		"Outside, it restores the last within's result, or else the original.", "gaussian=12,within=rect=40/40/200/120")
	d.SubpixelRect(&e.Rect, "rect", -65536, 65536, "x/y/width/height, in pixels from the top left")
	d.Derived("the input mask")
	d.Number(&e.Feather, "feather", 0, 0, 0.5, "softens the border, as a share of the height; a rectangle's fades outwards")
	d.Toggle(&e.Invert, "invert", "1 keeps the result outside instead")
	d.Require(!e.Rect.IsSet() || e.Rect.Value()[2] > 0 && e.Rect.Value()[3] > 0,
		"rect is x/y/width/height, with a width and a height above 0")
}

// Add implements [Effect]. Outside a chain, the picture is taken to start as the input [compute.Color].
func (e Within) Add(g *compute.Graph, img compute.Image) compute.Image {
	return e.AddAt(g, img, Position{})
}

// hasOwnCheckpoint reports whether img has been through a within, and its last one is not also other's.
func hasOwnCheckpoint(g *compute.Graph, img, other compute.Image) bool {
	last := g.LastCheckpoint(img)
	return last != compute.Image{} && last != g.LastCheckpoint(other)
}

// AddAt implements [Positioned].
func (e Within) AddAt(g *compute.Graph, img compute.Image, at Position) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	original := at.Start
	if original == (compute.Image{}) {
		original = g.Input(compute.Color)
	}
	// A checkpoint travels with the picture, so it is found through nested chains, presets and other modules' effects.
	if hasOwnCheckpoint(g, img, original) {
		original = g.LastCheckpoint(img)
	}
	img = g.PremultipliedSigned(img)
	original = g.PremultipliedSigned(g.Follow(g.Matched(original, img), img))
	original = g.Prefiltered("within.original", stretchVideo(g, "within.original", original, img.Size()), img.Size())
	var mask, result compute.Image
	if e.Rect.IsSet() {
		result = e.withRect(builtin(g, "within", "within/rect"), img).Read(other, original).Map(img, coverageOfMix(original))
	} else {
		mask = e.mask(g, img)
		result = e.byMask(g, img, original, mask)
	}
	if planes, ok := e.mixPlanes(g, img, original, mask); ok {
		result = g.WithPlanes(result, planes)
	}
	return g.Checkpoint(result)
}

// shares gives the result's share of a pixel as base + gain · inside.
func (e Within) shares() (base, gain float64) { return oneIf(e.Invert), 1 - 2*oneIf(e.Invert) }

// withRect sets the parameters of an operation that includes within/rect.glsl.
func (e Within) withRect(n compute.Node, img compute.Image) compute.Node {
	r := e.Rect.Value()
	base, gain := e.shares()
	steepness := 1 / max(e.Feather.Value()*float64(img.Size().Y), 1e-3)
	return n.Set("topLeft", float64(r[0]), float64(r[1])).Set("bottomRight", float64(r[0]+r[2]), float64(r[1]+r[3])).
		Set("base", base).Set("gain", gain).Set("steepness", steepness*screenAspect(img), steepness)
}

// mask returns the input mask with its feather, at no more than the picture's size.
func (e Within) mask(g *compute.Graph, img compute.Image) compute.Image {
	// The mask is feathered on square pixels, so that the border is as wide on every side.
	grid := img.Size()
	if e.Feather.Value() > 0 {
		grid = squarePixels(img)
	}
	mask := g.Prefiltered("within.mask", g.Follow(g.Data(MaskInput), img), grid)
	feather := e.Feather.Value() * float64(grid.Y)
	radius := min(int(feather)+1, maxRadius)
	classes := classesFor(g, "within", float64(radius))
	if feather == 0 {
		return mask
	}
	if mask.Size() != grid {
		mask = resample(g, "within.mask", mask, grid)
	}
	return gaussianBlur(g, mask, gaussianProfile(min(feather/3, maxSigma), radius), classes)
}

func (e Within) byMask(g *compute.Graph, img, original, mask compute.Image) compute.Image {
	masking := func(name string, base, gain float64) compute.Node {
		return builtin(g, name, "within/mask").Read(other, mask).Set("base", base).Set("gain", gain)
	}
	base, gain := e.shares()
	outside := masking("within.outside", 1-base, -gain).
		Map(resample(g, "within.original", original, img.Size()), compute.FiltersAlpha)
	inside := masking("within.inside", base, gain).Inline().Map(img, compute.FiltersAlpha)
	return addNode(g, "within", outside, 1).Map(inside, compute.FiltersAlpha)
}

// mixPlanes mixes into the original's own samples, if it is video, so that those outside are untouched.
func (e Within) mixPlanes(g *compute.Graph, img, original, mask compute.Image) (compute.Planes, bool) {
	outside, ok := g.Planes(original)
	if !ok || g.OutputIsFiner(outside) {
		return outside, false
	}
	inside, ok := g.ToPlanes(img)
	if !ok || !inside.Match(&outside) {
		return outside, false
	}
	if !e.Rect.IsSet() {
		mask = resampleTo(g, "within.mask", mask, img)
	}
	for i := range outside.Count {
		n := onPlane(e.withRect(builtin(g, "within", "within/plane"), img), outside.Info(i), img.Size()).Read(other, inside.Images[i])
		if !e.Rect.IsSet() {
			n.Constant("MASKED", 1).Read("mask", mask)
		}
		outside.Images[i] = n.Map(outside.Images[i], compute.KeepsAlpha)
	}
	return outside, true
}
