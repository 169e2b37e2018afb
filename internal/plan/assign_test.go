package plan

import (
	"slices"
	"testing"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/spirv"
)

// transients returns the formats that a row of passes gets, each of which writes its content.
func transients(t Target, wide bool, contents ...Content) (formats []spirv.ImageFormat) {
	var g sketch
	img := g.input("in", pixel.RGBA8)
	for _, c := range contents {
		img = g.pass("", img, 1)
		g.Nodes[img].Content = c
	}
	g.output("out", g.pass("", img, 1))
	dispatches, virtual := g.fused(t)
	resources, _ := assign(dispatches, virtual, wide, t)
	for _, r := range resources {
		if r.Role == Transient {
			formats = append(formats, r.Format)
		}
	}
	return formats
}

func TestImagesAreReusedOnceDeadIfTheyMatch(t *testing.T) {
	const half, float = spirv.RGBA16F, spirv.RGBA32F
	motion, smaller := Content{Size: picture.Size, Format: spirv.RG16F}, Content{Size: picture.Size.Div(2)}
	for name, c := range map[string][2][]spirv.ImageFormat{
		"two take turns":   {transients(gpu, false, picture, picture, picture, picture), {half, half}},
		"not optimized":    {transients(Target{}, false, picture, picture, picture), {half, half, half}},
		"wide":             {transients(gpu, true, picture, motion), {float, spirv.RG16F}},
		"other sizes":      {transients(gpu, false, picture, picture, smaller), {half, half, half}},
		"other formats":    {transients(gpu, false, motion, picture, motion, motion), {spirv.RG16F, half, spirv.RG16F}},
		"no narrow halves": {transients(Target{Optimize: true}, false, motion), {spirv.RG32F}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("%s: got %v, want %v", name, c[0], c[1])
		}
	}
}

func TestABufferIsNeverReused(t *testing.T) {
	buffer := Resource{Content: Content{Buffer: 64}}
	var dispatches []*dispatch
	for i := range 3 {
		dispatches = append(dispatches, &dispatch{call: call{writes: []write{{resource: i}}}})
	}
	if resources, _ := assign(dispatches, []Resource{buffer, buffer, buffer}, false, gpu); len(resources) != 3 {
		t.Errorf("got %v", resources)
	}
}
