package reference

import (
	"math"
)

// BloomParams are the parameters of Bloom. None has a default.
type BloomParams struct {
	Threshold, Intensity, Spread float64
	Iterations, Downsample       int
}

// Bloom extracts what is brighter than the threshold, blurs it as SpreadBlur
// does and adds it to the image.
func (c Context) Bloom(img *Image, p BloomParams) *Image {
	return c.combine(img, func(in *Image) *Image {
		w, h := in.reduced(p.Downsample)
		bright := Resample(in, w, h).Map(func(v Pixel) Pixel {
			return v.times(clamp(v.luminance()-p.Threshold, 1))
		})
		glow := Resample(spreadPasses(bright, p.Iterations, p.Spread), in.W, in.H)
		return zip(in, glow, func(v, g Pixel) Pixel { return v.add(g.times(p.Intensity)) })
	})
}

// HDRBloomParams are the parameters of HDRBloom. None has a default.
type HDRBloomParams struct{ Threshold, Knee, Intensity, Radius, Clamp float64 }

// HDRBloom sums levels of 8 to 512 rows, each made from the next finer.
func (c Context) HDRBloom(img *Image, p HDRBloomParams) *Image {
	var heights []int
	var weights []float64
	total := 0.0
	for height := 8; height <= 512; height *= 2 {
		if height == 8 || 2*height <= img.H {
			heights, weights = append(heights, min(height, img.H)), append(weights, 0)
		}
		w := 1 / (1 + math.Pow(float64(height)*p.Radius, -2))
		weights[len(weights)-1] += w
		total += w
	}
	var glow func(finer *Image, level int) *Image
	glow = func(finer *Image, level int) *Image {
		h := heights[level]
		own := shrink(finer, max(int(math.Round(float64(img.W*h)/float64(img.H))), 1), h, level < len(heights)-1 && h < 256)
		sum := own.Map(func(q Pixel) Pixel { return q.times(weights[level] / total) })
		if level == 0 {
			return sum
		}
		coarser := glow(own, level-1)
		return generate(own.W, own.H, func(x, y int) Pixel {
			q, u, v := sum.At(x, y), center(x, own.W, coarser.W), center(y, own.H, coarser.H)
			for i := range 4 {
				q = q.add(coarser.sample(u+float64(i%2)-0.5, v+float64(i/2)-0.5).times(0.25))
			}
			return q
		})
	}
	return c.combineIn(Linear, img, func(in *Image) *Image {
		added := Resample(glow(in.Map(p.bright), len(heights)-1), in.W, in.H)
		return zip(in, added, func(a, b Pixel) Pixel { return a.add(b.times(p.Intensity)) })
	})
}

func (p HDRBloomParams) bright(q Pixel) Pixel {
	peak, knee := q.brightest(), p.Threshold*p.Knee
	if peak > p.Clamp {
		q, peak = q.times(p.Clamp/peak).withAlpha(q[alpha]), p.Clamp
	}
	switch over := peak - p.Threshold; {
	case over <= -knee || peak == 0:
		return Pixel{}
	case over < knee:
		return q.times((over + knee) * (over + knee) / (4 * knee) / peak)
	default:
		return q.times(over / peak)
	}
}

// shrink weighs each texel by the area over it of a linear or a quadratic B-spline.
func shrink(img *Image, w, h int, quadratic bool) *Image {
	spline := func(x float64) float64 {
		x = math.Abs(x)
		switch {
		case !quadratic:
			return max(1-x, 0)
		case x < 0.5:
			return 0.75 - x*x
		}
		return math.Pow(max(1.5-x, 0), 2) / 2
	}
	weights := func(i, to, from int) map[int]float64 {
		if to == from {
			return map[int]float64{i: 1}
		}
		const slices = 64
		all, ratio := map[int]float64{}, float64(from)/float64(to)
		for at := int(math.Floor((float64(i) - 1) * ratio)); float64(at) < (float64(i)+2)*ratio; at++ {
			for s := range slices {
				all[at] += spline((float64(at)+(float64(s)+0.5)/slices)/ratio-float64(i)-0.5) / ratio / slices
			}
		}
		return all
	}
	return generate(w, h, func(x, y int) (sum Pixel) {
		rows := weights(y, h, img.H)
		for i, across := range weights(x, w, img.W) {
			for j, down := range rows {
				sum = sum.add(img.At(i, j).times(across * down))
			}
		}
		return sum
	})
}
