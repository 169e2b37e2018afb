package exr

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
	"github.com/vkfx/vkfx/internal/pixel"
)

// primariesOf returns a part's chromaticities, or else the first part's. They are zero if neither has any.
func (f *file) primariesOf(p *part) (stated pixel.Primaries) {
	a, ok := p.attributes["chromaticities"]
	if !ok {
		a = f.first.attributes["chromaticities"]
	}
	_, _ = binary.Decode(a.value, le, &stated) // it fails only if there is no value
	return stated
}

// resolved is Rec. 709 for primaries that are zero or close to it.
func resolved(p pixel.Primaries) pixel.Primaries {
	return pixel.PrimariesOf(pixel.Layout{Primaries: p})
}

// lumaWeights returns the shares of red, green and blue in Y, or Rec. 709's for primaries in which green has
// none. White is a mix of the primaries, each by the area of the triangle that white makes with the other two.
func lumaWeights(p pixel.Primaries) (weights rgb) {
	var shares [3]float64
	corners := [...][2]float32{p.Red, p.Green, p.Blue}
	fromWhite := func(i, axis int) float64 { return float64(corners[i%3][axis]) - float64(p.White[axis]) }
	for i, corner := range corners {
		shares[i] = float64(corner[1]) * (fromWhite(i+1, 0)*fromWhite(i+2, 1) - fromWhite(i+1, 1)*fromWhite(i+2, 0))
	}
	for i, share := range shares {
		weights[i] = float32(share / (shares[0] + shares[1] + shares[2]))
	}
	if weights[1] > 0 && weights[1] <= math.MaxFloat32 {
		return weights
	}
	return rgb{0.212639005871510, 0.715168678767756, 0.072192315360734}
}

type rgb [3]float32

// fromChroma sets the colour of img, which shows the display window, from a
// luminance Y and the chromas R/Y-1 and B/Y-1, of which one may be nil. It
// filters as OpenEXR's library does, so that the two show the same picture.
func fromChroma(img pixel.Frame, display image.Rectangle, luminance, ry, by *plane, weights rgb) {
	data, size := luminance.grid, luminance.grid.Size()
	ys, reds, blues := luminance.floats(), fullChroma(ry, size), fullChroma(by, size)
	colorAt := func(x, y int) rgb {
		i := min(max(y, 0), size.Y-1)*size.X + min(max(x, 0), size.X-1)
		if reds[i] == 0 && blues[i] == 0 {
			return rgb{ys[i], ys[i], ys[i]}
		}
		r, b := (reds[i]+1)*ys[i], (blues[i]+1)*ys[i]
		return rgb{r, (ys[i] - r*weights[0] - b*weights[2]) / weights[1], b}
	}
	shown, offset := data.Intersect(display).Sub(data.Min), data.Min.Sub(display.Min)
	for y := shown.Min.Y; y < shown.Max.Y; y++ {
		row, step := codec.Row(img, y+offset.Y), codec.PixelBytes(img)
		for x := shown.Min.X; x < shown.Max.X; x++ {
			// The filter rings at edges. So a pixel's saturation is limited to three quarters
			// of the way from that of its diagonal neighbours to 1.
			color := colorAt(x, y)
			if own := color.saturation(); own > 0.75 {
				around := colorAt(x-1, y-1).saturation() + colorAt(x+1, y-1).saturation() +
					colorAt(x-1, y+1).saturation() + colorAt(x+1, y+1).saturation()
				if most := 1 - (1-min(around/4, 1))/4; own > most {
					color = color.desaturated(most/own, weights)
				}
			}
			color.put(row[(x+offset.X)*step:], img.Format)
		}
	}
}

// fullChroma returns a chroma for every pixel of the data window.
func fullChroma(p *plane, size image.Point) []float32 {
	full := make([]float32, codec.Area(size))
	if p == nil {
		return full
	}
	values, have := p.floats(), p.grid.Size()
	wide := make([]float32, size.X*have.Y)
	for y := range have.Y {
		for x := range size.X {
			wide[y*size.X+x] = interpolate(values[y*have.X:], 1, have.X, x, p.Sampling.X)
		}
	}
	for y := range size.Y {
		for x := range size.X {
			full[y*size.X+x] = interpolate(wide[x:], size.X, have.Y, y, p.Sampling.Y)
		}
	}
	return full
}

// halfwayTaps is one side of a windowed sinc, from the nearest sample outwards.
var halfwayTaps = [...]float32{0.627123, -0.186077, 0.087929, -0.043159, 0.019597, -0.007540, 0.002128}

// interpolate gives the value at a pixel of count samples that lie stride apart
// in memory. Any sampling but 2 repeats the sample before.
func interpolate(samples []float32, stride, count, pixel, sampling int) (sum float32) {
	before := pixel / sampling
	if sampling != 2 || pixel%2 == 0 {
		return samples[before*stride]
	}
	for i, tap := range halfwayTaps {
		sum += tap * (samples[max(before-i, 0)*stride] + samples[min(before+1+i, count-1)*stride])
	}
	return sum
}

func (c rgb) saturation() float32 {
	if most := max(c[0], c[1], c[2]); most > 0 {
		return 1 - min(c[0], c[1], c[2])/most
	}
	return 0
}

func (c rgb) dot(weights rgb) float32 {
	return c[0]*weights[0] + c[1]*weights[1] + c[2]*weights[2]
}

// desaturated scales the saturation, and keeps the luminance.
func (c rgb) desaturated(factor float32, weights rgb) (out rgb) {
	most := max(c[0], c[1], c[2])
	for i, v := range c {
		out[i] = max(most-(most-v)*factor, 0)
	}
	if luminance := out.dot(weights); luminance > 0 {
		for i := range out {
			out[i] *= c.dot(weights) / luminance
		}
	}
	return out
}

func (c rgb) put(texel []byte, format pixel.Format) {
	const largestHalf = 65504
	kind := sampleType(format)
	for i, v := range c {
		if kind == compress.Half {
			v = min(max(v, -largestHalf), largestHalf)
		}
		putFloat(texel[i*kind.Bytes():], kind, v)
	}
}
