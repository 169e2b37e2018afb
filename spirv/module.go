// Package spirv holds vkfx's compute kernels and per-pixel operations as SPIR-V, and
// reads from any module what is needed to run it: bindings, constants and group size.
package spirv

import (
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/internal/opaque"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/spv"
)

// MaxSize is the largest module that [Parse] takes, in bytes.
const MaxSize = 16 << 20

// A Module is a compute shader and its interface. It is never changed after
// [Parse], so goroutines may share it. Setting a field changes nothing in how a
// graph runs it, but for its name.
type Module struct {
	Name      string
	Bindings  []Binding  // those the code uses, by rising number
	Constants []Constant // specialization constants
	Push      []Field    // members of the uniform blocks, and then of the push constant block

	// PerPixel is true of a shader whose mapPixel writes nothing and asks nothing of
	// its invocation or group, so that it can run inside another dispatch.
	PerPixel bool

	holder
}

type holder = opaque.Box[spv.Module]

// A Binding is one descriptor of set 0.
type Binding struct {
	Name   string // the variable's, or an unnamed block's
	Number uint32
	Kind   BindingKind

	// Writes is whether a storage image or buffer lacks the readonly qualifier.
	Writes bool

	// Volume is whether a sampled image is a sampler3D.
	Volume bool

	// Format is a storage image's qualifier.
	Format ImageFormat

	// Size is a buffer's bytes before any array of no stated length, and Stride those
	// of that array's elements.
	Size, Stride int
}

// BindingKind is the kind of descriptor that a binding takes.
type BindingKind uint8

// The kinds of binding, with the GLSL that declares each.
const (
	SampledImage  = BindingKind(spv.SampledImage)  // sampler2D or sampler3D
	StorageImage  = BindingKind(spv.StorageImage)  // image2D
	UniformBuffer = BindingKind(spv.UniformBuffer) // uniform block
	StorageBuffer = BindingKind(spv.StorageBuffer) // buffer block
)

// A Constant is a specialization constant of 32 bits, or a bool. One with no name that gives a side of the
// workgroup is called local_size_x, local_size_y or local_size_z.
type Constant struct {
	Name  string
	ID    uint32
	Value uint32
}

// A Field is a member of the push constant block, or of a uniform block.
type Field struct {
	Name  string
	Type  Scalar
	Count int // a scalar's or a vector's components; 0 for any other type, such as a matrix

	Columns, Rows int // of a matrix; 0 for any other type
}

// Scalar is the type of a field's components.
type Scalar uint8

// The scalar types, of any width.
const (
	Float = Scalar(spv.Float)
	Int   = Scalar(spv.Int)
	Uint  = Scalar(spv.Uint)
)

// Parse reads a module whose entry point is a compute shader called main. It
// checks the structure and the interface, not the types: that is spirv-val's job.
func Parse(name string, code []byte) (*Module, error) {
	if len(code) > MaxSize {
		return nil, fmt.Errorf("%s: the module is larger than the limit of %d MiB", name, MaxSize>>20)
	}
	inner, err := spv.Parse(code)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	m := &Module{Name: name, PerPixel: inner.Operation != nil, holder: opaque.New(inner)}
	for i, b := range inner.Bindings {
		m.Bindings = append(m.Bindings, Binding{
			Name: b.Name, Number: b.Number, Kind: BindingKind(b.Kind), Writes: b.Writes, Volume: b.Volume,
			Format: pixel.OfQualifier(b.Format), Size: b.Size, Stride: b.Stride,
		})
		m.PerPixel = m.PerPixel && (!b.Writes || !inner.Operation.Bindings[i].Direct)
	}
	for _, c := range inner.Constants {
		m.Constants = append(m.Constants, Constant(c.Constant))
	}
	for _, f := range inner.Parameters.Fields {
		field := Field{Name: f.Name, Type: Scalar(f.Type), Count: f.Rows}
		if f.Columns > 1 {
			field.Count, field.Columns, field.Rows = 0, f.Columns, f.Rows
		}
		m.Push = append(m.Push, field)
	}
	return m, nil
}

// inner is an empty module for one that did not come from [Parse].
func (m *Module) inner() *spv.Module {
	if inner := spv.Of(m); inner != nil {
		return inner
	}
	return new(spv.Module)
}

// Code returns a copy of the module's words.
func (m *Module) Code() []uint32 { return slices.Clone(m.inner().Words) }

// Constant finds a specialization constant by name.
func (m *Module) Constant(name string) (Constant, bool) {
	for _, c := range m.Constants {
		if c.Name == name {
			return c, true
		}
	}
	return Constant{}, false
}
