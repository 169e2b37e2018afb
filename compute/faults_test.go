package compute_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/testkit/discrete"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/passes"
)

// canFail reports whether a command returns a VkResult that vkfx must heed.
var canFail = regexp.MustCompile(
	`^vk(Create|Allocate|Bind|Map|Enumerate|Begin|End|Reset|QueueSubmit|WaitFor|GetQueryPoolResults|SetDebug|Flush|Invalidate)`,
).MatchString

var faults = map[vk.Result]error{
	vk.ErrorOutOfDeviceMemory: device.ErrOutOfMemory, vk.ErrorOutOfHostMemory: device.ErrOutOfMemory,
	vk.ErrorDeviceLost: device.ErrDeviceLost, vk.ErrorUnknown: device.ErrDriver,
}

// failEachCall runs work once for each call in it that can fail, failing that one,
// and requires the right error and as many objects destroyed as were made.
func failEachCall(t *testing.T, results []vk.Result, work func() error) {
	t.Helper()
	for n := 0; ; n++ {
		result, failed, calls, live := results[n%len(results)], "", 0, map[string]int{}
		var lock sync.Mutex
		var err error
		watch(func(command string) vk.Result {
			lock.Lock()
			defer lock.Unlock()
			if canFail(command) {
				// vkfx tries other memory when one kind is full, so all of it is.
				calls++
				if calls == n+1 || command == failed && strings.HasSuffix(command, "Memory") {
					failed = command
					return result
				}
			}
			if kind, ok := strings.CutPrefix(strings.Replace(command, "vkAllocateMemory", "vkCreateMemory", 1), "vkCreate"); ok {
				live[strings.Replace(kind, "ComputePipelines", "Pipeline", 1)]++
			} else if kind, ok := strings.CutPrefix(strings.Replace(command, "vkFreeMemory", "vkDestroyMemory", 1), "vkDestroy"); ok {
				live[kind]--
			}
			return vk.Success
		}, func() { err = work() })
		if failed == "" {
			if err != nil || n < 20 {
				t.Errorf("with no fault in %d calls: %v", n, err)
			}
			return
		}
		if !errors.Is(err, faults[result]) {
			t.Errorf("call %d, %s, gave %v, and the error was %v", n, failed, result, err)
		}
		// Destroying a null handle counts too, so only a surplus tells.
		maps.DeleteFunc(live, func(_ string, count int) bool { return count <= 0 })
		if len(live) > 0 {
			t.Errorf("call %d, %s, gave %v, and these were left: %v", n, failed, result, live)
		}
	}
}

// lookUp mixes the two entries of a table by each channel of a picture.
func lookUp(tb testing.TB, g *compute.Graph, img compute.Image, table *compute.Table) compute.Image {
	mixing := shader(tb, `layout(binding = 2) readonly buffer Table { vec4 ends[]; };
		vec4 mapPixel(vec4 c, ivec2 p) { return vec4(mix(ends[0].rgb, ends[1].rgb, c.rgb), c.a); }`, perPixel)
	return g.Node("table", mixing).ReadBuffer("Table", g.Table(table)).Map(img, compute.KeepsAlpha)
}

// everyResource needs a table, a history, a transient and a timer.
func everyResource(tb testing.TB) func(*compute.Graph) {
	return func(g *compute.Graph) {
		img := lookUp(tb, g, g.Input(compute.Color), identity)
		g.Output(compute.Color, passes.Chain{passes.MotionBlur{}, passes.MotionBlur{}}.Add(g, img))
	}
}

var identity = compute.NewTable([]mgl32.Vec3{{}, {1, 1, 1}})

func runAndStream(t *testing.T, dev *device.Device) error {
	p, err := compute.Load(dev, everyResource(t), compute.Options{Timing: true})
	if err != nil {
		return err
	}
	defer p.Close()
	if _, err := p.Process(t.Context(), must(noise(small, 0).Image())); err != nil {
		return err
	}
	s := counting(3, anyRed)
	s.InFlight = 2
	_, err = p.Stream(t.Context(), s)
	return err
}

func TestEachFailedCallFromOpenToClose(t *testing.T) {
	failEachCall(t, slices.Sorted(maps.Keys(faults)), func() error {
		dev, err := device.Open(device.Options{Device: os.Getenv("VKFX_DEVICE"), CacheDir: os.DevNull})
		if err != nil {
			return err
		}
		return errors.Join(runAndStream(t, dev), dev.Close())
	})
}

// Validation reports any object that is freed too early, or never.
func TestADeviceGoesOnAfterRunningOutOfMemory(t *testing.T) {
	dev := gputest.Open(t)
	check(t, runAndStream(t, dev))
	failEachCall(t, []vk.Result{vk.ErrorOutOfDeviceMemory}, func() error {
		err := runAndStream(t, dev)
		if left := gpu.Of(dev).Usage(); left.Objects > 0 || left.Bytes > 0 {
			t.Errorf("%+v is left after %v", left, err)
		}
		return err
	})
}

