package vk

import (
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"
)

func writeAssertions(c *strings.Builder, types ...reflect.Type) {
	for _, t := range types {
		name := "Vk" + t.Name()
		fmt.Fprintf(c, "_Static_assert(sizeof(%s) == %d, \"size of %[1]s\");\n", name, t.Size())
		for f := range t.Fields() {
			member := strings.ToLower(f.Name[:1]) + f.Name[1:]
			fmt.Fprintf(c, "_Static_assert(offsetof(%s, %s) == %d && sizeof(((%[1]s*)0)->%[2]s) == %[4]d, \"%[1]s.%[2]s\");\n",
				name, member, f.Offset, f.Type.Size())
		}
	}
}

func compileC(body string) ([]byte, error) {
	cc := exec.Command("cc", "-fsyntax-only", "-x", "c", "-")
	cc.Stdin = strings.NewReader("#include <stddef.h>\n#include <vulkan/vulkan_core.h>\n" + body)
	return cc.CombinedOutput()
}

func TestStructsMatchTheCHeaders(t *testing.T) {
	if out, err := compileC(""); err != nil && os.Getenv("CI") == "" {
		t.Skipf("needs a C compiler and the Vulkan headers: %v\n%s", err, out)
	}
	var c strings.Builder
	writeAssertions(&c, structs...)
	c.WriteString("#ifdef VK_EXT_layer_settings\n")
	writeAssertions(&c, reflect.TypeFor[LayerSettingEXT](), reflect.TypeFor[LayerSettingsCreateInfoEXT]())
	c.WriteString("#endif\n")
	if out, err := compileC(c.String()); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	type Extent2D struct{ Height, Width uint32 }
	c.Reset()
	writeAssertions(&c, reflect.TypeFor[Extent2D]())
	if _, err := compileC(c.String()); err == nil {
		t.Error("a struct with swapped fields passed")
	}
}
