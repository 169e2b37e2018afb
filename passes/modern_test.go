package passes_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

func dot(w, h, x, y int, v float64) *picture { return spot(w, h, inRect(x, y, x+1, y+1), v) }

// moments are the sum, the centre and the standard deviations of a channel of got less base.
type moments struct{ sum, x, y, sx, sy float64 }

func momentsOf(got, base *picture, channel int) (m moments) {
	for i, p := range got.Pix {
		v, x, y := p[channel], float64(i%got.W), float64(i/got.W)
		if base != nil {
			v -= base.Pix[i][channel]
		}
		m = moments{m.sum + v, m.x + v*x, m.y + v*y, m.sx + v*x*x, m.sy + v*y*y}
	}
	x, y := m.x/m.sum, m.y/m.sum
	return moments{m.sum, x, y, math.Sqrt(m.sx/m.sum - x*x), math.Sqrt(m.sy/m.sum - y*y)}
}

func TestToneCurvesRiseAlongTheGreyAxis(t *testing.T) {
	ramp := draw(200, 1, func(x, _ int) pixel { return grey(math.Exp2(float64(x)/8 - 9)) })
	for _, operator := range []string{"aces", "agx", "neutral", "reinhard"} {
		got := apply(t, "tonemap="+operator, floats, ramp)
		for x := 1; x < got.W; x++ {
			p, before := got.At(x, 0), got.At(x-1, 0)
			if p[1] < before[1]-1e-6 || p[1] <= before[1] && ramp.At(x, 0)[0] < 8 || p[1] > 1 || !near(p[0], p[2], 0.002) {
				t.Fatalf("%s: %.5f follows %.5f", operator, p, before)
			}
		}
	}
	wantFlat(t, "reinhard", apply(t, "tonemap=reinhard", floats, flat(1, 1, grey(3))), grey(.75), 1e-6)
	wantFlat(t, "neutral", apply(t, "tonemap=neutral", floats, flat(1, 1, grey(.5))), grey(.46), 1e-6)
	wantFlat(t, "none", apply(t, "tonemap=none:exposure=2", floats, flat(1, 1, grey(3))), grey(12), 1e-6)
	wantFlat(t, "encoded", apply(t, "tonemap=reinhard", bytes8, flat(1, 1, grey(1))), grey(188./255), 0)
}

func TestHDRBloomFollowsItsSource(t *testing.T) {
	r := plainRig(t, "hdrbloom", floats)
	for _, size := range [][2]int{{256, 128}, {333, 187}, {141, 259}, {960, 540}} {
		var last moments
		for shift := range 9 {
			x, y := size[0]/2-4+shift, size[1]/2+4-shift
			in := dot(size[0], size[1], x, y, 101)
			m := momentsOf(r.run(in), in, 0)
			if !near(m.x, float64(x), 0.1) || !near(m.y, float64(y), 0.1) ||
				!near(m.sum, 50, 0.5) || shift > 0 && !near(m.sx, last.sx, 0.2) {
				t.Errorf("%v: a source at %d, %d gives %+v after %+v", size, x, y, m, last)
			}
			last = m
		}
	}
}

func TestHDRBloomClampsAFirefly(t *testing.T) {
	r := plainRig(t, "hdrbloom=clamp=16", floats)
	bright, plain := r.run(dot(64, 64, 30, 30, 60000)), r.run(dot(64, 64, 30, 30, 16))
	for x := 31; x < 45; x++ {
		if got, want := bright.At(x, 30)[0], plain.At(x, 30)[0]; want <= 0 || !near(got, want, want/100) {
			t.Errorf("at %d: %g against %g", x, got, want)
		}
	}
}

func TestHDRBloomKeepsItsWidthAtAnyResolution(t *testing.T) {
	r := plainRig(t, "hdrbloom", floats)
	var widths []float64
	for _, h := range []int{1080, 540, 400} {
		w := h * 16 / 9
		in := spot(w, h, func(x, y int) bool { return math.Hypot(float64(x-w/2), float64(y-h/2)) < float64(h)/50 }, 20)
		widths = append(widths, momentsOf(r.run(in), in, 0).sx/float64(h))
	}
	if slices.Max(widths) > 1.05*slices.Min(widths) {
		t.Errorf("the widths over the height are %v", widths)
	}
}

