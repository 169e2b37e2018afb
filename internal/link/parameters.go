package link

import (
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
)

// laidOut returns a type's decorations. One that is part of the parameters gets
// those of its place in the uniform block.
func (p *part) laidOut(typ spv.ID) (decorations []spv.Instruction) {
	layout := &p.Module.Parameters
	isOfType := func(b spv.ParameterBlock) bool { return p.Module.Pointee(b.Variable) == typ }
	for _, d := range p.Module.Decorations[typ] {
		d = slices.Clone(d)
		stride, isArray := layout.Strides[typ]
		offset, isMember := layout.Offsets[[2]uint32{typ, d[2]}]
		isMember = isMember && d.Op() == spv.OpMemberDecorate && len(d) > 4
		switch {
		case isMember && d[3] == spv.DecorationOffset:
			d[4] = offset
		case isMember && d[3] == spv.DecorationMatrixStride:
			d[4] = 16
		case d.Op() != spv.OpDecorate:
		case isArray && d[2] == spv.DecorationArrayStride && len(d) > 3:
			d[3] = stride
		case d[2] == spv.DecorationBlock && slices.ContainsFunc(layout.Blocks, isOfType):
			continue
		}
		decorations = append(decorations, d)
	}
	return decorations
}

// parameters emits a pointer to one of a part's blocks, which is a member of the uniform block.
func (l *linker) parameters(p *part, block int) spv.ID {
	if l.block == 0 {
		l.block = l.newID()
	}
	typ := l.pointerTo(l.global(p, p.Module.Pointee(p.Module.Parameters.Blocks[block].Variable)), spv.ClassUniform)
	index := l.intern(spv.New(spv.OpConstant, l.intType(), 0, p.member+uint32(block)), nil)
	pointer := l.newID()
	l.emit(spv.OpAccessChain, typ, pointer, l.block, index)
	return pointer
}

// declareParameters declares the uniform block, if any code reads it.
func (l *linker) declareParameters() {
	if l.block == 0 {
		return
	}
	members, decorations := []uint32{0}, []spv.Instruction{decoration(spv.DecorationBlock)}
	for _, p := range l.parts {
		for i, b := range p.Module.Parameters.Blocks {
			members = append(members, l.global(p, p.Module.Pointee(b.Variable)))
			decorations = append(decorations,
				spv.New(spv.OpMemberDecorate, 0, p.member+uint32(i), spv.DecorationOffset, uint32(p.Offset+b.Offset)))
		}
	}
	typ := l.pointerTo(l.intern(spv.New(spv.OpTypeStruct, members...), decorations), spv.ClassUniform)
	l.globals = append(l.globals, spv.New(spv.OpVariable, typ, l.block, spv.ClassUniform)...)
	l.decorate(l.block, []spv.Instruction{
		decoration(spv.DecorationDescriptorSet, 0), decoration(spv.DecorationBinding, ParametersBinding),
	})
	l.name(l.block, "parameters")
}
