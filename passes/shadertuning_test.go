package passes_test

import (
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/passes"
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

func TestMacrosOverrideAShadersOwn(t *testing.T) {
	folder := ownCache(t)
	write(t, folder, "green.glsl", "#define GREEN \\\r\n  0.1 /* a comment\n that goes on */\n")
	path := write(t, folder, "a.comp", `// A comment.
#version 450 /* and
another */
#include "vkfx.glsl"
#include "green.glsl"
/*
#define RED 9 */
#define RED 0.1 // the default
vec4 mapPixel(vec4 c, ivec2 p) {
#if WRONG
    return absent;
#endif
    return vec4(RED, GREEN, BLUE.y, 1);
}`)
	text := "shader=file=" + path + ":define=RED=0.5:define=GREEN=0.25:define=BLUE='vec2(0, 0.75)'"
	chain := parse(t, text)
	if chain.String() != text || chain.Warnings() != nil {
		t.Errorf("the chain is %s, with the warnings %q", chain, chain.Warnings())
	}
	black := flat(1, 1, grey(0))
	wantFlat(t, "defined", apply(t, text, floats, black), pixel{.5, .25, .75, 1}, 0)

	changed, err := passes.With(chain[0], "define", "BLUE=vec2(1)\nSPARE")
	check(t, err)
	wantFlat(t, "changed", apply(t, passes.Chain{changed}.String(), floats, black), pixel{.1, .1, 1, 1}, 1e-6)
	if warnings := (passes.Chain{changed}).Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "macro SPARE") {
		t.Errorf("an unused macro gives the warnings %q", warnings)
	}
	_, err = passes.With(chain[0], "define", "")
	wantError(t, err, "a.comp:13: 'BLUE' : undeclared")

	preset, err := passes.ParsePreset("[[pass]]\neffects = 'shader=a.comp:define=BLUE=vec2(1)'", folder)
	check(t, err)
	wantFlat(t, "a preset", rigOf(t, passes.Chain{preset}.Build, floats, compute.Options{}).run(black), pixel{.1, .1, 1, 1}, 1e-6)

	for setting, want := range map[string]string{
		"WRONG":         "a.comp:11: 'absent' : undeclared",
		"RED=1":         "RED is given twice",
		"A=1\n#error x": "must be one line",
		"A\nB":          "NAME=VALUE",
		`A=1\`:          "no backslash",
		"A=/*":          "must be one line",
		"2A=1":          "NAME=VALUE",
		"":              "NAME=VALUE",
		"GL_A":          "the compiler's own",
	} {
		_, err := passes.Parse(text + ":define=" + setting)
		wantError(t, err, want)
	}
	_, err = passes.ReadShaderWith(write(t, folder, "a.spv", ""), "A")
	wantError(t, err, "SPIR-V has no macros")
}
