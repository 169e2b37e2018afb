package passes_test

import (
	"errors"
	"image"
	"strconv"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/testkit/glsltest"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
	"github.com/vkfx/vkfx/spirv"
)

// ownCache keeps compiled shaders out of the user's cache folder.
func ownCache(t *testing.T) string {
	t.Helper()
	gputest.Shared(t) // the driver has found its own cache by then
	folder := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", folder)
	return folder
}

func TestAStoredShaderGetsItsInputsAndParameters(t *testing.T) {
	ownCache(t)
	r := exampleRig(t, "shader=STEPS=3:file=testdata/shaders/version1.comp:tint=red",
		floats, compute.Options{}, flat(2, 2, grey(.75)))
	r.program.SetClock(compute.Clock{Frame: 7, Seconds: 1.5})
	got := r.with(passes.DepthInput, flat(4, 3, grey(9))).run(flat(4, 3, grey(.125)))
	want := []pixel{{.25, 3.125, .75, 1}, {1, 0, 0, 1}, {1.5, 7, 12, 1}, {9, .75, .875, 1}}
	wantSame(t, "the result", got, draw(4, 3, func(x, _ int) pixel { return want[x] }), 1e-6)
}

func TestTheExampleShaders(t *testing.T) {
	ownCache(t)
	got := apply(t, "color=2,shader=../examples/shaders/posterize.comp:levels=3,color=0.4", bytes8, columns(.1, .2, .45))
	wantSame(t, "posterize", got, columns(0, .2, .4), 1e-9)

	edge := spot(37, 21, func(x, _ int) bool { return x > 17 }, 1)
	speckled := draw(37, 21, edge.At)
	speckled.Set(15, 7, grey(.2))
	wantSame(t, "kuwahara", apply(t, "shader=../examples/shaders/kuwahara.comp", floats, speckled), edge, 0.01)
}

func TestAShaderMayMakeAnOpaquePictureTranslucent(t *testing.T) {
	path := write(t, ownCache(t), "key.comp",
		"\ufeff#include \"vkfx.glsl\"\r\nvec4 effect(ivec2 p) { return vec4(pixel(p).rgb, 0.2); }")
	wantFlat(t, "keyed", apply(t, "shader="+path, compute.Layout{Alpha: compute.Opaque}, flat(3, 3, grey(.6))),
		pixel{.6, .6, .6, .2}, 1e-9)
}

func TestAShaderIsCompiledOnceForItsContent(t *testing.T) {
	folder := ownCache(t)
	write(t, folder, "value.glsl", "const float VALUE = 0.25;")
	path := write(t, folder, "a.comp", "#version 450\n#include \"vkfx.glsl\"\n#include \"value.glsl\"\n"+
		"vec4 effect(ivec2 p) { return vec4(vec3(VALUE), 1); }")
	chain, err := passes.Parse("shader=" + path)
	if err != nil || len(chain.Files()) != 2 {
		t.Fatal(chain.Files(), err)
	}
	t.Setenv("PATH", "")
	wantFlat(t, "from the cache", apply(t, "shader="+path, floats, flat(1, 1, grey(0))), grey(.25), 0)
	write(t, folder, "value.glsl", "const float VALUE = 0.5;")
	if _, err := passes.ReadShader(path); !errors.Is(err, spirv.ErrNoCompiler) {
		t.Errorf("with a changed include: %v", err)
	}
}

// declared repeats text, with # as 2, 3 and so on.
func declared(text string, count int) (all string) {
	for i := range count {
		all += strings.ReplaceAll(text, "#", strconv.Itoa(i+2))
	}
	return all
}

func TestAWrongShaderIsRefused(t *testing.T) {
	folder := ownCache(t)
	write(t, folder, "broken.glsl", "\nfloat f() { return nope; }")
	const head = "#version 450\n#include \"vkfx.glsl\"\n"
	const own = "#version 450\n#define VKFX_OWN_MAIN\n#include \"vkfx.glsl\"\n"
	const body = "vec4 effect(ivec2 p) { return vec4(k); }"
	for _, c := range []struct{ source, settings, want string }{
		{head + "\n\n" + body, "", "a.comp:5: 'k' : undeclared"},
		{head + "#include \"broken.glsl\"", "", "broken.glsl:2: 'nope'"},
		{head + "#include \"absent.glsl\"", "", "a.comp:3: '#error' : the included file is missing"},
		{head, "", "define vec4 mapPixel(vec4 color, ivec2 p) or vec4 effect"},
		{head + "layout(push_constant) uniform P { int k; };" + body, ":k=0.5", "k must be a whole number"},
		{head + "layout(push_constant) uniform P { vec4 k; };" + body, ":k=1/2", "k must be 4 values"},
		{head + "layout(push_constant) uniform P { int k; };" + body, ":kk=1", `no parameter "kk". It has file, k`},
		{head + "layout(push_constant) uniform P { mat2 k; };" + body, ":k=1/2", "k must be 4 values"},
		{head + "layout(push_constant) uniform P { float j[2], k; };" + body, "", "must be a float, int or uint"},
		{head + "layout(binding = 2) uniform B { float k; };" + body, "", "neither a sampler2D"},
		{head + "layout(binding = 2) readonly buffer B { float k; };" + body,
			"", `no earlier effect writes a buffer named "B"`},
		{head + "VKFX_SHRINK(1, -2); const float k = 1.0;" + body, "", "must be positive"},
		{head + "VKFX_SIZE(1, 100000, 1); const float k = 1.0;" + body, "", "100000x1"},
		{head + "VKFX_GRID_OF(7); const float k = 1.0;" + body, "", "VKFX_GRID_OF"},
		{head + "vec4 mapPixel(vec4 c, ivec2 p) { return k; }", "", "a.comp:3: 'k' : undeclared"},
		{head + declared("layout(binding = #) uniform sampler2D s#;", 17) + "vec4 effect(ivec2 p) { return " +
			declared("pixel(s#, p) +", 17) + "0.0; }", "", "17 images, past the limit of 16"},
		{head + "layout(set = 1, binding = 2) uniform B { float k; };" + body, "", "set"},
		{head + "vec4 effect(ivec2 p) { return vec4(double(p.x) / 3.0lf); }", "", "doubles"},
		{own + "layout(local_size_x = 64, local_size_y = 64) in; void main() { store(ivec2(0), vec4(0)); }",
			"", "group size of 64x64x1"},
		{own + "shared vec4 big[65536]; void main() { store(ivec2(0), big[gl_WorkGroupID.x]); }", "", "shared memory"},
		{own + "void main() {}", "", "it writes nothing"},
	} {
		chain, err := passes.Parse("shader=" + write(t, folder, "a.comp", c.source) + c.settings)
		if err == nil {
			_, err = rigOf(t, chain.Build, bytes8, compute.Options{}).program.
				Plan(compute.Layouts{compute.Color: {Size: image.Pt(4, 4)}})
		}
		wantError(t, err, c.want)
	}
	_, err := passes.ReadShader(write(t, folder, "a.spv", "text"))
	wantError(t, err, "not a SPIR-V module")

	// This makes a sum of integers one of floats, which only the types rule out.
	code := string(glsltest.Compile(t, "shared int n; void main() { n += 1; }"))
	_, err = passes.ReadShader(write(t, folder, "a.spv", strings.Replace(code, "\x80\x00\x05\x00", "\x81\x00\x05\x00", 1)))
	wantError(t, err, "spirv-val refuses it")
}
