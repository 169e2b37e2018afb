package plan

import (
	"fmt"
	"testing"

	"github.com/vkfx/vkfx/internal/knob"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/spv"
)

func TestWhereOperationsGo(t *testing.T) {
	for want, build := range map[string]func(g *sketch, in Ref) Ref{
		"[map]":                    func(_ *sketch, in Ref) Ref { return in },
		"a b [map]":                func(g *sketch, in Ref) Ref { return g.color("b", g.color("a", in)) },
		"a [sharpen] b":            func(g *sketch, in Ref) Ref { return g.color("b", g.pass("", g.color("a", in), 4)) },
		"[sharpen] a | [sharpen]":  func(g *sketch, in Ref) Ref { return g.pass("", g.color("a", g.pass("", in, 1)), 1) },
		"many [map] | [sharpen]":   func(g *sketch, in Ref) Ref { return g.pass("", g.color("many", in), manyLoads+1) },
		"costly [map] | [sharpen]": func(g *sketch, in Ref) Ref { return g.pass("", g.sum("costly", in, in), 2) },
		"[sharpen] | self [map]":   func(g *sketch, in Ref) Ref { p := g.pass("", in, 1); return g.sum("self", p, p) },
		"[sharpen] | [sharpen] last": func(g *sketch, in Ref) Ref {
			p := g.pass("", in, 1)
			return g.sum("last", g.pass("", in, 1), p)
		},
		// The first pass cannot read what the second has yet to write.
		"[sharpen] | [sharpen] | first [map]": func(g *sketch, in Ref) Ref {
			return g.sum("first", g.pass("", in, 1), g.pass("", in, 1))
		},
		"[sharpen] h a": func(g *sketch, in Ref) Ref {
			return g.sum("a", g.remember(0, g.pass("", in, 1)), g.history(0))
		},
	} {
		var g sketch
		g.output("out", build(&g, g.input("in", pixel.RGBA8)))
		if dispatches, _ := g.fused(gpu); spell(dispatches) != want {
			t.Errorf("got %s, want %s", spell(dispatches), want)
		}
	}
}

func TestWithoutOptimizingEachOperationHasADispatch(t *testing.T) {
	var g sketch
	g.output("out", g.color("b", g.pass("", g.color("a", g.input("in", pixel.RGBA8)), 1)))
	if dispatches, _ := g.fused(Target{}); spell(dispatches) != "[map] a | [sharpen] | [map] b" {
		t.Errorf("got %s", spell(dispatches))
	}
}

func TestFusingStaysWithinEveryDevicesLimits(t *testing.T) {
	software := Target{Optimize: true, Knobs: knob.Values{CPU: true}, Software: true, StorageBuffer: 1 << 27}
	for _, target := range []Target{gpu, software} {
		var g sketch
		img := g.pass("", g.input("in", pixel.RGBA8), 1)
		for i := range 40 {
			img = g.remember(i, g.sum("history", g.sum("input", img, g.input(fmt.Sprint(i), pixel.RGBA8)), g.history(i)))
		}
		for i := range 40 {
			img = g.sum("input", img, g.input(fmt.Sprint("more", i), pixel.RGBA16F))
		}
		g.output("out", img)
		p := g.plan(t, target)
		for i := range p.Steps {
			n := bindingsOf(t, &p.Steps[i])
			if n[spv.SampledImage] > MaxSamplers || n[spv.StorageImage] > MaxImages || n[spv.StorageBuffer] > MaxBuffers {
				t.Errorf("step %d binds %v", i, n)
			}
		}
		if len(p.Steps) > 30 {
			t.Errorf("160 operations took %d dispatches", len(p.Steps))
		}
	}
}
