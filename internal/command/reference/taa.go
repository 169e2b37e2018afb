package reference

import (
	"cmp"
	"image"
	"math"
)

// TAAParams are the parameters of TAA. Every frame has the same motion, depth and reactive mask, which are of its
// size. The last two may be nil.
type TAAParams struct {
	Blend, Scale            float64
	Size                    image.Point // of the result; a side of 0 follows from the scale
	Motion, Depth, Reactive *Image
}

// TAA returns the last frame.
func (c Context) TAA(frames []*Image, p TAAParams) (last *Image) {
	scaled := func(length int) int { return int(math.Round(p.Scale * float64(length))) }
	a := accumulator{TAAParams: p, size: image.Pt(cmp.Or(p.Size.X, scaled(frames[0].W)), cmp.Or(p.Size.Y, scaled(frames[0].H)))}
	a.scale = Pixel{float64(a.size.X) / float64(frames[0].W), float64(a.size.Y) / float64(frames[0].H)}
	a.cycle, a.colors, a.states = int(math.Ceil(8*p.Scale*p.Scale-1e-4)), New(a.size.X, a.size.Y), New(a.size.X, a.size.Y)
	for n, frame := range frames {
		last = c.inSpace(Linear, frame, func(img *Image) *Image {
			a.add(img.Map(c.toPremultiplied), n)
			result := a.colors
			if c.Alpha == Data {
				result = zip(result, Resample(img, a.size.X, a.size.Y), func(p, q Pixel) Pixel { return p.withAlpha(q[alpha]) })
			}
			return result.Map(c.fromPremultiplied)
		})
	}
	return last
}

// An accumulator holds the history. A state is a velocity, a weight, and a lock or else the negated reactive mask.
type accumulator struct {
	TAAParams
	size           image.Point
	scale          Pixel
	cycle          int
	colors, states *Image
}

const voteTile = 16

// nearest rounds a position whose texels lie at whole numbers, with the device's way out of a tie.
func nearest(position float64) int { return int(math.Ceil(position - 0.5003)) }

func (a *accumulator) holds(x, y int) bool { return image.Pt(x, y).In(image.Rectangle{Max: a.size}) }

func (a *accumulator) reactive(x, y int) float64 {
	if a.Reactive == nil {
		return 0
	}
	return clamp(a.Reactive.At(x, y)[0], 1)
}

// velocity is dilated: it is that of the nearest of 3×3 pixels, or without depth the fastest.
func (a *accumulator) velocity(x, y int) (best Pixel) {
	least := math.Inf(1)
	for i := range 9 {
		m := a.Motion.At(x+i%3-1, y+i/3-1)
		rank := -math.Hypot(m[0], m[1])
		if a.Depth != nil {
			rank = withBackground(a.Depth.At(x+i%3-1, y+i/3-1))[0]
		}
		if rank < least {
			best, least = m, rank
		}
	}
	return Pixel{best[0] * a.scale[0], best[1] * a.scale[1]}
}

// bounds returns the range of each channel in 3×3 pixels.
func bounds(img *Image, x, y int) (low, high Pixel) {
	low, high = img.At(x, y), img.At(x, y)
	for i := range 36 {
		v := img.At(x+i/4%3-1, y+i/12-1)[i%4]
		low[i%4], high[i%4] = min(low[i%4], v), max(high[i%4], v)
	}
	return low, high
}

// changes returns how much of each tile contradicts its history, or of the whole picture if that is more.
func (a *accumulator) changes(in *Image) *Image {
	var all Pixel
	tiles := generate((in.W+voteTile-1)/voteTile, (in.H+voteTile-1)/voteTile, func(column, row int) Pixel {
		var votes Pixel
		for i := range voteTile {
			x, y := min(column*voteTile+i, in.W-1), min(row*voteTile+(5*i+2)%voteTile, in.H-1)
			m := a.Motion.At(x, y)
			wasX, wasY := nearest((float64(x)+0.5+m[0])*a.scale[0]-0.5), nearest((float64(y)+0.5+m[1])*a.scale[1]-0.5)
			old, state := a.colors.At(wasX, wasY), a.states.At(wasX, wasY)
			low, high := bounds(in, x, y)
			outside := max(old[alpha]-high[alpha], low[alpha]-old[alpha])
			for c := range 3 {
				outside = max(outside, max(old[c]-high[c], low[c]-old[c])/(max(old[c], high[c])+1e-4))
			}
			if a.holds(wasX, wasY) {
				alike := ramp(1.5, 0.5, math.Hypot(state[0]/a.scale[0]-m[0], state[1]/a.scale[1]-m[1]))
				votes = votes.add(Pixel{ramp(0.06, 0.16, outside), 1}.times(alike * (1 - a.reactive(x, y)) * (1 + min(state[3], 0))))
			}
		}
		all = all.add(votes)
		return Pixel{votes[0] / max(votes[1], 4)}
	})
	return tiles.Map(func(p Pixel) Pixel { return Pixel{max(p[0], 1.5*all[0]/max(all[1], 4))} })
}

