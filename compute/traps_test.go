package compute_test

import (
	"context"
	"errors"
	"image"
	"io"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/passes"
	"github.com/vkfx/vkfx/spirv"
)

func TestAskingForAPlanLeavesHistoryAlone(t *testing.T) {
	p := load(t, chain("motionblur=0.5"), compute.Options{})
	run(t, p, filled(small, []byte{200, 200, 200, 255}), small)
	other := compute.Layouts{compute.Color: {Size: image.Pt(64, 64), Format: compute.YUV420}}
	must(p.Plan(other))
	must(p.Outputs(other))
	wantSame(t, "the next frame", run(t, p, filled(small, []byte{0, 0, 0, 255}), small), filled(small, []byte{100, 100, 100, 255}), 0)
}

func TestAReusedDestinationSaysWhatItHoldsNow(t *testing.T) {
	p, dst, opaque := load(t, chain("copy"), compute.Options{}), compute.Frames{}, small
	opaque.Alpha = compute.Opaque
	for _, src := range []compute.Frame{filled(opaque, []byte{9, 9, 9, 255}), filled(small, []byte{9, 9, 9, 100}), filled(opaque, []byte{255})} {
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

func TestSettingHookedChangesNothing(t *testing.T) {
	m := must(spirv.Parse("mine", bytesOf(shader(t, "vec4 effect(ivec2 p) { return pixel(p); }"))))
	m.Hooked = true
	p := load(t, func(g *compute.Graph) {
		g.Output(compute.Color, g.Dispatch(compute.Pass{Kernel: m, Reads: [4]compute.Image{g.Input(compute.Color)}}))
	}, compute.Options{})
	wantSame(t, "the copy", run(t, p, noise(small, 1), small), noise(small, 1), 0)
}

func TestEveryEffectSurvivesAFailureInItsMiddle(t *testing.T) {
	hdr := compute.Layout{Size: small.Size, Format: compute.YUV444, Transfer: compute.HDRVideo}
	failures := 0
	for _, effect := range passes.All() {
		for _, inputs := range []compute.Layouts{{compute.Color: hdr}, {compute.Color: hdr, passes.DepthInput: small, "overlay": hdr}} {
			if _, err := compute.Compile(must(demo.Example(effect.Example)).Build, inputs, compute.Options{Linear: true}); errors.Is(err, compute.ErrHDRVideo) {
				failures++
			}
		}
	}
	if failures < len(passes.All()) {
		t.Errorf("only %d graphs failed", failures)
	}
}

func TestNoInputOfHDRVideoIsMadeLinear(t *testing.T) {
	hdr := compute.Layout{Size: small.Size, Format: compute.YUV444, Transfer: compute.HDRVideo}
	for _, c := range []struct {
		chain  string
		linear bool
	}{{"blend", true}, {"blend,tonemap", false}, {"blend,gaussian,hdrbloom", false}} {
		_, err := compute.Compile(must(passes.Parse(c.chain)).Build, compute.Layouts{compute.Color: small, "overlay": hdr}, compute.Options{Linear: c.linear})
		if !errors.Is(err, compute.ErrHDRVideo) {
			t.Errorf("%s: got %v", c.chain, err)
		}
	}
}
