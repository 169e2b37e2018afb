package compute_test

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"sync"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

func TestASubImageIsItsCrop(t *testing.T) {
	whole := must(noise(compute.Layout{Size: image.Pt(40, 30)}, 1).Image()).(*image.NRGBA)
	part := image.Rect(7, 5, 26, 30)
	crop := image.NewNRGBA(image.Rectangle{Max: part.Size()})
	for y := range crop.Rect.Dy() {
		copy(crop.Pix[y*crop.Stride:][:crop.Stride], whole.Pix[whole.PixOffset(7, 5+y):])
	}
	p := load(t, chain("gaussian=0.6"), compute.Options{})
	got, want := must(p.Process(t.Context(), whole.SubImage(part))), must(p.Process(t.Context(), crop))
	wantSame(t, "the sub-image", compute.FrameOf(got), compute.FrameOf(want), 0)
}

func TestProcessTakesAnyGoImage(t *testing.T) {
	p := copying(t)
	bounds := image.Rect(-2, 3, 5, 9)
	for _, img := range []draw.Image{
		image.NewRGBA(bounds), image.NewNRGBA(bounds), image.NewRGBA64(bounds), image.NewNRGBA64(bounds),
		image.NewGray(bounds), image.NewGray16(bounds), image.NewCMYK(bounds),
		image.NewPaletted(bounds, color.Palette{color.Black, color.White}),
	} {
		img.Set(0, 4, color.NRGBA64{0xcdef, 0xcdef, 0xcdef, 0xffff})
		got := must(p.Process(t.Context(), img))
		if have, want := color.RGBA64Model.Convert(got.At(2, 1)), color.RGBA64Model.Convert(img.At(0, 4)); have != want {
			t.Errorf("%T: got %v, want %v", img, have, want)
		}
	}
}

func TestProcessKeepsPremultipliedColourWithinAlpha(t *testing.T) {
	p := load(t, chain("color=1.3"), compute.Options{})
	for _, img := range []draw.Image{image.NewRGBA(image.Rect(0, 0, 1, 1)), image.NewRGBA64(image.Rect(0, 0, 1, 1))} {
		img.Set(0, 0, color.NRGBA{220, 220, 220, 128})
		if got := color.NRGBAModel.Convert(must(p.Process(t.Context(), img)).At(0, 0)); got != (color.NRGBA{255, 255, 255, 128}) {
			t.Errorf("%T: got %v", img, got)
		}
	}
}

func TestProcessRefusesAWrongImage(t *testing.T) {
	p := copying(t)
	for want, img := range map[string]image.Image{
		"is nil": (*image.NRGBA)(nil), "is empty": &image.Gray{}, "too few": &image.NRGBA64{Rect: image.Rect(0, 0, 2, 2), Stride: 16},
	} {
		_, err := p.Process(t.Context(), img)
		wantError(t, err, want)
	}
}

func TestALargeStillMovesInBands(t *testing.T) {
	l := compute.Layout{Size: image.Pt(4099, 2051), Format: compute.RGBA16}
	src := noise(l, 1)
	p := copying(t)
	withoutImports(func() { wantSame(t, "in bands", run(t, p, src, l), src, 0) })
	wantSame(t, "imported, if the device can", run(t, p, src, l), src, 0)
}

func TestAChangedParameterBuildsNothing(t *testing.T) {
	dev := gputest.Open(t)
	effect := &passes.Color{Brightness: passes.Set(0.5)}
	p := loadOn(t, dev, passes.Chain{effect, passes.Gaussian{Sigma: passes.Set(0.6)}}.Build, compute.Options{})
	src := filled(small, []byte{100, 100, 100, 255})
	wantSame(t, "before", run(t, p, src, small), filled(small, []byte{50, 50, 50, 255}), 0)
	before := gpu.Of(dev).Usage()
	effect.Brightness = passes.Set(2.0)
	p.Update()
	wantSame(t, "after", run(t, p, src, small), filled(small, []byte{200, 200, 200, 255}), 0)
	if after := gpu.Of(dev).Usage(); after != before {
		t.Errorf("the device went from %+v to %+v", before, after)
	}
}

func TestHistorySurvivesAChangeOfShape(t *testing.T) {
	blur := &passes.BoxBlur{Radius: passes.Set(0)}
	p := load(t, passes.Chain{blur, passes.MotionBlur{}}.Build, compute.Options{})
	run(t, p, filled(small, []byte{200, 200, 200, 255}), small)
	blur.Radius = passes.Set(1)
	p.Update()
	wantSame(t, "the mix", run(t, p, filled(small, []byte{100, 100, 100, 255}), small), filled(small, []byte{150, 150, 150, 255}), 0)
}