func halton(index, base int) (sum float64) {
	for digit := 1 / float64(base); index > 0; index, digit = index/base, digit/float64(base) {
		sum += digit * float64(index%base)
	}
	return sum
}

func toYCoCg(p Pixel) Pixel {
	return Pixel{(p[0] + 2*p[1] + p[2]) / 4, (p[0] - p[2]) / 2, (2*p[1] - p[0] - p[2]) / 4, p[alpha]}
}

func fromYCoCg(p Pixel) Pixel {
	return Pixel{max(p[0]+p[1]-p[2], 0), max(p[0]+p[2], 0), max(p[0]-p[1]-p[2], 0), max(p[alpha], 0)}
}

// A neighbourhood is what the 3×3 samples around a pixel say, in YCoCg.
type neighbourhood struct {
	own, low, high, interpolated Pixel
	contrast, thinness           float64
}

// relative returns a difference in one channel, over the neighbourhood's brightness.
func (n neighbourhood) relative(channel int, difference float64) float64 {
	if channel == alpha {
		return difference
	}
	return difference / (n.high[0] + 1e-4)
}

// neighbourhoodOf surveys the samples around one, for a pixel at an offset from it.
func neighbourhoodOf(img *Image, x, y int, dx, dy float64) (n neighbourhood) {
	n.own = img.At(x, y)
	n.low, n.high = bounds(img, x, y)
	quadratic := func(i int, t float64) float64 { return [...]float64{t * (t - 0.5), 1 - 2*t*t, t * (t + 0.5)}[i] }
	for i := range 9 {
		n.interpolated = n.interpolated.add(img.At(x+i%3-1, y+i/3-1).times(quadratic(i%3, dx) * quadratic(i/3, dy)))
	}
	ridge := 0.0
	for c, own := range n.own {
		n.interpolated[c] = min(max(n.interpolated[c], n.low[c]), n.high[c])
		n.contrast = max(n.contrast, n.relative(c, n.high[c]-n.low[c]))
		for axis := range 2 {
			before, after := img.At(x-axis, y-1+axis)[c], img.At(x+axis, y+1-axis)[c]
			ridge = max(ridge, n.relative(c, max(own-max(before, after), min(before, after)-own)))
		}
	}
	n.thinness = ramp(0.03, 0.1, ridge-0.3*n.contrast)
	return n
}

