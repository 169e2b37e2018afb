package link

import (
	"bytes"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/feature"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/internal/testkit/glsltest"
)

const kernelSource = `
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int COUNT = 1;
layout(constant_id = 2) const bool SECOND = false;
layout(binding = 0, rgba16f) writeonly uniform image2D target;
layout(binding = 1) uniform sampler2D first;
layout(binding = 2) uniform sampler2D second;
layout(push_constant) uniform Parameters { float gain; vec2 shifts[2]; mat2 turn; };
shared vec4 cache[gl_WorkGroupSize.x * (COUNT + 1)];
vec4 seam(const vec4 c, const ivec2 p) { return c; }
vec4 fetch(sampler2D image, ivec2 p) { return texelFetch(image, p, 0); }
vec4 rarely(ivec2 p) { return fetch(second, p); }
void main() {
    ivec2 p = ivec2(turn * vec2(gl_GlobalInvocationID.xy) + shifts[1]);
    for (int i = 0; i < COUNT && p.x > i; i++) cache[i] = gain * fetch(first, p + i);
    barrier();
    vec4 c = cache[p.x];
    if (SECOND) c += rarely(p);
    imageStore(target, p, seam(c, p));
}`

const operationSource = `
layout(push_constant) uniform Parameters { vec3 tint; };
vec4 tinted(const vec4 c) { return vec4(pow(c.rgb, tint), c.a); }
vec4 neverCalled(const vec4 c) { return -c; }
void main() { neverCalled(tinted(vec4(0))); }`

// typesSource has numbers of every width, and several blocks of parameters.
const typesSource = `
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
layout(constant_id = 1) const int COUNT = 2;
layout(constant_id = 3) const float GAIN = 1.0;
layout(constant_id = 4) const int64_t LONG = -5l;
const int8_t BYTE = int8_t(COUNT);
const uint16_t SHORT = uint16_t(LONG) >> BYTE;
layout(binding = 0) buffer Result { f16vec2 halves; uint8_t bytes[COUNT]; };
layout(binding = 1) uniform First { i16vec3 sizes[2]; };
layout(binding = 2) uniform Second { dvec2 far; };
layout(push_constant) uniform Parameters { int8_t which; f16mat2 turn; };
void main() {
    halves = subgroupAdd(turn * f16vec2(far * double(GAIN))) * float16_t(GAIN);
    bytes[0] = uint8_t(sizes[which][SHORT] % LONG);
}`

func parse(tb testing.TB, code []byte) *spv.Module {
	tb.Helper()
	m, err := spv.Parse(code)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// parts runs an operation twice behind a kernel's seam.
func parts(kernel, operation *spv.Module, constants ...spv.Constant) []Part {
	all := []Part{
		{Module: kernel, Constants: constants, Bodies: []Body{{Function: "seam", Calls: []Call{{1, "tinted"}, {2, "tinted"}}}}},
		{Module: operation, Offset: 96}, {Module: operation, Offset: 112},
	}
	for i, b := range kernel.Bindings {
		all[0].Bindings = append(all[0].Bindings, Binding{Variable: b.Variable, Number: uint32(10 + i), Format: 4})
	}
	return all
}

func tool(t *testing.T, words []uint32, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, append(args, "-")...)
	cmd.Stdin = bytes.NewReader(spv.Bytes(words))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out)
	}
	return string(out)
}

// linked returns a valid result as a module and as text.
func linked(t *testing.T, all []Part) (*spv.Module, string) {
	t.Helper()
	words, err := Link(all)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := Link(all); !slices.Equal(words, again) {
		t.Error("linking twice gave two results")
	}
	tool(t, words, "spirv-val", "--target-env", "vulkan1.1")
	return parse(t, spv.Bytes(words)), tool(t, words, "spirv-dis")
}