func TestSkinSpreadsRedFarthestAndSmoothly(t *testing.T) {
	for width, height := range map[string]int{"0.05": 50, "0.3": 50, "1.2": 50, "0.003": 2160, "0.03": 2160} {
		line, light := spot(201, height, func(x, _ int) bool { return x == 100 }, 1), float64(height)
		got := plainRig(t, "skin="+width, floats).with(passes.DepthInput, flat(1, 1, grey(1))).run(line)
		red, green, blue := momentsOf(got, nil, 0), momentsOf(got, nil, 1), momentsOf(got, nil, 2)
		if red.sx <= green.sx || green.sx <= blue.sx || !near(red.sum, light, light/1000) ||
			!near(blue.sum, light, light/1000) {
			t.Errorf("width %s: red is %+v, green %+v and blue %+v", width, red, green, blue)
		}
		for x := 101; x < got.W; x++ {
			if got.At(x, 25)[0] > got.At(x-1, 25)[0]+1e-7 {
				t.Fatalf("width %s: red rises at %d", width, x)
			}
		}
	}
}

func TestSkinStopsAtADepthEdge(t *testing.T) {
	steps := draw(64, 64, func(x, _ int) pixel { return grey(1 + float64(x/32)/4) })
	for _, height := range []int{64, 1300} {
		in := spot(64, height, inRect(32, 0, 64, height), 1)
		wantSame(t, "a depth edge", plainRig(t, "skin=0.2", floats).with(passes.DepthInput, steps).run(in), in, 1e-6)
	}
}

func TestDOFMakesDiscs(t *testing.T) {
	for _, tuning := range tunings {
		for depth, radius := range map[float64]float64{math.Inf(1): 20, 4: 10, 1: 20} {
			r := newRig(t, "dof=2:aperture=0.1", floats, compute.Options{Tuning: tuning}).
				with(passes.DepthInput, flat(200, 200, grey(depth)))
			got, level := r.run(dot(200, 200, 100, 100, 1000)), 1000/(math.Pi*radius*radius)
			for i, p := range got.Pix {
				d := math.Hypot(float64(i%200-100), float64(i/200-100))
				if d < radius-4 && !near(p[0], level, level/20) || d > radius+4 && p[0] > level/100 {
					t.Fatalf("depth %g: %.1f from the centre is %.3f, in a disc of %.3f", depth, d, p[0], level)
				}
			}
		}
	}
}

func TestDOFKeepsThePlaneInFocusToItself(t *testing.T) {
	inside := inRect(51, 63, 148, 140)
	in := draw(200, 200, func(x, y int) pixel {
		if inside(x, y) {
			return pixel{float64(1 + (x+y)%2), 0, 0, 1}
		}
		return pixel{0, .5, 0, 1}
	})
	for _, aperture := range []string{"0.03", "0.1"} {
		got := plainRig(t, "dof=2:aperture="+aperture, floats).
			with(passes.DepthInput, spot(200, 200, inside, 2)).run(in)
		wantSame(t, aperture, got, in, 0.002)
	}
}

func TestDOFSpreadsWhatIsNearOverThePlaneInFocus(t *testing.T) {
	depth := draw(200, 200, func(x, _ int) pixel { return grey(float64(1 + x/100)) })
	got := plainRig(t, "dof=2:aperture=0.05", floats).with(passes.DepthInput, depth).
		run(spot(200, 200, func(x, _ int) bool { return x < 100 }, 1))
	inside, edge, beyond := got.At(85, 9)[0], got.At(100, 9)[0], got.At(115, 9)[0]
	if !near(inside, 1, 0.01) || !near(edge, .5, 0.1) || beyond != 0 {
		t.Errorf("got %.3f, %.3f and %.3f", inside, edge, beyond)
	}
}

