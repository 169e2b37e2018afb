package spirv

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/internal/testkit/glsltest"
)

const everything = `
layout(local_size_x_id = 7, local_size_x = 4, local_size_y = 2) in;
layout(constant_id = 1) const int COUNT = -3;
layout(constant_id = 2) const bool ON = true;
layout(constant_id = 3) const float GAIN = 1.0;
layout(binding = 9, rgba8) writeonly uniform image2D target;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, r32f) readonly uniform image2D depth;
layout(binding = 2) uniform Numbers { vec4 tint; };
layout(binding = 3) readonly buffer Table { float first; float table[]; };
layout(binding = 4) buffer Tally { readonly uint step; uint total; } tally;
layout(binding = 5) uniform sampler2D unused;
layout(binding = 6) uniform sampler2D passed;
layout(push_constant) uniform Push { float a; ivec2 b; uvec3 c; mat2 d; };
shared float cache[gl_WorkGroupSize.x * COUNT * COUNT];
vec4 corner(sampler2D s) { return texelFetch(s, b, 0); }
void main() {
    atomicAdd(tally.total, tally.step);
    cache[0] = a;
    if (ON) imageStore(target, b, texelFetch(source, b, COUNT) + imageLoad(depth, b) + tint * table[0] * GAIN + corner(passed));
}`

func parse(t *testing.T, source string, flags ...string) *Module {
	t.Helper()
	m, err := Parse("test", glsltest.Compile(t, source, flags...))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestReflection(t *testing.T) {
	want := &Module{
		Name: "test",
		Bindings: []Binding{
			{Name: "source", Number: 0, Kind: SampledImage},
			{Name: "depth", Number: 1, Kind: StorageImage, Format: R32F},
			{Name: "Numbers", Number: 2, Kind: UniformBuffer, Size: 16},
			{Name: "Table", Number: 3, Kind: StorageBuffer, Size: 4, Stride: 4},
			{Name: "tally", Number: 4, Kind: StorageBuffer, Writes: true, Size: 8},
			{Name: "passed", Number: 6, Kind: SampledImage},
			{Name: "target", Number: 9, Kind: StorageImage, Writes: true, Format: pixel.Describe(pixel.RGBA8).Image()},
		},
		Constants: []Constant{{"COUNT", 1, 1<<32 - 3}, {"ON", 2, 1}, {"GAIN", 3, 0x3f800000}, {"local_size_x", 7, 4}},
		Push: []Field{
			{"tint", Float, 4, 0, 0}, {"a", Float, 1, 0, 0}, {"b", Int, 2, 0, 0}, {"c", Uint, 3, 0, 0}, {"d", Float, 0, 2, 2},
		},
	}
	byID := cmpopts.SortSlices(func(a, b Constant) bool { return a.ID < b.ID })
	// SPIR-V 1.0 declares a storage buffer in another way.
	for _, version := range []string{"spirv1.0", "spirv1.3"} {
		m := parse(t, everything, "--target-env", version)
		if diff := cmp.Diff(want, m, byID, cmpopts.IgnoreUnexported(Module{})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", version, diff)
		}
		if c, ok := m.Constant("ON"); !ok || c.ID != 2 {
			t.Errorf("Constant(ON) = %v, %v", c, ok)
		}
		if _, ok := m.Constant("OFF"); ok {
			t.Error("found a constant that is not there")
		}
	}
}

func TestGroupSize(t *testing.T) {
	set := []spv.Constant{{ID: 0, Value: 9}, {ID: 7, Value: 32}}
	for _, c := range []struct {
		source    string
		constants []spv.Constant
		want      [3]int
	}{
		{"void main() {}", nil, [3]int{1, 1, 1}},
		{"layout(local_size_x = 8, local_size_y = 4, local_size_z = 2) in; void main() {}", set, [3]int{8, 4, 2}},
		{everything, nil, [3]int{4, 2, 1}},
		{everything, set, [3]int{32, 2, 1}},
	} {
		if got := parse(t, c.source).inner().GroupSize(c.constants); got != c.want {
			t.Errorf("%.40q with %v: got %v, want %v", c.source, c.constants, got, c.want)
		}
	}
}

func TestSharedSize(t *testing.T) {
	const head = `layout(local_size_x_id = 2, local_size_x = 8) in;
		layout(constant_id = 0) const int N = 5;
		layout(constant_id = 1) const uint U = 5;`
	twelve := []spv.Constant{{ID: 0, Value: 12}, {ID: 1, Value: 12}, {ID: 2, Value: 12}}
	for declaration, want := range map[string][2]int{
		"vec4 s[2][3]; shared bool b":                           {100, 100},
		"struct { vec3 a; mat2 b; } s[N]":                       {140, 336},
		"float s[gl_WorkGroupSize.x + 2]":                       {40, 56},
		"float s[-N * (1 - N) / 2 + N % 5 + U / 2 + U % 3]":     {56, 296},
		"float s[((N << 2 | 1) ^ N >> 1) + (~U >> 1 & 7)]":      {112, 224},
		"float s[N > 5 && U >= 12 && N != 0 ? 3 : 1]":           {4, 12},
		"float s[!(N == 5) || N < 5 || U < 5 ? 3 : 1]":          {4, 12},
		"float s[N <= 5 && U <= 5 && N >= -1 && U > 4 ? 3 : 1]": {12, 4},
	} {
		m := parse(t, head+"shared "+declaration+"; void main() { s; }")
		if got := [2]int{m.inner().SharedSize(nil), m.inner().SharedSize(twelve)}; got != want {
			t.Errorf("%s: %v bytes by default and with 12, want %v", declaration, got, want)
		}
	}
}

func TestBuiltinsAreParsedOnce(t *testing.T) {
	if m := Builtin("map"); m == nil || m != Builtin("map") || Builtin("missing") != nil {
		t.Error("want one module for a name, and none for an unknown one")
	}
}
