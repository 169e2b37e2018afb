package passes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/testkit/discrete"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
)

// Each case is a function f that returns 0.5 if what it declares starts at zero.
var zeroCases = []struct{ name, code string }{
	{"a local", "float f() { float sum; for (int i = 0; i < 4; i++) sum += 0.125; return sum; }"},
	{"a loop's own", "float f() { float s = 0.; for (float i, d = .125, e; i++ < 4.; e += d) s = e + d; return s; }"},
	{"on every turn", "float f() { float s = 0.; for (int i = 0; i < 4; i++) { float a; a += .125; s += a; } return s; }"},
	{"before a loop, only once", "float f() { float a, s; for (int i = 0; i < 4; i++) { a += .05; s += a; } return s; }"},
	{"an inner loop's counter",
		"float f() { float s = 0.; for (int i; i < 2; i++) for (int j; j < 2; j++) s += .125; return s; }"},
	{"globals", "float g, h[2]; highp vec2 v; float f() { g += .25; h[1] += .25; return g + h[1] + h[0] + v.y; }"},
	{"every built-in type", "float f() { bool b; uint u; ivec3 i; bvec2 c; mat2x3 m; " +
		"return b || any(c) ? 0. : .5 + float(u) + float(i.z) + m[0][0] + m[1][2]; }"},
	{"arrays on every turn", "const int N = 2; float f() { float s = 0.; for (int i = 0; i < 4; i++) { " +
		"float a[N + 1], b = 1.; vec2[N] v; a[2] += .0625; v[1].y += .0625; s += (a[2] + v[1].y) * b; } return s; }"},
	{"structs on every turn", "struct In { float a[2]; }; struct Out { int n; In i; } kept; float f() { " +
		"for (int i = 0; i < 4; i++) { Out o, p[2]; o.i.a[1] += .125; kept.i.a[0] += o.i.a[1] + p[1].i.a[0]; } " +
		"return kept.i.a[0]; }"},
	{"named as its struct", "struct ray { float t; }; float f() { ray ray; ray.t += .5; return ray.t; }"},
	{"out parameters",
		"struct S { float x; }; void add(const in float d, out float x, out S s, out float a[2], inout float sum); " +
			"void add(const in float d, out float x, out S s, out float a[2], inout float sum) " +
			"{ x += d; s.x += d; a[1] += d; sum += d; } " +
			"float f() { float x = 9., a[2], sum = 0.; S s; " +
			"for (int i = 0; i < 2; i++) add(.1, x, s, a, sum); return x + s.x + a[1] + sum; }"},
	{"made by macros", "#define T float\n#define FOR(n) for (T i; i++ < n;)\n#define R return\n" +
		"T f() { T s; FOR(2.) FOR(2.) s += .125; R s; }"},
	{"commas in initializers",
		"float f() { float a = max(.25, float[](0., .1)[1]), b, c[2] = float[](.25, 0.); return a + b + c[0]; }"},
	{"under a case", "float f() { switch (iFrame) { case 0: float a; a += .5; return a; } return 0.; }"},
	{"no return", "float some(float x) { if (x < 0.) return 1.; } float f() { return .5 + some(iResolution.x); }"},
}

func TestShadertoyVariablesStartAtZero(t *testing.T) {
	// One shader holds all the cases, each in a column of its own, since compiling is what takes the time.
	var source, calls strings.Builder
	for i, c := range zeroCases {
		fmt.Fprintf(&source, "#define f f%d\n%s\n#undef f\n", i, c.code)
		fmt.Fprintf(&calls, "if (int(p.x) == %d) c += f%[1]d();\n", i)
	}
	text := glslChain(t, source.String(), "void mainImage(out vec4 c, vec2 p) {\n", calls.String(), "}")
	got := apply(t, text, bytes8, flat(len(zeroCases), 1, grey(0)))
	for i, c := range zeroCases {
		if v := got.At(i, 0)[0]; !near(v, .5, oneStep) {
			t.Errorf("%s: got %.3f, want 0.5", c.name, v)
		}
	}
	t.Setenv("PATH", "")
	if warnings := parse(t, text).Warnings(); len(warnings) > 0 {
		t.Errorf("from the cache, it gives the warnings %q", warnings)
	}
}