func TestUnusedWorkIsCulled(t *testing.T) {
	plan := must(compute.Compile(func(g *compute.Graph) {
		in := g.Input(compute.Color)
		passes.Chain{passes.Bloom{}, passes.MotionBlur{}}.Add(g, g.Input("other"))
		g.Output(compute.Color, in)
	}, compute.Layouts{compute.Color: small, "other": small}, compute.Options{}))
	if len(plan.Steps) != 1 || len(plan.Resources) != 2 {
		t.Errorf("%d steps on %d resources", len(plan.Steps), len(plan.Resources))
	}
}

// staleImage returns an image of a builder that has ended.
func staleImage() (img compute.Image) {
	must(compute.Compile(func(g *compute.Graph) {
		img = g.Input(compute.Color)
		g.Output(compute.Color, img)
	}, compute.Layouts{compute.Color: {Size: image.Pt(64, 64)}}, compute.Options{}))
	return img
}

func TestAGraphsMistakesAreErrors(t *testing.T) {
	stale := staleImage()
	for want, build := range map[string]func(*compute.Graph){
		"builder is nil":     nil,
		"has no output":      func(*compute.Graph) {},
		`"depth" is missing`: func(g *compute.Graph) { g.Output("o", g.Depth("depth")) },
		"did not make":       func(g *compute.Graph) { g.Output("o", stale) },
		"declared twice":     func(g *compute.Graph) { g.Output("o", g.Input("color")); g.Output("o", g.Input("color")) },
		"has no shader":      func(g *compute.Graph) { g.Node("empty", nil) },
	} {
		_, err := compute.Compile(build, compute.Layouts{compute.Color: small}, compute.Options{})
		wantError(t, err, want)
	}
}

func TestWrongFramesAreErrors(t *testing.T) {
	p := copying(t)
	good, short := noise(small, 0), noise(small, 0)
	short.Planes[0].Pix = short.Planes[0].Pix[:20]
	for want, frames := range map[string][2]compute.Frames{
		"is empty":       {{}, {compute.Color: {}}},
		"too few":        {{}, {compute.Color: short}},
		"is missing":     {{}, {}},
		"map is nil":     {nil, {compute.Color: good}},
		"no output":      {{"other": good}, {compute.Color: good}},
		"its frame is 1": {{compute.Color: noise(compute.Layout{Size: image.Pt(1, 1)}, 0)}, {compute.Color: good}},
		"pixels a side":  {{}, {compute.Color: noise(compute.Layout{Size: image.Pt(compute.MaxSide+1, 1)}, 0)}},
	} {
		wantError(t, p.Run(t.Context(), frames[0], frames[1]), want)
	}
	wantSame(t, "a good frame after them", run(t, p, good, small), good, 0)
}

func TestUseAfterClose(t *testing.T) {
	dev := gputest.Open(t)
	first, second := loadOn(t, dev, chain("copy"), compute.Options{}), loadOn(t, dev, chain("copy"), compute.Options{})
	src := compute.Frames{compute.Color: noise(small, 0)}
	check(t, first.Run(t.Context(), compute.Frames{}, src))
	first.Close()
	first.Close()
	if left := gpu.Of(dev).Usage().Objects; left != 0 {
		t.Errorf("%d objects are left", left)
	}
	check(t, second.Run(t.Context(), compute.Frames{}, src))
	check(t, dev.Close())
	for _, p := range []*compute.Program{first, second, {}} {
		if err := p.Run(t.Context(), compute.Frames{}, src); !errors.Is(err, device.ErrClosed) {
			t.Errorf("got %v", err)
		}
	}
}

func TestGoroutinesShareAProgram(t *testing.T) {
	shared := load(t, chain("copy"), compute.Options{Timing: true})
	var wg sync.WaitGroup
	for i := range 6 {
		p := shared
		if i%2 == 0 {
			p = copying(t)
		}
		wg.Go(func() {
			src, dst := noise(compute.Layout{Size: image.Pt(9+i, 7)}, uint64(i)), compute.Frames{}
			for range 5 {
				shared.Update()
				shared.Timings(new(compute.Timings))
				if err := p.Run(t.Context(), dst, compute.Frames{compute.Color: src}); err != nil {
					t.Error(err)
					return
				}
				wantSame(t, "copy", dst[compute.Color], src, 0)
			}
		})
	}
	wg.Wait()
}

func TestTimingsCoverEveryStep(t *testing.T) {
	p := load(t, chain("edge,edge"), compute.Options{Timing: true})
	run(t, p, noise(small, 0), small)
	var timings compute.Timings
	p.Timings(&timings)
	if timings.Plan == nil || len(timings.Steps) != 2 || timings.Total() <= 0 || timings.Upload <= 0 {
		t.Errorf("got %+v", timings)
	}
}

var ownKnob = compute.NewKnob("own.strip", 8, 64, 16)

