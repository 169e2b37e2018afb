package compute

import (
	"errors"
	"image"
	"math"
	"slices"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/opaque"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// A Plan is a compiled graph: what runs for one frame, in order. Every frame
// starts with a barrier, which orders it after its uploads and the frame before.
type Plan struct {
	Resources []Resource
	Steps     []Step

	inner *plan.Plan
}

// A Resource is an image or buffer that a plan uses.
type Resource struct {
	Name   string
	Role   Role
	Size   image.Point // zero for a shader's buffer
	Format string
	Bytes  int64

	layout Layout // of an input or output
}

// Role is what a resource is for.
type Role = plan.Role

// The roles. A history's two resources swap roles after each frame.
const (
	Transient    = plan.Transient
	Input        = plan.Input
	Output       = plan.Output
	HistoryRead  = plan.HistoryRead
	HistoryWrite = plan.HistoryWrite
	Lookup       = plan.Lookup // a [Table]
	Stored       = plan.Stored // a [Storage], which a step lists among its writes
)

// A Step is one dispatch.
type Step struct {
	Name           string
	Kernel         string
	Loaded, Stored []string // the per-pixel work fused into its loads and its stores
	Reads, Writes  []int    // indexes into the plan's resources
	Groups         image.Point
	Barrier        bool  // whether it waits for the steps before it
	Bytes          int64 // of everything it reads and writes, counted once

	innerStep
}

type innerStep = opaque.Box[plan.Step]

// Module links the one shader that a driver is given for the step. It has only the
// code that the step runs, and no specialization constants.
func (s *Step) Module() (*spirv.Module, error) {
	inner := opaque.Open(s)
	if inner == nil {
		return nil, errors.New("the step is not one of a compiled plan")
	}
	return inner.Link()
}

// Warnings returns what the builder gave [Graph.Warn].
func (p *Plan) Warnings() []string {
	if p.inner == nil {
		return nil
	}
	return slices.Clone(p.inner.Warnings)
}

// Barriers counts the barriers between dispatches.
func (p *Plan) Barriers() int {
	count := 0
	for _, s := range p.Steps {
		if s.Barrier {
			count++
		}
	}
	return count
}

// Bytes sums the resources that have the role.
func (p *Plan) Bytes(role Role) int64 {
	var sum int64
	for _, r := range p.Resources {
		if r.Role == role {
			sum += r.Bytes
		}
	}
	return sum
}

// Layouts returns the layouts of the [Input] or [Output] resources. An input
// that the graph does not read is not among them.
func (p *Plan) Layouts(role Role) Layouts {
	layouts := Layouts{}
	for _, r := range p.Resources {
		if r.Role == role && (role == Input || role == Output) {
			layouts[r.Name] = r.layout
		}
	}
	return layouts
}

// Compile plans a graph for the given inputs, with no device. [Auto] plans for a GPU.
func Compile(build func(*Graph), inputs Layouts, o Options) (*Plan, error) {
	if build == nil {
		return nil, errNoBuilder
	}
	if err := o.tuneFor(device.Discrete); err != nil {
		return nil, err
	}
	o.ExtraInputs = true
	frame := exec.NewGraph(inputs, exec.Clock(o.Clock))
	if err := (environment{options: o}).builder(build)(frame); err != nil {
		return nil, err
	}
	inner, err := plan.Make(&frame.Shape, plan.Target{
		Optimize: !o.NoOptimize, Knobs: o.knobs(), Software: o.Tuning == CPU,
		RGBA16: true, RGB10A2: true, NarrowHalves: true,
		FilterBits: plan.DesktopFilterBits, Filters32: true, StorageBuffer: math.MaxInt32,
	})
	if err != nil {
		return nil, err
	}
	return describePlan(inner), nil
}

var errNoBuilder = errors.New("the builder is nil")

func describePlan(inner *plan.Plan) *Plan {
	p := &Plan{inner: inner}
	for _, r := range inner.Resources {
		format, bytes := r.Describe()
		p.Resources = append(p.Resources, Resource{r.Name, r.Role, r.Size, format, bytes, r.Port.Layout})
	}
	for i := range inner.Steps {
		s := &inner.Steps[i]
		p.Steps = append(p.Steps, Step{
			Name: s.Name, Kernel: s.Kernel, Loaded: s.Loaded, Stored: s.Stored, Reads: s.Reads, Writes: s.Writes,
			Groups: s.Groups, Barrier: s.Barrier, Bytes: s.Bytes, innerStep: opaque.New(s),
		})
	}
	return p
}
