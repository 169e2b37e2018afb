package compute

import "github.com/vkfx/vkfx/spirv"

// In a picture that came premultiplied, colour above alpha is light: fire, or a bloom's halo.
// Dividing by alpha would lose it, so Graph.Straight only marks such a picture as held. A
// per-pixel node then runs inside ops/glowing, and a pass gets the light back afterwards.

// CancelUnpremultiply undoes a [Graph.Straight] that has not been carried out, which is so for a picture
// that came premultiplied. An effect that moves pixels in whatever form they have calls it first.
func (img Image) CancelUnpremultiply() Image {
	if img.held {
		img.held, img.alpha = false, Premultiplied
	}
	return img
}

// divided carries out a [Graph.Straight].
func (g *Graph) divided(img Image) Image {
	if img = img.CancelUnpremultiply(); img.alpha == Premultiplied {
		img = g.conversion("unpremultiply", spirv.OpUnpremultiply).Map(img, KeepsAlpha)
		img.alpha = Straight
	}
	return img
}

func (g *Graph) inline(name, shader string) Node { return g.Node(name, spirv.Builtin(shader)).Inline() }

// relit gives a pass's straight result the light that it could not be shown.
func (g *Graph) relit(result, read Image) Image {
	result = g.inline("restore light", "ops/relight").Read(operandBinding, read.CancelUnpremultiply()).Map(result, KeepsAlpha)
	result.held = g.err == nil
	return result
}

// StraightSurface is [Graph.Straight] for passes that spread light within a surface, and keep alpha.
// Light with no coverage counts as an opaque surface. [Graph.RestoreAlpha] takes their result.
func (g *Graph) StraightSurface(img Image, s Space) Image {
	if img = g.Straight(img, s); img.held {
		img = g.inline("fill", "ops/fill").Map(img.CancelUnpremultiply(), KeepsAlpha)
		img.alpha, img.glows = Straight, false
	}
	return img
}

// RestoreAlpha gives the result of such passes the alpha of the picture that [Graph.StraightSurface] was given.
func (g *Graph) RestoreAlpha(result, original Image) Image {
	if original = original.CancelUnpremultiply(); !original.glows || original.alpha != Premultiplied {
		return result
	}
	result = g.conversion("restore alpha", spirv.OpTakeAlpha).Read(operandBinding, original).Map(g.Premultiplied(result, result.space), KeepsAlpha)
	result.glows = true
	return result
}

// covering is [Graph.Straight] for an output, in which light needs coverage.
func (g *Graph) covering(img Image, s Space) Image {
	if img = img.CancelUnpremultiply(); img.glows && img.alpha == Premultiplied {
		img = g.inline("cover", "ops/cover").Constant("LINEAR", truth(img.space == Linear)).Map(img, KeepsAlpha)
		img.alpha = Straight
	}
	return g.Straight(img, s)
}