func TestDOFLeavesAFlatPictureAloneOverAnyDepth(t *testing.T) {
	for _, depth := range []*picture{
		flat(1, 1, grey(2)),
		draw(60, 200, func(x, _ int) pixel { return grey(1 + 1.4*float64(x/30)) }),
		draw(60, 200, func(x, y int) pixel { return grey(float64((x/3*37+y/2*101)%64) / 10) }),
	} {
		for _, aperture := range []string{"0.017", "0.04", "0.1"} {
			got := plainRig(t, "dof=3:aperture="+aperture, floats).
				with(passes.DepthInput, depth).run(flat(60, 200, grey(.6)))
			wantFlat(t, aperture, got, grey(.6), 0.001)
		}
	}
}

func TestFXAASmoothsStairs(t *testing.T) {
	for _, tuning := range tunings {
		r := newRig(t, "fxaa", bytes8, compute.Options{Tuning: tuning})
		for _, steep := range []bool{false, true} {
			// cover is how much of a pixel lies past a line with a slope of one in eight.
			cover := func(x, y int) float64 {
				if steep {
					x, y = y, x
				}
				return min(max(float64(y+1)-(float64(x)+0.5)/8-20, 0), 1)
			}
			in := spot(64, 64, func(x, y int) bool { return cover(x, y) > .5 }, 1)
			var before, after float64
			for i, p := range r.run(in).Pix {
				before, after = before+math.Abs(in.Pix[i][0]-cover(i%64, i/64)), after+math.Abs(p[0]-cover(i%64, i/64))
			}
			if after > before/2 {
				t.Errorf("the error against the true line goes from %.1f to %.1f", before, after)
			}
		}
	}
}

func TestSharpenSteepensAnEdge(t *testing.T) {
	if got := apply(t, "sharpen", floats, columns(.3, .3, .5, .5)); got.At(1, 0)[0] >= .29 || got.At(2, 0)[0] <= .51 {
		t.Errorf("an edge becomes %.3f", got.Pix[:4])
	}
}

func TestNoiseDependsOnSeedFrameAndPositionAlone(t *testing.T) {
	for _, effect := range []string{"grain=0.5:size=0", "dither=16"} {
		in := flat(64, 64, grey(128./255))
		at := func(text string, frame int, in *picture, tuning compute.Tuning) *picture {
			r := newRig(t, text, bytes8, compute.Options{Tuning: tuning})
			r.program.SetClock(compute.Clock{Frame: frame})
			return r.run(in)
		}
		r := plainRig(t, effect, bytes8)
		first, second := r.run(in), r.run(in)
		wantSame(t, effect, draw(64, 64, at(effect, 1, flat(90, 70, in.Pix[0]), compute.GPU).At), second, 0)
		if slices.Equal(first.Pix, second.Pix) || slices.Equal(first.Pix, at(effect+":seed=1", 0, in, compute.CPU).Pix) {
			t.Errorf("%s: another frame or seed has the same noise", effect)
		}
		if mean := momentsOf(first, nil, 0).sum / 4096 * 255; !near(mean, 128, 2) {
			t.Errorf("%s: the mean is %.2f", effect, mean)
		}
	}
}

// correlation compares the red of two pictures of one size, with the second shifted and wrapped round.
func correlation(a, b *picture, dx, dy int) float64 {
	var sumA, sumB, sumAA, sumBB, sumAB float64
	for i, p := range a.Pix {
		u, v := p[0], b.At((i%a.W+dx+a.W)%a.W, (i/a.W+dy+a.H)%a.H)[0]
		sumA += u
		sumB += v
		sumAA += u * u
		sumBB += v * v
		sumAB += u * v
	}
	n := float64(len(a.Pix))
	return (n*sumAB - sumA*sumB) / math.Sqrt((n*sumAA-sumA*sumA)*(n*sumBB-sumB*sumB))
}

