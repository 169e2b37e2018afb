package passes_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/testkit/glsltest"
	"github.com/vkfx/vkfx/passes"
)

// shaders writes each text to a file, and returns the chain with those for its $1, $2 and so on.
func shaders(t *testing.T, chain string, texts ...string) string {
	t.Helper()
	folder := ownCache(t)
	for i, text := range texts {
		before, after, found := strings.Cut(text, "INCLUDE")
		if !found {
			before, after = "", text
		}
		path := write(t, folder, fmt.Sprintf("s%d.comp", i+1), before+"\n#include \"vkfx.glsl\"\n"+after)
		chain = strings.ReplaceAll(chain, fmt.Sprint("$", i+1), "shader="+path)
	}
	return chain
}

// everyWay runs a check in both tunings, and without optimizing.
func everyWay(t *testing.T, chain string, check func(r *rig)) {
	t.Helper()
	for _, o := range []compute.Options{{Tuning: compute.CPU}, {Tuning: compute.GPU}, {NoOptimize: true}} {
		check(newRig(t, chain, floats, o))
	}
}

var small = compute.Layout{Size: image.Pt(64, 64)}

const (
	inverting = `layout(push_constant) uniform P { float top; // default 1
		};
		vec4 mapPixel(vec4 c, ivec2 p) { return vec4(top - c.rgb, c.a); }`
	shifting = `vec4 effect(ivec2 p) { return pixel(p + ivec2(1, 0)); }`
)

func TestAUsersShaderFusesWithItsNeighbours(t *testing.T) {
	for chain, want := range map[string][]float64{
		"color=2,$1,vignette=0.5:start=0.99": {.8, .6, 0},
		"color=2,$2,vignette=0.5:start=0.99": {.4, 1.2, 1.2},
		"$1:top=0.3,$1,$1:top=2":             {1.2, 1.1, 1}, // each use has its own numbers, and its own clamp
		"$1,$2,$1:top=2":                     {1.2, 1.6, 1.6},
		"color=2,$3":                         {.2, 1.4, 3.2},
	} {
		text := shaders(t, chain, inverting, shifting,
			"float sum = 0.0; vec4 mapPixel(vec4 c, ivec2 p) { sum += float(p.x); return vec4(c.rgb + sum, c.a); }")
		wantDispatches(t, text, small, 1)
		everyWay(t, text, func(r *rig) { wantSame(t, chain, r.run(columns(.1, .2, .6)), columns(want...), 1e-6) })
	}
}

func TestAFusedShaderActsOnEachTexelBeforeABlur(t *testing.T) {
	text := shaders(t, "$1,boxblur",
		"vec4 mapPixel(vec4 c, ivec2 p) { return vec4(p.x == 1 ? 0.0 / (c.r - c.g) : c.r * c.r, 0, 0, 1).rrra; }")
	wantDispatches(t, text, small, 1)
	everyWay(t, text, func(r *rig) { wantSame(t, "NaN as 0", r.run(columns(3, 5, 6)), columns(6, 15, 24), 1e-5) })
}

func TestAShaderThatCannotFuseStillRuns(t *testing.T) {
	for name, text := range map[string]string{
		"reads a neighbour": "vec4 mapPixel(vec4 c, ivec2 p) { return pixel(p + ivec2(1, 0)); }",
		"asks for its position": "vec4 mapPixel(vec4 c, ivec2 p) { " +
			"return pixel(ivec2(gl_GlobalInvocationID.xy) + ivec2(1, 0)); }",
		"fetches by itself": "vec4 effect(ivec2 p) { return texelFetch(source, ivec2(min(p.x + 1, 2), 0), 0); }",
		"has a helper so named": "vec4 mapPixel(ivec2 p) { return pixel(p); }\n" +
			"vec4 effect(ivec2 p) { return mapPixel(p + ivec2(1, 0)); }",
		"has both": "vec4 mapPixel(vec4 c, ivec2 p) { return c; }\n" +
			"vec4 effect(ivec2 p) { return mapPixel(pixel(p + ivec2(1, 0)), p); }",
		"stores by itself": "#define VKFX_OWN_MAIN\nINCLUDE void main() { " +
			"ivec2 p = ivec2(gl_GlobalInvocationID.xy); imageStore(target, p, pixel(p + ivec2(1, 0))); }",
	} {
		everyWay(t, shaders(t, "color=2,$1,color=0.25", text),
			func(r *rig) { wantSame(t, name, r.run(columns(.2, .4, .6)), columns(.2, .3, .3), 1e-6) })
	}
}

