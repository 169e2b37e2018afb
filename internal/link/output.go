package link

import (
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
)

// An output is the sections of the module being made.
type output struct {
	imports, names, decorations, globals, code []uint32

	inputs          []spv.ID
	extendedFormats bool
	unknownFormat   bool // whether an image is stored to with no qualifier
	quadOperations  bool
	numbers         map[spv.Number]bool // the types that are declared

	bound    spv.ID
	interned map[string]spv.ID
}

func newOutput() output {
	return output{bound: 1, interned: map[string]spv.ID{}, numbers: map[spv.Number]bool{}}
}

func (o *output) newID() spv.ID {
	o.bound++
	return o.bound - 1
}

func (o *output) emit(op spv.Op, operands ...uint32) {
	o.code = append(append(o.code, uint32(len(operands)+1)<<16|uint32(op)), operands...)
}

func (o *output) name(id spv.ID, name string) {
	const longest = 255
	if name != "" {
		o.names = append(o.names, spv.New(spv.OpName, append([]uint32{id}, spv.Text(name[:min(len(name), longest)])...)...)...)
	}
}

// decorate copies decorations, whatever their target, to id.
func (o *output) decorate(id spv.ID, decorations []spv.Instruction) {
	for _, d := range decorations {
		o.decorations = append(append(o.decorations, d[0], id), d[2:]...)
	}
}

// intern declares an import, a type or a constant, unless an equal one is there. Its
// result is given as 0. Types of different modules so become one.
func (o *output) intern(in spv.Instruction, decorations []spv.Instruction) spv.ID {
	key := slices.Clone(in)
	for _, d := range decorations {
		key = append(append(key, d[0]), d[2:]...)
	}
	text := string(spv.Bytes(key))
	if id, ok := o.interned[text]; ok {
		return id
	}
	id, section, result := o.newID(), &o.globals, 1
	if in.Op() == spv.OpExtInstImport {
		section = &o.imports
	} else if in.Op() < spv.OpTypeVoid || in.Op() >= spv.OpConstantTrue {
		result = 2
	}
	*section = append(*section, in...)
	(*section)[len(*section)-len(in)+result] = id
	o.decorate(id, decorations)
	o.interned[text] = id
	return id
}

func (o *output) intType() spv.ID { return o.intern(spv.New(spv.OpTypeInt, 0, 32, 1), nil) }

func (o *output) pointerTo(typ spv.ID, class uint32) spv.ID {
	return o.intern(spv.New(spv.OpTypePointer, 0, class, typ), nil)
}

func (o *output) finish(header []uint32) []uint32 {
	return slices.Concat([]uint32{spv.Magic, spv.Version13, 0, o.bound, 0}, header, o.names, o.decorations, o.globals, o.code)
}

func decoration(kind uint32, operands ...uint32) spv.Instruction {
	return spv.New(spv.OpDecorate, append([]uint32{0, kind}, operands...)...)
}
