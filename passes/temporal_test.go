package passes_test

import (
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/internal/testkit/samples"
	"github.com/vkfx/vkfx/passes"
)

// This file renders scenes as an engine would for taa, and measures the result against their true pictures.

const stageWidth, stageHeight, stageBorder = 192, 108, 12

// A surfacePoint is what a scene has at a place. Its motion is in the result's pixels.
type surfacePoint struct {
	color           pixel
	depth, reactive float64
	motion          [2]float64
}

// A stage is a scene, as a function of the frame and of a place in the result's pixels.
type stage func(frame int, x, y float64) surfacePoint

// still returns a surface at the usual depth.
func still(color pixel) surfacePoint { return surfacePoint{color: color, depth: 5} }

// shoot renders a frame at a scale, with one jittered sample in each pixel.
func (s stage) shoot(frame int, scale float64) compute.Frames {
	size := image.Pt(int(math.Round(stageWidth/scale)), int(math.Round(stageHeight/scale)))
	jitter := passes.Chain{passes.TAA{Scale: passes.Set(scale)}}.Rendering(frame, size).Jitter
	color, depth := reference.New(size.X, size.Y), reference.New(size.X, size.Y)
	motion, reactive := reference.New(size.X, size.Y), reference.New(size.X, size.Y)
	for i := range color.Pix {
		p := s(frame, (float64(i%size.X)+0.5+float64(jitter[0]))*scale, (float64(i/size.X)+0.5+float64(jitter[1]))*scale)
		color.Pix[i], depth.Pix[i], reactive.Pix[i] = p.color, grey(p.depth), grey(p.reactive)
		motion.Pix[i] = pixel{p.motion[0] / scale, p.motion[1] / scale}
	}
	halves, data := compute.Layout{Format: compute.RGBA16F, Alpha: compute.Opaque}, compute.Layout{Format: compute.Gray32F}
	return compute.Frames{
		compute.Color: conform.Frame(color, halves), passes.MotionInput: conform.Frame(motion, halves),
		passes.DepthInput: conform.Frame(depth, data), passes.ReactiveInput: conform.Frame(reactive, data),
	}
}

// truth is the mean of a grid of samples in each pixel.
func (s stage) truth(frame, side int) *picture {
	return draw(stageWidth, stageHeight, func(x, y int) (mean pixel) {
		for i := range side * side {
			p := s(frame, float64(x)+(float64(i%side)+0.5)/float64(side), float64(y)+(float64(i/side)+0.5)/float64(side))
			for c, v := range p.color {
				mean[c] += v / float64(side*side)
			}
		}
		return mean
	})
}

// A take is a scene's frames at a scale, and the truth of those that are measured, which are the last.
type take struct {
	scale  float64
	frames []compute.Frames
	truths []*picture
}

// stillTake measures a cycle of the jitter, from frame 64 on.
func (s stage) stillTake(scale float64) take {
	cycle, truth, k := int(math.Ceil(8*scale*scale)), s.truth(0, 10), take{scale: scale}
	for frame := range 64 + cycle {
		if frame < cycle {
			k.frames, k.truths = append(k.frames, s.shoot(frame, scale)), append(k.truths, truth)
		} else {
			k.frames = append(k.frames, k.frames[frame-cycle])
		}
	}
	return k
}

// movingTake measures the frames from first to last.
func (s stage) movingTake(scale float64, first, last int) take {
	k := take{scale: scale}
	for frame := range last + 1 {
		k.frames = append(k.frames, s.shoot(frame, scale))
		if frame >= first {
			k.truths = append(k.truths, s.truth(frame, 6))
		}
	}
	return k
}

// A screening is the measured frames of a take after a chain, beside their truths.
type screening struct {
	first       int // frame
	got, truths []*picture
}

// screen runs taa at the take's scale, and then more effects.
func (k take) screen(t *testing.T, o compute.Options, more string) screening {
	t.Helper()
	r := newRig(t, fmt.Sprintf("taa=scale=%g%s", k.scale, more), compute.Layout{}, o)
	s, out := screening{first: len(k.frames) - len(k.truths), truths: k.truths}, compute.Frames{}
	for frame, in := range k.frames {
		check(t, r.program.Run(t.Context(), out, in))
		if frame >= s.first {
			s.got = append(s.got, conform.Image(out[compute.Color]))
		}
	}
	return s
}

// An area says which pixels of a frame count.
type area func(frame int, x, y float64) bool

func withinBorder(_ int, x, y float64) bool {
	return min(x, stageWidth-x, y, stageHeight-y) > stageBorder
}

// mean averages a measure of each pixel and its truth.
func (s screening) mean(counts area, measure func(got, truth pixel) float64) float64 {
	sum, count := 0.0, 0.0
	for n, got := range s.got {
		for i, p := range got.Pix {
			if counts(s.first+n, float64(i%got.W)+0.5, float64(i/got.W)+0.5) {
				sum, count = sum+measure(p, s.truths[n].Pix[i]), count+1
			}
		}
	}
	return sum / count
}

func (s screening) decibels(counts area) float64 {
	return -10 * math.Log10(s.mean(counts, func(got, truth pixel) (squares float64) {
		for c := range 3 {
			squares += math.Pow(shown(got[c])-shown(truth[c]), 2) / 3
		}
		return squares
	}))
}

// kept is how much of the truth's difference from a background the green has.
func (s screening) kept(counts area, background float64) float64 {
	return s.mean(counts, func(got, _ pixel) float64 { return got[1] - background }) /
		s.mean(counts, func(_, truth pixel) float64 { return truth[1] - background })
}

