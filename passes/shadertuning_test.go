package passes_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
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

func TestConstantsAreParameters(t *testing.T) {
	folder, img := ownCache(t), hashed(37, 21)
	path := write(t, folder, "a.comp", `#define VKFX_OWN_MAIN
#include "vkfx.glsl"
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_y = 2) in;
layout(constant_id = 0) const uint WIDTH = 8;
layout(constant_id = 2) const int SHIFT = -1;
layout(constant_id = 3) const float GAIN = 0.1;
layout(constant_id = 4) const bool ON = true;
shared vec4 row[2 * gl_WorkGroupSize.x * gl_WorkGroupSize.y];
void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    row[gl_LocalInvocationIndex] = pixel(p);
    barrier();
    float group = 100 * gl_WorkGroupSize.x + gl_WorkGroupSize.y;
    store(p, vec4(row[gl_LocalInvocationIndex].r, group, ON ? GAIN * (SHIFT + 3) : WIDTH, 1));
}`)
	for settings, want := range map[string][2]float64{
		"": {802, .2}, ":WIDTH=3:local_size_y=5:shift=-2:gain=0.5": {305, .5},
		":width=320:on=false": {32002, 320}, // with more shared memory than every device has
	} {
		wantSame(t, settings, apply(t, "shader="+path+settings, floats, opaque(img)),
			draw(37, 21, func(x, y int) pixel { return pixel{img.At(x, y)[0], want[0], want[1], 1} }), 1e-6)
	}
	info, _ := passes.Describe(parse(t, "shader="+path)[0])
	var listed []string
	for _, p := range info.Params {
		listed = append(listed, p.Name+"="+p.Default)
	}
	slices.Sort(listed)
	if got := strings.Join(listed, " "); got != "define=none file=none gain=0.1 local_size_y=2 on=1 sdr=0 shift=-1 width=8" {
		t.Errorf("the parameters are %s", got)
	}

	const bins = include + "layout(constant_id = 0) const int N = 2;\nlayout(binding = 2) %s buffer B { float bins[N]; };\n"
	first := write(t, folder, "w.comp", fmt.Sprintf(bins, "")+"vec4 effect(ivec2 p) { bins[N - 1] = 0.5; return pixel(p); }")
	second := write(t, folder, "r.comp", fmt.Sprintf(bins, "readonly")+
		"vec4 mapPixel(vec4 c, ivec2 p) { return vec4(vec3(bins[N - 1]), 1); }")
	got := apply(t, "shader="+first+":n=999,shader="+second+":n=999", floats, flat(1, 1, grey(0)))
	wantFlat(t, "a longer buffer", got, grey(.5), 0)
}

func opaque(img *picture) *picture {
	return draw(37, 21, func(x, y int) pixel { return grey(img.At(x, y)[0]) })
}

// wantValid checks the module of each of a chain's steps, and that there are so many.
func wantValid(t *testing.T, text string, steps int) {
	t.Helper()
	plan, err := compile(parse(t, text))
	check(t, err)
	if len(plan.Steps) != steps {
		t.Errorf("there are %d dispatches, not %d:\n%v", len(plan.Steps), steps, plan)
	}
	for i := range plan.Steps {
		m, err := plan.Steps[i].Module()
		check(t, err)
		cmd := exec.Command("spirv-val", "--target-env", "vulkan1.1", "-")
		cmd.Stdin = bytes.NewReader(spv.Bytes(m.Code()))
		if log, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("step %d: %v\n%s", i, err, log)
		}
	}
}

func TestUniformBlocksAreParameters(t *testing.T) {
	path := write(t, ownCache(t), "a.comp", include+`
layout(binding = 2) uniform First {
    float gain; // default 2
    layout(row_major) mat2 turn; // default 1
};
layout(binding = 3) uniform Second { vec3 lift; float time; } second;
layout(push_constant) uniform Pushed { int which; };
vec4 mapPixel(vec4 c, ivec2 p) { return vec4(gain * (turn * c.rg), second.lift[which] + second.time, 1); }`)
	text := "color=0.5,shader=" + path + ":turn=0/1/2/0,shader=" + path + ":gain=3:lift=1/2/3:which=99,color=0.5"
	wantValid(t, text, 1)
	r := plainRig(t, text, floats)
	r.program.SetClock(compute.Clock{Seconds: 4})
	wantFlat(t, "two uses", r.run(flat(3, 3, pixel{.5, .25, 0, 1})), pixel{.75, .75, 3.5, 1}, 1e-6)
}

