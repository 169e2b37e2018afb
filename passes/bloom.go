package passes

import "github.com/vkfx/vkfx/compute"

// Bloom takes what is brighter than a threshold, blurs it as [SpreadBlur] does,
// and adds it to the picture.
type Bloom struct {
	Threshold  Opt[float64] // 0..64, default 0.6
	Intensity  Opt[float64] // 0..64, default 1
	Iterations Opt[int]     // 0..16, default 3
	Spread     Opt[float64] // 0..8, default 0.6
	Downsample Opt[int]     // 1..16, default 2
}

// Declare implements [Declared].
func (e *Bloom) Declare(d *Declaration) {
	d.Effect("bloom", "Makes bright areas glow.", "bloom=threshold=0.5:iterations=4")
	d.Number(&e.Threshold, "threshold", 0.6, 0, 64, "the luma where the glow begins")
	d.Number(&e.Intensity, "intensity", 1, 0, 64, "multiplies the glow")
	declareSpread(d, &e.Iterations, &e.Spread, &e.Downsample)
}

const maxCoarseIntensity = 2

// Add implements [Effect].
func (e Bloom) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	if e.Intensity.Value() == 0 && !staysOn(g, img) {
		return g.Unchanged("bloom", img)
	}
	img = g.Premultiplied(img, compute.Working)
	factor, glow := e.Downsample.Value(), img
	small := floorDiv(img.Size(), factor)
	// The intensity multiplies the error of a glow in 10 bits.
	coarse := !g.Varies("bloom", oneIf(e.Intensity.Value() > maxCoarseIntensity)) && e.Intensity.Value() <= maxCoarseIntensity
	if small != img.Size() || !g.Optimized() {
		glow = tapsNode(g, "bloom.extract", img, small, centres(img.Size(), small), tap{weight: 1}).
			Constant(amplified, 1).Averages().Write(target, compute.Result{Size: small})
	}
	threshold := builtin(g, "bloom.threshold", "bloom/threshold").Set("threshold", e.Threshold.Value()).Inline()
	glow = coarseIf(coarse, threshold).Map(glow, compute.FiltersAlpha)
	glow = spreadPasses(g, "bloom.blur", axisNames{"bloom.x", "bloom.y"}, glow,
		iterations{end: e.Iterations.Value(), spread: e.Spread.Value(), coarse: coarse})
	// Enlarging by a power of two takes weights that any sampler has exactly.
	exact := factor&(factor-1) == 0 && !dynamicResolution(g) && small.Mul(factor) == img.Size()
	return addNode(g, "bloom.add", glow, e.Intensity.Value()).
		Constant(amplified, oneIf(!exact)).Map(img, compute.FiltersAlpha)
}
