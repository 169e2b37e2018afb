package compute_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/glsltest"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
	"github.com/vkfx/vkfx/spirv"
)

// shader compiles text that follows vkfx.glsl, once.
func shader(tb testing.TB, text string, flags ...string) *spirv.Module {
	tb.Helper()
	key := fmt.Sprint(text, flags)
	if compiled[key] == nil {
		const head = "#extension GL_GOOGLE_include_directive : require\n#include \"vkfx.glsl\"\n"
		compiled[key] = must(spirv.Parse("test", glsltest.Compile(tb, head+text, append(flags, "-I../spirv/include")...)))
	}
	return compiled[key]
}

var compiled = map[string]*spirv.Module{}

const perPixel = "-DVKFX_MAP_PIXEL"

func floatFrame(texel ...float32) compute.Frame {
	return filled(compute.Layout{Size: small.Size, Format: compute.RGBA32F}, must(binary.Append(nil, binary.LittleEndian, texel)))
}

func lastFloats(f compute.Frame, count int) []float32 {
	values := make([]float32, count)
	must(binary.Decode(f.Planes[0].Pix[len(f.Planes[0].Pix)-4*count:], binary.LittleEndian, values))
	return values
}

var everyWay = []compute.Options{{Tuning: compute.CPU}, {Tuning: compute.GPU}, {NoOptimize: true}}

func TestDataKeepsItsSignAndItsChannels(t *testing.T) {
	passing := shader(t, "vec4 effect(ivec2 p) { return pixel(p); }")
	negating := shader(t, "vec4 mapPixel(vec4 c, ivec2 p) { return -c; }", perPixel)
	for format, want := range map[spirv.ImageFormat][]float32{
		spirv.R16F: {1.5, 0, 0, 1}, spirv.RG16F: {1.5, -2, 0, 1}, spirv.RGBA16F: {1.5, -2, 3, -4},
		spirv.R32F: {1.5, 0, 0, 1}, spirv.RG32F: {1.5, -2, 0, 1}, spirv.RGBA32F: {1.5, -2, 3, -4},
	} {
		for _, o := range everyWay {
			p := load(t, func(g *compute.Graph) {
				data := g.Node("narrow", passing).Read("source", g.Signed(compute.Color)).Write("target", compute.Result{Data: format})
				data = g.Node("negate", negating).Map(g.Premultiplied(data, compute.Encoded), compute.FiltersAlpha)
				g.Output(compute.Color, g.Node("widen", passing).Read("source", data).Write("target", compute.Result{Data: spirv.RGBA32F}))
			}, o)
			dst := runAll(t, p, compute.Frames{compute.Color: floatFrame(-1.5, 2, -3, 4)})
			if got := lastFloats(dst[compute.Color], 4); !slices.Equal(got, want) {
				t.Errorf("format %d, %+v: got %v, want %v", format, o, got, want)
			}
		}
	}
}

func TestAHostsMotionImageKeepsItsSign(t *testing.T) {
	h := hosttest.New(t)
	doubling := shader(t, "vec4 mapPixel(vec4 c, ivec2 p) { return 2.0 * c; }", perPixel)
	p := loadForHost(t, h, func(g *compute.Graph) {
		g.Output(compute.Color, g.Node("double", doubling).Map(g.Signed(compute.Color), compute.KeepsAlpha))
	})
	src := h.NewImage(device.RG16F, small.Size, device.Sampled).Upload([]byte{0, 0xbc, 0, 0x40})
	dst := h.NewImage(device.RG32F, small.Size, anyUsage)
	record(t, h, p, 0, writing(dst), reading(src))
	got, want := dst.Download()[:8], slices.Concat(word(math.Float32bits(-2)), word(math.Float32bits(4)))
	if !slices.Equal(got, want) {
		t.Errorf("got % x, want % x", got, want)
	}
}

func TestAPassWritesFourImages(t *testing.T) {
	fanning := shader(t, `layout(binding = 2, rgba16f) writeonly uniform image2D b;
		layout(binding = 3, rgba16f) writeonly uniform image2D c;
		layout(binding = 4, rgba16f) writeonly uniform image2D d;
		vec4 effect(ivec2 p) {
			vec4 v = pixel(p);
			if (all(lessThan(p, pictureSize()))) { imageStore(b, p, v.gggg); imageStore(c, p, -v.bbbb); imageStore(d, p / 2, -v); }
			return v.rrra;
		}`)
	for _, o := range everyWay {
		p := load(t, func(g *compute.Graph) {
			n := g.Node("fan", fanning).Read("source", g.Input(compute.Color))
			g.Output("a", n.Write("target", compute.Result{}))
			g.Output("b", n.Write("b", compute.Result{}))
			g.Output("c", n.Write("c", compute.Result{}))
			g.Output("d", n.Write("d", compute.Result{Data: spirv.R32F, Size: image.Pt(10, 6)}))
		}, o)
		dst := runAll(t, p, compute.Frames{compute.Color: floatFrame(2, 0.5, 3, 1)})
		got := slices.Concat(lastFloats(dst["a"], 4), lastFloats(dst["b"], 4), lastFloats(dst["c"], 4), lastFloats(dst["d"], 1))
		if want := []float32{2, 2, 2, 1, .5, .5, .5, .5, 0, 0, 0, 0, -2}; !slices.Equal(got, want) || dst["d"].Size != image.Pt(10, 6) {
			t.Errorf("%+v: got %v, want %v", o, got, want)
		}
	}
}

