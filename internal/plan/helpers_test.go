package plan

import (
	"image"
	"math"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/spv"
)

var (
	picture = Content{Size: image.Pt(64, 48)}
	gpu     = Target{Optimize: true, RGBA16: true, NarrowHalves: true, Filters32: true, StorageBuffer: math.MaxInt32}
)

// A sketch is a graph whose nodes are all pictures of one size.
type sketch struct{ Graph }

func (g *sketch) add(n Node) Ref {
	if g.Nodes == nil {
		g.Nodes = []Node{{}}
	}
	n.Content = picture
	g.Nodes = append(g.Nodes, n)
	return Ref(len(g.Nodes) - 1)
}

func framePort(f pixel.Format) Port { return Port{Layout: pixel.Layout{Size: picture.Size, Format: f}} }

func (g *sketch) input(name string, f pixel.Format) Ref {
	return g.add(Node{Head: Head{Kind: InputNode, Name: name, Port: framePort(f)}})
}

func (g *sketch) output(name string, from Ref) {
	g.add(Node{Head: Head{Kind: OutputNode, Name: name, From: from, Port: framePort(pixel.RGBA8)}})
}

func (g *sketch) color(name string, from Ref) Ref {
	return g.add(Node{Head: Head{Kind: OperationNode, Name: name, From: from, Shader: builtin("ops/color")}})
}

func (g *sketch) sum(name string, from, other Ref) Ref {
	s := builtin("ops/add")
	return g.add(Node{Head: Head{
		Kind: OperationNode, Name: name, From: from, Shader: s,
	}, Reads: []Read{{Binding: s.Binding("other"), From: other}}})
}

func (g *sketch) pass(name string, from Ref, loads int) Ref {
	s := builtin("sharpen")
	pass := g.add(Node{Head: Head{
		Kind: PassNode, Name: name, Shader: s, Grid: picture.Size, Loads: loads,
	}, Reads: []Read{{Binding: s.Binding("source"), From: from}}})
	return g.add(Node{Head: Head{Kind: ResultNode, From: pass, Index: s.Binding("target")}})
}

func (g *sketch) history(index int) Ref {
	return g.add(Node{Head: Head{Kind: HistoryNode, Name: "h", Index: index}})
}

func (g *sketch) remember(index int, from Ref) Ref {
	return g.add(Node{
		Head: Head{Kind: RememberNode, Name: "h", Index: index, From: from, Shader: builtin("ops/remember"), Inline: true},
	})
}

func (g *sketch) fused(t Target) ([]*dispatch, []Resource) {
	return fuse(&g.Graph, cull(&g.Graph, t.Optimize), t)
}

func (g *sketch) plan(t *testing.T, target Target) *Plan {
	t.Helper()
	p, err := Make(&g.Graph, target)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// spell writes dispatches as in "a [blur] b | [map] c": loaded, the kernel, and stored.
func spell(dispatches []*dispatch) string {
	var all []string
	for _, d := range dispatches {
		var words []string
		for _, s := range d.sources {
			for _, c := range s.pending {
				words = append(words, c.Name)
			}
		}
		words = append(words, "["+d.Shader.Name+"]")
		for _, c := range d.stored {
			words = append(words, c.Name)
		}
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, " | ")
}

func bindingsOf(t *testing.T, s *Step) map[spv.Kind]int {
	t.Helper()
	m, err := s.Link()
	if err != nil {
		t.Fatal(err)
	}
	count := map[spv.Kind]int{}
	for _, b := range spv.Of(m).Bindings {
		count[b.Kind]++
	}
	return count
}
