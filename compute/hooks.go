package compute

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/spirv"
)

// This file is the Go half of spirv/glsl/numbers.glsl and hooks.glsl.
const (
	storeHook    = 4
	firstOperand = 4
	maxOperands  = 2
	maxSlots     = 32
	slotNumbers  = 16

	headerNumbers = 7*4 + 2*28
	blockNumbers  = headerNumbers + 4000 // the whole uniform block
	maxArgs       = 4000 - maxSlots*slotNumbers
	alignNumbers  = 256 / 4

	constantGroup = 100 // and 101
	constantHooks = 102 // then FILTERED, SAME_SIZE, SOURCE, TARGET and RESULT
	constantSlots = 110
)

const (
	resultOpaque = 1 << iota
	resultFreeAlpha
	resultSigned
	resultHalf
)

// specialize works out each step's grid, constants and fixed numbers, and what
// a reader of the plan is told.
func (p *Plan) specialize(g *Graph, t traits) {
	offset := 0
	for i := range p.Steps {
		s := &p.Steps[i]
		p.describe(s, g)
		grid := p.setGrid(s, g.Tuning())
		if !s.pass.kernel.Hooked {
			continue
		}
		p.setConstants(s, g, t)
		p.setHeader(s, grid)
		s.offset = offset
		offset += ceilDiv(s.numberCount(), alignNumbers) * alignNumbers
	}
}

func (p *Plan) describe(s *Step, g *Graph) {
	var effects []string
	for hook, hops := range s.hooks {
		for _, h := range hops {
			n := &g.nodes[h.node]
			if hook == storeHook {
				s.Stored = append(s.Stored, n.name)
			} else {
				s.Loaded = append(s.Loaded, n.name)
			}
			if !n.inline {
				effects = append(effects, n.name)
			}
		}
	}
	s.Kernel = s.pass.kernel.Name
	s.Name = cmp.Or(s.pass.name, strings.Join(effects, "+"), "copy")
	if s.Kernel == "pack" && s.pass.kernel.Hooked {
		s.Name = strings.Join(append(effects, "pack"), "+")
	}
	for _, r := range slices.Concat(s.Reads, s.Writes) {
		s.Bytes += p.Resources[r].Bytes
	}
}

// setGrid settles the group, the tile and the groups, and returns the size that
// the kernel is told its target has.
func (p *Plan) setGrid(s *Step, tuning Tuning) image.Point {
	n, target := &s.pass, p.Resources[s.target]
	grid := n.size
	switch {
	case !n.kernel.Hooked:
		size := n.kernel.GroupSize(nil)
		n.tile = cmp.Or(n.tile, image.Pt(max(size[0], 1), max(size[1], 1)))
	case s.Kernel == "pack":
		n.group = pick(tuning, image.Pt(32, 4), image.Pt(8, 1))
		n.tile = image.Pt(n.group.X*packBlock, n.group.Y<<target.layout.Format.info().shift.Y)
	case s.Kernel == "unpack":
		const steps = 32
		n.group, n.tile, n.constants[0] = image.Pt(8, 1), image.Pt(8*packBlock*steps, 1), steps
	case n.group == image.Point{}:
		// The walk of rows.glsl.
		steps := pick(tuning, 2, 64)
		n.group, n.constants[0] = pick(tuning, image.Pt(32, 4), image.Pt(8, 1)), uint32(steps)
		n.tile = image.Pt(n.group.X*steps, n.group.Y)
	}
	if s.Kernel == "words" && n.kernel.Hooked {
		grid = image.Pt(wordsPerRow, ceilDiv(target.words(), wordsPerRow))
	}
	s.Groups = image.Pt(ceilDiv(grid.X, n.tile.X), ceilDiv(grid.Y, n.tile.Y))
	return grid
}

const wordsPerRow = 4096

func (r Resource) words() int {
	_, length := r.layout.planes(packBlock)
	return length / 4
}

func pick[T any](tuning Tuning, gpu, cpu T) T {
	if tuning == CPU {
		return cpu
	}
	return gpu
}