func TestArgumentsFollowTheShadersTypes(t *testing.T) {
	typed := shader(t, `layout(push_constant) uniform P { int i; uint u; float f; };
		vec4 effect(ivec2 p) { return vec4(-i, u, f, 1); }`)
	p := load(t, func(g *compute.Graph) {
		n := g.Node("", typed).Set("f", 0.5).Set("u", 7).Set("i", -3)
		g.Output(compute.Color, n.Write("target", compute.Result{Like: g.Input(compute.Color)}))
	}, compute.Options{})
	src := floatFrame(0, 0, 0, 1)
	if got := lastFloats(run(t, p, src, src.Layout), 4); !slices.Equal(got, []float32{3, 7, 0.5, 1}) {
		t.Errorf("got %v", got)
	}
}

func TestAWrongNodeFailsTheGraph(t *testing.T) {
	m := shader(t, `layout(binding = 2) buffer Out { vec4 sum; };
		layout(push_constant) uniform P { float gain; };
		vec4 effect(ivec2 p) { sum = vec4(gain); return pixel(p); }`)
	finish := func(n compute.Node) compute.Image {
		n.WriteBuffer("Out", 0)
		return n.Write("target", compute.Result{})
	}
	type node = compute.Node
	for want, spoil := range map[string]func(*compute.Graph, node, compute.Image){
		`no parameter "gian"`:   func(_ *compute.Graph, n node, _ compute.Image) { n.Set("gian", 1) },
		"no room for 2 numbers": func(_ *compute.Graph, n node, _ compute.Image) { n.Set("gain", 1, 2) },
		`no constant "N"`:       func(_ *compute.Graph, n node, _ compute.Image) { n.Constant("N", 1) },
		"given twice":           func(_ *compute.Graph, n node, img compute.Image) { n.Read("source", img) },
		"needs from 16 bytes":   func(_ *compute.Graph, n node, _ compute.Image) { n.WriteBuffer("Out", 4) },
		"128 MiB":               func(_ *compute.Graph, n node, _ compute.Image) { n.WriteBuffer("Out", 1<<30) },
		"already has a result":  func(_ *compute.Graph, n node, _ compute.Image) { n.WriteBuffer("Out", 0); n.Set("gain", 1) },
		"one, two or four channels": func(_ *compute.Graph, n node, _ compute.Image) {
			n.Write("target", compute.Result{Data: device.RGBA8})
		},
		"does not define mapPixel": func(_ *compute.Graph, n node, img compute.Image) { n.Map(img, compute.KeepsAlpha) },
		"must both be positive":    func(_ *compute.Graph, n node, _ compute.Image) { n.Tile(image.Point{}, image.Point{}) },
		"was given nothing for it": func(g *compute.Graph, _ node, img compute.Image) {
			g.Node("", m).Write("target", compute.Result{Like: img})
		},
		"was not taken as a result": func(g *compute.Graph, _ node, img compute.Image) {
			g.Node("", m).Read("source", img).WriteBuffer("Out", 0)
		},
		"did not make":             func(g *compute.Graph, _ node, _ compute.Image) { g.NameBuffer("b", compute.Buffer{}) },
		"make it with spirv.Parse": func(g *compute.Graph, _ node, _ compute.Image) { g.Node("", &spirv.Module{}) },
		"which a pass wrote for it": func(g *compute.Graph, _ node, _ compute.Image) {
			h := g.BufferHistory("h", 4)
			g.RememberBuffer(h, h.Previous)
		},
		"for another kind of image": func(g *compute.Graph, _ node, img compute.Image) {
			g.Remember(g.HistoryOf("h", compute.Result{Like: img, Data: spirv.R32F}), img)
		},
	} {
		_, err := compute.Compile(func(g *compute.Graph) {
			img := g.Input(compute.Color)
			n := g.Node("mine", m).Read("source", img)
			spoil(g, n, img)
			g.Output(compute.Color, finish(n))
		}, compute.Layouts{compute.Color: small}, compute.Options{})
		wantError(t, err, want)
	}
}
