package passes

import "github.com/vkfx/vkfx/compute"

// PyramidBlur halves the picture again and again, and enlarges it once.
type PyramidBlur struct {
	Size       Opt[float64] // 0..16, default 0.5
	Iterations Opt[int]     // 0..12, default 2
}

// Declare implements [Declared].
func (e *PyramidBlur) Declare(d *Declaration) {
	d.Effect("pyramidblur", "Blurs by halving the picture with four taps, then enlarging it once.",
		"pyramidblur=size=1.5:iterations=3")
	d.Number(&e.Size, "size", 0.5, 0, 16, "from a new pixel's centre to its taps, in pixels of the larger image")
	d.Integer(&e.Iterations, "iterations", 2, 0, 12, "how often the picture is halved")
}

// Add implements [Effect].
func (e PyramidBlur) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Iterations.Value() == 0 {
		return g.Unchanged("pyramidblur", img)
	}
	level, s := g.PremultipliedSigned(img), e.Size.Value()
	for range e.Iterations.Value() {
		half := floorDiv(level.Size(), 2)
		level = sumTaps(g, "pyramidblur.halve", level, compute.Result{Size: half}, centres(level.Size(), half),
			tap{-s, 0, 0.25}, tap{s, 0, 0.25}, tap{0, -s, 0.25}, tap{0, s, 0.25})
	}
	return resample(g, "pyramidblur.enlarge", level, img.Size())
}
