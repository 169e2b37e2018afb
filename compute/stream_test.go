package compute_test

import (
	"context"
	"errors"
	"io"
	"runtime"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

// counting is a stream of so many frames, each holding its number in red.
func counting(frames int, drain func(n int, red byte) error) compute.Stream {
	return compute.Stream{
		Inputs: compute.Layouts{compute.Color: small},
		Fill: func(_ context.Context, n int, in compute.Frames) error {
			if n == frames {
				return io.EOF
			}
			copy(in[compute.Color].Planes[0].Pix, []byte{byte(n), 0, 0, 255})
			return nil
		},
		Drain: func(_ context.Context, n int, out compute.Frames) error {
			return drain(n, out[compute.Color].Planes[0].Pix[0])
		},
	}
}

func anyRed(int, byte) error { return nil }

func TestEachFrameOfAStreamGetsItsOwnParameters(t *testing.T) {
	effect := &passes.Color{}
	p := load(t, passes.Chain{effect}.Build, compute.Options{})
	for _, inFlight := range []int{0, 1, 7} {
		s := counting(60, func(n int, red byte) error {
			if want := n * (1 + n%3); int(red) != want {
				t.Errorf("frame %d is %d, want %d", n, red, want)
			}
			return nil
		})
		// A brightness of 1 drops the effect, so the plan changes with frames in flight.
		s.InFlight, s.Tune = inFlight, func(n int) { effect.Brightness = passes.Set(float64(1 + n%3)); p.Update() }
		if stats := must(p.Stream(t.Context(), s)); stats.Frames != 60 {
			t.Errorf("%d frames", stats.Frames)
		}
	}
}

func TestHistoryRunsAlongAStream(t *testing.T) {
	want := 0.0
	stats := must(load(t, chain("motionblur"), compute.Options{}).Stream(t.Context(), counting(40, func(n int, red byte) error {
		if want = (want + float64(n)) / 2; float64(red) < want-0.51 || float64(red) > want+0.51 {
			t.Errorf("frame %d is %d, want %.2f", n, red, want)
		}
		return nil
	})))
	if stats.Frames != 40 {
		t.Errorf("%d frames", stats.Frames)
	}
}

func TestAStreamEndsWithItsCause(t *testing.T) {
	p, cause := copying(t), errors.New("the cause")
	at := func(frame int, then func() error) func(int, byte) error {
		return func(n int, _ byte) error {
			if n == frame {
				return then()
			}
			return nil
		}
	}
	stats, err := p.Stream(t.Context(), counting(-1, at(5, func() error { return cause })))
	if !errors.Is(err, cause) || stats.Frames != 5 {
		t.Errorf("a failed drain: %v after %d frames", err, stats.Frames)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := p.Stream(ctx, counting(-1, at(5, func() error { cancel(); return nil }))); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled stream: %v", err)
	}

	s := counting(-1, at(-1, nil))
	s.Fill = func(_ context.Context, n int, _ compute.Frames) error {
		return at(9, func() error { return cause })(n, 0)
	}
	if stats, err := p.Stream(t.Context(), s); !errors.Is(err, cause) || stats.Frames != 9 {
		t.Errorf("a failed fill: %v after %d frames", err, stats.Frames)
	}
}

func TestAWarmStreamAllocatesNothing(t *testing.T) {
	gputest.SkipUnderRace(t)
	dev := gputest.Open(t)
	effect := &passes.Color{}
	p := loadOn(t, dev, passes.Chain{effect, passes.Gaussian{Sigma: passes.Set(0.6)}, passes.MotionBlur{}}.Build,
		compute.Options{Timing: true})
	const warm, frames = 50, 450
	var memory [2]runtime.MemStats
	s := counting(frames, func(n int, _ byte) error {
		if n == warm || n == frames-warm {
			runtime.ReadMemStats(&memory[n/(frames-warm)])
		}
		return nil
	})
	s.Tune = func(n int) { effect.Brightness = passes.Set(2 + float64(n)/1000); p.Update() }
	must(p.Stream(t.Context(), s))
	// The runtime makes a few objects of its own as goroutines move between threads.
	if made := memory[1].Mallocs - memory[0].Mallocs; made > (frames-2*warm)/10 {
		t.Errorf("%d allocations in %d frames", made, frames-2*warm)
	}
}
