package compute_test

import (
	"bytes"
	"testing"

	"github.com/vkfx/vkfx/compute"
)

func TestAHistoryThatOnlyTheCPUReadsIsPublished(t *testing.T) {
	counter := shader(t, `layout(binding = 2) buffer Answer { uint answer; };
		vec4 effect(ivec2 p) { answer = 42u; return vec4(0); }`)
	p := load(t, func(g *compute.Graph) {
		img, history := g.Input(compute.Color), g.BufferHistory("answer", 4)
		n := g.Node("answer", counter)
		n.Write("target", compute.Result{Like: img})
		g.RememberBuffer(history, n.WriteBuffer("Answer", 4))
		g.Publish(history)
		g.Output(compute.Color, img)
	}, compute.Options{})
	run(t, p, noise(small, 1), small)
	got := make([]byte, 4)
	if p.Published("answer", got); !bytes.Equal(got, word(42)) {
		t.Errorf("got %v", got)
	}
}