func TestAShadertoyThatCannotTakeZeroesRunsWithAWarning(t *testing.T) {
	// The array has no size until it is used, which only desktop GLSL allows.
	text := glslChain(t, "void mainImage(out vec4 c, vec2 p) { float a[]; a[0] = .4; c = vec4(a[0]); }")
	wantFlat(t, "the result", apply(t, text, bytes8, flat(1, 1, grey(0))), grey(.4), oneStep)
	if warnings := parse(t, text).Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "give each a first value") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestDerivativesWorkAfterOtherQuadsHaveReturned(t *testing.T) {
	// The rows and columns that return early are black. The loop's length differs from quad to quad.
	const body = `if (u.x < 2. || u.y < 2.) return BLACK;
		float across = 0.;
		for (int i = 0; i < int(u.x) / 2; i++) across = dFdx(u.x * .2);
		vec4 result = vec4(fwidth(u.x * .1 + u.y * .3), across, dFdy(u.y * .6), 1);`
	const onPixel = "vec2 u = gl_FragCoord.xy;\n" + body
	computeHook := func(group string) string {
		return "//!HOOK MAIN\n//!COMPUTE " + group + "\n#define BLACK imageStore(out_image, ivec2(u), vec4(0))\n" +
			"void hook() {" + strings.Replace(onPixel, "return BLACK;", "{ BLACK; return; }", 1) +
			"imageStore(out_image, ivec2(u), result); }"
	}
	cases := []struct {
		name, source    string
		yUp, needsQuads bool
	}{
		{name: "Shadertoy", yUp: true,
			source: "#define BLACK\nvoid mainImage(out vec4 c, vec2 u) {" + body + "c = result; }"},
		{name: "mpv", source: "//!HOOK MAIN\n#define BLACK vec4(0)\nvec4 hook() {" + onPixel + "return result; }"},
		{name: "mpv's COMPUTE", needsQuads: true, source: computeHook("6 4")},
	}
	img := flat(19, 11, grey(1))
	for _, noQuads := range []bool{false, true} {
		dev := gputest.Shared(t)
		if noQuads {
			discrete.GPU{NoQuads: true}.Use(t)
			dev = gputest.Open(t)
		}
		if noQuads && dev.Info().QuadOperations {
			t.Fatal("the device still has quad operations")
		}
		for _, c := range cases {
			if c.needsQuads && !dev.Info().QuadOperations {
				continue
			}
			chain := parse(t, glslChain(t, c.source))
			program, err := compute.Load(dev, chain.Build, compute.Options{})
			check(t, err)
			got := (&rig{t, program, bytes8, compute.Frames{}}).run(img)
			program.Close()
			wantSame(t, fmt.Sprintf("%s, with no quads %v", c.name, noQuads),
				got, draw(img.W, img.H, func(x, y int) pixel {
					if c.yUp {
						y = img.H - 1 - y
					}
					if x < 2 || y < 2 {
						return grey(0)
					}
					return pixel{.4, .2, .6, 1}
				}), oneStep)
		}
	}
}

func TestAComputeHookWithDerivativesKeepsItsOwnIds(t *testing.T) {
	for _, group := range []struct{ w, h int }{{6, 4}, {5, 3}} {
		text := glslChain(t, fmt.Sprintf("//!HOOK MAIN\n//!COMPUTE %d %d\n", group.w, group.h),
			`shared float own[gl_WorkGroupSize.y];
void hook() {
	vec2 ids = vec2(gl_LocalInvocationIndex, gl_LocalInvocationID.x + gl_WorkGroupSize.y) / 255.0;
	imageStore(out_image, ivec2(gl_GlobalInvocationID), vec4(ids, dFdx(gl_FragCoord.x * .2), 1));
}`)
		img := flat(13, 9, grey(0))
		wantSame(t, fmt.Sprint(group), apply(t, text, bytes8, img), draw(img.W, img.H, func(x, y int) pixel {
			x, y = x%group.w, y%group.h
			p := pixel{float64(y*group.w+x) / 255, float64(x+group.h) / 255, .2, 1}
			if x|1 == group.w {
				p[2] = 0 // the last column of an odd group has no neighbour
			}
			return p
		}), oneStep)
	}
}
