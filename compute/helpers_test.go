package compute_test

import (
	"image"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/passes"
)

var (
	tunings = []compute.Tuning{compute.CPU, compute.GPU}
	small   = compute.Layout{Size: image.Pt(19, 11)}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

// everyInput has all that a built-in effect may read, each made from its position in the list.
func everyInput[T any](input func(i int) T) map[string]T {
	all := map[string]T{compute.Color: input(0), "overlay": input(1)}
	for i, aux := range passes.AuxInputs() {
		all[aux.Name] = input(2 + i)
	}
	return all
}

func everyLayout(l compute.Layout) compute.Layouts {
	return everyInput(func(int) compute.Layout { return l })
}

func everyFrame(l compute.Layout) compute.Frames {
	return everyInput(func(i int) compute.Frame { return noise(l, uint64(i)) })
}

func chain(text string) func(*compute.Graph) { return must(passes.Parse(text)).Build }

func load(t *testing.T, build func(*compute.Graph), o compute.Options) *compute.Program {
	t.Helper()
	return loadOn(t, gputest.Shared(t), build, o)
}

func loadOn(tb testing.TB, dev *device.Device, build func(*compute.Graph), o compute.Options) *compute.Program {
	tb.Helper()
	p, err := compute.Load(dev, build, o)
	check(tb, err)
	tb.Cleanup(p.Close)
	return p
}

// run runs one frame into a new one with the format of out.
func run(t *testing.T, p *compute.Program, src compute.Frame, out compute.Layout) compute.Frame {
	t.Helper()
	dst := compute.Frames{compute.Color: {Layout: out}}
	check(t, p.Run(t.Context(), dst, compute.Frames{compute.Color: src}))
	return dst[compute.Color]
}

// filled returns a frame whose plane i repeats patterns[i].
func filled(l compute.Layout, patterns ...[]byte) compute.Frame {
	f := compute.NewFrame(l)
	for i, pattern := range patterns {
		for j := range f.Planes[i].Pix {
			f.Planes[i].Pix[j] = pattern[j%len(pattern)]
		}
	}
	return f
}

func noise(l compute.Layout, seed uint64) compute.Frame {
	return conform.Samples(l, rand.New(rand.NewPCG(seed, 3)))
}

// difference is the largest between the bytes of two unpadded frames.
func difference(a, b compute.Frame) (largest int) {
	for i, plane := range a.Planes {
		if len(plane.Pix) != len(b.Planes[i].Pix) {
			return 256
		}
		for j, v := range plane.Pix {
			d := int(v) - int(b.Planes[i].Pix[j])
			largest = max(largest, d, -d)
		}
	}
	return largest
}

func wantSame(t *testing.T, what string, got, want compute.Frame, slack int) {
	t.Helper()
	if d := difference(got, want); d > slack {
		t.Errorf("%s: off by %d; it starts %v, want %v", what, d, got.Planes[0].Pix[:4], want.Planes[0].Pix[:4])
	}
}

// watch shows every Vulkan call that work makes to see, which may fail it.
func watch(see func(command string) vk.Result, work func()) {
	vk.Intercept.Store(&see)
	defer vk.Intercept.Store(nil)
	work()
}

// calls counts the calls of one Vulkan command that work makes.
func calls(name string, work func()) int {
	var count atomic.Int64
	watch(func(command string) vk.Result {
		if command == name {
			count.Add(1)
		}
		return vk.Success
	}, work)
	return int(count.Load())
}

// withoutImports has the driver refuse the caller's memory during work.
func withoutImports(work func()) {
	watch(func(command string) vk.Result {
		if command == "vkGetMemoryHostPointerPropertiesEXT" {
			return vk.ErrorInvalidExternalHandle
		}
		return vk.Success
	}, work)
}

// runAll runs one frame, and returns all its outputs.
func runAll(t *testing.T, p *compute.Program, src compute.Frames) compute.Frames {
	t.Helper()
	dst := compute.Frames{}
	check(t, p.Run(t.Context(), dst, src))
	return dst
}

// copying loads a plain copy.
func copying(t *testing.T) *compute.Program { return load(t, chain("copy"), compute.Options{}) }
