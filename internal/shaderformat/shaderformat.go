// Package shaderformat holds what mpv and Shadertoy shaders have in common. Each format has a
// package below this one, which turns a file into nodes through the public API of package compute.
package shaderformat

import (
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// A Shader is a compiled file. Goroutines may share it.
type Shader interface {
	Params() []Param
	Warnings() []string

	// Add returns the shader's result as data that holds encoded colour, or false if it made none.
	Add(g *compute.Graph, c Call) (compute.Image, bool)
}

// A Call is one use of a shader.
type Call struct {
	Picture compute.Image // in the form that the effect before left it
	Size    image.Point   // of the result
	// Values hold one number for each parameter that is given, by its name in lower case.
	Values map[string][]float64
}

// A Param is a number that a shader's user may set.
type Param struct {
	Name, Help        string
	Type              spirv.Scalar
	Default, Min, Max float64
	Choices           []string // name the values from 0 up
	Supplied          bool     // whether vkfx gives it a value, unless the user does
}

// MaxSide is the limit of any image that a shader asks for.
const MaxSide = 16384

// SetSize gives a size to a vec2 or an ivec2.
func SetSize(n compute.Node, name string, size image.Point) {
	n.Set(name, float64(size.X), float64(size.Y))
}

// OneIf converts a bool for a specialization constant.
func OneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
