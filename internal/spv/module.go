package spv

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/opaque"
)

// A Module is a compute shader. It never changes once it is shared.
type Module struct {
	Words  []uint32
	Digest [sha256.Size]byte

	// Builtin is true of vkfx's own modules, whose indices are known to be in bounds, and whose work is known
	// to go with the size of their images.
	Builtin bool

	Header      []Instruction // capabilities, extensions and the memory model
	Modes       []Instruction // of the entry point
	Main        *Function
	Globals     map[ID]Instruction // imports, types, constants and variables
	Functions   map[ID]*Function
	Names       map[ID]string
	Decorations map[ID][]Instruction // of an id and of its members

	Interface
	Usages

	declared    []Instruction // the globals, each after those that it uses
	defined     []*Function
	memberNames map[[2]uint32]string
}

// A Function is its blocks, the entry first.
type Function struct {
	Name       string // without the types that glslang appends
	Head       Instruction
	Parameters []Instruction
	Blocks     []Block
}

// A Block is instructions of which only the last branches.
type Block struct {
	Label ID
	Code  []Instruction
}

// Last returns the instruction that ends the block.
func (b Block) Last() Instruction { return b.Code[len(b.Code)-1] }

// Merge returns the instruction that makes the block the head of a selection or a loop, or nil.
func (b Block) Merge() Instruction {
	if n := len(b.Code) - 2; n >= 0 && (b.Code[n].Op() == OpSelectionMerge || b.Code[n].Op() == OpLoopMerge) {
		return b.Code[n]
	}
	return nil
}

// ErrDamaged is wrapped by the error about a module that no compiler can have made.
var ErrDamaged = errors.New("the module is cut off or damaged")

