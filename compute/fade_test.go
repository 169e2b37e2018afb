package compute_test

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
	"github.com/vkfx/vkfx/passes"
)

func TestFadesBuildNothingAndAnEffectAtZeroIsFreeAgain(t *testing.T) {
	h := hosttest.New(t)
	out := h.NewImage(device.RGBA8, small.Size, anyUsage)
	dst, src := writing(out), reading(h.NewImage(device.RGBA8, small.Size, anyUsage).Upload([]byte{40, 40, 40, 255}))
	// The last effect lacks its input, which must not keep the others from fading.
	look := must(passes.Parse("color,sharpen=0,gaussian=0,motionblur=0,dof=aperture=0"))
	p := loadOn(t, h.Device, look.Build, compute.Options{Slots: 1, Timing: true})
	t.Cleanup(h.Finish)
	frame := func(brightness, amount, sigma float64) (red byte, dispatches, built int) {
		check(t, passes.Adjust(look[0], "brightness", brightness))
		check(t, passes.Adjust(look[1], "amount", amount))
		check(t, passes.Adjust(look[2], "sigma", sigma))
		p.Update()
		built = builds(func() { record(t, h, p, 0, dst, src) })
		h.Finish()
		var last compute.Timings
		built += builds(func() { record(t, h, p, 0, dst, src) })
		h.Finish()
		p.Timings(&last)
		return out.Download()[0], len(last.Steps), built
	}
	_, atRest, _ := frame(1, 0, 0)
	for _, numbers := range [][3]float64{{2, 0, 0}, {2, 0.5, 0}, {1, 0.5, 0.1}, {3, 0, 1.5}, {1, 0, 0}} {
		red, dispatches, built := frame(numbers[0], numbers[1], numbers[2])
		if red != byte(40*numbers[0]) || built > 0 || (dispatches == atRest) != (numbers == [3]float64{1, 0, 0}) {
			t.Errorf("%v gives %d, in %d dispatches, and builds %d pipelines", numbers, red, dispatches, built)
		}
	}
	defer must(p.Prepare(t.Context(), chain("color=2,motionblur=0"), dst, src)).Close()
	frame(2, 1, 0)
	if _, dispatches, _ := frame(2, 0, 0); dispatches != atRest {
		t.Errorf("a look that was prepared takes %d dispatches", dispatches)
	}
}

func TestAWarmFadeOfTheEngineStackRecordsWithoutAllocating(t *testing.T) {
	gputest.SkipUnderRace(t)
	h := hosttest.New(t)
	dst := writing(h.NewImage(device.RGBA8, small.Size, anyUsage))
	src := reading(h.NewImage(device.RGBA16F, small.Size, anyUsage).Upload([]byte{40}))
	src[passes.DepthInput], src[passes.MotionInput] = src[compute.Color], src[compute.Color]
	const text = "ao,fog,taa,dof=aperture=%g,vectorblur,autoexposure,hdrbloom=intensity=0,tonemap,dither"
	withAperture := func(aperture float64) passes.Chain { return must(passes.Parse(fmt.Sprintf(text, aperture))) }
	look, from, to := withAperture(0), withAperture(0), withAperture(0.02)
	p, weight := loadOn(t, h.Device, look.Build, compute.Options{Slots: 1}), 0.0
	fade := func() {
		check(t, look.Mix(from, to, weight))
		p.Update()
		check(t, p.Record(h.Begin(0), 0, dst, src))
		weight += 0.01
	}
	for range 4 {
		fade()
		h.Submit(0)
		h.Finish()
	}
	if count := testing.AllocsPerRun(20, func() { fade(); check(t, p.Discard(0)) }); count > 0 {
		t.Errorf("a frame allocates %g times", count)
	}
}

func TestAnEffectThatIsAddedAtZeroFadesInWithNoBuild(t *testing.T) {
	h := hosttest.New(t)
	dst := writing(h.NewImage(device.RGBA8, small.Size, anyUsage))
	src := reading(h.NewImage(device.RGBA8, small.Size, anyUsage).Upload([]byte{40}))
	var look func(*compute.Graph)
	root := loadOn(t, h.Device, func(g *compute.Graph) { look(g) }, compute.Options{Slots: 1})
	p := must(root.View(1))
	frame := func(text string) func() {
		return func() {
			look = chain(text)
			p.Update()
			record(t, h, p, 0, dst, src)
			h.Finish()
		}
	}
	frame("gaussian=1")()
	atRest := calls("vkCmdDispatch", frame("gaussian=1,sharpen=0"))
	if count := builds(frame("gaussian=1,sharpen=1")) + builds(frame("gaussian=1.5,sharpen=0")); count != 0 {
		t.Errorf("the fades built %d pipelines", count)
	}
	if again := calls("vkCmdDispatch", frame("gaussian=1,sharpen=0")); again != atRest {
		t.Errorf("back at rest, there are %d dispatches and not %d", again, atRest)
	}
	defer must(root.Prepare(t.Context(), chain("gaussian=0,sharpen=1"), dst, src)).Close()
	if count := calls("vkCmdDispatch", frame("gaussian=0,sharpen=1")); count != 1 {
		t.Errorf("a view runs a look that its parent prepared in %d dispatches", count)
	}
}

