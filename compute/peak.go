package compute

import (
	"image"

	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/spirv"
)

// This file has the tone curve that follows each scene's peak, for an input whose [Nits] are Auto.

// PeakFrames is how many frames a measured peak is smoothed over, and so the pre-roll that it needs.
const PeakFrames = 32

// These are as in the shaders.
var (
	peakTile   = image.Pt(128, 64)
	sceneBytes = 4 * (4 + PeakFrames)
)

// measuredToneMap measures img, and begins the node that takes the place of a conversion's tone curve.
func (g *Graph) measuredToneMap(img Image, s *colorstate.Step) Node {
	img.state.UnpremultiplyPending = false // what a screen shows is the premultiplied light
	histogram := g.Node("peak.meter", spirv.Builtin("peak/histogram")).Read(sourceBinding, img).Loads(1).
		Set("unit", s.Curve.Unit).Tile(peakTile, image.Pt(peakTile.X/2, 1)).WriteBuffer("Histogram", 0)

	history := g.BufferHistory("peak", sceneBytes)
	scene := g.Node("peak.smooth", spirv.Builtin("peak/smooth")).
		ReadBuffer("Histogram", histogram).ReadBuffer("Last", history.Previous).
		Set("most", s.Curve.Peak).Set("display", s.Curve.Display).Grid(image.Pt(1, 1)).WriteBuffer("Next", sceneBytes)
	g.RememberBuffer(history, scene)
	return g.inline(s.Name, "peak/tonemap").ReadBuffer("Now", scene).
		Set("unit", s.Curve.Unit).Set("display", s.Curve.Display).Set("gain", s.Gain)
}