func TestNoiseIsWhiteAndIndependent(t *testing.T) {
	// Chance gives correlations with a standard deviation of 1 / side.
	const side, limit = 256, 4.5 / 256
	in := flat(side, side, grey(128./255))
	const grain = "grain=0.5:size=0"
	r := plainRig(t, grain, bytes8)
	patterns := map[string]*picture{"grain": r.run(in)}
	patterns["the next frame"] = r.run(in)
	for _, text := range []string{grain + ":seed=1", "dither=16", "dither=16:seed=1", "deband=grain=16"} {
		patterns[text] = apply(t, text, bytes8, in)
	}
	for first, a := range patterns {
		for second, b := range patterns {
			if first > second {
				continue
			}
			for shift := range 25 {
				dx, dy := shift%5-2, shift/5-2
				itself := a == b && dx == 0 && dy == 0
				if got := correlation(a, b, dx, dy); !itself && !near(got, 0, limit) {
					t.Errorf("%s and %s, shifted by %d, %d: the correlation is %.4f", first, second, dx, dy, got)
				}
			}
		}
	}
}

func TestDitherUsesTheOutputsStep(t *testing.T) {
	r := plainRig(t, "dither", floats)
	for format, steps := range map[compute.Format]float64{compute.RGBA8: 255, compute.RGBA16: 65535} {
		dst := compute.Frames{compute.Color: {Layout: compute.Layout{Format: format}}}
		got := conform.Image(r.convert(conform.Frame(flat(64, 64, grey(100.3/steps)), encodedFloats), dst))
		wantFlat(t, format.String(), got, grey(100.5/steps), 0.501/steps)
		if mean := momentsOf(got, nil, 0).sum / 4096 * steps; !near(mean, 100.3, 0.03) {
			t.Errorf("%v: the mean is %.3f steps", format, mean)
		}
	}
}

func TestBlendModes(t *testing.T) {
	for mode, want := range map[string]float64{"normal": .35, "add": .45, "multiply": .15, "screen": .4} {
		got := exampleRig(t, "blend="+mode+":opacity=0.5", floats, compute.Options{}, flat(3, 2, grey(.5))).
			run(flat(8, 8, grey(.2)))
		wantFlat(t, mode, got, grey(want), 1e-6)
	}
}

func TestWithinRestoresTheOriginalOutside(t *testing.T) {
	in, inside := hashed(40, 30), inRect(5, 10, 25, 22)
	for text, inverted := range map[string]bool{"within=rect=5/10/20/12": false,
		"within=5/10/20/12:invert": true, "within": false, "within=invert=1": true} {
		got := plainRig(t, "color=0,"+text, bytes8).with(passes.MaskInput, spot(40, 30, inside, 1)).run(in)
		wantSame(t, text, got, draw(40, 30, func(x, y int) pixel {
			if inside(x, y) != inverted {
				return grey(0)
			}
			return in.At(x, y)
		}), 0)
	}
	for _, text := range []string{"within=5/10/20/12:feather=0.2", "within=feather=0.2"} {
		got := plainRig(t, "color=0,"+text, bytes8).
			with(passes.MaskInput, spot(40, 30, inside, 1)).run(flat(40, 30, grey(1)))
		if a, b, c := got.At(15, 16)[0], got.At(26, 16)[0], got.At(35, 16)[0]; a > 0.01 || b < 0.05 || b > 0.95 || c != 1 {
			t.Errorf("%s: got %.2f, %.2f and %.2f", text, a, b, c)
		}
	}
}

func TestCameraMotionBlurSmearsByParallax(t *testing.T) {
	projection := mgl32.Perspective(math.Pi/2, 1, 0.1, 100)
	view := mgl32.HomogRotate3DY(0.7).Mul4(mgl32.Translate3D(5, 1, -3))
	effect := &passes.CameraMotionBlur{Current: projection.Mul4(view), Shutter: passes.Set(1.0), Limit: passes.Set(0.25)}
	r := rigOf(t, passes.Chain{effect}.Build, floats, compute.Options{})
	for _, c := range []struct {
		moved        mgl32.Vec3
		depth        float64
		across, down float64 // in pixels: 50 for a move of one depth
	}{
		{mgl32.Vec3{}, 2, 0, 0}, {mgl32.Vec3{0.6}, 2, 15, 0}, {mgl32.Vec3{0, 0.6}, 3, 0, 10},
		{mgl32.Vec3{0.6}, math.Inf(1), 0, 0}, {mgl32.Vec3{9}, 2, 25, 0},
	} {
		effect.Previous = projection.Mul4(mgl32.Translate3D(c.moved.Elem())).Mul4(view)
		r.program.Update()
		m := momentsOf(r.with(passes.DepthInput, flat(1, 1, grey(c.depth))).run(dot(100, 100, 50, 50, 1)), nil, 0)
		if !near(m.sum, 1, 0.001) || !near(m.x, 50, 0.01) || math.Abs(m.sx-c.across/math.Sqrt(12)) > 0.1 ||
			math.Abs(m.sy-c.down/math.Sqrt(12)) > 0.1 {
			t.Errorf("%+v gives %+v", c, m)
		}
	}
}

