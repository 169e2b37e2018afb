package spv

import (
	"fmt"
	"slices"
	"strings"
)

// The functions of vkfx.glsl that the linker gives other bodies or calls by itself.
// A shader reaches its images through the seams, so other ways of holding them, and
// per-pixel work, can be put behind those.
const (
	SeamPrefix   = "vkfx_"
	SeamFetch    = "vkfx_fetch"    // vec4 (sampler2D, ivec2 p)
	SeamSize     = "vkfx_size"     // ivec2 (sampler2D)
	SeamStore    = "vkfx_store"    // void (ivec2 p, vec4)
	SeamGridSize = "vkfx_gridSize" // ivec2 ()

	// These have bodies made of the others, which the linker replaces where it has better.
	SeamBilinear = "vkfx_bilinear"   // vec4 (sampler2D, ivec2 texel, vec2 fraction)
	SeamResample = "vkfx_resample"   // vec4 (sampler2D, ivec2 p, ivec2 grid)
	SeamBlock    = "vkfx_fetchBlock" // vec4[8] (sampler2D, ivec2 block)

	// Run is all of an operation's main but the setting of its globals.
	Run = "vkfxRun"
	// Map is an operation: vec4 (vec4, ivec2 p).
	Map = "vkfxMap"
)

// QuadSwitch is the constant of a module that uses subgroup quad operations only where that is set.
const QuadSwitch = "vkfxQuadOperations"

// Usages are what a module's code does, in the two ways that it can be run.
type Usages struct {
	Kernel Usage
	// Operation is nil unless the module maps each pixel by itself, and so can run
	// inside another's invocations.
	Operation *Usage
}

// A Usage is what some functions, and all that they call, do in one invocation.
// Counts are estimates, and stop at [Many].
type Usage struct {
	Bindings   []Use // beside the module's
	Iterations int   // of loops that are not marked for unrolling

	Stores   bool // whether it calls [SeamStore]
	Measures bool // whether it asks for an image's size outside the seams

	usesGroup bool // it depends on its invocation or its group
}

// SetsGlobals reports whether an operation's main does anything but call [Run].
func (m *Module) SetsGlobals() bool { return len(m.Main.Blocks) > 1 || len(m.Main.Blocks[0].Code) > 2 }

// A Use is what code does with a binding.
type Use struct {
	Used    bool
	Direct  bool // it is used outside the seams
	Fetches int
}

// Many stands for a count that is large or unknown.
const Many = 1 << 10

func (u *Usage) add(other Usage, times int, inSeam bool) {
	for i, use := range other.Bindings {
		own := &u.Bindings[i]
		*own = Use{own.Used || use.Used, own.Direct || use.Direct && !inSeam, min(own.Fetches+times*use.Fetches, Many)}
	}
	u.Measures = u.Measures || other.Measures && !inSeam
	u.Iterations = min(u.Iterations+times*other.Iterations, Many)
	u.Stores, u.usesGroup = u.Stores || other.Stores, u.usesGroup || other.usesGroup
}

// Images returns which of a call's arguments are images, as the variables that they
// stand for, with 0 for each other. given maps the caller's own parameters likewise.
func (m *Module) Images(call Instruction, given map[ID]ID) []ID {
	images := make([]ID, len(call)-4)
	for i, id := range call[4:] {
		if v := m.Globals[id]; v.Op() == OpVariable && v[3] == ClassUniformConstant {
			images[i] = id
		} else {
			images[i] = given[id]
		}
	}
	return images
}

// Given maps a function's parameters to the images of a call.
func (f *Function) Given(images []ID) map[ID]ID {
	given := map[ID]ID{}
	for i, image := range images {
		if image != 0 {
			given[f.Parameters[i][2]] = image
		}
	}
	return given
}

// MaxWork bounds the instructions that are visited or made, since a function counts
// once for each set of images that it is called with.
const MaxWork = 1 << 22

// ErrTooLarge says that a module is past [MaxWork].
var ErrTooLarge = fmt.Errorf("the shader is past the limit of %d instructions", MaxWork)

// MaxBindings is far more than any pass can be given.
const MaxBindings = 256

type analyzer struct {
	*Module
	skip     string // a function that counts as empty
	bindings map[ID]int
	done     map[string]*Usage // by function and images; nil while it is being visited
	work     int
	err      error
}

