package compute_test

import (
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/passes"
)

// part returns a rectangle of a frame of four bytes a pixel, as a frame with no padding.
func part(f compute.Frame, r image.Rectangle) compute.Frame {
	view := f
	view.Size, view.Planes[0].Pix = r.Size(), f.Planes[0].Pix[r.Min.Y*f.Planes[0].Stride+4*r.Min.X:]
	own := compute.NewFrame(view.Layout)
	return must(own, own.CopyFrom(view))
}

func within(images compute.HostImages, r image.Rectangle) compute.HostImages {
	for name, img := range images {
		img.Rect = r
		images[name] = img
	}
	return images
}

func makesNothing(t *testing.T, what string, work func()) {
	t.Helper()
	watch(func(command string) vk.Result {
		if strings.HasPrefix(command, "vkCreate") || strings.HasPrefix(command, "vkAllocate") {
			t.Errorf("%s: %s is called", what, command)
		}
		return vk.Success
	}, work)
}

var (
	wholeLayout = compute.Layout{Size: image.Pt(96, 63), Alpha: compute.DataAlpha}
	untouched   = []byte{1, 2, 3, 4}
)

// wantOnly checks that an output holds a picture in a rectangle, and is untouched elsewhere.
func wantOnly(t *testing.T, what string, dst *hosttest.Image, r image.Rectangle, picture compute.Frame) {
	t.Helper()
	l := compute.Layout{Size: dst.Size()}
	want := filled(l, untouched)
	for y := range r.Dy() {
		copy(want.Planes[0].Pix[4*((r.Min.Y+y)*l.Size.X+r.Min.X):], picture.Planes[0].Pix[4*y*r.Dx():][:4*r.Dx()])
	}
	wantSame(t, what, filled(l, dst.Download()), want, 1)
}

func TestEveryEffectKeepsToARectangleThatChanges(t *testing.T) {
	h, random := hosttest.New(t), rand.New(rand.NewPCG(1, 2))
	frames, src := everyFrame(wholeLayout), compute.HostImages{}
	for name := range frames {
		img := h.NewImage(device.RGBA8, wholeLayout.Size, device.Sampled).Upload(frames[name].Planes[0].Pix)
		src[name] = reading(img)[compute.Color]
	}
	target := h.NewImage(device.RGBA8, image.Pt(400, 300), device.Storage)
	for i, effect := range passes.All() {
		build, o := must(demo.Example(effect.Example)).Build, compute.Options{Tuning: tunings[i%2]}
		plain := load(t, build, o)
		o.Slots = 1
		p := loadOn(t, h.Device, build, o)
		for frame := range 6 {
			// At these heights, hdrbloom has the whole image's levels anyway.
			r := image.Rect(random.IntN(20), random.IntN(12), 70+random.IntN(27), 46+random.IntN(18))
			given, layouts := compute.Frames{}, compute.Layouts{}
			for name, f := range frames {
				given[name] = part(f, r)
				layouts[name] = given[name].Layout
			}
			size := must(compute.Compile(build, layouts, o)).Layouts(compute.Output)[compute.Color].Size
			to := image.Rectangle{Max: size}.Add(image.Pt(frame, 7))
			dst := compute.HostImages{
				compute.Color: {Image: target.Upload(untouched).Image, Before: hosttest.Uploaded, After: hosttest.ToDownload, Rect: to},
			}
			switch {
			case frame < 2:
				record(t, h, p, 0, dst, within(src, r))
			case frame < 5:
				makesNothing(t, effect.Example, func() { record(t, h, p, 0, dst, within(src, r)) })
			default:
				p.Reset()
				p.SetClock(compute.Clock{})
				record(t, h, p, 0, dst, within(src, r))
				wantOnly(t, effect.Example, target, to, runAll(t, plain, given)[compute.Color])
			}
		}
		h.Finish()
	}
}

func TestRectanglesOfLevelsAndLayersThatMustBeCopied(t *testing.T) {
	h, in := hosttest.New(t), noise(wholeLayout, 1)
	from, to := image.Rect(3, 5, 40, 30), image.Rect(50, 20, 87, 45)
	want := run(t, load(t, chain("boxblur=2"), compute.Options{}), part(in, from), compute.Layout{Alpha: compute.DataAlpha})
	for _, usage := range []device.ImageUsage{anyUsage, device.CopySource | device.CopyTarget} {
		src := h.NewPart(device.HostImage{
			Format: device.RGBA8, Size: wholeLayout.Size.Mul(4), Usage: usage, Level: 2, Layer: 1,
		}).Upload(in.Planes[0].Pix)
		dst := h.NewPart(device.HostImage{
			Format: device.RGBA8, Size: wholeLayout.Size.Mul(2), Usage: usage, Level: 1, Layer: 3,
		}).Upload(untouched)
		written := compute.HostImages{
			compute.Color: {Image: dst.Image, Before: hosttest.Uploaded, After: hosttest.ToDownload, Rect: to},
		}
		p := loadForHost(t, h, chain("boxblur=2"))
		record(t, h, p, 0, written, within(reading(src), from))
		wantOnly(t, "a level of a layer", dst, to, want)
		wantError(t, p.Record(h.Begin(1), 1, written, within(reading(src), from.Add(image.Pt(60, 0)))), "not within its 96x63 image")
		wantError(t, p.Record(h.Begin(1), 1, written, within(reading(src), from.Inset(1))), "its image or rectangle is 37x25")
	}
}

