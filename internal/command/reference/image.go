// Package reference computes the effects in float64, straight from
// their formulas. It is the oracle for the shaders, so it prefers being obvious
// to being fast, shares no code with them and trusts its arguments to be in range.
//
// No function changes an image that it is given.
package reference

import (
	"math"
)

// Pixel is red, green, blue and alpha.
type Pixel [4]float64

// Image is a grid of pixels, row by row from the top left.
type Image struct {
	W, H int
	Pix  []Pixel
}

// New returns a transparent black image.
func New(w, h int) *Image {
	return &Image{W: w, H: h, Pix: make([]Pixel, w*h)}
}

// At returns the pixel at (x, y). Positions outside the image clamp to its edge.
func (img *Image) At(x, y int) Pixel {
	return img.Pix[min(max(y, 0), img.H-1)*img.W+min(max(x, 0), img.W-1)]
}

// Set stores p at (x, y), which must lie inside the image.
func (img *Image) Set(x, y int, p Pixel) {
	img.Pix[y*img.W+x] = p
}

// Map returns a new image holding f of every pixel.
func (img *Image) Map(f func(Pixel) Pixel) *Image {
	return generate(img.W, img.H, func(x, y int) Pixel { return f(img.At(x, y)) })
}

// Premultiply returns a new image with each colour multiplied by its alpha.
func (img *Image) Premultiply() *Image {
	return img.Map(Pixel.premultiply)
}

func generate(w, h int, f func(x, y int) Pixel) *Image {
	out := New(w, h)
	for y := range h {
		for x := range w {
			out.Set(x, y, f(x, y))
		}
	}
	return out
}

// zip combines two images of one size, pixel by pixel.
func zip(a, b *Image, f func(a, b Pixel) Pixel) *Image {
	return generate(a.W, a.H, func(x, y int) Pixel { return f(a.At(x, y), b.At(x, y)) })
}

// alpha is the index of a Pixel's alpha channel.
const alpha = 3

// The top of every effect's range is the largest half float, unless the picture has 32 bits.
const maxValue, maxFloatValue = 65504, 1e10

// clamp limits v to 0..top, with NaN as 0.
func clamp(v, top float64) float64 {
	if math.IsNaN(v) {
		return 0
	}
	return min(max(v, 0), top)
}

func mix(a, b, t float64) float64 { return a + (b-a)*t }

// ramp goes from 0 at from to 1 at to.
func ramp(from, to, v float64) float64 { return clamp((v-from)/(to-from), 1) }

func smoothstep(from, to, v float64) float64 {
	t := ramp(from, to, v)
	return t * t * (3 - 2*t)
}

func (p Pixel) sub(q Pixel) Pixel { return p.add(q.times(-1)) }

func (p Pixel) add(q Pixel) Pixel {
	return Pixel{p[0] + q[0], p[1] + q[1], p[2] + q[2], p[3] + q[3]}
}

func (p Pixel) times(k float64) Pixel {
	return Pixel{p[0] * k, p[1] * k, p[2] * k, p[3] * k}
}

func (p Pixel) mix(q Pixel, t float64) Pixel {
	return Pixel{mix(p[0], q[0], t), mix(p[1], q[1], t), mix(p[2], q[2], t), mix(p[3], q[3], t)}
}

func (p Pixel) dot(weights [3]float64) float64 {
	return p[0]*weights[0] + p[1]*weights[1] + p[2]*weights[2]
}

func (p Pixel) luminance() float64 {
	return p.dot([3]float64{0.2125, 0.7154, 0.0721})
}

func (p Pixel) mapColor(f func(float64) float64) Pixel {
	return Pixel{f(p[0]), f(p[1]), f(p[2]), p[alpha]}
}

// Saturate limits each channel to at most 1, as an integer format does.
func (p Pixel) Saturate() Pixel { return Pixel{min(p[0], 1), min(p[1], 1), min(p[2], 1), min(p[3], 1)} }

func (p Pixel) withAlpha(a float64) Pixel {
	p[alpha] = a
	return p
}

func (p Pixel) premultiply() Pixel {
	return p.mapColor(func(v float64) float64 { return v * p[alpha] })
}

// unpremultiply gives black under alpha 0, where colour is unspecified.
func (p Pixel) unpremultiply() Pixel {
	if p[alpha] == 0 {
		return Pixel{}
	}
	return p.mapColor(func(v float64) float64 { return v / p[alpha] })
}
