package spirv

import (
	"bytes"
	"encoding/binary"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// checkPatching gives the module's storage images equal and unequal formats.
func checkPatching(t *testing.T, m *Module) {
	t.Helper()
	original := m.Code()
	for _, wanted := range [][]ImageFormat{
		{RGBA8, RGBA8, RGBA8},
		{RGBA16, RGBA16, RGBA16},
		{R32F, RGBA32F, R32F},
		{RGB10A2, R11G11B10F, RGBA16F},
	} {
		// Images that are declared alike stay alike.
		var formats, declared []ImageFormat
		for _, b := range m.Bindings {
			if b.Kind == StorageImage {
				declared = append(declared, b.Format)
				formats = append(formats, wanted[slices.Index(declared, b.Format)])
			}
		}
		code, err := binary.Append(nil, binary.LittleEndian, m.Code(formats...))
		if err != nil {
			t.Fatal(err)
		}
		validate := exec.Command("spirv-val", "--target-env", "vulkan1.1", "-")
		validate.Stdin = bytes.NewReader(code)
		if out, err := validate.CombinedOutput(); err != nil {
			t.Fatalf("formats %v: spirv-val: %v\n%s", formats, err, out)
		}
		patched, err := Parse(m.Name, code)
		if err != nil {
			t.Fatal(err)
		}
		var got []ImageFormat
		for _, b := range patched.Bindings {
			if b.Kind == StorageImage {
				got = append(got, b.Format)
			}
		}
		if len(patched.Bindings) != len(m.Bindings) || !slices.Equal(got, formats) {
			t.Errorf("asked for formats %v, got %v", formats, got)
		}
	}
	if !slices.Equal(m.Code(), original) {
		t.Error("patching changed the module")
	}
}

func TestBuiltinsTakeAnyFormats(t *testing.T) {
	sources, err := filepath.Glob("glsl/*.comp")
	if err != nil || len(sources) == 0 {
		t.Fatalf("no kernels: %v", err)
	}
	for _, source := range sources {
		name := strings.TrimSuffix(filepath.Base(source), ".comp")
		t.Run(name, func(t *testing.T) {
			m := Builtin(name)
			if m == nil || !m.Hooked || m != Builtin(name) {
				t.Fatal("want one hooked module, the same each time")
			}
			checkPatching(t, m)
		})
	}
	if Builtin("missing") != nil {
		t.Error("found a kernel that is not there")
	}
}

func TestPatchingMergesEveryUseOfAType(t *testing.T) {
	checkPatching(t, parse(t, `
		layout(binding = 0, rgba16f) readonly uniform image2D a;
		layout(binding = 1, r32f) uniform image2D b;
		layout(binding = 2, rgba32f) writeonly uniform image2D c;
		layout(binding = 3, rgba8) uniform image2D unused[2];
		void main() {
		    imageStore(b, imageSize(c), imageLoad(a, ivec2(0)));
		    imageStore(c, imageSize(a), imageLoad(b, ivec2(0)));
		}`))
}
