package passes_test

import (
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
)

const include = "#version 450\n#include \"vkfx.glsl\"\n"

func TestAShaderThatMakesSDRIsNotToneMappedAgain(t *testing.T) {
	folder, hdr := ownCache(t), compute.Layout{Format: compute.RGBA16, Transfer: compute.PQ}
	const colour = "vec4(0.8, 0.4, 0.2, 1)"
	encoded := pixel{.8, .4, .2, 1}
	for name, c := range map[string]struct {
		source string
		want   pixel
	}{
		"own":       {include + "vec4 mapPixel(vec4 c, ivec2 p) { return " + colour + "; }", encoded},
		"mpv":       {"//!HOOK OUTPUT\n//!BIND HOOKED\nvec4 hook() { return " + colour + "; }", encoded},
		"Shadertoy": {"void mainImage(out vec4 c, vec2 p) { c = " + colour + "; }", encoded},
		"linear": {"#define VKFX_LINEAR\n#include \"vkfx.glsl\"\nvec4 effect(ivec2 p) { return " + colour + "; }",
			pixel{.9063, .6652, .4845, 1}},
	} {
		text := "shader=" + write(t, folder, "a.glsl", c.source) + ":sdr"
		got := plainRig(t, text, hdr).convert(conform.Frame(flat(2, 2, grey(.6)), hdr), compute.Frames{})
		if got.Transfer == compute.PQ {
			t.Errorf("%s: the output is still PQ", name)
		}
		wantFlat(t, name, conform.Image(got), c.want, 1e-3)
	}

	own := write(t, folder, "a.comp", include+"layout(push_constant) uniform P { float sdr; };\n"+
		"vec4 effect(ivec2 p) { return vec4(vec3(sdr), 1); }")
	wantFlat(t, "its own sdr", apply(t, "shader="+own+":sdr=0.25", floats, flat(1, 1, grey(0))), grey(.25), 0)
}
