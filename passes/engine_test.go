package passes_test

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/testkit/samples"
	"github.com/vkfx/vkfx/passes"
)

func inBothTunings(t *testing.T, test func(t *testing.T, o compute.Options)) {
	t.Helper()
	for _, tuning := range tunings {
		t.Run(tuning.String(), func(t *testing.T) { test(t, compute.Options{Tuning: tuning}) })
	}
}

func (r *rig) moving(motion *picture) *rig {
	r.inputs[passes.MotionInput] = conform.Frame(motion, compute.Layout{Format: compute.RGBA32F})
	return r
}

// shown is a value after Reinhard's curve and the sRGB one.
func shown(v float64) float64 { return reference.Encode(v / (1 + v)) }

func TestAgainstThePathTracer(t *testing.T) {
	read := func(name, layer string) media.Still {
		still, err := media.Stills{Layer: layer}.Read(samples.Path(t, "render", name))
		check(t, err)
		return still
	}
	sharp := read("sharp.exr", "")
	inBothTunings(t, func(t *testing.T, o compute.Options) {
		run := func(text string) *picture {
			r := newRig(t, text, sharp.Layout, o)
			r.inputs = sharp.Frames()
			return r.run(conform.Image(sharp.Frame))
		}
		for _, c := range []struct {
			chain, truth string
			least        float64
		}{{"vectorblur", "shutter.exr", 39}, {"dof=focus=5.7:aperture=0.03", "lens.exr", 42.3}} {
			got, squares := run(c.chain), 0.0
			for i, want := range conform.Image(read(c.truth, "").Frame).Pix {
				for channel := range 3 {
					squares += math.Pow(shown(got.Pix[i][channel])-shown(max(want[channel], 0)), 2)
				}
			}
			if psnr := -10 * math.Log10(squares/float64(3*len(got.Pix))); psnr < c.least {
				t.Errorf("%s: %.1f dB, want %g", c.chain, psnr, c.least)
			}
		}
		got, want, sum := run("ao=radius=0.5:fov=32.27:only=1"), conform.Image(read("sharp.exr", "ViewLayer.AO").Frame), 0.0
		for i := 90 * got.W; i < len(got.Pix); i++ { // under the sky, which has no truth
			sum += math.Abs(got.Pix[i][0] - want.Pix[i][0])
		}
		mean := sum / float64(180*got.W)
		if t.Logf("ao is off by %.3f", mean); mean > 0.042 {
			t.Errorf("ao is off by %.3f", mean)
		}
	})
}

// planes draws the depth of the nearest of some planes n · point = 1, through a lens of 40 degrees.
func planes(w, h int, normals ...[3]float64) *picture {
	side := 2 * math.Tan(20*math.Pi/180) / float64(h)
	return draw(w, h, func(x, y int) pixel {
		inverse := 0.0
		for _, n := range normals {
			inverse = max(inverse, n[0]*(float64(x-w/2)+0.5)*side+n[1]*(float64(y-h/2)+0.5)*side+n[2])
		}
		return grey(1 / inverse)
	})
}

func TestAOLeavesOpenPlanesAndDarkensCorners(t *testing.T) {
	inBothTunings(t, func(t *testing.T, o compute.Options) {
		// At 600 rows, occlusion is computed at half resolution.
		w, h := 320, map[compute.Tuning]int{compute.CPU: 240, compute.GPU: 600}[o.Tuning]
		r, white := newRig(t, "ao", floats, o), flat(w, h, grey(1))
		for _, plane := range [][3]float64{{0, 0, 0.25}, {0, 1, 0}, {0.9, -0.4, 0.2}, {0, 8, 0.01}, {0, 0, 0}} {
			wantFlat(t, "a plane", r.with(passes.DepthInput, planes(w, h, plane)).run(white), grey(1), 0.002)
		}
		// A wall at a distance d hides (acos s − s √(1 − s²)) / π of the light, where s = d / radius.
		depth := planes(w, h, [3]float64{0.2, 0, 0.2}, [3]float64{-0.2, 0, 0.2})
		got, dark, want := r.with(passes.DepthInput, depth).run(white), 0.0, 0.0
		for i := (h/2 - 20) * w; i < (h/2+20)*w; i++ {
			s := min(math.Sqrt2*(5-depth.Pix[i][0])/0.5, 1)
			dark, want = dark+1-got.Pix[i][0], want+(math.Acos(s)-s*math.Sqrt(1-s*s))/math.Pi
		}
		t.Logf("a corner has %.2f of its true darkening", dark/want)
		if !near(dark/want, 1, 0.35) {
			t.Fail()
		}
	})
}

