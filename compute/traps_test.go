package compute_test

import (
	"context"
	"image"
	"io"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/passes"
)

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
	p, dst, opaque := load(t, chain("copy"), compute.Options{}), compute.Frames{}, small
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
	_, err := load(t, chain("copy"), compute.Options{}).Stream(t.Context(), compute.Stream{
		Inputs: compute.Layouts{compute.Color: small}, Outputs: compute.Layouts{"colour": small},
		Fill:  func(context.Context, int, compute.Frames) error { return io.EOF },
		Drain: func(context.Context, int, compute.Frames) error { return nil },
	})
	wantError(t, err, `"colour"`)
}

// After a failure every call returns a placeholder, which no effect may trip over.
func TestEveryEffectSurvivesAFailureInItsMiddle(t *testing.T) {
	l := compute.Layout{Size: image.Pt(64, 64)}
	inputs := compute.Layouts{compute.Color: l, passes.DepthInput: l, passes.MotionInput: l, "overlay": l}
	var stale compute.Image
	must(compute.Compile(func(g *compute.Graph) {
		stale = g.Input(compute.Color)
		g.Output(compute.Color, stale)
	}, inputs, compute.Options{}))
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
	inputs := compute.Layouts{compute.Color: small, passes.DepthInput: small, passes.MotionInput: small, passes.MaskInput: small}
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
	src, got, want := compute.Frames{compute.Color: noise(l, 1), passes.DepthInput: noise(l, 2)}, compute.Frames{}, compute.Frames{}
	check(t, load(t, chain(strings.Repeat("flip,fog=0.1,rotate=180,fog=0.1,", 6)+"copy"),
		compute.Options{}).Run(t.Context(), got, src))
	check(t, load(t, chain(strings.Repeat("fog=0.1,", 12)+"copy"), compute.Options{}).Run(t.Context(), want, src))
	wantSame(t, "the fog", got[compute.Color], want[compute.Color], 1)
}