func TestAnEffectsOwnKnob(t *testing.T) {
	settings := func(value int) *compute.Settings {
		return &compute.Settings{Knobs: map[string]int{"own.strip": value, "of.another.program": 1}}
	}
	for want, o := range map[int]compute.Options{8: {Tuning: compute.GPU}, 64: {Tuning: compute.CPU}, 16: {Settings: settings(16)}} {
		got := 0
		p := load(t, func(g *compute.Graph) { got = g.Knob(ownKnob); chain("copy")(g) }, o)
		if o.Settings != nil {
			clear(o.Settings.Knobs) // the program has a copy
		}
		run(t, p, noise(small, 0), small)
		if got != want {
			t.Errorf("the knob is %d, want %d", got, want)
		}
	}
	_, err := compute.Load(gputest.Shared(t), chain("copy"), compute.Options{Settings: settings(7)})
	wantError(t, err, "own.strip is 7, but must be one of [8 16 64]")
}

func TestAskingForAPlanLeavesHistoryAlone(t *testing.T) {
	p := load(t, chain("motionblur=0.5"), compute.Options{})
	run(t, p, filled(small, []byte{200, 200, 200, 255}), small)
	other := compute.Layouts{compute.Color: {Size: image.Pt(64, 64), Format: compute.YUV420}}
	must(p.Plan(other))
	must(p.Outputs(other))
	wantSame(t, "the next frame", run(t, p, filled(small, []byte{0, 0, 0, 255}), small),
		filled(small, []byte{100, 100, 100, 255}), 0)
}

func TestAReusedDestinationSaysWhatItHoldsNow(t *testing.T) {
	p, dst, opaque := copying(t), compute.Frames{}, small
	opaque.Alpha = compute.Opaque
	for _, src := range []compute.Frame{
		filled(opaque, []byte{9, 9, 9, 255}), filled(small, []byte{9, 9, 9, 100}), filled(opaque, []byte{255}),
	} {
		check(t, p.Run(t.Context(), dst, compute.Frames{compute.Color: src}))
		wantSame(t, "the copy", dst[compute.Color], src, 0)
		if dst[compute.Color].Alpha == compute.Opaque && src.Alpha != compute.Opaque {
			t.Error("a translucent frame is labelled opaque")
		}
	}
}

func TestAStreamRefusesAnOutputThatTheGraphLacks(t *testing.T) {
	s := counting(0, anyRed)
	s.Outputs = compute.Layouts{"colour": small}
	_, err := copying(t).Stream(t.Context(), s)
	wantError(t, err, `"colour"`)
}

// After a failure every call returns a placeholder, which no effect may trip over.
func TestEveryEffectSurvivesAFailureInItsMiddle(t *testing.T) {
	l := compute.Layout{Size: image.Pt(64, 64)}
	inputs := everyLayout(l)
	stale := staleImage()
	for _, effect := range passes.All() {
		_, err := compute.Compile(func(g *compute.Graph) {
			g.Input(compute.Color)
			g.Output(compute.Color, must(demo.Example(effect.Example)).Add(g, stale))
		}, inputs, compute.Options{Linear: true})
		wantError(t, err, "did not make")
	}
}

// The cost is counted in the work that the driver must compile, and that each frame must run.
func TestCostGrowsInStepWithAChainOfMoves(t *testing.T) {
	inputs := everyLayout(small)
	for _, effects := range []string{"flip,flip", "flip,fog", "rotate=90,vectorblur", "rotate=3,sss", "flip,within"} {
		cost := func(repeats int) (total, most int) {
			text := strings.TrimSuffix(strings.Repeat(effects+",", repeats), ",")
			for _, s := range must(compute.Compile(chain(text), inputs, compute.Options{})).Steps {
				parts := 1 + len(s.Loaded) + len(s.Stored)
				total, most = total+parts, max(most, parts)
			}
			return total, most
		}
		shortTotal, shortMost := cost(16)
		if total, most := cost(128); total > 9*shortTotal || most > shortMost {
			t.Errorf("%s: 8 times the chain takes %d parts, not %d, and %d in one dispatch, not %d", effects, total, shortTotal,
				most, shortMost)
		}
	}
}

func TestDepthFollowsManyMovesToEachReader(t *testing.T) {
	l := compute.Layout{Size: small.Size, Alpha: compute.Opaque}
	src := compute.Frames{compute.Color: noise(l, 1), passes.DepthInput: noise(l, 2)}
	got := runAll(t, load(t, chain(strings.Repeat("flip,fog=0.1,rotate=180,fog=0.1,", 6)+"copy"), compute.Options{}), src)
	want := runAll(t, load(t, chain(strings.Repeat("fog=0.1,", 12)+"copy"), compute.Options{}), src)
	wantSame(t, "the fog", got[compute.Color], want[compute.Color], 1)
}