func TestReadyModulesOfTheFirstReleaseRun(t *testing.T) {
	img := draw(40, 30, func(x, y int) pixel { return pixel{float64(x) / 40, float64(y) / 30, .5, 1} })
	ownCache(t)
	want := apply(t, "color=0.8,shader=../examples/shaders/ripple.comp:amount=0.05,color=1.1", floats, img)
	old := apply(t, "color=0.8,shader=testdata/shaders/ripple1.spv:amount=0.05,color=1.1", floats, img)
	wantSame(t, "with the first include", old, want, 1e-5)

	path := write(t, t.TempDir(), "nameless.spv", string(glsltest.Compile(t, `
		layout(binding = 3) uniform sampler2D a;
		layout(binding = 0, r32f) writeonly uniform image2D b;
		layout(push_constant) uniform P { float x, y; };
		void main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); imageStore(b, p, texelFetch(a, p, 0).grba + x + y); }
	`, "-g0")))
	wantFlat(t, "with no names", apply(t, "shader="+path, floats, flat(3, 2, pixel{.1, .2, .3, 1})),
		pixel{.2, .1, .3, 1}, 1e-7)
}

func TestMatricesAreGivenColumnByColumn(t *testing.T) {
	for settings, want := range map[string]pixel{"": {.2, .4, .6, 1}, ":m=0/1/0/0/0/1/2/0/0": {.6, .1, .2, 1},
		":n=1/2/3/4/5/6": {3.2, 4.4, 5.6, 1}} {
		text := shaders(t, "$1"+settings, `layout(push_constant) uniform P {
			mat3 m; // default 2
			layout(row_major) mat3x2 n;
		};
		vec4 mapPixel(vec4 c, ivec2 p) { return vec4(m * c.rgb + vec3(n[1], n[2].x), 1); }`)
		wantFlat(t, settings, apply(t, text, floats, flat(2, 2, pixel{.1, .2, .3, 1})), want, 1e-6)
	}
}

func TestAShaderReadsSixteenImages(t *testing.T) {
	text := shaders(t, "color=2,$1,blend=add:with=s2", declared("layout(binding = #) uniform sampler2D s#;", 15)+
		"vec4 effect(ivec2 p) { return vec4(("+declared("pixel(s#, p) +", 15)+"pixel(p)).rgb, 1); }")
	everyWay(t, text, func(r *rig) {
		for i := 2; i < 17; i++ {
			r.inputs[fmt.Sprint("s", i)] = conform.Frame(flat(5, 3, grey(float64(i))), floats)
		}
		wantFlat(t, "the sum", r.run(flat(5, 3, grey(.25))), grey(135+.5+2), 1e-4)
	})
}

func TestShadersPassImagesAndBuffersOn(t *testing.T) {
	text := shaders(t, "$1,color=2,$2,blend=add:with=extra", `
		layout(binding = 2, rg16f) writeonly uniform image2D Flow;
		layout(binding = 3, rgba32f) writeonly uniform image2D normals; VKFX_DATA(3); VKFX_SHRINK(3, 2);
		layout(binding = 4, rgba16f) writeonly uniform image2D extra;
		layout(binding = 5) buffer Tally { uint count; uint cells[]; }; VKFX_SIZE(5, 7, 1);
		vec4 effect(ivec2 p) {
			if (all(lessThan(p, pictureSize()))) {
				imageStore(Flow, p, vec4(-2, 3, 9, 9));
				imageStore(normals, p / 2, vec4(-1e6, 0, 0, -5));
				imageStore(extra, p, vec4(-1, 0, 100, 1));
				atomicAdd(count, uint(cells.length()));
			}
			return pixel(p);
		}`, `
		layout(binding = 2) uniform sampler2D flow;
		layout(binding = 3) uniform sampler2D normals;
		layout(binding = 4) readonly buffer tally { uint count; };
		vec4 mapPixel(vec4 c, ivec2 p) {
			vec4 f = pixel(flow, p), n = pixel(normals, p);
			return vec4(c.r - f.x + f.y + f.z + f.w, n.x * n.w * 1e-6 + float(textureSize(normals, 0).x), count, 1);
		}`)
	everyWay(t, text, func(r *rig) {
		for range 2 { // a buffer starts each frame as zeroes
			wantFlat(t, "the result", r.run(flat(5, 3, grey(.25))), pixel{6.5, 8, 15*7 + 100, 1}, 1e-4)
		}
	})
}