func TestAOKeepsItsFieldOfViewThroughACrop(t *testing.T) {
	depth, white := planes(160, 120, [3]float64{0.2, 0, 0.2}, [3]float64{0, 0.6, 0.1}), flat(160, 120, grey(1))
	run := func(text string) *picture {
		return plainRig(t, text, floats).with(passes.DepthInput, depth).run(white)
	}
	wantSame(t, "cropped", run("crop=20/50/100/60,flip,ao"), run("ao,crop=20/50/100/60,flip"), 1e-4)
}

func TestFogFuses(t *testing.T) {
	if _, dispatches := copiesMoved(t, "color=1.1,fog,tonemap", passes.DepthInput); dispatches != 1 {
		t.Errorf("%d dispatches", dispatches)
	}
	r := plainRig(t, "fog=0.5:start=1:color=white:opacity=0.8", floats).
		with(passes.DepthInput, columns(0.5, 3, math.Inf(1)))
	wantColumns(t, "fog", r.run(columns(0, 0, 0)), 0, 0, 0, 0.5057, 0.8)
}

func TestAutoExposureAdaptsByTheClock(t *testing.T) {
	inBothTunings(t, func(t *testing.T, o compute.Options) {
		r := newRig(t, "autoexposure=0.25", floats, o)
		if _, ok := passes.Exposure(r.program); ok {
			t.Error("there is an exposure before any frame")
		}
		// A twentieth is a sun, and half is black or clear.
		scene := func(light float64) *picture {
			return draw(200, 70, func(x, _ int) pixel {
				return [...]pixel{grey(0), {9, 9, 9, 0}, grey(light), grey(light + 9000*float64(x/180))}[x%4]
			})
		}
		down, up := 2*math.Exp(-1), 2*math.Exp(-1)/math.E+3*(1-1/math.E)
		for _, c := range []struct{ seconds, light, want float64 }{
			{1e6, 1. / 16, 2}, {1e6 + 0.33, 0.25, down}, {1e6 + 1.33, 1. / 32, up}, {1e6 + 9, 0, up},
		} {
			r.program.SetClock(compute.Clock{Seconds: c.seconds})
			in := scene(c.light)
			if c.light == 0 {
				in = flat(200, 70, grey(0))
			}
			got := r.run(in).At(2, 0)[0]
			if stops, ok := passes.Exposure(r.program); !ok || !near(stops, c.want, 0.01) ||
				!near(got, c.light*math.Exp2(c.want), got/100) {
				t.Errorf("%+v: %g stops, and a pixel of %g", c, stops, got)
			}
		}
	})
	for text, want := range map[string]passes.PreRoll{"autoexposure": {Seconds: 8},
		"taa,autoexposure=rise=0.1": {Frames: 164, Seconds: 2.64}} {
		if chain, err := passes.Parse(text); err != nil || chain.PreRoll() != want {
			t.Errorf("%s has a pre-roll of %+v: %v", text, chain.PreRoll(), err)
		}
	}
}

func TestJitter(t *testing.T) {
	for frame, want := range map[int]mgl32.Vec2{0: {0, -1. / 6}, 1: {-1. / 4, 1. / 6},
		2: {1. / 4, -7. / 18}, 9: {-1. / 4, 1. / 6}, -1: {-7. / 16, 7. / 18}} {
		if got := passes.Jitter(frame); got.Sub(want).Len() > 1e-6 {
			t.Errorf("frame %d has %v, want %v", frame, got, want)
		}
	}
}

// tiles are slanted and nine pixels wide.
func tiles(x, y float64) float64 {
	sin, cos := math.Sincos(0.3)
	return 0.05 + 2*float64(int(math.Floor((x*cos+y*sin)/9)+math.Floor((y*cos-x*sin)/9))&1)
}

