package reference

import (
	"math"
	"math/rand/v2"
)

// noise is one frame's pattern. Unlike the rest of this package it restates the shaders' own
// integer hash, since a pixel can be compared only if both sides draw the same numbers.
type noise uint64

// newNoise takes a seed into which each effect has mixed a constant of its own.
func newNoise(seed uint64, frame int) noise { return noise(rand.NewPCG(seed, uint64(frame)).Uint64()) }

func (n noise) hash(x, y int) uint32 {
	v := uint32(x+y<<16) + uint32(n)
	v = (v ^ v>>16) * 0x7feb352d
	return (v ^ v>>15 ^ uint32(n>>32)) * 0x846ca68b
}

// bits folds the hash's high half into its low half, which is less well mixed.
func (n noise) bits(x, y int) uint32 {
	v := n.hash(x, y)
	return v ^ v>>16
}

// at is uniform over −0.5..0.5.
func (n noise) at(x, y int) float64 { return float64(int32(n.hash(x, y))) / (1 << 32) }

// Grain multiplies colour by value noise, whose cells are size times the height and at least a pixel.
func (c Context) Grain(img *Image, amount, size float64, seed, frame int) *Image {
	n, cell := newNoise(uint64(seed)<<1|1, frame), max(size*float64(img.H), 1)
	lattice := generate(img.W+1, img.H+1, func(x, y int) Pixel { return Pixel{n.at(x, y)} })
	return c.mapAt(c.Working, img, func(p Pixel, x, y int) Pixel {
		return p.times(1 + 2*amount*lattice.sample(float64(x)/cell+0.5, float64(y)/cell+0.5)[0])
	})
}

// ditherSpan is a little under one step, so that a value on a step stays there.
const ditherSpan = 0.99

// Dither adds white noise of amount steps from peak to peak. step is the output's, and 0 for floats.
func (c Context) Dither(img *Image, amount, step float64, seed, frame int) *Image {
	n := newNoise(uint64(seed)<<1, frame)
	return c.mapAt(Encoded, img, func(p Pixel, x, y int) Pixel {
		return p.mapColor(func(v float64) float64 { return v + ditherSpan*amount*step*n.at(x, y) })
	})
}

// DebandParams are the parameters of Deband. Threshold, Grain and the output's Step are fractions of white.
type DebandParams struct {
	Threshold, Radius, Grain, Step float64
	Seed, Frame                    int
}

// Deband takes the mean of four taps at a random offset and its quarter turns, where all lie within the threshold.
func (c Context) Deband(img *Image, p DebandParams) *Image {
	n := newNoise(uint64(p.Seed)|1<<40, p.Frame)
	return c.filter(Encoded, img, func(in *Image, x, y int) Pixel {
		random := func(i int) float64 { return float64(n.bits(x, y)>>(2+10*i)%1024) / 1023 }
		dx, dy := int(math.RoundToEven(random(0)*p.Radius)), int(math.RoundToEven(random(1)*p.Radius))
		own, mean, largest := in.At(x, y), Pixel{}, 0.0
		for _, tap := range []Pixel{in.At(x+dx, y+dy), in.At(x-dy, y+dx), in.At(x-dx, y-dy), in.At(x+dy, y-dx)} {
			mean = mean.add(tap.times(0.25))
			for _, difference := range tap.sub(own) {
				largest = max(largest, math.Abs(difference))
			}
		}
		banded := 1 - ramp(0.95*p.Threshold, 1.05*p.Threshold, largest)
		out, added := own.mix(mean, banded), (random(2)-0.5)*(banded*ditherSpan*p.Step+p.Grain)
		return out.mapColor(func(v float64) float64 { return v + added*c.coverage(out) })
	})
}
