// Package shaderformat holds what mpv and Shadertoy shaders have in common. Each format has a
// package below this one, which turns a file into nodes through the public API of package compute.
package shaderformat

import (
	_ "embed"
	"image"
	"math"
	"runtime"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/sync/errgroup"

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

// Scalars gives each type's name in GLSL, and its range.
var Scalars = [...]struct {
	Name     string
	Min, Max float64
}{
	spirv.Float: {"float", -math.MaxFloat32, math.MaxFloat32},
	spirv.Int:   {"int", math.MinInt32, math.MaxInt32},
	spirv.Uint:  {"uint", 0, math.MaxUint32},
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

// A Unit is one run of the compiler.
type Unit struct {
	Name   string // of its kernel in plans; by default the file's
	Text   string
	Module *spirv.Module
	Err    error
}

// Compile gives each unit its module or its error, in parallel. Errors name path.
func Compile(path string, units ...*Unit) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, u := range units {
		group.Go(func() error {
			source, err := spirv.LoadBytes(path, []byte(u.Text))
			u.Text, u.Err = "", err
			if err != nil {
				return nil
			}
			u.Module = source.Module
			if u.Name != "" {
				u.Module.Name = u.Name
			}
			return nil
		})
	}
	_ = group.Wait() // the errors are the units'
}

//go:embed glsl/convert.comp
var convertText string

// A Converter turns a picture into data that a sampler can filter.
type Converter struct{ Unit }

// NewConverter returns one that is yet to be compiled.
func NewConverter() *Converter { return &Converter{Unit{Name: "convert", Text: convertText}} }

// A Conversion says what a [Converter] makes of each pixel.
type Conversion struct {
	Name       string
	Matrix     mgl64.Mat4
	Format     spirv.ImageFormat
	KeepsAlpha bool // else it is 1
	UpsideDown bool
}

// Add converts img's straight, encoded colour.
func (c *Converter) Add(g *compute.Graph, img compute.Image, to Conversion) compute.Image {
	return g.Node(to.Name, c.Module).Read("source", g.Straight(img, compute.Encoded)).Set("matrix", to.Matrix[:]...).
		Constant("KEEPS_ALPHA", OneIf(to.KeepsAlpha && !img.Opaque())).Constant("UPSIDE_DOWN", OneIf(to.UpsideDown)).
		Write("target", compute.Result{Data: to.Format})
}