// Damagedf says how a module is damaged.
func Damagedf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// Parse reads a module whose entry point is a compute shader called main. It checks
// the structure and the interface, and leaves types to spirv-val.
func Parse(code []byte) (*Module, error) {
	words := Words(code)
	if len(words) < HeaderWords || len(code)%4 != 0 || words[0] != Magic {
		return nil, errors.New("not a SPIR-V module")
	}
	if words[1] > Version13 {
		return nil, errors.New("the module needs a Vulkan later than 1.1: compile it with --target-env vulkan1.1")
	}
	m := &Module{
		Words: words, Digest: sha256.Sum256(code), Globals: map[ID]Instruction{}, Functions: map[ID]*Function{},
		Names: map[ID]string{}, Decorations: map[ID][]Instruction{}, memberNames: map[[2]uint32]string{},
	}
	for _, phase := range []func() error{m.read, m.checkFunctions, m.reflect, m.surveyAll} {
		if err := phase(); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Function finds a function by its name, or returns nil.
func (m *Module) Function(name string) *Function {
	if at := slices.IndexFunc(m.defined, func(f *Function) bool { return f.Name == name }); at >= 0 {
		return m.defined[at]
	}
	return nil
}

// Decoration returns the first operand of one of an id's decorations.
func (m *Module) Decoration(id ID, kind uint32) (value uint32, ok bool) {
	for _, d := range m.Decorations[id] {
		if d.Op() == OpDecorate && d[2] == kind {
			return d.At(3), true
		}
	}
	return 0, false
}

func (m *Module) memberDecoration(id ID, member int, kind uint32) (value uint32, ok bool) {
	for _, d := range m.Decorations[id] {
		if d.Op() == OpMemberDecorate && int(d[2]) == member && d[3] == kind {
			return d.At(4), true
		}
	}
	return 0, false
}

// Pointee returns the type of what a global variable holds.
func (m *Module) Pointee(variable ID) ID { return m.Globals[m.Globals[variable].At(1)].At(3) }

// A reader sorts a module's instructions into it.
type reader struct {
	*Module
	main     ID
	function *Function
	seen     map[ID]bool
	remarks  map[ID]bool // the imports whose instructions mean nothing
}

// maxDecorations bounds those of one id, which are searched in a row.
const maxDecorations = 4096

func (m *Module) read() error {
	r := reader{Module: m, seen: map[ID]bool{0: true}, remarks: map[ID]bool{}}
	length := HeaderWords
	for in := range Instructions(m.Words) {
		if err := r.add(in); err != nil {
			return err
		}
		length += len(in)
	}
	if length != len(m.Words) || r.function != nil {
		return ErrDamaged
	}
	m.Main = m.Functions[r.main]
	if m.Main == nil && r.main != 0 {
		return ErrDamaged
	} else if m.Main == nil {
		return errors.New("the module has no compute entry point called main")
	}
	return nil
}

func (r *reader) add(in Instruction) error {
	s, known := shapes[in.Op()]
	switch result := in.Result(); {
	case !known:
		return Damagedf("opcode %d is unknown", in.Op())
	case len(in) <= s.required || in.resultAt() > 0 && r.seen[result]:
		return Damagedf("an instruction with opcode %d is malformed", in.Op())
	default:
		r.seen[result] = true
	}
	switch op := in.Op(); {
	case op == OpNop || op == OpLine || op == OpNoLine || op == OpExtInst && r.remarks[in[3]]:
	case op == OpFunction && r.function == nil:
		name, _, _ := strings.Cut(r.Names[in[2]], "(")
		r.function = &Function{Name: name, Head: in}
		r.Functions[in[2]], r.defined = r.function, append(r.defined, r.function)
	case r.function != nil:
		return r.addCode(in)
	default:
		return r.addGlobal(in)
	}
	return nil
}

func (r *reader) addGlobal(in Instruction) error {
	switch op := in.Op(); {
	case op == OpCapability || op == OpMemoryModel || op == OpExtension && in.Text(1) != "SPV_KHR_non_semantic_info":
		r.Header = append(r.Header, in)
	case op == OpEntryPoint && in[1] == ModelCompute && in.Text(3) == "main":
		r.main = in[2]
	case op == OpExecutionMode && in[1] == r.main:
		r.Modes = append(r.Modes, in)
	case op == OpName:
		r.Names[in[1]] = in.Text(2)
	case op == OpMemberName:
		r.memberNames[[2]uint32{in[1], in[2]}] = in.Text(3)
	case op == OpDecorate || op == OpMemberDecorate:
		if r.Decorations[in[1]] = append(r.Decorations[in[1]], in); len(r.Decorations[in[1]]) > maxDecorations {
			return Damagedf("id %d has over %d decorations", in[1], maxDecorations)
		}
	case op == OpExtInstImport && strings.HasPrefix(in.Text(2), "NonSemantic."):
		r.remarks[in[1]] = true
	case op == OpDecorationGroup || op == OpTypeForwardPointer || op == OpExecutionModeId:
		return errors.New("the module uses decoration groups, buffer references or modes by id, which vkfx does not read")
	case op == OpExtInstImport || op == OpUndef || op == OpVariable || op >= OpTypeVoid && op <= OpSpecConstantOp:
		for id := range in.Uses {
			if r.Globals[id] == nil {
				return Damagedf("id %d is used before it is declared", id)
			}
		}
		r.Globals[in.Result()], r.declared = in, append(r.declared, in)
	}
	return nil
}

func (r *reader) addCode(in Instruction) error {
	f := r.function
	open := len(f.Blocks) > 0 && !f.Blocks[len(f.Blocks)-1].ended()
	switch op := in.Op(); {
	case op == OpFunctionParameter && len(f.Blocks) == 0:
		f.Parameters = append(f.Parameters, in)
	case op == OpLabel && !open:
		f.Blocks = append(f.Blocks, Block{Label: in[1]})
	case op == OpFunctionEnd && !open && len(f.Blocks) > 0:
		r.function = nil
	case !open || op == OpLabel || op >= OpFunction && op <= OpFunctionEnd:
		return Damagedf("a block of %q has no start or no end", f.Name)
	default:
		b := &f.Blocks[len(f.Blocks)-1]
		b.Code = append(b.Code, in)
	}
	return nil
}

func (b Block) ended() bool {
	return len(b.Code) > 0 && b.Last().Op() >= OpBranch && b.Last().Op() <= OpUnreachable
}

// Code yields the instructions of all the function's blocks.
func (f *Function) Code(yield func(Instruction) bool) {
	for _, b := range f.Blocks {
		for _, in := range b.Code {
			if !yield(in) {
				return
			}
		}
	}
}

// checkFunctions sees that every id is defined, and that calls fit what they call.
func (m *Module) checkFunctions() error {
	for _, f := range m.defined {
		own := map[ID]bool{}
		for _, p := range f.Parameters {
			own[p[2]] = true
			if m.Globals[p[1]] == nil {
				return Damagedf("a parameter of %q has no type", f.Name)
			}
		}
		for _, b := range f.Blocks {
			own[b.Label] = true
		}
		for in := range f.Code {
			own[in.Result()] = true
		}
		delete(own, 0)
		for in := range f.Code {
			calls := in.Op() == OpFunctionCall
			if callee := m.Functions[in.At(3)]; calls && (callee == nil || len(callee.Parameters) != len(in)-4) {
				return Damagedf("a call in %q fits no function", f.Name)
			}
			for at := range in.IDs {
				if id := in[at]; !own[id] && m.Globals[id] == nil && (!calls || at != 3) {
					return Damagedf("id %d is not defined in %q", id, f.Name)
				}
			}
		}
		if m.Globals[f.Head[1]] == nil {
			return Damagedf("%q has no type", f.Name)
		}
	}
	return nil
}

// Of returns the module inside a public one. A zero one has none.
func Of(public opaque.Holder[Module]) *Module { return opaque.Open(public) }
