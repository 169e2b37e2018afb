package plan

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/spv"
)

func TestEachUseOfAnOperationGetsItsOwnUniforms(t *testing.T) {
	var g sketch
	first := g.color("a", g.input("in", pixel.RGBA8))
	second := g.color("b", first)
	g.output("out", second)
	g.Nodes[first].Args, g.Nodes[second].Args = Span{0, 1}, Span{1, 1}
	p := g.plan(t, gpu)
	uniforms, got := p.AppendUniforms(nil, []uint32{math.Float32bits(2), math.Float32bits(3)}), []float32(nil)
	for i, part := range p.Steps[0].Parts {
		if p.Steps[0].Shaders[i].Name == "ops/color" {
			got = append(got, math.Float32frombits(uniforms[part.Offset/4]))
		}
	}
	if !slices.Equal(got, []float32{2, 3}) {
		t.Errorf("got %v of %v", got, uniforms)
	}
}

func TestGroupsCoverTheGrid(t *testing.T) {
	for tile, want := range map[image.Point]image.Point{{}: {2, 3}, {10, 9}: {7, 1}} {
		var g sketch
		result := g.pass("", g.input("in", pixel.RGBA8), 1)
		g.output("out", result)
		g.Nodes[result-1].Grid, g.Nodes[result-1].Tile = image.Pt(65, 9), tile
		if got := g.plan(t, gpu).Steps[0].Groups; got != want {
			t.Errorf("a tile of %v gave %v groups, want %v", tile, got, want)
		}
	}
}

func TestAPipelineDependsOnFormatsAndNotOnSizes(t *testing.T) {
	step := func(f pixel.Format, size image.Point) *Step {
		var g sketch
		g.output("out", g.color("a", g.input("in", f)))
		for i := range g.Nodes {
			g.Nodes[i].Size, g.Nodes[i].Port.Layout.Size = size, size
		}
		return &g.plan(t, gpu).Steps[0]
	}
	rgba, yuv := step(pixel.RGBA8, image.Pt(64, 64)), step(pixel.YUV420, image.Pt(64, 64))
	if rgba.Key() != step(pixel.RGBA8, image.Pt(7, 900)).Key() || rgba.Key() == yuv.Key() {
		t.Error("the keys do not follow the code")
	}
	a, b := bindingsOf(t, rgba), bindingsOf(t, yuv)
	if a[spv.SampledImage] != 1 || a[spv.StorageBuffer] != 0 || b[spv.SampledImage] != 0 || b[spv.StorageBuffer] != 1 {
		t.Errorf("RGBA binds %v, and YUV %v", a, b)
	}
}