func TestWrapRefusesWhatItCannotUse(t *testing.T) {
	h := hosttest.New(t)
	for text, img := range map[string]device.HostImage{
		"multisampled, with 4 samples": {Samples: 4}, "level 5": {Level: 5}, "layer -1": {Layer: -1},
	} {
		img.Handle, img.Format, img.Size, img.Usage = 1, device.RGBA8, small.Size, anyUsage
		_, err := h.Device.Wrap(img)
		wantError(t, err, text)
	}
}

func TestTheEngineStackResizesWithoutAllocating(t *testing.T) {
	h, size := hosttest.New(t), image.Pt(320, 1100)
	src := compute.HostImages{}
	for name, format := range map[string]device.Format{
		compute.Color: device.RGBA16F, passes.DepthInput: device.R32F, passes.MotionInput: device.RG16F,
	} {
		src[name] = reading(h.NewImage(format, size, device.Sampled).Upload([]byte{0, 0x3c}))[compute.Color]
	}
	dst, frame := writing(h.NewImage(device.RGBA8, size, device.Storage)), 0
	p := loadForHost(t, h, passes.Chain{
		must(passes.ReadPreset("engine")), must(passes.Parse("dof=2:aperture=0.012,scale=320:height=1100")),
	}.Build)
	next := func() int {
		frame++
		check(t, p.Record(h.Begin(0), 0, dst, within(src, image.Rect(0, 0, 320-frame*37%160, 1100-frame*211%550))))
		return 0
	}
	h.Submit(next())
	h.Submit(next())
	makesNothing(t, "the stack", func() { h.Submit(next()) })
	if _, ok := passes.Exposure(p); !ok {
		t.Error("no exposure has arrived")
	}
	gputest.SkipUnderRace(t)
	if made := testing.AllocsPerRun(50, func() { check(t, p.Discard(next())); passes.Exposure(p) }); made > 0 {
		t.Errorf("%v allocations a frame", made)
	}
}

func TestAHistoryOutlivesAChangeOfRectangle(t *testing.T) {
	h := hosttest.New(t)
	p, dst := loadForHost(t, h, chain("motionblur=0.5")), h.NewImage(device.RGBA8, wholeLayout.Size, device.Storage)
	for i, r := range []image.Rectangle{image.Rect(0, 0, 30, 20), image.Rect(9, 9, 90, 60), image.Rect(1, 1, 9, 9)} {
		src := h.NewImage(device.RGBA8, wholeLayout.Size, device.Sampled).Upload([]byte{[]byte{200, 0, 0}[i]})
		record(t, h, p, 0, within(writing(dst), r), within(reading(src), r))
		got := part(filled(wholeLayout, dst.Download()), r)
		wantSame(t, r.String(), got, filled(got.Layout, []byte{200 >> i, 200 >> i, 200 >> i, []byte{200, 0, 0}[i]}), 0)
	}
}

func TestViewsKeepTheirOwnHistories(t *testing.T) {
	h := hosttest.New(t)
	blur, seen := chain("motionblur=0.5"), [2]bool{}
	p := loadForHost(t, h, func(g *compute.Graph) { seen[g.View()] = true; blur(g) })
	dst := h.NewImage(device.RGBA8, small.Size, device.Storage)
	show := func(view int, value, want byte) {
		t.Helper()
		src := h.NewImage(device.RGBA8, small.Size, device.Sampled).Upload([]byte{value})
		record(t, h, must(p.View(view)), 0, writing(dst), reading(src))
		if got := dst.Download()[0]; got != want {
			t.Errorf("view %d shows %d, want %d", view, got, want)
		}
	}
	show(0, 200, 200)
	if built := builds(func() { show(1, 40, 40) }); built > 0 || !seen[1] {
		t.Errorf("the second view built %d pipelines, and the builder saw %v", built, seen)
	}
	show(0, 100, 150)
	must(p.View(0)).Reset()
	show(1, 80, 60)
	show(0, 10, 10)
	p.Reset()
	show(1, 8, 8)
	view := must(p.View(1))
	if view.Clock().Frame != 3 {
		t.Errorf("after three frames, the view's clock is %+v", view.Clock())
	}
	p.Close()
	wantError(t, view.Record(h.Begin(0), 0, writing(dst), reading(dst)), "after Close")
}

func TestTAAFindsItsHistoryAfterAChangeOfRectangle(t *testing.T) {
	h := hosttest.New(t)
	p, dst := loadForHost(t, h, chain("taa=0.5")), h.NewImage(device.RGBA8, wholeLayout.Size, device.Storage)
	still := reading(h.NewImage(device.RG16F, wholeLayout.Size, device.Sampled).Upload([]byte{0}))[compute.Color]
	// The first frame is white on its right. The second is stripes, which let any history through.
	for i, width := range []int{40, 80} {
		r, row := image.Rect(0, 0, width, 9), make([]byte, 4*wholeLayout.Size.X)
		for x := range row {
			if i == 0 && x/4 >= width/2 || i == 1 && x/4%2 == 1 {
				row[x] = 255
			}
		}
		src := reading(h.NewImage(device.RGBA8, wholeLayout.Size, device.Sampled).Upload(row))
		src[passes.MotionInput] = still
		record(t, h, p, 0, within(writing(dst), r), within(src, r))
	}
	if got := dst.Download(); got[4*30] != 0 || got[4*50] != 188 || got[4*31] != 188 {
		t.Errorf("columns 30, 31 and 50 are %d, %d and %d", got[4*30], got[4*31], got[4*50])
	}
}
