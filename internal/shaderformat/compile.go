package shaderformat

import (
	_ "embed"
	"runtime"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/sync/errgroup"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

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

// FirstError returns that of the first unit that has one.
func FirstError(units ...*Unit) error {
	for _, u := range units {
		if u.Err != nil {
			return u.Err
		}
	}
	return nil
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
