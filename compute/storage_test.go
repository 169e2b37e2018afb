package compute_test

import (
	"image"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
)

// scoring shows a number in a storage buffer, after adding 1 to it and before doubling it.
func scoring(t *testing.T) func(*compute.Graph) {
	const block = "layout(binding = 2) buffer Score { uint score; };\n"
	changing := shader(t, block+`layout(push_constant) uniform P { uint times, plus; };
		vec4 effect(ivec2 p) {
			if (p == ivec2(0)) score = score * times + plus;
			return vec4(0);
		}`)
	showing := shader(t, block+"vec4 mapPixel(vec4 c, ivec2 p) { return vec4(vec3(score) / 255.0, 1); }", perPixel)
	return func(g *compute.Graph) {
		img := g.Input(compute.Color)
		change := func(s compute.Storage, times, plus float64) {
			g.Node("change", changing).Update("Score", s).Set("times", times).Set("plus", plus).
				Write("target", compute.Result{Like: img, Size: image.Pt(1, 1)})
		}
		score := g.Storage("score", 4)
		change(score, 1, 1)
		shown := g.Node("show", showing).Update("Score", score).Map(img, compute.KeepsAlpha)
		change(score, 2, 0)
		change(g.Storage("unseen", 4), 1, 1)
		g.Output(compute.Color, shown)
	}
}

func TestEveryPassWithALiveStorageBufferRunsInOrder(t *testing.T) {
	plan := must(compute.Compile(scoring(t), compute.Layouts{compute.Color: small}, compute.Options{}))
	if s := plan.Steps; len(s) != 3 || s[1].Name != "show" || !s[1].Barrier || !s[2].Barrier || plan.Bytes(compute.Stored) != 4 {
		t.Errorf("the steps are %+v", s)
	}
}

func TestAHostsStorageBufferSurvivesADiscardAndNotAReset(t *testing.T) {
	h := hosttest.New(t)
	p := loadForHost(t, h, scoring(t))
	src := reading(h.NewImage(device.RGBA8, small.Size, device.Sampled).Upload([]byte{255}))
	dst := h.NewImage(device.RGBA8, small.Size, device.Storage)
	for range 2 {
		for _, want := range []byte{1, 3, 7} {
			check(t, p.Record(h.Begin(0), 0, writing(dst), src))
			check(t, p.Discard(0))
			record(t, h, p, 1, writing(dst), src)
			if got := dst.Download()[0]; got != want {
				t.Errorf("got %d, want %d", got, want)
			}
		}
		p.Reset()
	}
}