// add takes in the frame of a number.
func (a *accumulator) add(in *Image, frame int) {
	samples, changes, states := in.Map(toYCoCg), a.changes(in), New(a.size.X, a.size.Y)
	enlarges, least, rest := a.size != image.Pt(in.W, in.H), min(a.scale[0], a.scale[1]), a.Blend*min(max(a.Blend/0.3, 1./3), 1)
	a.colors, a.states = generate(a.size.X, a.size.Y, func(x, y int) Pixel {
		u, v := (float64(x)+0.5)/a.scale[0]-0.5, (float64(y)+0.5)/a.scale[1]-0.5
		if enlarges {
			u, v = u+0.5-halton(frame%a.cycle+1, 2), v+0.5-halton(frame%a.cycle+1, 3)
		}
		column, row := nearest(u), nearest(v)
		dx, dy := u-float64(column), v-float64(row)
		n, m, reacts := neighbourhoodOf(samples, column, row, dx, dy), a.velocity(column, row), a.reactive(column, row)
		wasX, wasY := float64(x)+m[0], float64(y)+m[1]
		old, state := toYCoCg(a.colors.catmullRom(wasX, wasY)), a.states.At(nearest(wasX), nearest(wasY))

		change := changes.At(column/voteTile, row/voteTile)[0]
		valid := (1 - a.disocclusion(m, nearest(wasX), nearest(wasY))) * ramp(0.6, 0.35, change) * ramp(0.3, 0, -state[3]-reacts)
		lock, wrong := max(state[3], 0)*valid*ramp(0.4, 0.2, change)*(1-reacts), 0.0
		for c := range old {
			margin := 0.1 * least * (n.high[c] - n.low[c])
			excess := (old[c] - min(max(old[c], n.low[c]-margin), n.high[c]+margin)) * ramp(1.1, 1, lock)
			old[c], wrong = old[c]-excess, max(wrong, n.relative(c, math.Abs(excess))/(2*n.contrast+0.1))
		}
		blur := (wasX-math.Floor(wasX))*(math.Floor(wasX)+1-wasX) + (wasY-math.Floor(wasY))*(math.Floor(wasY)+1-wasY)
		doubt := 2*(a.Blend-rest)*a.Scale*blur + wrong*wrong + 0.08*least*least*reacts*reacts/(1.00001-reacts)
		weight, share, fill := min(1/(1/(state[2]*valid)+doubt), (1-rest)/max(rest*a.Scale, 1e-3)), 1.0, 0.0
		if enlarges {
			share = ramp(0.7, 0.3, math.Abs(dx)*a.scale[0]) * ramp(0.7, 0.3, math.Abs(dy)*a.scale[1])
			fill = 0.2*ramp(1, 0, weight) + 0.15*blur
		}
		lock = max(lock-1/(1.4*float64(a.cycle)), n.thinness*(1+ramp(0, 0.1, lock)))
		states.Set(x, y, Pixel{m[0], m[1], weight + share + fill/2, mix(lock, -reacts, ramp(0, 0.05, reacts))})
		return fromYCoCg(old.times(weight).add(n.own.times(share)).add(n.interpolated.times(fill)).times(1 / (weight + share + fill)))
	}), states
}

// disocclusion is 1 where a pixel's history lies outside the picture, or shows something that has moved away.
func (a *accumulator) disocclusion(m Pixel, wasX, wasY int) float64 {
	if !a.holds(wasX, wasY) {
		return 1
	}
	relative := a.states.At(wasX, wasY).sub(m)
	speed := math.Hypot(relative[0], relative[1])
	probe := relative.times(1 + 1.503*min(a.scale[0], a.scale[1])/max(speed, 0.5))
	behind := a.states.At(wasX+int(math.Round(probe[0])), wasY+int(math.Round(probe[1])))
	return clamp(2*(speed-math.Hypot(behind[0]-m[0], behind[1]-m[1]))-1, 1)
}

// catmullRom reads at a position with centres at whole numbers, and leaves out the filter's corners. The rest makes five
// taps in a cross, and the least of them is a floor where another is several times as bright.
func (img *Image) catmullRom(x, y float64) (sum Pixel) {
	if x == math.Floor(x) && y == math.Floor(y) {
		return img.At(int(x), int(y))
	}
	least, most, total := Pixel{maxFloatValue, maxFloatValue, maxFloatValue, maxFloatValue}, Pixel{}, 0.0
	// A tap on an axis reads the texel before the middle two, those two, or the one after.
	texels := func(tap int, position float64) (indexes []int, shares []float64, weight float64) {
		first := int(math.Floor(position))
		if tap != 0 {
			outer := first + min(tap, 0) + 2*max(tap, 0)
			return []int{outer}, []float64{1}, catmullRom(float64(outer) - position)
		}
		a, b := catmullRom(float64(first)-position), catmullRom(float64(first+1)-position)
		return []int{first, first + 1}, []float64{a / (a + b), b / (a + b)}, a + b
	}
	for _, at := range [...]image.Point{{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		columns, across, width := texels(at.X, x)
		rows, down, height := texels(at.Y, y)
		var tap Pixel
		for i := range len(columns) * len(rows) {
			column, row := i%len(columns), i/len(columns)
			tap = tap.add(img.At(columns[column], rows[row]).times(across[column] * down[row]))
		}
		sum, total = sum.add(tap.times(width*height)), total+width*height
		for c, v := range tap {
			least[c], most[c] = min(least[c], v), max(most[c], v)
		}
	}
	for c := range sum {
		sum[c] = max(sum[c]/total, clamp(most[c]/2-least[c], least[c]))
	}
	return sum
}
