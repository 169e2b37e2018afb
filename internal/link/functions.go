package link

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
)

// An instance is a function of a part, for one set of images. Those are no longer its
// parameters, so every use of an image names its variable.
type instance struct {
	*spv.Function
	part   *part
	images []spv.ID
	id     spv.ID
}

// function returns the id of an instance, which is defined later.
func (l *linker) function(p *part, f *spv.Function, images []spv.ID) spv.ID {
	if !slices.ContainsFunc(images, func(image spv.ID) bool { return image != 0 }) {
		images = nil
	}
	key := fmt.Sprint(f.Head[2], images)
	if p.functions[key] == 0 {
		p.functions[key] = l.newID()
		l.pending = append(l.pending, instance{f, p, images, p.functions[key]})
	}
	return p.functions[key]
}

// A value is an id of the result, with its type.
type value struct{ typ, id spv.ID }

// A scope is an instance while it is being defined.
type scope struct {
	*linker
	instance
	given   map[spv.ID]spv.ID
	locals  map[spv.ID]spv.ID
	defined int               // of the locals
	types   map[spv.ID]spv.ID // of the function's values, once one is needed
}

func (l *linker) define(f instance) {
	s := scope{linker: l, instance: f, given: f.Given(f.images), locals: map[spv.ID]spv.ID{}}
	returns := l.global(f.part, f.Head[1])
	signature := []uint32{0, returns}
	var parameters []value
	for _, in := range f.Parameters {
		if s.given[in[2]] == 0 {
			parameters = append(parameters, value{l.global(f.part, in[1]), s.result(in[2])})
			signature = append(signature, l.global(f.part, in[1]))
		}
	}
	l.name(f.id, f.Name)
	l.emit(spv.OpFunction, returns, f.id, f.Head[3], l.intern(spv.New(spv.OpTypeFunction, signature...), nil))
	for _, p := range parameters {
		l.emit(spv.OpFunctionParameter, p.typ, p.id)
	}
	image := spv.Instruction(f.images).At(0)
	if at := slices.IndexFunc(f.part.Bodies, func(b Body) bool { return b.Function == f.Name && b.Image == image }); at >= 0 {
		l.calls(f.part.Bodies[at], returns, parameters)
	} else {
		s.copyBlocks()
	}
	l.emit(spv.OpFunctionEnd)
}

// calls emits a body that replaces a function's own.
func (l *linker) calls(b Body, returns spv.ID, values []value) {
	find := func(among []value, typ spv.ID) int {
		return slices.IndexFunc(among, func(v value) bool { return v.typ == typ })
	}
	l.emit(spv.OpLabel, l.newID())
	for _, c := range b.Calls {
		p := l.parts[c.Part]
		callee := p.Module.Function(c.Function)
		if c.Function == Main {
			callee = p.Module.Main
		} else if callee == nil {
			l.fail(fmt.Errorf("the function %q is missing", c.Function))
			return
		}
		result := value{l.global(p, callee.Head[1]), l.newID()}
		operands, left := []uint32{result.typ, result.id, l.function(p, callee, nil)}, slices.Clone(values)
		for _, in := range callee.Parameters {
			at := find(left, l.global(p, in[1]))
			if at < 0 {
				l.fail(fmt.Errorf("%q does not take the arguments of %q", c.Function, b.Function))
				return
			}
			operands, left = append(operands, left[at].id), slices.Delete(left, at, at+1)
		}
		l.emit(spv.OpFunctionCall, operands...)
		if at := find(values, result.typ); at >= 0 {
			values[at] = result
		} else {
			values = append(values, result)
		}
	}
	switch at := find(values, returns); {
	case returns == l.intern(spv.New(spv.OpTypeVoid, 0), nil):
		l.emit(spv.OpReturn)
	case at < 0:
		l.fail(fmt.Errorf("no call gives what %q returns", b.Function))
	default:
		l.emit(spv.OpReturnValue, values[at].id)
	}
}

func (s *scope) local(id spv.ID) spv.ID {
	if s.locals[id] == 0 {
		s.locals[id] = s.newID()
	}
	return s.locals[id]
}

// result is local for an id that is being defined.
func (s *scope) result(id spv.ID) spv.ID {
	s.defined++
	s.decorate(s.local(id), s.part.Module.Decorations[id])
	return s.local(id)
}

func (s *scope) operand(id spv.ID) spv.ID {
	m := s.part.Module
	switch {
	case s.given[id] != 0:
		return s.global(s.part, s.given[id])
	case m.Parameters.Block(id) >= 0:
		return s.parameters(s.part, m.Parameters.Block(id))
	case m.Globals[id] != nil:
		return s.global(s.part, id)
	}
	return s.local(id)
}

func (s *scope) copyBlocks() {
	blocks := prune(s.Function, s.part.values)
	used := map[spv.ID]bool{}
	for _, b := range blocks {
		for _, in := range b.Code {
			for id := range in.Uses {
				used[id] = true
			}
		}
	}
	for _, b := range blocks {
		s.emit(spv.OpLabel, s.result(b.Label))
		for _, in := range b.Code {
			if in.Op() != spv.OpVariable || used[in[2]] {
				s.copyInstruction(in)
			}
		}
	}
	if s.defined != len(s.locals) {
		s.fail(spv.Damagedf("%q uses a value that it does not make", s.Name))
	}
}

func (s *scope) copyInstruction(in spv.Instruction) {
	s.work++
	if s.work > spv.MaxWork {
		s.fail(spv.ErrTooLarge)
	}
	p := s.part
	if in.Op() == spv.OpFunctionCall {
		images := p.Module.Images(in, s.given)
		operands := []uint32{s.operand(in[1]), s.result(in[2]), s.function(p, p.Module.Functions[in[3]], images)}
		for i, argument := range in[4:] {
			if images[i] == 0 {
				operands = append(operands, s.operand(argument))
			}
		}
		s.emit(spv.OpFunctionCall, operands...)
		return
	}
	made, result := slices.Clone(in), in.Result()
	var loaded spv.ID // the type of a storage image that is being loaded
	if in.Op() == spv.OpLoad {
		loaded = s.imageType(p, cmp.Or(s.given[in[3]], in[3]))
	}
	for at := range in.IDs {
		switch id := in[at]; {
		case at == 1 && loaded != 0:
			made[at] = loaded
		case id == result && at <= 2:
			made[at] = s.result(id)
		case id == 0: // what a phi gets from a block that never runs
			made[at] = s.intern(spv.New(spv.OpUndef, made[1], 0), nil)
		default:
			made[at] = s.operand(id)
		}
	}
	switch in.Op() {
	case spv.OpAccessChain, spv.OpInBoundsAccessChain:
		if !p.Module.Builtin {
			s.clampIndices(in, made)
		}
	case spv.OpGroupNonUniformQuadBroadcast, spv.OpGroupNonUniformQuadSwap:
		s.quadOperations = true
	}
	s.code = append(s.code, made...)
}