func rounded(img *picture) *picture {
	return img.Map(func(p pixel) pixel {
		for i, v := range p {
			p[i] = math.Round(255*min(max(v, 0), 1)) / 255
		}
		return p
	})
}

// rmsSteps is over the colours of what lies a margin in from the borders.
func rmsSteps(a, b *picture, margin int) float64 {
	sum := 0.0
	for y := margin; y < a.H-margin; y++ {
		for x := margin; x < a.W-margin; x++ {
			for c := range 3 {
				sum += math.Pow(255*(a.At(x, y)[c]-b.At(x, y)[c]), 2)
			}
		}
	}
	return math.Sqrt(sum / float64(3*(a.W-2*margin)*(a.H-2*margin)))
}

func TestDebandBringsBandsNearerToTheirRamp(t *testing.T) {
	blurred := func(img *picture) *picture { return reference.Context{}.Gaussian(img, 3, 9) }
	for _, c := range [][2]float64{{16, 0}, {23, 0.5}, {32, 0.8}, {32, math.Pi / 2}} {
		ramp := draw(240, 200,
			func(x, y int) pixel { return grey(.3 + (float64(x)*math.Cos(c[1])+float64(y)*math.Sin(c[1]))/c[0]/255) })
		got := apply(t, "deband", bytes8, rounded(ramp))
		share := rmsSteps(blurred(got), blurred(ramp), 24) / rmsSteps(blurred(rounded(ramp)), blurred(ramp), 24)
		if noise := rmsSteps(got, ramp, 24); share > 0.6 || noise > 0.7 {
			t.Errorf("bands of %g pixels keep %.2f of their error, with noise of %.2f steps", c[0], share, noise)
		} else {
			t.Logf("%g: %.2f, %.2f", c, share, noise)
		}
	}
	for _, detail := range []*picture{
		draw(60, 60, func(x, _ int) pixel { return grey(float64(100+x/30*8) / 255) }),
		draw(60, 60, func(x, y int) pixel { return grey(float64(100+(x/2+y/2)%2*4) / 255) }),
	} {
		wantSame(t, "detail", apply(t, "deband", bytes8, detail), detail, 1e-6)
	}
}

func TestCleanUpOnAPhotograph(t *testing.T) {
	clean, random := photo(t), rand.New(rand.NewPCG(1, 2))
	if psnr := 20 * math.Log10(255/rmsSteps(apply(t, "deband", bytes8, clean), clean, 0)); psnr < 50 {
		t.Errorf("deband leaves %.1f dB", psnr)
	}
	for chain, c := range map[string][2]float64{"denoise=5": {5, 2.8}, "denoise=10": {10, 4.5}, "denoise=20": {20, 6.6}} {
		noisy := rounded(clean.Map(func(p pixel) pixel {
			return pixel{p[0] + random.NormFloat64()*c[0]/255, p[1] + random.NormFloat64()*c[0]/255,
				p[2] + random.NormFloat64()*c[0]/255, 1}
		}))
		gain := 20 * math.Log10(rmsSteps(noisy, clean, 0)/rmsSteps(apply(t, chain, bytes8, noisy), clean, 0))
		if gain < c[1] {
			t.Errorf("%s gains %.2f dB, want %g", chain, gain, c[1])
		} else {
			t.Logf("%s: %.2f dB", chain, gain)
		}
	}
}