const allTypes = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"

// optionalShaders each need some features, and make one number.
var optionalShaders = map[string]struct {
	needs                              device.Features
	declarations, expression, settings string
	want                               float64
}{
	"halves": {device.ShaderFloat16, "layout(constant_id = 0) const float F = 1; const float16_t H = float16_t(F);",
		"H + float16_t(c.r)", ":f=2049", 2048},
	"doubles": {device.ShaderFloat64, "layout(constant_id = 0) const float F = 1; const double D = double(F);" +
		"layout(constant_id = 1) const double E = 0.1lf;", "(D + 1e-12lf * c.r - D) * 1e12lf + E", ":f=2", .6},
	"narrow integers": {device.ShaderInt8 | device.ShaderInt16, "layout(constant_id = 0) const int N = 1;" +
		"const int8_t B = int8_t(N); const int16_t S = int16_t(B) * 3s; const uint16_t U = uint16_t(S) >> 4;",
		"U + S * int16_t(2 * c.r) + B * int8_t(2 * c.r)", ":n=250", 4094 - 18 - 6},
	"long integers": {device.ShaderInt64, "layout(constant_id = 0) const int N = 1; const int64_t L = int64_t(N) << 40;" +
		"layout(constant_id = 1) const uint64_t K = 0x500000000ul;", "int(-L / int64_t(K) * int64_t(2 * c.r))", ":n=-5", 256},
	"narrow indices": {device.ShaderInt8, "float a[300];", "(a[200] = 7, a[uint8_t(400 * c.r)])", "", 7},
	"narrow parameters": {device.UniformAndStorageBuffer8BitAccess | device.UniformAndStorageBuffer16BitAccess,
		"layout(push_constant) uniform P { int8_t a; u8vec3 b; float16_t h; };" +
			"layout(binding = 2) uniform U { int16_t s; f16vec2 v; };",
		"int(a) + int(b.z) + float(h) + int(s) + float(v.y)", ":a=-2:b=1/2/200:h=0.5:s=-100:v=9/0.25", 98.75},
	"long parameters": {device.ShaderInt64 | device.ShaderFloat64, "layout(binding = 2) uniform U { int i; int64_t l; dvec2 d; };",
		"int(l >> 32) + (d.y - 1) * 1e12lf", ":l=12884901888:d=0/1.000000000002", 5},
	"subgroups": {device.SubgroupVote | device.SubgroupArithmetic, "#extension GL_KHR_shader_subgroup_arithmetic : require\n" +
		"#extension GL_KHR_shader_subgroup_vote : require", "subgroupAll(c.r > 0) ? subgroupMax(c.r) : 0", "", .5},
	"extended types": {device.ShaderSubgroupExtendedTypes, "#extension GL_KHR_shader_subgroup_arithmetic : require\n" +
		"#extension GL_EXT_shader_subgroup_extended_types_int16 : require", "subgroupMax(int16_t(8 * c.r))", "", 4},
	"gathers": {device.ShaderImageGatherExtended, "", "textureGatherOffset(source, vec2(0.5), ivec2(2 * c.r)).x", "", .5},
}