func TestAPreparedChainMayComeInWithOtherNumbers(t *testing.T) {
	h := hosttest.New(t)
	dst := writing(h.NewImage(device.RGBA8, small.Size, anyUsage))
	src := reading(h.NewImage(device.RGBA8, small.Size, anyUsage).Upload([]byte{40}))
	p := loadForHost(t, h, chain("color,sharpen=0.5,hue=9"))
	prepared := must(p.Prepare(t.Context(), chain("color=2,sharpen=0,hue=0"), dst, src))
	defer prepared.Close()
	if count := builds(func() { record(t, h, p, 0, dst, src) }); count != 0 {
		t.Errorf("recording built %d pipelines", count)
	}
}

func TestAPresetsPassIsAnOutputAndUnknownNamesAreErrors(t *testing.T) {
	const text = "[[pass]]\nname = 'dim'\neffects = 'color=0.5'\n[[pass]]\neffects = 'color=3'"
	look := passes.Chain{must(passes.ParsePreset(text, ""))}
	h := hosttest.New(t)
	final, dim := h.NewImage(device.RGBA8, small.Size, anyUsage), h.NewImage(device.RGBA8, small.Size, anyUsage)
	src := reading(h.NewImage(device.RGBA8, small.Size, anyUsage).Upload([]byte{40, 40, 40, 255}))
	p, dst := loadForHost(t, h, look.Build), writing(final)
	dst["dim"], src["depth"] = writing(dim)[compute.Color], src[compute.Color]
	record(t, h, p, 0, dst, src)
	h.Finish()
	if a, b := final.Download()[0], dim.Download()[0]; a != 60 || b != 20 {
		t.Errorf("the result is %d, and the pass %d", a, b)
	}
	record(t, h, p, 0, compute.HostImages{"dim": dst[compute.Color]}, src)
	h.Finish()
	if alone := final.Download()[0]; alone != 20 {
		t.Errorf("the pass alone is %d", alone)
	}

	commands := h.Begin(0)
	defer h.Submit(0)
	wantError(t, p.Record(commands, 0, compute.HostImages{"nonsense": dst["dim"]}, src), `"nonsense": the names are color, dim`)
	src["dpeth"] = src["depth"]
	wantError(t, p.Record(commands, 0, dst, src), `no input "dpeth"`)
}

func TestEveryAuxiliaryInputMayGoUnread(t *testing.T) {
	src := compute.Frames{compute.Color: noise(small, 1)}
	for _, in := range passes.AuxInputs() {
		src[in.Name] = src[compute.Color]
	}
	src["logo"] = src[compute.Color]
	check(t, load(t, chain("blend=with=logo:opacity=0"), compute.Options{}).Run(t.Context(), compute.Frames{}, src))
	check(t, load(t, chain("copy"), compute.Options{ExtraInputs: true}).Run(t.Context(), compute.Frames{}, src))
	wantError(t, load(t, chain("copy"), compute.Options{}).Run(t.Context(), compute.Frames{}, src), `no input "logo"`)
}

func TestUnrelatedPicturesHaveNoHistoryAndLeaveNone(t *testing.T) {
	const text = "autoexposure,motionblur,grain"
	l := compute.Layout{Size: image.Pt(8, 8), Format: compute.RGBA8}
	dark, bright := compute.NewFrame(l), compute.NewFrame(l)
	copy(dark.Planes[0].Pix, slices.Repeat([]byte{20, 20, 20, 255}, 64))
	copy(bright.Planes[0].Pix, slices.Repeat([]byte{220, 220, 220, 255}, 64))
	shared, twin := load(t, chain(text), compute.Options{}), load(t, chain(text), compute.Options{})
	run(t, shared, dark, l)
	run(t, twin, dark, l)

	unrelated, want := must(shared.Unrelated()), run(t, load(t, chain(text), compute.Options{}), bright, l)
	var started []*compute.Started
	results := []compute.Frames{{}, {}, {}}
	for i, src := range []compute.Frame{bright, dark, bright} {
		started = append(started, must(unrelated.Start(t.Context(), results[i], compute.Frames{compute.Color: src})))
	}
	for _, s := range started {
		check(t, s.Wait())
	}
	wantSame(t, "the first", results[0][compute.Color], want, 0)
	wantSame(t, "after a dark one", results[2][compute.Color], want, 0)
	wantSame(t, "the program's own next frame", run(t, shared, bright, l), run(t, twin, bright, l), 0)
}
