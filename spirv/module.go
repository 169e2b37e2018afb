// Package spirv holds vkfx's compute kernels as SPIR-V, and reads from any
// module what is needed to run it: bindings, constants and group size.
package spirv

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// MaxSize is the largest module that [Parse] takes, in bytes.
const MaxSize = 16 << 20

// A Module is a compute shader and its interface. It is never changed after
// [Parse], so goroutines may share it.
type Module struct {
	Name      string
	Bindings  []Binding  // those the code uses, by rising number
	Constants []Constant // specialization constants
	Push      []Field    // members of the push constant block
	PushSize  int        // of that block, in bytes

	// Hooked is true of the built-in kernels, which can run an [Op] as they load
	// and store.
	Hooked bool

	group [3]operand
	words []uint32
}

// A Binding is one descriptor of set 0.
type Binding struct {
	Name   string // the variable's, or an unnamed block's
	Number uint32
	Kind   BindingKind

	// Writes is whether a storage image or buffer lacks the readonly qualifier.
	Writes bool

	image int // index in words of a storage image's OpTypeImage
}

// BindingKind is the kind of descriptor that a binding takes.
type BindingKind uint8

// The kinds of binding, with the GLSL that declares each.
const (
	SampledImage  BindingKind = iota // sampler2D
	StorageImage                     // image2D
	UniformBuffer                    // uniform block
	StorageBuffer                    // buffer block
)

// A Constant is a 32-bit specialization constant.
type Constant struct {
	Name  string
	ID    uint32
	Value uint32
}

// A Field is a scalar or vector in the push constant block.
type Field struct {
	Name   string
	Offset int // in bytes
	Type   Scalar
	Count  int // components; 0 for any other type, such as a matrix
}

// Scalar is the type of a field's components.
type Scalar uint8

// The 32-bit scalar types.
const (
	Float Scalar = iota
	Int
	Uint
)

// ImageFormat is a storage image's format qualifier.
type ImageFormat uint32

// The qualifiers that [Module.Code] can set, numbered as in SPIR-V.
const (
	RGBA32F    ImageFormat = 1
	RGBA16F    ImageFormat = 2
	R32F       ImageFormat = 3
	RGBA8      ImageFormat = 4
	R11G11B10F ImageFormat = 8
	RGBA16     ImageFormat = 10
	RGB10A2    ImageFormat = 11
)

// Parse reads a module whose entry point is a compute shader called main. It
// checks the interface, not the code: that is spirv-val's job.
func Parse(name string, code []byte) (*Module, error) {
	m := &Module{Name: name}
	if err := m.parse(code); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

func (m *Module) parse(code []byte) error {
	if len(code) > MaxSize {
		return fmt.Errorf("the module is larger than the limit of %d MiB", MaxSize>>20)
	}
	if len(code) < 4*headerWords || len(code)%4 != 0 || binary.LittleEndian.Uint32(code) != magic {
		return errors.New("not a SPIR-V module")
	}
	m.words = make([]uint32, len(code)/4)
	for i := range m.words {
		m.words[i] = binary.LittleEndian.Uint32(code[4*i:])
	}
	if m.words[1] > version13 {
		return errors.New("the module needs a Vulkan later than 1.1: compile it with --target-env vulkan1.1")
	}
	s, err := scan(m.words, nil)
	if err != nil {
		return err
	}
	return s.reflect(m)
}

// GroupSize returns the workgroup size when the given constants are set.
func (m *Module) GroupSize(constants []Constant) [3]int {
	var size [3]int
	for axis, g := range m.group {
		size[axis] = int(g.value)
		for _, c := range constants {
			if g.special && c.ID == g.id {
				size[axis] = int(c.Value)
			}
		}
	}
	return size
}

// SharedSize returns the bytes of shared memory, without padding, when the given
// constants are set.
func (m *Module) SharedSize(constants []Constant) int {
	s, err := scan(m.words, constants)
	if err != nil {
		return 0 // the module did not come from Parse
	}
	size := 0
	for _, v := range s.variables {
		if v.at(3) == classWorkgroup {
			size += s.sizes[s.defs[v.at(1)].at(3)]
		}
	}
	return size
}

// Constant finds a specialization constant by name.
func (m *Module) Constant(name string) (Constant, bool) {
	for _, c := range m.Constants {
		if c.Name == name {
			return c, true
		}
	}
	return Constant{}, false
}

// Code returns the module's words, with the format qualifiers of its storage
// images replaced by formats, in the order of their bindings. One source so
// serves every format. Images that may get different formats must be declared
// with different ones.
func (m *Module) Code(formats ...ImageFormat) []uint32 {
	words := slices.Clone(m.words)
	extended := false
	for _, b := range m.Bindings {
		if b.Kind == StorageImage && len(formats) > 0 {
			words[b.image+imageFormatOperand] = uint32(formats[0])
			extended = extended || formats[0] > RGBA8
			formats = formats[1:]
		}
	}
	words = mergeImageTypes(words)
	if extended {
		words = slices.Insert(words, headerWords, 2<<16|opCapability, capabilityExtendedFormats)
	}
	return words
}