func TestOnlyWhatMainReachesIsLeft(t *testing.T) {
	kernel, operation := parse(t, glsltest.Compile(t, kernelSource)), parse(t, glsltest.Compile(t, operationSource))
	for second, bindings := range [][]uint32{{0, 10, 11}, {0, 10, 11, 12}} {
		m, text := linked(t, parts(kernel, operation, spv.Constant{ID: 0, Value: 32}, spv.Constant{ID: 1, Value: 3},
			spv.Constant{ID: 2, Value: uint32(second)}))
		var numbers []uint32
		for _, b := range m.Bindings {
			numbers = append(numbers, b.Number)
		}
		if !slices.Equal(numbers, bindings) || strings.Contains(text, "rarely") != (second == 1) {
			t.Errorf("with SECOND %d the bindings are %v, in\n%s", second, numbers, text)
		}
		if left := regexp.MustCompile(`SpecConstant|SpecId|PushConstant|neverCalled|Rgba16f`).FindString(text); left != "" {
			t.Errorf("%s is left", left)
		}
		if group, shared := m.GroupSize(nil), m.SharedSize(nil); group != [3]int{32, 1, 1} || shared != 16*32*4 {
			t.Errorf("a group of %v shares %d bytes", group, shared)
		}
		if uses := strings.Count(text, " Pow "); uses != 2 || m.Bindings[0].Size < 112+12 {
			t.Errorf("the operation is there %d times, with parameters that end at %d", uses, m.Bindings[0].Size)
		}
	}
}

func TestOptimizedAndOlderModulesLink(t *testing.T) {
	operation := parse(t, glsltest.Compile(t, operationSource))
	words := parse(t, glsltest.Compile(t, kernelSource)).Words
	for name, code := range map[string][]byte{
		"SPIR-V 1.0": glsltest.Compile(t, kernelSource, "--target-env", "spirv1.0"),
		"debug":      glsltest.Compile(t, kernelSource, "-g"),
		"stripped":   glsltest.Compile(t, kernelSource, "-g0"),
		"optimized":  []byte(tool(t, words, "spirv-opt", "-O", "-o", "-")),
	} {
		for second := range uint32(2) {
			if m, _ := linked(t, parts(parse(t, code), operation, spv.Constant{ID: 2, Value: second})); len(m.Constants) > 0 {
				t.Errorf("%s: %v are left", name, m.Constants)
			}
		}
	}
}

func TestNumbersOfEveryWidthLink(t *testing.T) {
	operation := parse(t, glsltest.Compile(t, operationSource))
	m, text := linked(t, parts(parse(t, glsltest.Compile(t, typesSource)), operation, spv.Constant{ID: 1, Value: 3}))
	for _, want := range []string{"%long -5", "%ushort 8191", "%half 0x1p+0", "%double 1"} {
		if !strings.Contains(text, "OpConstant "+want) {
			t.Errorf("no constant is %s in\n%s", want, text)
		}
	}
	if clamps := strings.Count(text, "SClamp"); clamps != 2 {
		t.Errorf("%d indices into a uniform block are clamped, not 2", clamps)
	}
	want := feature.Float16 | feature.Float64 | feature.Int8 | feature.Int16 | feature.Int64 | feature.Storage8 | feature.Storage16 |
		feature.Uniform8 | feature.Uniform16 | feature.SubgroupArithmetic | feature.SubgroupExtendedTypes
	if got := m.Features(); got != want {
		t.Errorf("it needs %v, not %v", got, want)
	}
}

func TestWrongPartsAreErrors(t *testing.T) {
	kernel, operation := parse(t, glsltest.Compile(t, kernelSource)), parse(t, glsltest.Compile(t, operationSource))
	for want, spoil := range map[string]func(*Part){
		`"absent" is missing`: func(p *Part) { p.Bodies[0].Calls[0].Function = "absent" },
		"does not take":       func(p *Part) { p.Bodies = []Body{{Function: "main", Calls: []Call{{1, "tinted"}}}} },
		"no call gives": func(p *Part) {
			p.Constants, p.Bodies = []spv.Constant{{ID: 2, Value: 1}}, []Body{{Function: "rarely"}}
		},
		`is bound to "first"`: func(p *Part) { p.Bindings = p.Bindings[:1] },
	} {
		all := parts(kernel, operation)
		spoil(&all[0])
		if _, err := Link(all); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
