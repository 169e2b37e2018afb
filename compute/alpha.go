package compute

import "github.com/vkfx/vkfx/internal/colorstate"

// This file has the handling of alpha that needs a second image, and so is more than a change of state.

// takeAlpha gives img the fourth channel of another image.
func (g *Graph) takeAlpha(img, from Image) Image {
	return g.inline("restore alpha", "ops/takealpha").Read(operandBinding, from).Map(img, KeepsAlpha)
}

// withAlpha puts data alpha back into the image's fourth channel.
func (g *Graph) withAlpha(img Image) Image {
	if img.state.Alpha != DataAlpha || img.holdsAlpha || !g.owns(img.value, "a conversion") {
		return img
	}
	img = g.takeAlpha(img, g.alphaSource(img))
	img.holdsAlpha = g.err == nil
	return img
}

// alphaSource returns the image whose fourth channel is img's data alpha.
func (g *Graph) alphaSource(img Image) Image {
	img.node, img.size = img.alphaFrom, g.at(img.alphaFrom).Size
	img.state.Bounds = colorstate.InRange // its readers clamp the one channel that they take
	return img
}

// AlphaData returns an image's alpha as data, if it is [DataAlpha].
func (g *Graph) AlphaData(img Image) (Image, bool) {
	if !g.owns(img.value, "AlphaData") || img.state.Alpha != DataAlpha {
		return Image{}, false
	}
	return g.inline("alpha as data", "ops/spreadalpha").Map(red(g.alphaSource(img)), KeepsAlpha), true
}

// restoreEmission gives a pass's straight result the additive light that the picture lost when it was
// unpremultiplied for that pass. A per-pixel node needs none of this, since it runs inside ops/emissive.
func (g *Graph) restoreEmission(result, read Image) Image {
	n := g.inline("restore emission", "ops/restoreemission").Read(operandBinding, read.CancelUnpremultiply())
	result = n.Map(result, KeepsAlpha)
	result.state.UnpremultiplyPending = g.err == nil
	return result
}

// RestoreAlpha gives the result of passes the alpha of the picture that [Graph.StraightSurface] was given.
func (g *Graph) RestoreAlpha(result, original Image) Image {
	original = original.CancelUnpremultiply()
	if !original.state.Emissive || original.state.Alpha != Premultiplied {
		return result
	}
	result = g.takeAlpha(g.Premultiplied(result, result.state.Space), original)
	result.state.Emissive = true
	return result
}
