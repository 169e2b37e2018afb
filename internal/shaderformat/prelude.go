package shaderformat

import (
	"cmp"
	_ "embed"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/glslang"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

var (
	//go:embed glsl/prelude.glsl
	preludeText string
	//go:embed glsl/derivatives.glsl
	derivativesText string
)

// Result is the binding that a shader with the [Prelude] writes.
const Result = "out_image"

// Workgroup sizes, for a shader that states none. A barrier must be reached by a whole group, and a
// derivative only by a quad. So where barriers emulate derivatives, each quad is its own group.
var defaultGroup, oneQuad = image.Pt(16, 8), image.Pt(2, 2)

// Prelude begins a shader that has these identifiers. Bindings and constants from 2 up are free after it. A group
// of zero leaves its size to vkfx. The shader's node needs [ChooseDerivatives].
func Prelude(words Identifiers, group image.Point) string {
	full, barrier := cmp.Or(group, defaultGroup), cmp.Or(group, oneQuad)
	if !words.Any("dFdx", "dFdy", "fwidth", "dFdxFine", "dFdyFine", "fwidthFine",
		"dFdxCoarse", "dFdyCoarse", "fwidthCoarse") {
		return fmt.Sprintf("#version 450\nlayout(local_size_x = %d, local_size_y = %d) in;\n%s", full.X, full.Y, preludeText)
	}
	const head = `#version 450
layout(local_size_x_id = 0) in;
#define vkfxQUAD_GROUP uvec2(%d, %d)
#define vkfxBARRIER_GROUP uvec2(%d, %d)
`
	return fmt.Sprintf(head, full.X, full.Y, barrier.X, barrier.Y) + preludeText + derivativesText
}

// ChooseDerivatives gives a node the way to take derivatives that suits the device, and the groups for that,
// if its shader takes any. group is as for [Prelude], and block is the pixels that such a group makes.
func ChooseDerivatives(g *compute.Graph, n compute.Node, m *spirv.Module, block, group image.Point) {
	if _, derives := m.Constant(spv.QuadSwitch); !derives {
		return
	}
	quads := g.QuadOperations() && group.X%2 == 0 && group.Y%2 == 0
	if quads {
		group = cmp.Or(group, defaultGroup)
	} else {
		group = cmp.Or(group, oneQuad)
	}
	n.Constant(spv.QuadSwitch, OneIf(quads)).Tile(cmp.Or(block, group), image.Pt(group.X*group.Y, 1))
}

// Identifiers are the names that some GLSL mentions.
type Identifiers map[string]bool

// IdentifiersOf leaves out comments.
func IdentifiersOf(text string) Identifiers {
	words := Identifiers{}
	isSeparator := func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}
	for word := range strings.FieldsFuncSeq(glslang.WithoutComments(text), isSeparator) {
		words[word] = true
	}
	return words
}

// Any reports whether one of the names is among the identifiers.
func (w Identifiers) Any(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return w[name] })
}
