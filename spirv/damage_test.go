package spirv

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/internal/testkit/glsltest"
)

func TestParseRefuses(t *testing.T) {
	good := glsltest.Compile(t, everything)
	using := func(declarations, expression string) []byte {
		return glsltest.Compile(t, declarations+"; shared int n; void main() { n = "+expression+".x; }")
	}
	for _, c := range []struct {
		code []byte
		want string
	}{
		{nil, "not a SPIR-V"},
		{[]byte("#version 450\nvoid main() {}\n"), "not a SPIR-V"},
		{good[:len(good)-1], "not a SPIR-V"},
		{good[:len(good)-4], "cut off"},
		{slices.Concat(good, make([]byte, 4)), "cut off"},
		{slices.Concat(good, make([]byte, MaxSize)), "16 MiB"},
		{glsltest.Compile(t, "void main() {}", "--target-env", "spirv1.5"), "--target-env vulkan1.1"},
		{glsltest.Compile(t, "void main() {}", "-S", "frag"), "no compute entry point"},
		{glsltest.Compile(t, "void main() {}", "-e", "other", "--source-entrypoint", "main"), "no compute entry point"},
		{using("layout(set = 1, binding = 0) uniform sampler2D s", "textureSize(s, 0)"), `"s" is in descriptor set 1`},
		{using("layout(binding = 0) uniform samplerCube s", "textureSize(s, 0)"), `"s" must be`},
		{using("layout(binding = 0) uniform usampler2D s", "textureSize(s, 0)"), `"s" must be`},
		{using("layout(binding = 0) uniform sampler2DArray s", "textureSize(s, 0)"), `"s" must be`},
		{using("layout(binding = 0) uniform sampler2D s[2]", "textureSize(s[1], 0)"), `"s" must be`},
		{using("layout(binding = 3) uniform sampler2D a, b", "textureSize(a, textureSize(b, 0).x)"), "both have binding 3"},
	} {
		if _, err := Parse("mine", c.code); err == nil || !strings.HasPrefix(err.Error(), "mine: ") ||
			!strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

// exercise calls everything that reads a module. Nothing may panic.
func exercise(t *testing.T, code []byte) {
	m, err := Parse("damaged", code)
	if err != nil {
		return
	}
	set := []spv.Constant{{ID: 1, Value: 1 << 31}, {ID: 7}}
	m.inner().GroupSize(set)
	m.inner().Features()
	_ = m.inner().CheckCapabilities()
	_ = m.inner().CheckArrays(set)
	if shared := m.inner().SharedSize(set); shared < 0 {
		t.Errorf("%d bytes of shared memory", shared)
	}
}

func TestEveryWordDamaged(t *testing.T) {
	good := glsltest.Compile(t, everything)
	for at := 0; at < len(good); at += 4 {
		word := binary.LittleEndian.Uint32(good[at:])
		for _, damaged := range []uint32{0, 1<<32 - 1, word + 1, word - 1<<16} {
			code := slices.Clone(good)
			binary.LittleEndian.PutUint32(code[at:], damaged)
			exercise(t, code)
		}
		exercise(t, good[:at])
	}
}

func FuzzParse(f *testing.F) {
	f.Add(glsltest.Compile(f, everything))
	f.Add(glsltest.Compile(f, "void main() {}"))
	f.Add(glsltest.Compile(f, `#extension GL_EXT_shader_explicit_arithmetic_types : require
		#extension GL_KHR_shader_subgroup_vote : require
		layout(constant_id = 1) const int64_t N = 3l;
		layout(binding = 0) uniform A { f16mat3 a; u8vec3 b[int(N)]; };
		layout(binding = 1) uniform B { dvec2 c; };
		shared bool same[uint(uint16_t(N)) % 2 + 1];
		void main() { same[0] = subgroupAllEqual(c.x + a[0].x + b[0].x); }`))
	f.Fuzz(exercise)
}