func (m *Module) surveyAll() (err error) {
	if len(m.Bindings) > MaxBindings {
		return fmt.Errorf("%d bindings are past the limit of %d", len(m.Bindings), MaxBindings)
	}
	m.Kernel, err = m.survey("", m.Main)
	if err != nil || m.Function(Map) == nil {
		return err
	}
	u, err := m.survey(Run, m.Main, m.Function(Map))
	// An initializer would run once an invocation, and an operation's globals are set once a pixel.
	initialized := slices.ContainsFunc(m.declared, func(v Instruction) bool { return v.Op() == OpVariable && len(v) > 4 })
	if !u.Stores && !u.usesGroup && !initialized {
		m.Operation = &u
	}
	return err
}

func (m *Module) survey(skip string, roots ...*Function) (Usage, error) {
	s := analyzer{Module: m, skip: skip, bindings: map[ID]int{}, done: map[string]*Usage{}}
	for i, b := range m.Bindings {
		if b.Kind != UniformBuffer { // it holds parameters, and takes no resource
			s.bindings[b.Variable] = i
		}
	}
	all := Usage{Bindings: make([]Use, len(m.Bindings))}
	for _, f := range roots {
		all.add(s.visit(f, nil), 1, false)
	}
	return all, s.err
}

func (s *analyzer) visit(f *Function, images []ID) Usage {
	key := fmt.Sprint(f.Head[2], images)
	if u, seen := s.done[key]; u != nil {
		return *u
	} else if seen {
		s.err = Damagedf("%q calls itself", f.Name)
	}
	if s.err != nil || f.Name == s.skip && s.skip != "" {
		return Usage{}
	}
	s.done[key] = nil
	u, given := Usage{Bindings: make([]Use, len(s.Bindings)), Stores: f.Name == SeamStore}, f.Given(images)
	if at, ok := s.bindings[Instruction(images).At(0)]; ok && f.Name == SeamFetch {
		u.Bindings[at].Fetches = 1
	}
	type loop struct {
		merge ID
		times int
	}
	loops := []loop{{times: 1}}
	for i, b := range f.Blocks {
		if inner := len(loops) - 1; loops[inner].merge == b.Label {
			loops = loops[:inner]
		}
		times := loops[len(loops)-1].times
		if merge := b.Merge(); merge.Op() == OpLoopMerge {
			times = min(times*s.iterations(f.Blocks[i:]), Many)
			loops = append(loops, loop{merge[1], times})
			if merge[3]&LoopUnroll == 0 {
				u.Iterations = min(u.Iterations+times, Many)
			}
		}
		for _, in := range b.Code {
			s.note(&u, in, given, times)
		}
	}
	s.done[key] = &u
	return u
}

// iterations reads a loop's length from a test such as i < 4 or i <= 1. The second is
// taken to start from -1.
func (s *analyzer) iterations(blocks []Block) int {
	if len(blocks) < 2 || len(blocks[1].Code) < 2 || blocks[1].Last().Op() != OpBranchConditional {
		return Many
	}
	test := blocks[1].Code[len(blocks[1].Code)-2]
	limit := s.Globals[test.At(4)]
	if limit.Op() != OpConstant || limit[3] == 0 || limit[3] > Many {
		return Many
	}
	switch test.Op() {
	case OpSLessThan, OpULessThan:
		return int(limit[3])
	case OpSLessThanEqual, OpULessThanEqual:
		return 2*int(limit[3]) + 1
	}
	return Many
}

func (s *analyzer) note(u *Usage, in Instruction, given map[ID]ID, times int) {
	s.work++
	if s.work > MaxWork {
		s.err = ErrTooLarge
	}
	op := in.Op()
	u.usesGroup = u.usesGroup || op.cooperates()
	u.Measures = u.Measures || op == OpImageQuerySize || op == OpImageQuerySizeLod
	var images []ID
	if op == OpFunctionCall {
		callee := s.Functions[in[3]]
		images, s.work = s.Images(in, given), s.work+len(s.Bindings)
		u.add(s.visit(callee, images), times, strings.HasPrefix(callee.Name, SeamPrefix))
	}
	for at := range in.IDs {
		if op == OpFunctionCall && at >= 4 && images[at-4] != 0 {
			continue
		}
		id := in[at]
		if image, ok := given[id]; ok {
			id = image
		}
		if i, ok := s.bindings[id]; ok {
			u.Bindings[i].Used, u.Bindings[i].Direct = true, true
		}
		v := s.Globals[id]
		u.usesGroup = u.usesGroup || v.Op() == OpVariable && (v[3] == ClassInput || v[3] == ClassWorkgroup)
	}
}
