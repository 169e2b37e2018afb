// Package link makes one SPIR-V module of several. It gives functions other bodies,
// turns specialization constants into plain ones, gathers all parameters in one
// uniform block, and leaves out whatever main does not reach. It clamps the array
// indices of users' modules. The same parts always give the same words.
package link

import (
	"errors"
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
)

// A Part is one use of a module. The first part's main becomes the result's.
type Part struct {
	Module    *spv.Module
	Constants []spv.Constant
	Bindings  []Binding // for each that the linked code uses
	Bodies    []Body

	// Offset is where the part's parameters lie in the uniform block, in bytes. It is
	// a multiple of 16, and rises from part to part.
	Offset int

	// Setup has the part's main, which sets its globals, run before the first part's.
	Setup bool

	// ClampsShared has a user's indices into shared memory clamped too. A GPU keeps those from other memory
	// by itself, and there the clamps would add up to a third to the instructions of mpv's upscalers.
	ClampsShared bool
}

// ParametersBinding is the number of the uniform block.
const ParametersBinding = 0

// A Binding gives one of a part's bindings its number in the result.
type Binding struct {
	Variable spv.ID
	Number   uint32
	Format   uint32 // a storage image's qualifier, or 0 for one that is only written and whose format has none
}

// A Body replaces a function's own with calls, one after another.
//
// Each call takes its arguments from the function's by type, in their order. Its
// result takes the place of the first of that type, and the function returns that.
type Body struct {
	Function string
	Image    spv.ID // if the function takes an image first, the one that this body is for
	Calls    []Call
}

// A Call is of a function that takes its arguments by value.
type Call struct {
	Part     int
	Function string
}

// Main names a part's entry point in a [Call], whatever its module calls it.
const Main = "main"

type linker struct {
	output
	parts   []*part
	pending []instance
	block   spv.ID // the uniform block's variable
	work    int
	err     error
}

// A part is a Part, and what has been made of it so far.
type part struct {
	Part
	values    map[spv.ID]spv.Value
	globals   map[spv.ID]spv.ID
	functions map[string]spv.ID // by id and images
	member    uint32            // its first in the uniform block
}

// Link returns the module that the parts make.
func Link(parts []Part) ([]uint32, error) {
	if len(parts) == 0 {
		return nil, errors.New("there is nothing to link")
	}
	l := &linker{output: newOutput()}
	members := uint32(0)
	for _, p := range parts {
		if err := p.Module.Parameters.Err; err != nil {
			return nil, err
		}
		if !p.Module.Builtin && len(p.Constants) > 0 {
			if err := p.Module.CheckArrays(p.Constants); err != nil {
				return nil, err
			}
		}
		l.parts = append(l.parts, &part{p, p.Module.Values(p.Constants), map[spv.ID]spv.ID{}, map[string]spv.ID{}, members})
		members += uint32(len(p.Module.Parameters.Blocks))
	}
	main := l.main()
	l.declareParameters()
	if l.err != nil {
		return nil, l.err
	}
	return l.finish(l.header(main)), nil
}

func (l *linker) fail(err error) {
	if l.err == nil {
		l.err = err
	}
}

// main writes every function that is needed, and returns the entry point.
func (l *linker) main() spv.ID {
	kernel := l.parts[0]
	calls := []spv.ID{l.function(kernel, kernel.Module.Main, nil)}
	for len(l.pending) > 0 && l.err == nil {
		next := l.pending[0]
		l.pending = l.pending[1:]
		l.define(next)
		if p := next.part; p.Setup {
			p.Setup, calls = false, slices.Insert(calls, 0, l.function(p, p.Module.Main, nil))
		}
	}
	main, void := l.newID(), l.intern(spv.New(spv.OpTypeVoid, 0), nil)
	l.emit(spv.OpFunction, void, main, 0, l.intern(spv.New(spv.OpTypeFunction, 0, void), nil))
	l.emit(spv.OpLabel, l.newID())
	for _, f := range calls {
		l.emit(spv.OpFunctionCall, void, l.newID(), f)
	}
	l.emit(spv.OpReturn)
	l.emit(spv.OpFunctionEnd)
	return main
}

// header returns all that comes before the names.
func (l *linker) header(main spv.ID) (words []uint32) {
	kernel := l.parts[0]
	words = append(l.capabilities(), l.imports...)
	for _, in := range kernel.Module.Header {
		if in.Op() == spv.OpMemoryModel {
			words = append(words, in...)
		}
	}
	words = append(words, spv.New(spv.OpEntryPoint,
		slices.Concat([]uint32{spv.ModelCompute, main}, spv.Text("main"), l.inputs)...)...)
	group := kernel.Module.GroupSize(kernel.Constants)
	words = append(words, spv.New(spv.OpExecutionMode, main, spv.ModeLocalSize, uint32(group[0]), uint32(group[1]),
		uint32(group[2]))...)
	for _, mode := range kernel.Module.Modes {
		if mode[2] != spv.ModeLocalSize {
			words = append(words, spv.New(spv.OpExecutionMode, append([]uint32{main}, mode[2:]...)...)...)
		}
	}
	return words
}
