package compute_test

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/passes"
)

func TestEveryEffectRecordsAsItRuns(t *testing.T) {
	h := hosttest.New(t)
	l := compute.Layout{Size: image.Pt(48, 40), Alpha: compute.DataAlpha}
	frames := everyFrame(l)
	src := compute.HostImages{}
	for name, f := range frames {
		src[name] = reading(h.NewImage(device.RGBA8, l.Size, device.Sampled).Upload(f.Planes[0].Pix))[compute.Color]
	}
	for _, effect := range passes.All() {
		build := must(demo.Example(effect.Example)).Build
		want := runAll(t, load(t, build, compute.Options{}), frames)
		dst := h.NewImage(device.RGBA8, want[compute.Color].Size, device.Storage)
		record(t, h, loadForHost(t, h, build), 0, writing(dst), src)
		wantSame(t, effect.Example, filled(want[compute.Color].Layout, dst.Download()), want[compute.Color], 1)
	}
}

func TestAHostsDeviceIsNeverSubmittedToOrWaitedOn(t *testing.T) {
	h := hosttest.New(t)
	src, dst := h.NewImage(device.RGBA8, small.Size, anyUsage).Upload([]byte{1}), h.NewImage(device.RGBA8, small.Size, anyUsage)
	cmd, calls := h.Begin(0), map[string]int{}
	watch(func(command string) vk.Result { calls[command]++; return vk.Success }, func() {
		dev := must(device.Import(h.Handles))
		p := must(compute.Load(dev, chain("motionblur"), compute.Options{Slots: 1}))
		wantError(t, p.Record(cmd, 0, writing(dst), reading(src)), "another device")
		p.Close()
		check(t, dev.Close())
		check(t, loadForHost(t, h, chain("motionblur")).Record(cmd, 0, writing(dst), reading(src)))
	})
	for _, command := range []string{
		"vkQueueSubmit", "vkDeviceWaitIdle", "vkWaitForFences", "vkDestroyDevice", "vkDestroyInstance",
	} {
		if calls[command] > 0 || calls["vkCmdDispatch"] != 1 {
			t.Errorf("%s is among %v", command, calls)
		}
	}
}

func TestResizesAndChangesInFlightLeakNothing(t *testing.T) {
	h := hosttest.New(t)
	gain, blur := &passes.Color{}, &passes.BoxBlur{}
	p := loadForHost(t, h, passes.Chain{gain, blur, passes.MotionBlur{}}.Build)
	var held [hosttest.Slots][2]*hosttest.Image
	var afterFirstCycle gpu.Usage
	const cycle = 12
	for frame := range 17 * cycle {
		slot, size := frame%hosttest.Slots, image.Pt(20+frame%cycle, 40-frame%4)
		h.Wait(slot)
		if held[slot][0] != nil {
			held[slot][0].Destroy()
			held[slot][1].Destroy()
		}
		held[slot] = [2]*hosttest.Image{
			h.NewImage(device.RGBA8, size, device.Sampled), h.NewImage(device.BGRA8, size, device.CopyTarget),
		}
		src := reading(held[slot][0])
		if frame < hosttest.Slots || frame >= 17*cycle-hosttest.Slots {
			held[slot][0].Upload([]byte{50})
		} else {
			// Uploading would wait, so the host only gives the image its layout.
			var c gpu.Commands
			c.Attach(gpu.Of(h.Device), h.Begin(slot))
			c.Acquire([]gpu.Transition{{Image: held[slot][0].Image}})
			src[compute.Color] = compute.HostImage{Image: held[slot][0].Image, Before: device.General}
			h.Submit(slot)
		}
		gain.Brightness, blur.Radius = passes.Set(2+float64(frame%cycle)/11), passes.Set(frame%2)
		p.Update()
		record(t, h, p, slot, writing(held[slot][1]), src)
		if frame == 2*cycle-1 {
			afterFirstCycle = gpu.Of(h.Device).Usage()
		}
	}
	if got := held[2][1].Download()[:4]; string(got) != string([]byte{150, 150, 150, 50}) {
		t.Errorf("the last frame is %v", got)
	}
	if now := gpu.Of(h.Device).Usage(); now != afterFirstCycle {
		t.Errorf("the device went from %+v to %+v", afterFirstCycle, now)
	}
	p.Close()
	if gpu.Of(h.Device).Usage().Objects != 2*hosttest.Slots || gpu.Of(h.Device).Usage().Bytes != 0 {
		t.Errorf("%+v is left, with %d wrapped images", gpu.Of(h.Device).Usage(), 2*hosttest.Slots)
	}
}