func TestTAAConvergesToTheGroundTruth(t *testing.T) {
	const side, frames = 96, 40
	inBothTunings(t, func(t *testing.T, o compute.Options) {
		r := newRig(t, "taa", floats, o)
		for pan, most := range map[[2]float64]float64{{}: 0.4, {0.37, 0.21}: 0.5, {2, -1.5}: 0.5, {1, 0}: 0.5} {
			r.program.Reset()
			r.program.SetClock(compute.Clock{})
			r.moving(flat(side, side, pixel{pan[0], pan[1]}))
			// The truth is a box where the picture moves by whole pixels, and else a Gaussian of half a pixel.
			var offsets [8]float64
			for i := range offsets {
				offsets[i] = (float64(i) - 3.5) / 8
				if math.Mod(pan[0], 1) != 0 || math.Mod(pan[1], 1) != 0 {
					offsets[i] = math.Erfinv(2*offsets[i]) / math.Sqrt2
				}
			}
			var errors, raws float64
			var sums, squares [2][side * side]float64
			for n := range frames {
				at := func(x, y int, dx, dy float64) float64 {
					return tiles(float64(x)+0.5+dx+pan[0]*float64(n), float64(y)+0.5+dy+pan[1]*float64(n))
				}
				jitter := passes.Jitter(n)
				raw := draw(side, side,
					func(x, y int) pixel { return grey(at(x, y, float64(jitter[0]), float64(jitter[1]))) })
				got := r.run(raw)
				for i := 0; n >= 32 && i < side*side; i++ {
					truth := 0.0
					for j := range 64 {
						truth += at(i%side, i/side, offsets[j%8], offsets[j/8]) / 64
					}
					for k, v := range []float64{shown(got.Pix[i][0]), shown(raw.Pix[i][0])} {
						sums[k][i], squares[k][i] = sums[k][i]+v/8, squares[k][i]+v*v/8
					}
					errors += math.Pow(shown(got.Pix[i][0])-shown(truth), 2)
					raws += math.Pow(shown(raw.Pix[i][0])-shown(truth), 2)
				}
			}
			var flicker [2]float64
			for i := range 2 * side * side {
				flicker[i%2] += math.Sqrt(max(squares[i%2][i/2]-sums[i%2][i/2]*sums[i%2][i/2], 0))
			}
			t.Logf("panning by %v: %.2f of the error, and %.2f of the deviation",
				pan, math.Sqrt(errors/raws), flicker[0]/flicker[1])
			if math.Sqrt(errors/raws) > most || pan == [2]float64{} && flicker[0]/flicker[1] > 0.25 {
				t.Fail()
			}
		}
	})
}

func TestTAALeavesNoGhost(t *testing.T) {
	ground := func(x, y int) pixel { return grey(float64((x + y) % 2)) } // it hides any ghost from a clamp
	for _, withDepth := range []bool{false, true} {
		r := plainRig(t, "taa", floats)
		var got *picture
		for n := range 6 {
			card := inRect(5+7*n, 5, 25+7*n, 25)
			r.moving(twoTone(90, 30, card, pixel{-7}, pixel{}))
			if withDepth {
				r.with(passes.DepthInput, twoTone(90, 30, card, grey(1), grey(2)))
			}
			got = r.run(draw(90, 30, func(x, y int) pixel {
				if card(x, y) {
					return grey(0.5)
				}
				return ground(x, y)
			}))
		}
		wantSame(t, "behind a mover", draw(38, 30, got.At), draw(38, 30, ground), 0.002)
		wantFlat(t, "after a cut", r.run(flat(90, 30, grey(0.3))), grey(0.3), 1e-6)
	}
}

func TestVectorBlurMakesEvenStreaks(t *testing.T) {
	inBothTunings(t, func(t *testing.T, o compute.Options) {
		r := newRig(t, "vectorblur=1", floats, o)
		for _, m := range []pixel{{40, 0}, {0, -9}, {31, 22}, {-5, 47}} {
			dotted := twoTone(120, 300, inRect(61, 150, 62, 151), m, pixel{})
			for _, motion := range []*picture{flat(1, 1, pixel{m[0] / 120, m[1] / 300}), dotted} {
				got := r.moving(motion).run(dot(120, 300, 61, 150, 100))
				s := momentsOf(got, nil, 0)
				if !near(s.sum, 100, 0.5) || !near(s.x, 61, 0.01) || !near(s.y, 150, 0.01) ||
					!near(s.sx, math.Abs(m[0])/math.Sqrt(12), 0.15) || !near(s.sy, math.Abs(m[1])/math.Sqrt(12), 0.15) {
					t.Errorf("%v, from %d columns of motion: %+v", m, motion.W, s)
				}
			}
		}
		in := draw(50, 40, func(x, y int) pixel { return grey(float64(x*37+y*101) / 64) })
		for _, still := range []pixel{{}, {math.NaN(), math.Inf(1)}} {
			wantSame(t, "still", r.moving(flat(50, 40, still)).run(in), in, 0)
		}
	})
}

