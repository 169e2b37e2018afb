package link

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
)

// global returns what one of a part's declarations is in the result, and declares
// it there if this is its first use.
func (l *linker) global(p *part, id spv.ID) spv.ID {
	if made, ok := p.globals[id]; ok {
		return made
	}
	var made spv.ID
	switch in := p.Module.Globals[id]; {
	case in == nil:
		l.fail(spv.Damagedf("id %d is not declared", id))
	case in.Op() == spv.OpVariable:
		made = l.variable(p, in)
	case in.Op() == spv.OpSpecConstantComposite:
		made = l.intern(l.translated(p, spv.New(spv.OpConstantComposite, in[1:]...)), nil)
	case in.Op() >= spv.OpSpecConstantTrue:
		value, folded := p.values[id]
		if !folded {
			l.fail(fmt.Errorf("an expression of constants has opcode %d, which vkfx cannot work out", in.At(3)))
		}
		made = l.constant(p, in[1], value)
	case in.Op() >= spv.OpConstantTrue:
		made = l.intern(l.translated(p, in), nil)
	default:
		l.numbers[p.Module.NumberOf(id)] = true
		in = l.translated(p, in)
		if in.Op() == spv.OpTypePointer && in[2] == spv.ClassPushConstant {
			in[2] = spv.ClassUniform
		}
		made = l.intern(in, p.laidOut(id))
	}
	p.globals[id] = made
	return made
}

// translated returns a declaration with the result's ids, and 0 as its own.
func (l *linker) translated(p *part, in spv.Instruction) spv.Instruction {
	made, result := slices.Clone(in), in.Result()
	for at := range in.IDs {
		made[at] = 0
		if in[at] != result {
			made[at] = l.global(p, in[at])
		}
	}
	return made
}

func (l *linker) constant(p *part, typ spv.ID, v spv.Value) spv.ID {
	op, operands := spv.OpConstant, []uint32{l.global(p, typ), 0}
	switch t := p.Module.Globals[typ]; {
	case t.Op() == spv.OpTypeBool && v.Bits != 0:
		op = spv.OpConstantTrue
	case t.Op() == spv.OpTypeBool:
		op = spv.OpConstantFalse
	case t.Op() == spv.OpTypeInt || t.Op() == spv.OpTypeFloat:
		operands = append(operands, p.Module.NumberOf(typ).Literal(v.Bits)...)
	case t.Op() == spv.OpTypeVector && len(v.Parts) == 0:
		op = spv.OpConstantNull
	case t.Op() == spv.OpTypeVector && p.Module.Globals[t[2]].Op() != spv.OpTypeVector:
		op = spv.OpConstantComposite
		for _, component := range v.Parts {
			operands = append(operands, l.constant(p, t[2], component))
		}
	default:
		l.fail(errors.New("a specialization constant must be a scalar or a vector"))
	}
	return l.intern(spv.New(op, operands...), nil)
}

func (l *linker) variable(p *part, in spv.Instruction) spv.ID {
	m, id := p.Module, in[2]
	var made spv.Instruction
	if typ := l.imageType(p, id); typ != 0 {
		made = spv.New(spv.OpVariable, l.pointerTo(typ, in[3]), 0, in[3])
	} else {
		made = l.translated(p, in)
	}
	decorations := slices.Clone(m.Decorations[id])
	name := m.Names[id]
	if at := slices.IndexFunc(m.Bindings, func(b spv.Binding) bool { return b.Variable == id }); at >= 0 {
		name = m.Bindings[at].Name
		decorations = slices.DeleteFunc(decorations, func(d spv.Instruction) bool {
			return d[2] == spv.DecorationBinding || d[2] == spv.DecorationDescriptorSet
		})
		decorations = append(decorations, decoration(spv.DecorationDescriptorSet, 0),
			decoration(spv.DecorationBinding, l.binding(p, id).Number))
	}
	made[2] = l.newID()
	l.globals = append(l.globals, made...)
	l.decorate(made[2], decorations)
	l.name(made[2], name)
	if in[3] == spv.ClassInput {
		l.inputs = append(l.inputs, made[2])
	}
	return made[2]
}

func (l *linker) binding(p *part, variable spv.ID) Binding {
	at := slices.IndexFunc(p.Bindings, func(b Binding) bool { return b.Variable == variable })
	if at < 0 {
		l.fail(fmt.Errorf("nothing is bound to %q", p.Module.Names[variable]))
		return Binding{}
	}
	return p.Bindings[at]
}

// imageType returns the type that a storage image has in the result, or 0 for
// anything else. Images that were declared alike may get different formats.
func (l *linker) imageType(p *part, variable spv.ID) spv.ID {
	typ := p.Module.Globals[p.Module.Pointee(variable)]
	if p.Module.Globals[variable].Op() != spv.OpVariable || typ.Op() != spv.OpTypeImage {
		return 0
	}
	typ = l.translated(p, typ)
	typ[spv.FormatOperand] = l.binding(p, variable).Format
	l.extendedFormats = l.extendedFormats || spv.IsExtended(typ[spv.FormatOperand])
	l.unknownFormat = l.unknownFormat || typ[spv.FormatOperand] == 0
	return l.intern(typ, nil)
}