func TestDiscardRestoresHistoryAndUploads(t *testing.T) {
	h := hosttest.New(t)
	inverse := compute.NewTable([]mgl32.Vec3{{1, 1, 1}, {}})
	frames := map[int]bool{}
	p := loadForHost(t, h, func(g *compute.Graph) {
		frames[g.Clock().Frame] = true
		g.Output(compute.Color, passes.MotionBlur{}.Add(g, lookUp(t, g, g.Input(compute.Color), inverse)))
	})
	dst := h.NewImage(device.RGBA8, small.Size, device.Storage)
	grey := func(v byte) compute.HostImages {
		return reading(h.NewImage(device.RGBA8, small.Size, device.Sampled).Upload([]byte{255 - v}))
	}
	for _, want := range [][2]byte{{200, 200}, {100, 150}, {50, 100}} {
		for slot := range 2 {
			check(t, p.Record(h.Begin(slot), slot, writing(dst), grey(7)))
		}
		wantError(t, p.Discard(0), "newest")
		check(t, p.Discard(1))
		check(t, p.Discard(0))
		clear(frames)
		record(t, h, p, 1, writing(dst), grey(want[0]))
		if got := dst.Download()[0]; got != want[1] {
			t.Errorf("got %d, want %d", got, want[1])
		}
	}
	if len(frames) != 1 || !frames[2] {
		t.Errorf("the third frame was numbered %v", frames)
	}
}

// tenPasses returns what records the next frame of a ten-pass chain, with a changed
// parameter and another target.
func tenPasses(tb testing.TB, h *hosttest.Host) (p *compute.Program, next func() (slot int)) {
	gain := &passes.Color{}
	rest := must(passes.Parse("bloom=iterations=1,gaussian=0.6,edge,boxblur,motionblur,sharpen,aberration,tonemap,grain"))
	p = loadForHost(tb, h, passes.Chain{gain, rest}.Build)
	src, dst := reading(h.NewImage(device.RGBA16F, small.Size, device.Sampled).Upload([]byte{0, 0x38})), compute.HostImages{}
	targets := []*hosttest.Image{
		h.NewImage(device.BGRA8SRGB, small.Size, device.CopyTarget), h.NewImage(device.BGRA8SRGB, small.Size, device.CopyTarget),
	}
	frame := 0
	next = func() int {
		frame++
		gain.Brightness = passes.Set(2 + float64(frame%7))
		p.Update()
		dst[compute.Color] = compute.HostImage{Image: targets[frame%2].Image, After: hosttest.ToDownload}
		if err := p.Record(h.Begin(frame%hosttest.Slots), frame%hosttest.Slots, dst, src); err != nil {
			tb.Fatal(err)
		}
		return frame % hosttest.Slots
	}
	for range 3 * hosttest.Slots {
		h.Submit(next())
	}
	return p, next
}

func TestAWarmRecordingMakesNothing(t *testing.T) {
	h := hosttest.New(t)
	p, next := tenPasses(t, h)
	var timings compute.Timings
	p.Timings(&timings)
	if timings.Total() <= 0 || len(timings.Steps) != len(timings.Plan.Steps) {
		t.Errorf("the timings are %v", timings.Steps)
	}
	makesNothing(t, "a warm frame", func() { h.Submit(next()) })

	gputest.SkipUnderRace(t)
	if made := testing.AllocsPerRun(20, func() { check(t, p.Discard(next())); p.Timings(&timings) }); made > 0 {
		t.Errorf("%v allocations a frame", made)
	}
}

func BenchmarkRecordTenPasses(b *testing.B) {
	owner := must(device.Open(device.Options{}))
	b.Cleanup(func() { check(b, owner.Close()) })
	p, next := tenPasses(b, hosttest.On(b, owner))
	b.ReportAllocs()
	for b.Loop() {
		if err := p.Discard(next()); err != nil {
			b.Fatal(err)
		}
	}
}
