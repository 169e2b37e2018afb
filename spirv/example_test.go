package spirv_test

import (
	"fmt"
	"log"

	"github.com/vkfx/vkfx/spirv"
)

func ExampleLoad() {
	source, err := spirv.Load("../examples/shaders/posterize.comp")
	if err != nil {
		log.Fatal(err)
	}
	m := source.Module
	fmt.Println(m.Bindings[0].Name, m.Push[0].Name, source.Defaults)
	// Output: source levels map[levels:[6]]
}
