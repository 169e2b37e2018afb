package compute_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"math"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/passes"
	"github.com/vkfx/vkfx/spirv"
)

const building = "vkCreateComputePipelines"

// builds counts the pipelines that are built during work.
func builds(work func()) int { return calls(building, work) }

func bytesOf(m *spirv.Module) []byte { return must(binary.Append(nil, binary.LittleEndian, m.Code())) }

func TestEveryEffectLinksToValidCodeWithNoConstants(t *testing.T) {
	seen := map[string]bool{}
	for i, effect := range passes.All() {
		for j, tuning := range tunings {
			l := compute.Layout{
				Size: image.Pt(640, 1400), Format: [...]compute.Format{compute.RGBA8, compute.YUV420, compute.RGBA32F}[(i+j)%3],
			}
			inputs := everyLayout(l)
			plan := must(compute.Compile(must(demo.Example(effect.Example)).Build, inputs, compute.Options{Tuning: tuning}))
			for _, step := range plan.Steps {
				m := must(step.Module())
				code := bytesOf(m)
				if seen[string(code)] {
					continue
				}
				seen[string(code)] = true
				validate := exec.Command("spirv-val", "--target-env", "vulkan1.1", "-")
				validate.Stdin = bytes.NewReader(code)
				if out, err := validate.CombinedOutput(); err != nil || len(m.Constants) > 0 {
					t.Errorf("%s in %s: %v, with the constants %v\n%s", step.Name, effect.Example, err, m.Constants, out)
				}
			}
		}
	}
}

func TestAnimatingAGaussianBuildsFewPipelines(t *testing.T) {
	for _, tuning := range tunings {
		blur := &passes.Gaussian{}
		p, src := loadOn(t, gputest.Open(t), passes.Chain{blur}.Build, compute.Options{Tuning: tuning}), noise(small, 1)
		count := builds(func() {
			for frame := range 240 {
				blur.Sigma = passes.Set(30 - math.Abs(float64(frame-120))/4)
				p.Update()
				run(t, p, src, small)
			}
		})
		if count < 3 || count > 12 {
			t.Errorf("%v: %d pipelines", tuning, count)
		}
		blur.Sigma = passes.Set(1.0)
		p.Update()
		wantSame(t, "against a steady blur", run(t, p, src, small),
			run(t, load(t, chain("gaussian=1"), compute.Options{Tuning: tuning}), src, small), 1)
	}
}

func TestAnimatingAZoomOnVideoBuildsFewPipelines(t *testing.T) {
	l := compute.Layout{Size: image.Pt(96, 54), Format: compute.NV12}
	zoom := chain("crop=0/0/96/54@1..33/20/30/17@90,scale=60:height=34")
	p, src := loadOn(t, gputest.Open(t), zoom, compute.Options{}), noise(l, 1)
	count := builds(func() {
		for range 90 {
			check(t, p.Run(t.Context(), compute.Frames{}, compute.Frames{compute.Color: src}))
		}
	})
	if count < 2 || count > 14 {
		t.Errorf("%d pipelines", count)
	}
}

func TestReloadingAShaderLeaksNoPipeline(t *testing.T) {
	const mark = 0.123
	code := bytesOf(shader(t, "vec4 mapPixel(vec4 c, ivec2 p) { return vec4(vec3(0.123), 1); }", perPixel))
	var m *spirv.Module
	dev := gputest.Open(t)
	p := loadOn(t, dev, func(g *compute.Graph) {
		g.Output(compute.Color, g.Node("mine", m).Map(g.Input(compute.Color), compute.KeepsAlpha))
	}, compute.Options{})
	for i := range 500 {
		m = must(spirv.Parse("mine", bytes.Replace(code, word(math.Float32bits(mark)), word(math.Float32bits(float32(i)/255)), 1)))
		p.Update()
		got, held := run(t, p, noise(small, 0), small).Planes[0].Pix[0], gpu.Of(dev).Usage().Pipelines
		if int(got) != min(i, 255) || held > 2 {
			t.Fatalf("version %d gave %d, with %d pipelines held", i, got, held)
		}
	}
	p.Close()
	if gpu.Of(dev).Usage().Pipelines != 0 {
		t.Errorf("closing left %+v", gpu.Of(dev).Usage())
	}
}

func TestGoroutinesPrepareGraphsSoThatNoRecordCompiles(t *testing.T) {
	h := hosttest.New(t)
	dst := writing(h.NewImage(device.RGBA8, small.Size, anyUsage))
	src := reading(h.NewImage(device.RGBA8, small.Size, anyUsage).Upload([]byte{9}))
	looks := []func(*compute.Graph){chain("copy"), chain("motionblur,fxaa"), chain("gaussian=1"), chain("gaussian=2")}
	look := looks[0]
	p := loadForHost(t, h, func(g *compute.Graph) { look(g) })
	var all sync.WaitGroup
	for _, build := range looks {
		all.Go(func() {
			prepared, err := p.Prepare(t.Context(), build, dst, src)
			t.Cleanup(prepared.Close)
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	count := builds(func() {
		for frame := range 3 * len(looks) {
			look = looks[frame/3]
			p.Update()
			h.Finish()
			record(t, h, p, 0, dst, src)
		}
	})
	if count != 0 {
		t.Errorf("recording built %d pipelines", count)
	}
	_, err := p.Prepare(t.Context(), chain("dof"), dst, src)
	wantError(t, err, `"depth" is missing`)
}

func TestGoroutinesBuildWhileTheOldGraphIsRecorded(t *testing.T) {
	h := hosttest.New(t)
	out := h.NewImage(device.RGBA8, small.Size, anyUsage)
	src := reading(h.NewImage(device.RGBA8, small.Size, anyUsage).Upload([]byte{40, 40, 40, 255}))
	look := chain("color=2")
	p := loadOn(t, h.Device, func(g *compute.Graph) { look(g) }, compute.Options{Slots: 1, Background: true})
	t.Cleanup(h.Finish)
	// frame returns the red that was recorded, or 0 for nothing.
	frame := func() byte {
		err := p.Record(h.Begin(0), 0, writing(out), src)
		h.Submit(0)
		if errors.Is(err, compute.ErrNotReady) {
			return 0
		}
		check(t, err)
		return out.Download()[0]
	}
	var seen []byte
	for _, next := range []string{"color=2", "color=3,boxblur"} {
		look = chain(next)
		p.Update()
		gate := make(chan struct{})
		watch(func(command string) vk.Result {
			if command == building {
				<-gate
			}
			return vk.Success
		}, func() {
			seen = append(seen, frame(), frame())
			close(gate)
		})
		for start := time.Now(); p.Waiting() && time.Since(start) < time.Minute; time.Sleep(time.Millisecond) {
			frame()
		}
		seen = append(seen, frame())
	}
	if want := []byte{0, 0, 80, 80, 80, 120}; !slices.Equal(seen, want) {
		t.Errorf("got %v, want %v", seen, want)
	}
}