func TestAShaderMayUseOptionalFeatures(t *testing.T) {
	folder, plain := ownCache(t), hosttest.New(t)
	for name, c := range optionalShaders {
		t.Run(name, func(t *testing.T) {
			text := "color=2,shader=" + write(t, folder, "a.comp", "#version 450\n"+allTypes+c.declarations+
				"\n#include \"vkfx.glsl\"\nvec4 mapPixel(vec4 c, ivec2 p) { return vec4(vec3("+c.expression+"), 1); }") +
				c.settings + ",color=0.5"
			wantValid(t, text, 1+strings.Count(c.expression, "source"))
			if lacks := c.needs &^ gputest.Shared(t).Info().Features; lacks != 0 {
				t.Skipf("the device lacks %v", lacks)
			}
			wantFlat(t, name, apply(t, text, floats, flat(3, 3, grey(.25))), grey(c.want/2), 1e-3)

			// A host that names no feature has only the subgroup operations.
			program, err := compute.Load(plain.Device, parse(t, text).Build, compute.Options{})
			check(t, err)
			defer program.Close()
			_, err = program.Plan(compute.Layouts{compute.Color: {Size: image.Pt(4, 4)}})
			if missing := c.needs &^ plain.Device.Info().Features; missing == 0 {
				check(t, err)
			} else if !errors.Is(err, device.ErrUnsupported) || !strings.Contains(err.Error(), missing.Names()[0]) {
				t.Errorf("without %v: %v", missing, err)
			}
		})
	}
}

func TestAFeatureThatConstantsRuleOutIsNotNeeded(t *testing.T) {
	path := write(t, ownCache(t), "a.comp", include+allTypes+"layout(constant_id = 0) const bool NARROW = true;\n"+
		"vec4 mapPixel(vec4 c, ivec2 p) { if (NARROW) return vec4(f16vec4(c) * 2.0hf); return 2 * c; }")
	for settings, want := range map[string]device.Features{"": device.ShaderFloat16, ":narrow=0": 0} {
		plan, err := compile(parse(t, "shader="+path+settings))
		check(t, err)
		m, err := plan.Steps[0].Module()
		check(t, err)
		if got := spv.Of(m).Features(); got != want {
			t.Errorf("with %q it needs %q", settings, got)
		}
	}
}

func TestMacrosReachMpvAndShadertoyShaders(t *testing.T) {
	const colour = "\n#define RED 0.1\n#ifdef WRONG\nabsent\n#endif\nconst vec4 colour = vec4(RED, GREEN, 0, 1);\n"
	folder := ownCache(t)
	for name, source := range map[string]string{
		"mpv":       "//!HOOK MAIN" + colour + "vec4 hook() { return colour; }",
		"Shadertoy": "// A toy." + colour + "void mainImage(out vec4 c, vec2 p) { c = colour; }",
	} {
		text := "shader=" + write(t, folder, "a.glsl", source) + ":define=RED=0.6:define=GREEN=0.2"
		wantFlat(t, name, apply(t, text, bytes8, flat(2, 2, grey(0))), pixel{.6, .2, 0, 1}, 1e-9)
		if warnings := parse(t, text+":define=SPARE").Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "SPARE") {
			t.Errorf("%s: an unused macro gives the warnings %q", name, warnings)
		}
		_, err := passes.Parse(text + ":define=WRONG")
		wantError(t, err, "a.glsl:4: ")
	}
}

func TestAnMpvShaderIsToldWhatTheDeviceHas(t *testing.T) {
	chain := parse(t, "shader="+write(t, ownCache(t), "a.glsl", `//!HOOK MAIN
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : enable
#if defined(GL_EXT_shader_explicit_arithmetic_types_float16) && !defined(GL_EXT_shader_atomic_float)
vec4 hook() { return vec4(float16_t(gl_FragCoord.x) * 2.0hf); }
#else
vec4 hook() { return vec4(0); }
#endif`))
	host := hosttest.New(t)
	for _, enabled := range []device.Features{0, device.ShaderFloat16 & gputest.Shared(t).Info().Features} {
		host.Handles.Features = enabled
		dev, err := device.Import(host.Handles)
		check(t, err)
		program, err := compute.Load(dev, chain.Build, compute.Options{})
		check(t, err)
		plan, err := program.Plan(compute.Layouts{compute.Color: {Size: image.Pt(4, 4)}})
		check(t, err)
		var used device.Features
		for i := range plan.Steps {
			m, err := plan.Steps[i].Module()
			check(t, err)
			used |= spv.Of(m).Features()
		}
		if used != enabled {
			t.Errorf("with %q enabled, it uses %q", enabled, used)
		}
		program.Close()
		check(t, dev.Close())
	}
}