func TestVectorBlurCrossesTwoStreaksBehindAPost(t *testing.T) {
	stage := func(ground, first, second, post pixel) *picture {
		return draw(100, 200, func(x, y int) pixel {
			switch at := image.Pt(x, y); {
			case x >= 20 && x < 24:
				return post
			case at.In(image.Rect(34, 100, 38, 104)):
				return first
			case at.In(image.Rect(44, 88, 48, 92)):
				return second
			}
			return ground
		})
	}
	r := plainRig(t, "vectorblur=1", floats).with(passes.DepthInput, stage(grey(9), grey(3), grey(3), grey(1)))
	got := r.moving(stage(pixel{}, pixel{40}, pixel{0, 36}, pixel{})).
		run(stage(grey(0), pixel{1, 0, 0, 1}, pixel{0, 1, 0, 1}, pixel{0, 0, 1, 1}))
	wantSame(t, "the crossing", flat(1, 1, got.At(46, 102)), flat(1, 1, pixel{0.1, 1. / 9, 0, 1}), 0.005)
	wantColumns(t, "red about the post", draw(8, 1, func(x, _ int) pixel { return got.At(18+x, 101) }),
		0, 0, 0.1, 0.1, 0, 0, 0, 0, 0.1, 0.1)
	wantColumns(t, "the post", got, 2, 18, 0, 0, 1, 1, 1, 1, 0, 0)
}

func TestMotionFollowsThePicture(t *testing.T) {
	in, motion := dot(200, 200, 80, 90, 1), flat(100, 50, pixel{6, 1})
	for _, moves := range []string{"flip", "rotate=90", "crop=20/10/170/180,flip=vertical"} {
		run := func(text string) *picture { return plainRig(t, text, floats).moving(motion).run(in) }
		wantSame(t, moves, run(moves+",vectorblur=1"), run("vectorblur=1,"+moves), 1e-4)
	}
	r := plainRig(t, "vectorblur=1", floats)
	r.inputs[passes.MotionInput] = conform.Frame(flat(200, 200, pixel{0.06, -0.02}),
		compute.Layout{Format: compute.RGBA32F, MotionScale: [2]float32{200, -200}})
	wantSame(t, "in UV", r.run(in), plainRig(t, "vectorblur=1", floats).moving(motion).run(in), 1e-4)
}

func TestDOFMakesAThinNearPostTranslucent(t *testing.T) {
	inBothTunings(t, func(t *testing.T, o compute.Options) {
		const radius = 0.08 * 360
		r := newRig(t, "dof=4:aperture=0.08", floats, o)
		for left := 60; left < 63; left++ {
			post := inRect(left, 0, left+4, 360)
			got := r.with(passes.DepthInput, twoTone(128, 360, post, grey(2), grey(4))).run(spot(128, 360, post, 1))
			before := func(x float64) float64 {
				s := min(max(x/radius, -1), 1)
				return (math.Asin(s) + s*math.Sqrt(1-s*s)) / math.Pi
			}
			worst := 0.0
			for x := range got.W {
				worst = max(worst,
					math.Abs(got.At(x, 180)[0]-before(float64(left+4-x)-0.5)+before(float64(left-x)-0.5))/(2*before(2)))
			}
			t.Logf("the veil is off by %.2f of its peak", worst)
			if worst > 0.25 {
				t.Fail()
			}
		}
	})
}

func TestDOFKeepsAHighlightRoundAndItsLight(t *testing.T) {
	inBothTunings(t, func(t *testing.T, o compute.Options) {
		const radius = 0.08 * 720
		r := newRig(t, "dof=4:aperture=0.08", floats, o)
		for i := range 6 {
			r.with(passes.DepthInput, flat(1, 1, grey([]float64{math.Inf(1), 2}[i%2])))
			got := r.run(spot(161, 720, func(x, y int) bool { return (x-78-i)>>1 == 0 && (y-360-i)>>1 == 0 }, 1000))
			m, level := momentsOf(got, nil, 0), 4000/(math.Pi*radius*radius)
			inner, outer := math.Inf(1), 0.0
			for at, p := range got.Pix {
				d := math.Hypot(float64(at%got.W)-m.x, float64(at/got.W)-m.y) / radius
				if p[0] < 0.03*level {
					inner = min(inner, d)
					continue
				}
				outer = max(outer, d)
				if d < 0.8 && !near(p[0], level, level/10) {
					t.Fatalf("%.2f radii out, the disc has %.2f of its level", d, p[0]/level)
				}
			}
			t.Logf("the rim lies from %.3f to %.3f radii, and the light is %.3f", inner, outer, m.sum/4000)
			if outer-inner > 0.04 || outer > 1.2 || !near(m.sum, 4000, 40) {
				t.Fail()
			}
		}
	})
}
