package link

import (
	"slices"

	"github.com/vkfx/vkfx/internal/spv"
)

// prune returns a function's blocks without the branches that constants rule out.
func prune(f *spv.Function, constants map[spv.ID]spv.Value) []spv.Block {
	blocks, index := decide(f.Blocks, constants), map[spv.ID]int{}
	for i, b := range blocks {
		index[b.Label] = i
	}
	reached, edges := map[spv.ID]bool{}, map[[2]spv.ID]bool{}
	// A selection or a loop must still name its merge block and its continue block.
	stubs := map[spv.ID]spv.Instruction{}
	for queue := []spv.ID{blocks[0].Label}; len(queue) > 0; queue = queue[1:] {
		at, known := index[queue[0]]
		if !known || reached[queue[0]] {
			continue
		}
		b := blocks[at]
		reached[b.Label] = true
		for _, to := range targets(b.Last()) {
			queue, edges[[2]spv.ID{b.Label, to}] = append(queue, to), true
		}
		if merge := b.Merge(); merge != nil {
			stubs[merge[1]] = spv.New(spv.OpUnreachable)
			if merge.Op() == spv.OpLoopMerge {
				stubs[merge[2]] = spv.New(spv.OpBranch, b.Label)
			}
		}
	}

	var kept []spv.Block
	for _, b := range blocks {
		if !reached[b.Label] {
			if stub, ok := stubs[b.Label]; ok {
				kept = append(kept, spv.Block{Label: b.Label, Code: []spv.Instruction{stub}})
			}
			continue
		}
		b.Code = slices.Clone(b.Code)
		for i, in := range b.Code {
			if in.Op() == spv.OpPhi {
				b.Code[i] = prunePhi(in, b.Label, edges, func(from spv.ID) bool { return !reached[from] && stubs[from].Op() == spv.OpBranch })
			}
		}
		kept = append(kept, b)
	}
	return kept
}

// prunePhi keeps the values that can still arrive. One from a stub becomes 0, for undefined.
func prunePhi(phi spv.Instruction, block spv.ID, edges map[[2]spv.ID]bool, isStub func(spv.ID) bool) spv.Instruction {
	operands := []uint32{phi[1], phi[2]}
	for at := 3; at+1 < len(phi); at += 2 {
		if from := phi[at+1]; edges[[2]spv.ID{from, block}] {
			operands = append(operands, phi[at], from)
		} else if isStub(from) {
			operands = append(operands, 0, from)
		}
	}
	return spv.New(spv.OpPhi, operands...)
}

// decide turns each selection on a constant into a plain branch.
func decide(blocks []spv.Block, constants map[spv.ID]spv.Value) []spv.Block {
	// An optimizer may leave a selection early, and then needs it to stay one.
	leftEarly := map[spv.ID]bool{}
	for _, b := range blocks {
		if last := b.Last(); last.Op() == spv.OpBranchConditional && b.Merge() == nil {
			leftEarly[last[2]], leftEarly[last[3]] = true, true
		}
	}
	blocks = slices.Clone(blocks)
	for i, b := range blocks {
		last, merge := b.Last(), b.Merge()
		if last.Op() != spv.OpBranchConditional || merge.Op() != spv.OpSelectionMerge || leftEarly[merge[1]] {
			continue
		}
		if condition, constant := constants[last[1]]; constant {
			to := last[3]
			if condition.Bits != 0 {
				to = last[2]
			}
			blocks[i].Code = append(slices.Clone(b.Code[:len(b.Code)-2]), spv.New(spv.OpBranch, to))
		}
	}
	return blocks
}

func targets(branch spv.Instruction) []spv.ID {
	switch branch.Op() {
	case spv.OpBranch:
		return branch[1:2]
	case spv.OpBranchConditional:
		return branch[2:4]
	case spv.OpSwitch:
		return slices.Collect(branch.Uses)[1:]
	}
	return nil
}