// flicker is the root of the mean variance over time, and the largest swing, both in steps.
func (s screening) flicker() (typical, worst float64) {
	count := 0.0
	for i := range 3 * stageWidth * stageHeight {
		if !withinBorder(0, float64(i/3%stageWidth)+0.5, float64(i/3/stageWidth)+0.5) {
			continue
		}
		sum, squares, least, most, n := 0.0, 0.0, 255.0, 0.0, float64(len(s.got))
		for _, got := range s.got {
			v := 255 * shown(got.Pix[i/3][i%3])
			sum, squares, least, most = sum+v, squares+v*v, min(least, v), max(most, v)
		}
		typical, worst, count = typical+max(squares/n-sum*sum/(n*n), 0), max(worst, most-least), count+1
	}
	return math.Sqrt(typical / count), worst
}

func slanted(x, y, side float64) (i, j int) {
	return int(math.Floor((0.96*x + 0.28*y) / side)), int(math.Floor((0.96*y - 0.28*x) / side))
}

func tileColor(x, y float64) pixel {
	i, j := slanted(x, y, 9)
	return [...]pixel{{0.1, 0.15, 0.2, 1}, {0.6, 0.5, 0.4, 1}}[(i+j)&1]
}

// photograph reads a sample picture in linear light, bilinearly, with two texels to a pixel from a corner on.
func photograph(t *testing.T, name string, left, top float64) func(x, y float64) pixel {
	t.Helper()
	file, err := os.Open(samples.Path(t, "photos", name))
	check(t, err)
	defer file.Close()
	stored, err := png.Decode(file)
	check(t, err)
	img := draw(stored.Bounds().Dx(), stored.Bounds().Dy(), func(x, y int) pixel {
		r, g, b, _ := stored.At(x, y).RGBA()
		linear := func(v uint32) float64 { return reference.Decode(float64(v) / 65535) }
		return pixel{linear(r), linear(g), linear(b), 1}
	})
	return func(x, y float64) (sum pixel) {
		u, v := 2*x+left-0.5, 2*y+top-0.5
		for i := range 4 {
			column, row := math.Floor(u)+float64(i%2), math.Floor(v)+float64(i/2)
			for c, value := range img.At(int(column), int(row)) {
				sum[c] += value * (1 - math.Abs(u-column)) * (1 - math.Abs(v-row))
			}
		}
		return sum
	}
}

// wires are 0.4, 0.6 and 0.8 pixels wide in the thirds of the picture.
func wires(speed float64) stage {
	return func(frame int, x, y float64) surfacePoint {
		p := surfacePoint{color: pixel{0.4, 0.6, 0.9, 1}, depth: 50}
		if math.Abs(math.Mod(y-speed*float64(frame)-0.04*x+1400, 14)-7) < 0.2+0.1*min(max(math.Floor(x/64), 0), 2) {
			p = still(grey(0.01))
		}
		p.motion[1] = -speed
		return p
	}
}

func stars(_ int, x, y float64) surfacePoint {
	if math.Abs(math.Mod(x, 13.37)-6) < 0.35 && math.Abs(math.Mod(y, 11.13)-5) < 0.35 {
		return surfacePoint{color: grey(2), depth: 50}
	}
	return surfacePoint{color: grey(0.02), depth: 50}
}

// fromDisc returns a place relative to the centre of the disc that crosses the picture.
func fromDisc(frame int, x, y float64) (dx, dy float64) {
	return x - 20 - 2.7*float64(frame), y - 40 - 0.3*float64(frame)
}

// crossing has a disc pass over a patchwork: opaque and with true vectors, or as a particle with a reactive mask.
func crossing(color pixel, particle bool) stage {
	return func(frame int, x, y float64) surfacePoint {
		i, j := slanted(x, y, 4)
		p := still(grey(0))
		for c, k := range [3][3]int{{37, 53, 17}, {59, 29, 43}, {71, 83, 23}} {
			p.color[c] = 0.03 + 0.007*float64(((i*i*k[0]+j*j*k[1]+i*j*k[2]+11*i+7*j)%101+101)%101)
		}
		dx, dy := fromDisc(frame, x, y)
		for c := 0; c < 3 && math.Hypot(dx, dy) < 18; c++ {
			if particle {
				p.color[c], p.reactive = 0.2*p.color[c]+0.8*color[c], 0.8
			} else {
				p.color[c], p.depth, p.motion = color[c]*tileColor(2*dx, 2*dy)[0]/0.6, 2, [2]float64{-2.7, -0.3}
			}
		}
		return p
	}
}

func onDisc(frame int, x, y float64) bool { return math.Hypot(fromDisc(frame, x, y)) < 15 }

// track is the part of the disc's path that lies so far from its rim.
func track(from, to float64) area {
	return func(frame int, x, y float64) bool {
		dx, dy := fromDisc(frame, x, y)
		distance := math.Hypot(dx, dy) - 18
		return dx < 0 && math.Abs(dy-dx/9) < 12 && distance >= from && distance < to
	}
}

// ghostLength is how far behind a red disc the picture differs from that behind a blue one.
func ghostLength(red, blue screening) (length float64) {
	red.truths = blue.got
	tint := func(a, b pixel) float64 { return shown(a[0]) - shown(a[2]) - shown(b[0]) + shown(b[2]) }
	least := 0.05 * red.mean(onDisc, tint)
	for far := 2.0; far <= 90; far += 2 {
		if red.mean(track(far-2, far), tint) > least {
			length = far
		}
	}
	return length
}
