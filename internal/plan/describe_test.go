package plan

import (
	"fmt"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/internal/pixel"
)

func TestStepsAreNamedForTheirEffects(t *testing.T) {
	var g sketch
	in := g.input("in", pixel.RGBA8)
	inline := g.color("inline", in)
	g.Nodes[inline].Inline = true
	g.output("passed", g.color("after", g.pass("blur", g.color("before", in), 1)))
	g.output("mapped", g.sum("b", g.color("", g.color("a", inline)), in))
	g.output("copied", in)
	dispatches, virtual := g.fused(gpu)
	resources, physical := assign(dispatches, virtual, false, gpu)
	var got []string
	for _, s := range describe(dispatches, virtual, resources, physical) {
		got = append(got, fmt.Sprint(s.Name, s.Loaded, s.Stored, s.Reads, s.Writes))
	}
	want := []string{"blur[before] [after] [0] [1]", "a+b[inline a b] [] [0] [2]", "copy[] [] [0] [3]"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
