package passes

import (
	"image"

	"github.com/vkfx/vkfx/compute"
)

// Blend lays another input over the picture, stretched to its size unless it is
// given a place or a size.
type Blend struct {
	Mode    BlendMode
	Opacity Opt[float64] // 0..1, default 1
	With    Opt[string]  // the input or a preset's pass, default "overlay"

	At     Opt[image.Point] // inwards from a right or bottom anchor, and else right and down
	Anchor Opt[Anchor]      // default TopLeft
	Size   Opt[image.Point] // in which a side of 0 keeps the aspect; by default its own
}

// BlendMode is how [Blend] combines two colours where both are opaque.
type BlendMode uint8

// The modes.
const (
	BlendNormal BlendMode = iota
	BlendAdd
	BlendMultiply
	BlendScreen
)

var blendModes = []string{BlendNormal: "normal", BlendAdd: "add", BlendMultiply: "multiply", BlendScreen: "screen"}

// Declare implements [Declared].
func (e *Blend) Declare(d *Declaration) {
	d.Effect("blend", "Lays another input over the picture.", "blend=screen:opacity=0.8")
	Choose(d, &e.Mode, "mode", blendModes, "how the colours combine")
	d.Number(&e.Opacity, "opacity", 1, 0, 1, "multiplies the overlay's alpha")
	d.Word(&e.With, "with", "overlay", "the input, or an earlier pass of a preset")
	d.Point(&e.At, "at", -compute.MaxSide, compute.MaxSide,
		"x/y in pixels, inwards from the anchor; with any of these three, the overlay is not stretched")
	ChooseOpt(d, &e.Anchor, "anchor", TopLeft, anchors, "where the overlay lies")
	d.Point(&e.Size, "size", 0, compute.MaxSide, "width/height of the overlay; a side of 0 keeps its aspect")
	d.Derived("its own")
}

// Add implements [Effect].
func (e Blend) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	// The normal mode leaves a video's planes as they are.
	canFade := g.Has(e.With.Value()) && (staysOn(g, img) || g.AnyValues() && e.Mode == BlendNormal)
	if e.Opacity.Value() == 0 && !canFade {
		return g.Unchanged("blend", img)
	}
	img = e.premultiplied(g, img)
	over := e.premultiplied(g, g.Matched(g.Input(e.With.Value()), img))
	placed := e.At.IsSet() || e.Anchor.IsSet() || e.Size.IsSet()
	if !placed {
		over = g.Prefiltered("blend.overlay", stretchVideo(g, "blend.overlay", over, img.Size()), img.Size())
	} else if e.Size.Value() != (image.Point{}) {
		size := e.sizeOf(over, img)
		over = Scale{Width: Set(size.X), Height: Set(size.Y)}.Add(g, over)
	}
	// A value of 2 in halves is a right or bottom anchor, from which the offset goes back.
	halves, at := anchorHalves[e.Anchor.Value()], e.At.Value()
	corner := e.Anchor.Value().corner(img.Size(), over.Size()).Add(image.Pt(at.X*(1-halves.X&2), at.Y*(1-halves.Y&2)))
	if !placed {
		corner = image.Point{}
	}
	blended := builtin(g, "blend", "blend/rgb").Read(other, over).Constant("PLACED", oneIf(placed)).
		Set("corner", float64(corner.X), float64(corner.Y)).Set("opacity", e.Opacity.Value()).Set("mode", float64(e.Mode)).
		Set("underIsOpaque", oneIf(img.Opaque())).Set("overIsOpaque", oneIf(over.Opaque())).
		Map(img, compute.FiltersAlpha)
	if planes, ok := g.Planes(img); ok && e.Mode == BlendNormal && !g.OutputIsFiner(planes) {
		if !placed {
			over = resampleTo(g, "blend.overlay", over, img)
		}
		blended = g.WithPlanes(blended, e.overPlanes(g, planes, over, corner))
	}
	// A later within must not undo one that came in with the overlay.
	if hasOwnCheckpoint(g, over, img) {
		return g.Checkpoint(blended)
	}
	return blended
}

// overPlanes lays the overlay on a video's own samples, so that those away from it are untouched.
func (e Blend) overPlanes(g *compute.Graph, planes compute.Planes, over compute.Image, corner image.Point) compute.Planes {
	overlay, isVideo := g.Planes(over)
	aligned, size := isVideo && overlay.Match(&planes) && corner == image.Point{}, planes.Images[0].Size()
	for i := range planes.Count {
		if aligned {
			planes.Images[i] = mixNode(g, "blend", overlay.Images[i], e.Opacity.Value()).Map(planes.Images[i], compute.KeepsAlpha)
			continue
		}
		info := planes.Info(i)
		var fromRGB [8]float64
		copy(fromRGB[:], info.FromRGB[0][:])
		copy(fromRGB[4:], info.FromRGB[1][:])
		planes.Images[i] = onPlane(builtin(g, "blend", "blend/plane"), info, size).Read(other, over).Set("fromRGB", fromRGB[:]...).
			Set("corner", float64(corner.X), float64(corner.Y)).Set("opacity", e.Opacity.Value()).
			Set("overIsOpaque", oneIf(over.Opaque())).Map(planes.Images[i], compute.KeepsAlpha)
	}
	return planes
}

// premultiplied keeps negative colour in the one mode that only mixes.
func (e Blend) premultiplied(g *compute.Graph, img compute.Image) compute.Image {
	if e.Mode == BlendNormal {
		return g.PremultipliedSigned(img)
	}
	return g.Premultiplied(img, compute.Working)
}

// sizeOf fills in a side of 0, so that the overlay has its own shape on screen.
func (e Blend) sizeOf(over, under compute.Image) image.Point {
	size := e.Size.Value()
	width := float64(over.Size().X) * over.PixelAspect() / under.PixelAspect()
	height := float64(over.Size().Y)
	if size.X == 0 {
		size.X = roundSize(width * float64(size.Y) / height)
	} else if size.Y == 0 {
		size.Y = roundSize(height * float64(size.X) / width)
	}
	return size
}
