package passes_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/glsltest"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
	"github.com/vkfx/vkfx/spirv"
)

// ownCache keeps compiled shaders out of the user's cache folder, in one that lasts as long as the test.
// It returns a new folder for the test's files.
func ownCache(t *testing.T) string {
	t.Helper()
	gputest.Shared(t) // the driver has found its own cache by then
	folder := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", filepath.Dir(folder))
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

	got = apply(t, "shader=../examples/shaders/crisp.glsl:scale=2", bytes8, columns(.2, .2, .8, .8))
	wantSame(t, "crisp", got, draw(8, 8, columns(.2, .2, .2, .2375, .7625, .8, .8, .8).At), oneStep)

	img := draw(4, 9, func(_, y int) pixel { return grey(float64(y) / 15) })
	want := draw(4, 9, func(_, y int) pixel { return grey(float64(min(y, 11-y)) / 15 * min(1-(float64(y)-5.5)/9, 1)) })
	wantSame(t, "reflection", apply(t, "shader=../examples/shaders/reflection.glsl", bytes8, img), want, oneStep)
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
		{head + "layout(binding = 2, r32f) readonly uniform image2D i;\n#define k imageLoad(i, p)\n" + body, "", "neither a sampler2D"},
		{head + "layout(binding = 2) uniform A { float k; }; layout(binding = 3) uniform B { float K; };\n#define k k + K\n" + body,
			"", `"K" needs another name`},
		{head + "layout(push_constant) uniform P { dvec4 k; };" + body, "", "at most two"},
		{head + "layout(constant_id = 0) const bool k = false;" + body, ":k=2", "k must be a whole number from 0 to 1"},
		{head + "layout(constant_id = 0) const int N = 1; float a[N];\n#define k a[p.x]\n" + body, ":n=0", "not positive"},
		{head + "layout(constant_id = 0) const int N = 1; float a[N];\n#define k a[p.x]\n" + body, ":n=-1", "not positive"},
		{head + "layout(constant_id = 0) const int N = 1; layout(binding = 2) buffer B { float a[N], k; };" + body,
			":n=2", "put that array last"},
		{own + "layout(local_size_x_id = 0) in; void main() { store(ivec2(0), vec4(0)); }", ":local_size_x=0", "from 1 to"},
		{own + "layout(local_size_x_id = 0) in; void main() { store(ivec2(0), vec4(0)); }",
			":local_size_x=9999", "group size of 9999x1x1"},
		{own + "layout(constant_id = 0) const int N = 1; shared vec4 a[N]; void main() { store(ivec2(0), a[gl_WorkGroupID.x]); }",
			":n=65536", "1048576 bytes of shared memory"},
		{head + "layout(binding = 2) readonly buffer B { float k; };" + body,
			"", `no earlier effect writes a buffer named "B"`},
		{head + "VKFX_SHRINK(1, -2); const float k = 1.0;" + body, "", "must be positive"},
		{head + "VKFX_SIZE(1, 100000, 1); const float k = 1.0;" + body, "", "100000x1"},
		{head + "VKFX_GRID_OF(7); const float k = 1.0;" + body, "", "VKFX_GRID_OF"},
		{head + "vec4 mapPixel(vec4 c, ivec2 p) { return k; }", "", "a.comp:3: 'k' : undeclared"},
		{head + declared("layout(binding = #) uniform sampler2D s#;", 17) + "vec4 effect(ivec2 p) { return " +
			declared("pixel(s#, p) +", 17) + "0.0; }", "", "17 images, past the limit of 16"},
		{head + "layout(set = 1, binding = 2) uniform B { float k; };" + body, "", "set"},
		{head + "layout(binding = 2) writeonly uniform image2D i; vec4 effect(ivec2 p) { imageStore(i, p, vec4(0)); return vec4(0); }",
			"", "an image with no format qualifier"},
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

func TestADefaultIsReadAsItWasMeant(t *testing.T) {
	folder := ownCache(t)
	for _, c := range []struct {
		kind, comment string
		want          pixel
		unclear       bool
	}{
		{"float", "// default: 0.5", grey(.5), false},
		{"float", "// Default = .5f", grey(.5), false},
		{"float", "//DEFAULT 0,5", grey(.5), false},
		{"float", "/* defaults to 0.5 */", grey(.5), false},
		{"float", "// default 0.5, from 0 to 1", grey(.5), false},
		{"float", "// 0 is the default look", grey(0), false},
		{"float", "// default half", grey(0), true},
		{"vec3", "// default 1/0.5/0", pixel{1, .5, 0, 1}, false},
		{"vec3", "// default: vec3(1.0, 0.5, 0.0)", pixel{1, .5, 0, 1}, false},
		{"vec3", "// Default 1 0.5 0", pixel{1, .5, 0, 1}, false},
		{"vec3", "// default 1/0,5/0", pixel{1, .5, 0, 1}, false},
		{"vec3", "// default 0.25", grey(.25), false},
	} {
		path := write(t, folder, "a.comp",
			"#include \"vkfx.glsl\"\r\nlayout(push_constant) uniform P {\r\n"+c.kind+" k; "+c.comment+
				"\r\n};\r\nvec4 mapPixel(vec4 c, ivec2 p) { return vec4(vec3(k), 1); }")
		warnings := strings.Join(parse(t, "shader="+path).Warnings(), "\n")
		if strings.Contains(warnings, "a.comp:3: the default of k is unclear") != c.unclear {
			t.Errorf("%s gives the warnings %q", c.comment, warnings)
		}
		wantFlat(t, c.comment, apply(t, "shader="+path, floats, flat(1, 1, grey(0))), c.want, 1e-6)
	}
}

func TestAShaderThatIndexesOutOfBoundsLeavesThePictureAlone(t *testing.T) {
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

// greyShaders has a shader of each kind, all of which give a grey of 0.4.
var greyShaders = map[string]string{
	"own":       "#include \"vkfx.glsl\"\nvec4 mapPixel(vec4 c, ivec2 p) { return vec4(vec3(0.4), 1); }",
	"mpv":       hook(onMain, "vec4(0.4)"),
	"Shadertoy": "void mainImage(out vec4 c, vec2 p) { c += 0.4; }",
}

// fillTheDisk has the compiler's output cut off, as on a full disk, until the returned function makes room.
func fillTheDisk(t *testing.T, room int) (makeRoom func()) {
	t.Helper()
	compiler, err := exec.LookPath("glslangValidator")
	check(t, err)
	script := fmt.Sprintf(`#!/bin/sh
'%s' "$@" || exit
for word; do case $word in *.spv) truncate -s %d "$word";; esac; done
`, compiler, room)
	folder, path := t.TempDir(), os.Getenv("PATH")
	check(t, os.Chmod(write(t, folder, "glslangValidator", script), 0o700))
	t.Setenv("PATH", folder+string(os.PathListSeparator)+path)
	return func() { t.Setenv("PATH", path) }
}

func TestAShaderCompiledOnAFullDiskWorksOnceThereIsRoom(t *testing.T) {
	for kind, source := range greyShaders {
		text := glslChain(t, source)
		makeRoom := fillTheDisk(t, 512)
		_, err := passes.Parse(text)
		wantError(t, err, "make room in")
		makeRoom()
		wantFlat(t, kind, apply(t, text, bytes8, flat(2, 2, grey(0))), grey(.4), oneStep)
	}
}

func TestAValueCompiledOnAFullDiskWorksOnceThereIsRoom(t *testing.T) {
	chain := parse(t, glslChain(t, withParams)+":blue=1")
	makeRoom := fillTheDisk(t, 0)
	_, err := compile(chain)
	wantError(t, err, "make room in")
	makeRoom()
	_, err = compile(chain)
	check(t, err)
}

func TestACachedModuleThatDoesNotParseIsReplaced(t *testing.T) {
	text := glslChain(t, greyShaders["own"])
	parse(t, text)
	folder, _ := os.UserCacheDir()
	entries, _ := filepath.Glob(filepath.Join(folder, "vkfx", "shaders", "*"))
	if len(entries) != 1 {
		t.Fatalf("the cache holds %v", entries)
	}
	whole, err := os.ReadFile(entries[0])
	check(t, err)
	// The entry's digest is right, since the module was cut off before it was stored.
	cut := whole[sha256.Size:][:512]
	sum := sha256.Sum256(cut)
	write(t, "", entries[0], string(sum[:])+string(cut))

	wantFlat(t, "compiled again", apply(t, text, bytes8, flat(2, 2, grey(0))), grey(.4), oneStep)
	t.Setenv("PATH", "")
	wantFlat(t, "from the mended entry", apply(t, text, bytes8, flat(2, 2, grey(0))), grey(.4), oneStep)
}