func (p *Plan) setConstants(s *Step, g *Graph, t traits) {
	var ends, filtered, sameSize uint32
	var slots [maxSlots / 4]uint32
	differs := [len(s.images)]bool{}
	slot := 0
	for hook, hops := range s.hooks {
		for _, h := range hops {
			code := uint32(g.nodes[h.node].op)
			if h.operand != none {
				operand := slices.Index(s.images[firstOperand:], h.operand)
				code |= uint32(operand) << 7
				differs[firstOperand+operand] = differs[firstOperand+operand] || p.Resources[h.operand].Size != g.nodes[h.node].size
			}
			slots[slot/4] |= code << (8 * (slot % 4))
			slot++
		}
		ends |= uint32(slot) << (6 * hook)
	}
	for i, r := range s.images {
		if r == none {
			continue
		}
		sameSize |= flag(i >= firstOperand && !differs[i]) << i
		filtered |= flag(t.filters(p.Resources[r]) && g.Tuning() == CPU && (i >= firstOperand || len(s.hooks[i]) == 0)) << i
	}

	source, target := p.Resources[s.images[0]], p.Resources[s.target]
	holder := uint32(inSampler)
	if source.readAsStorage(g.Tuning()) {
		holder = inStorage
	}
	set := func(first uint32, values ...uint32) {
		for i, v := range values {
			s.constants = append(s.constants, spirv.Constant{ID: first + uint32(i), Value: v})
		}
	}
	set(0, s.pass.constants[:]...)
	set(constantGroup, uint32(s.pass.group.X), uint32(s.pass.group.Y))
	set(constantHooks, ends, filtered, sameSize, source.packing(holder), target.packing(inStorage),
		s.pass.result|flag(target.image == device.RGBA16F)*resultHalf)
	set(constantSlots, slots[:]...)
}

// filters reports whether the sampler's bilinear filter is as good as the
// shader's. A GPU's weights have 8 bits, and an input may hold NaN.
func (t traits) filters(r Resource) bool {
	return t.software && r.Role == Transient && (r.image == device.RGBA16F || r.image == device.RGBA32F && t.filters32)
}

// readAsStorage reports whether source 0 is read with imageLoad, which costs a
// software device less than a sampler does.
func (r Resource) readAsStorage(tuning Tuning) bool {
	return tuning == CPU && !r.inBuffer() && r.layout.host.image == 0
}

func (p *Plan) setHeader(s *Step, grid image.Point) {
	for _, r := range s.images {
		size := image.Pt(1, 1)
		if r != none {
			size = p.Resources[r].Size
		}
		s.header = appendInts(s.header, size.X, size.Y, 0, 0)
	}
	target := p.Resources[s.target]
	limit := 1<<target.layout.bits() - 1
	if s.Kernel == "words" {
		limit = target.words()
	}
	s.header = appendInts(s.header, grid.X, grid.Y, limit, 0)
	s.header = target.appendPacking(p.Resources[s.images[0]].appendPacking(s.header))
}

func (w *work) numberCount() int {
	count := len(w.header) + w.pass.args.count
	for _, hops := range w.hooks {
		count += len(hops) * slotNumbers
	}
	return count
}

// appendNumbers appends every step's uniform block, with the values that g has
// now. g must have the shape that the plan was compiled from.
func (p *Plan) appendNumbers(numbers []float32, g *Graph) []float32 {
	var zeroes [alignNumbers]float32
	for i := range p.Steps {
		s := &p.Steps[i]
		if !s.pass.kernel.Hooked {
			continue
		}
		numbers = append(append(numbers, zeroes[:s.offset-len(numbers)]...), s.header...)
		for _, hops := range s.hooks {
			for _, h := range hops {
				args := g.values(g.nodes[h.node].args)
				numbers = append(append(numbers, args...), zeroes[:slotNumbers-len(args)]...)
			}
		}
		numbers = append(numbers, g.values(s.pass.args)...)
	}
	return numbers
}
