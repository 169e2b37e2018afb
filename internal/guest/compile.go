package guest

import (
	_ "embed"
	"fmt"
	"image"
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
			if u.Text, u.Err = "", err; err != nil {
				return nil
			}
			if u.Module = source.Module; u.Name != "" {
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

var (
	//go:embed glsl/prelude.glsl
	preludeText string
	//go:embed glsl/derivatives.glsl
	derivativesText string
	//go:embed glsl/convert.comp
	convertText string
)

// Result is the binding that a shader with the [Prelude] writes.
const Result = "out_image"

// Prelude begins a shader that has these words. Bindings from 2 up are free after it. A group
// of zero leaves its size to vkfx.
func Prelude(words Words, group image.Point) string {
	text, own := preludeText, image.Pt(16, 8)
	if words.Any("dFdx", "dFdy", "fwidth", "dFdxFine", "dFdyFine", "fwidthFine", "dFdxCoarse", "dFdyCoarse", "fwidthCoarse") {
		text, own = text+derivativesText, image.Pt(8, 4) // one wave, whose barriers cannot hang in a branch
	}
	if group == (image.Point{}) {
		group = own
	}
	return fmt.Sprintf("#version 450\nlayout(local_size_x = %d, local_size_y = %d) in;\n%s", group.X, group.Y, text)
}

// A Converter makes of a picture data that a sampler can filter.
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
		Constant("KEEPS_ALPHA", Truth(to.KeepsAlpha && !img.Opaque())).Constant("UPSIDE_DOWN", Truth(to.UpsideDown)).
		Write("target", compute.Result{Data: to.Format})
}