func TestAShaderChoosesItsGridAndItsSize(t *testing.T) {
	text := shaders(t, "$1,$2", `#define VKFX_OWN_MAIN
		INCLUDE
		VKFX_GRID(3, 2);
		layout(binding = 2) buffer Seen { uint invocations; };
		void main() { atomicAdd(invocations, uint(pictureSize().x)); }`, `
		VKFX_SHRINK(1, 2);
		layout(binding = 2) readonly buffer Seen { uint invocations; };
		vec4 effect(ivec2 p) { return vec4(pixel(2 * p).r, invocations, pictureSize().x, 1); }`)
	everyWay(t, text, func(r *rig) {
		wantSame(t, "the result", r.run(flat(9, 4, grey(.5))), flat(5, 2, pixel{.5, 54, 5, 1}), 0)
	})
}

func TestAShaderReadsSignedInputs(t *testing.T) {
	everyWay(t, shaders(t, "$1", `layout(binding = 2) uniform sampler2D flow; VKFX_DATA(2);
		vec4 mapPixel(vec4 c, ivec2 p) { return vec4(-pixel(flow, p).xyw, 1); }`), func(r *rig) {
		motion := compute.NewFrame(compute.Layout{Size: image.Pt(1, 1), Format: compute.RGBA16F})
		copy(motion.Planes[0].Pix, []byte{0, 0xbc, 0, 0xc0, 0, 0, 0, 0xc4})
		r.inputs["flow"] = motion
		wantFlat(t, "negated", r.run(flat(3, 3, grey(0))), pixel{1, 2, 4, 1}, 0)
	})
}

func TestAShaderReadsMotionInItsOwnPixels(t *testing.T) {
	everyWay(t, shaders(t, "flip,$1", `layout(binding = 2) uniform sampler2D motion;
		vec4 mapPixel(vec4 c, ivec2 p) { return vec4(pixel(motion, p).xy, 0, 1); }`), func(r *rig) {
		wantFlat(t, "motion", r.moving(flat(1, 1, pixel{-1, 2})).run(flat(3, 4, grey(0))), pixel{3, 8, 0, 1}, 0)
	})
}

func TestAShaderHasHistory(t *testing.T) {
	for _, c := range []struct {
		text   string
		leadIn int
		want   [4]float64 // of the frames 1, 2 and 4, and of 8 after a reset
	}{
		{"layout(binding = 2) uniform sampler2D source_previous;\n" +
			"vec4 mapPixel(vec4 c, ivec2 p) { return vec4(pixel(source_previous, p).rgb, 1); }", 1, [4]float64{0, 1, 2, 0}},
		{"layout(binding = 2) uniform sampler2D target_previous;\n" +
			"vec4 mapPixel(vec4 c, ivec2 p) { return vec4(c.rgb + pixel(target_previous, p).rgb, 1); }",
			passes.WholeRun, [4]float64{1, 3, 7, 8}},
		{`VKFX_LEAD_IN(9); layout(push_constant) uniform P { int remembered; };
			layout(binding = 2) uniform sampler2D debt_previous; layout(binding = 3, r32f) writeonly uniform image2D debt;
			vec4 effect(ivec2 p) {
				float last = pixel(debt_previous, p).r;
				if (all(lessThan(p, pictureSize()))) imageStore(debt, p, last - pixel(p));
				return vec4(vec3(remembered == 1 ? -last : 0.5), 1);
			}`, 9, [4]float64{.5, 1, 3, .5}},
		{`layout(binding = 2) readonly buffer Sum_previous { float before; }; layout(binding = 3) buffer Sum { float now; };
			vec4 effect(ivec2 p) { if (p == ivec2(0)) now = before + pixel(p).r; return vec4(vec3(before), 1); }`,
			passes.WholeRun, [4]float64{0, 1, 3, 0}},
	} {
		text := shaders(t, "$1", c.text)
		if chain, err := passes.Parse(text); err != nil || chain.PreRoll().Frames != c.leadIn {
			t.Fatalf("%s: a lead-in of %d, %v", c.text, chain.PreRoll().Frames, err)
		}
		everyWay(t, text, func(r *rig) {
			for i, want := range c.want {
				if i == 3 {
					r.program.Reset()
				}
				wantFlat(t, fmt.Sprint(c.text, ", frame ", i), r.run(flat(5, 3, grey(float64(int(1)<<i)))), grey(want), 1e-6)
			}
		})
	}
}
