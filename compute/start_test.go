package compute_test

import (
	"context"
	"errors"
	"image"
	"strings"
	"sync"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/glsltest"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/spirv"
)

func TestStartedFramesAreWaitedForOnOtherGoroutines(t *testing.T) {
	build := chain("gaussian=1,motionblur")
	p, plain := load(t, build, compute.Options{}), load(t, build, compute.Options{})
	var waiters sync.WaitGroup
	for n := range 12 {
		l := compute.Layout{Size: image.Pt(19+n/3, 11), Format: []compute.Format{compute.RGBA8, compute.YUV420}[n/6]}
		src, dst := noise(l, uint64(n)), compute.Frames{}
		want := run(t, plain, src, l)
		started := must(p.Start(t.Context(), dst, compute.Frames{compute.Color: src}))
		clear(src.Planes[0].Pix)
		waiters.Go(func() {
			if err := errors.Join(started.Wait(), started.Wait()); err != nil {
				t.Error(err)
			}
			wantSame(t, "a started frame", dst[compute.Color], want, 0)
		})
	}
	waiters.Wait()
}

func TestAStartedFrameKeepsItsSlot(t *testing.T) {
	p, first := copying(t), compute.Frames{}
	started := must(p.Start(t.Context(), first, compute.Frames{compute.Color: noise(small, 1)}))
	wantSame(t, "a frame that is run meanwhile", run(t, p, noise(small, 2), small), noise(small, 2), 0)
	_, err := p.Stream(t.Context(), counting(1, anyRed))
	wantError(t, err, "yet to be waited for")
	check(t, started.Wait())
	wantSame(t, "the started frame", first[compute.Color], noise(small, 1), 0)

	for range 64 {
		started = must(p.Start(t.Context(), compute.Frames{}, first))
	}
	_, err = p.Start(t.Context(), compute.Frames{}, first)
	wantError(t, err, "room for 64")
	p.Close()
	if !errors.Is(started.Wait(), device.ErrClosed) {
		t.Errorf("waiting after Close gives %v", started.Wait())
	}
}

func TestMuchWorkIsSubmittedInParts(t *testing.T) {
	// It shows how many rows of groups it was dispatched with.
	counting := must(spirv.Parse("rows", glsltest.Compile(t, `
		layout(local_size_x = 8, local_size_y = 8) in;
		layout(binding = 1, rgba16f) writeonly uniform image2D target;
		void main() { imageStore(target, ivec2(gl_GlobalInvocationID), vec4(vec3(gl_NumWorkGroups.y) / 255.0, 1)); }`)))
	effects := chain(strings.Repeat("color=0.99,", 32) + "gaussian=1")
	build := func(g *compute.Graph) {
		effects(g)
		g.Output("rows", g.Node("rows", counting).Write("target", compute.Result{Like: g.Input(compute.Color)}))
	}
	l := compute.Layout{Size: image.Pt(1024, 1024), Alpha: compute.Opaque}
	src, want, got := compute.Frames{compute.Color: noise(l, 1)}, compute.Frames{}, compute.Frames{}
	if n := calls("vkQueueSubmit", func() { check(t, load(t, build, compute.Options{}).Run(t.Context(), want, src)) }); n != 1 {
		t.Errorf("little work takes %d submissions", n)
	}
	p := load(t, build, compute.Options{NoOptimize: true, Tuning: compute.GPU, Timing: true})

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var err error
	watch(func(command string) vk.Result {
		if command == "vkCmdDispatchBase" {
			cancel()
		}
		return vk.Success
	}, func() { err = p.Run(ctx, got, src) })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling within a step gives %v", err)
	}

	if n := calls("vkQueueSubmit", func() { check(t, p.Run(t.Context(), got, src)) }); n < 64 {
		t.Errorf("much work takes %d submissions", n)
	}
	wantSame(t, "the picture", got[compute.Color], want[compute.Color], 2)
	wantSame(t, "the rows", got["rows"], filled(l, []byte{128, 128, 128, 255}), 0)
	var timings compute.Timings
	p.Timings(&timings)
	if len(timings.Steps) != len(timings.Plan.Steps) {
		t.Errorf("%d steps were timed", len(timings.Steps))
	}
}

func TestOneDispatchOfALargeStillIsSplit(t *testing.T) {
	l := compute.Layout{Size: image.Pt(4000, 3000)}
	p, src := copying(t), filled(l, []byte{1, 2, 3, 4, 5, 6, 7})
	if n := calls("vkCmdDispatchBase", func() { wantSame(t, "the copy", run(t, p, src, l), src, 0) }); n == 0 {
		t.Error("it was dispatched whole")
	}
}

func TestEachDispatchHasALabel(t *testing.T) {
	p := load(t, chain("bloom"), compute.Options{})
	steps := len(must(p.Plan(compute.Layouts{compute.Color: small})).Steps)
	if n := calls("vkCmdBeginDebugUtilsLabelEXT", func() { run(t, p, noise(small, 1), small) }); n != steps {
		t.Errorf("%d labels for %d steps", n, steps)
	}
}

func TestAUsersLoopOnASmallFrameIsSubmittedInParts(t *testing.T) {
	l := compute.Layout{Size: image.Pt(16, 64), Alpha: compute.Opaque}
	for body, parts := range map[string]int{"v = 0.4;": 0, "for (int i = 0; i < turns; i++) v += 0.1;": 8} {
		module := must(spirv.Parse("heavy", glsltest.Compile(t, `
			layout(local_size_x = 8, local_size_y = 8) in;
			layout(binding = 1, rgba16f) writeonly uniform image2D target;
			layout(push_constant) uniform P { int turns; };
			void main() { float v = 0.0 * turns; `+body+` imageStore(target, ivec2(gl_GlobalInvocationID), vec4(v, v, v, 1)); }`)))
		p := load(t, func(g *compute.Graph) {
			like := compute.Result{Like: g.Input(compute.Color)}
			g.Output(compute.Color, g.Node("heavy", module).Set("turns", 4).Write("target", like))
		}, compute.Options{})
		var got compute.Frame
		submissions := calls("vkQueueSubmit", func() { got = run(t, p, noise(l, 1), l) })
		if submissions <= parts || parts == 0 && submissions > 1 {
			t.Errorf("%s takes %d submissions", body, submissions)
		}
		wantSame(t, body, got, filled(l, []byte{102, 102, 102, 255}), 0)
	}
}
