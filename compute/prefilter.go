package compute

import (
	"fmt"
	"image"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/spirv"
)

// Prefiltered shrinks a picture or a mask on each axis where it is larger than size, by a
// widened Catmull-Rom filter, so that it can be stretched over that size without aliasing.
// A picture should be premultiplied. Depth, motion and other signed data come back as they
// are, since the mean of two surfaces is on neither.
func (g *Graph) Prefiltered(name string, img Image, size image.Point) Image {
	if err := pixel.CheckSize(size); err != nil {
		g.Fail(fmt.Errorf("%s: %w", name, err))
	}
	if !g.owns(img.value, name) || img.state.Role != 0 || img.state.Signed {
		return img
	}
	size = image.Pt(min(size.X, img.size.X), min(size.Y, img.size.Y))
	shrinks := size != img.size
	// A host's rectangle may grow past the image and shrink again, which should not switch plans each time.
	if g.frame.Shape.DynamicResolution && g.Varies(name, truth(shrinks)) {
		shrinks = true
	}
	if !shrinks {
		return img
	}
	// The first axis is halved, so that its overshoot stays within a half float.
	narrow := Result{Size: image.Pt(size.X, img.size.Y), Alpha: KeepsAlpha, Unclamped: true}
	img = g.shrinking(name, img, 0, float64(img.size.X)/float64(size.X)).Set("gain", 0.5).Write(targetBinding, narrow)
	n := g.shrinking(name, img, 1, float64(img.size.Y)/float64(size.Y)).Constant("FIELDS", truth(img.fields != Progressive))
	return n.Set("gain", 2).Write(targetBinding, Result{Size: size, Alpha: KeepsAlpha})
}

// shrinking begins the pass along one axis. A mask must not ring, or it would be above 0 outside its shape.
func (g *Graph) shrinking(name string, img Image, axis int, ratio float64) Node {
	n := g.Node(name, spirv.Builtin("resize")).Read(sourceBinding, img).Loads(4).
		Constant("AXIS", float64(axis)).Constant("TAMED", truth(img.state.IsData() || g.HighRange(img))).
		SetFixed("origin", (ratio-1)/2).SetFixed("step", ratio).Set("width", ratio)
	if ratio >= 128 {
		// One pixel for each invocation keeps within the 65,535 iterations after which Mesa 22 ends its loops.
		n.Tile(image.Pt(8, 8), image.Pt(8, 8))
	}
	return n
}