func TestEachFailedCallOfAHostsFrame(t *testing.T) {
	h := hosttest.New(t)
	src := h.NewImage(device.RGBA8, small.Size, device.CopySource).Upload([]byte{80})
	dst := h.NewImage(device.RGBA8, small.Size, device.CopyTarget)
	for n := 0; ; n++ {
		p, cmd, calls := loadForHost(t, h, everyResource(t)), h.Begin(0), 0
		var err error
		watch(func(command string) vk.Result {
			if canFail(command) {
				calls++
				if calls == n+1 || calls > n && strings.HasSuffix(command, "Memory") {
					return vk.ErrorOutOfDeviceMemory
				}
			}
			return vk.Success
		}, func() { err = p.Record(cmd, 0, writing(dst), reading(src)) })
		if calls <= n {
			check(t, err)
			return
		} else if !errors.Is(err, device.ErrOutOfMemory) {
			t.Fatalf("call %d: %v", n, err)
		}
		// Nothing was recorded, so the same command buffer can take another try.
		check(t, p.Record(cmd, 0, writing(dst), reading(src)))
		h.Submit(0)
		wantSame(t, "the second try", filled(small, dst.Download()), filled(small, []byte{80}), 0)
		p.Close()
	}
}

func TestALossOnTheThirdFrameEndsAStream(t *testing.T) {
	dev := gputest.Faulty(t)
	p, submits := loadOn(t, dev, chain("copy"), compute.Options{}), 0
	watch(func(command string) vk.Result {
		if command == "vkQueueSubmit" {
			submits++
			if submits == 3 {
				return vk.ErrorDeviceLost
			}
		}
		return vk.Success
	}, func() {
		for range 2 {
			if _, err := p.Stream(t.Context(), counting(-1, anyRed)); !errors.Is(err, device.ErrDeviceLost) {
				t.Errorf("got %v", err)
			}
		}
		p.Close()
	})
	if submits != 3 {
		t.Errorf("%d submits", submits)
	}
}

func TestStreamsOnEveryKindOfDiscreteGPU(t *testing.T) {
	const effects, frames = "gaussian=1,motionblur", 9
	layouts := []compute.Layout{{Size: image.Pt(700, 300)}, {Size: small.Size, Format: compute.YUV420}}
	want := map[compute.Layout][]compute.Frame{}
	for _, l := range layouts {
		p := load(t, chain(effects), compute.Options{})
		for n := range uint64(frames) {
			want[l] = append(want[l], run(t, p, noise(l, n), l))
		}
	}
	for _, kind := range []discrete.GPU{
		{}, {TransferQueues: 1}, {TransferQueues: 2, NoCached: true}, {TransferQueues: 2, HeapMiB: 3},
	} {
		t.Run(fmt.Sprintf("%+v", kind), func(t *testing.T) {
			kind.Use(t)
			dev := gputest.Open(t)
			if info := dev.Info(); info.Type != device.Discrete || info.TransferQueue != (kind.TransferQueues > 0) {
				t.Fatalf("the device is %+v", info)
			}
			for _, l := range layouts {
				p := loadOn(t, dev, chain(effects), compute.Options{})
				submissions := calls("vkQueueSubmit", func() {
					must(p.Stream(t.Context(), compute.Stream{
						Inputs: compute.Layouts{compute.Color: l}, Outputs: compute.Layouts{compute.Color: l},
						Fill: func(_ context.Context, n int, in compute.Frames) error {
							if n == frames {
								return io.EOF
							}
							return in[compute.Color].CopyFrom(noise(l, uint64(n)))
						},
						Drain: func(_ context.Context, n int, out compute.Frames) error {
							got := compute.NewFrame(l)
							err := got.CopyFrom(out[compute.Color])
							wantSame(t, fmt.Sprint(l.Format, " frame ", n), got, want[l][n], 1)
							return err
						},
					}))
				})
				if perFrame := 1 + 2*min(kind.TransferQueues, 1); submissions != perFrame*frames {
					t.Errorf("%d submissions, want %d a frame", submissions, perFrame)
				}
			}
		})
	}
}

func TestEachFailedCallOnADiscreteGPU(t *testing.T) {
	discrete.GPU{TransferQueues: 2}.Use(t)
	dev := gputest.Open(t)
	work := func() error {
		p, err := compute.Load(dev, chain("copy"), compute.Options{})
		if err != nil {
			return err
		}
		defer p.Close()
		_, err = p.Stream(t.Context(), counting(2, anyRed))
		return err
	}
	check(t, work())
	failEachCall(t, []vk.Result{vk.ErrorUnknown}, work)
}

func TestReadingBackPrefersCachedMemory(t *testing.T) {
	for _, full := range []bool{false, true} {
		discrete.GPU{NoCached: full}.Use(t)
		p := loadOn(t, gputest.Open(t), chain("copy"), compute.Options{})
		// The driver's cached memory is its only kind that is not coherent.
		cached := calls("vkInvalidateMappedMemoryRanges",
			func() { wantSame(t, "a copy", run(t, p, noise(small, 1), small), noise(small, 1), 0) }) > 0
		if cached == full {
			t.Errorf("cached memory is full: %v; it was used: %v", full, cached)
		}
	}
}
