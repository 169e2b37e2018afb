package passes_test

import (
	"testing"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
)

func TestAShaderThatIndexesOutOfBoundsLeavesThePictureAlone(t *testing.T) {
	ownCache(t)
	img := draw(256, 16, func(x, y int) pixel { return pixel{float64(x) / 255, float64(y) / 255, .2, 1} })
	for name, c := range map[string]struct{ declaration, statement string }{
		"a buffer": {"layout(binding = 2) buffer B { uint bins[4]; };",
			"atomicAdd(bins[p.x], 1u); bins[p.x * 16 + p.y] = 7u;"},
		"an image": {"layout(binding = 2, rgba16f) writeonly uniform image2D other;",
			"imageStore(other, p * 99 - 50, vec4(1));"},
		"shared memory":  {"shared uint bins[4];", "atomicAdd(bins[p.x * 64 + p.y], 1u); bins[p.x * 999] = 2u;"},
		"a global array": {"float row[400];", "row[p.y] = 0.; row[(p.x - 9) * 99999] = 0.; p.x += int(row[p.y]);"},
	} {
		// A GPU checks that in hardware, and may answer with a lost device.
		if name == "shared memory" && gputest.Shared(t).Info().Type != device.Software {
			continue
		}
		text := glslChain(t, "#include \"vkfx.glsl\"\n", c.declaration,
			"\nvec4 effect(ivec2 p) { ", c.statement, " return pixel(p); }")
		wantSame(t, name, apply(t, text, bytes8, img), img, 1e-9)
	}
}

func TestAnArraysIndexIsClampedAsInWebGL(t *testing.T) {
	ownCache(t)
	text := glslChain(t, `struct S { int n; vec2 v[2]; };
float pick(S s, int i) { return s.v[i][i]; }
void mainImage(out vec4 c, vec2 p) {
	int i = int(p.x) * 1000 - 1000;
	float a[3] = float[](.2, .4, .6);
	c = vec4(a[i], pick(S(1, vec2[](vec2(.2, 0), vec2(0, .8))), i), a[uint(p.x) * 2u], 1);
}`)
	want := []pixel{{.2, .2, .2, 1}, {.2, .2, .6, 1}, {.6, .8, .6, 1}}
	wantSame(t, "the result", apply(t, text, bytes8, flat(3, 1, grey(0))),
		draw(3, 1, func(x, _ int) pixel { return want[x] }), oneStep)
}

func TestAnEffectThatWritesByItselfSeesEachPixelOnce(t *testing.T) {
	ownCache(t)
	const head = "#include \"vkfx.glsl\"\n"
	show := glslChain(t, head, `layout(binding = 2) readonly buffer Count { uint count; };
vec4 mapPixel(vec4 c, ivec2 p) { return vec4(vec3(count) / 255.0, 1); }`)
	// With a barrier, all of the group of 16×8 must run.
	for before, want := range map[string]float64{"": 5 * 3, "barrier();": 16 * 8} {
		count := glslChain(t, head, "layout(binding = 2) buffer Count { uint count; };\n",
			"vec4 effect(ivec2 p) { ", before, " atomicAdd(count, 1u); return pixel(p); }")
		wantFlat(t, "the count", apply(t, count+","+show, bytes8, flat(5, 3, grey(0))), grey(want/255), 1e-9)
	}
}
