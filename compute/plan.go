package compute

import (
	"cmp"
	"errors"
	"image"
	"maps"
	"math"
	"slices"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/spirv"
)

// A Plan is a compiled graph: what runs for one frame, in order. Every frame
// starts with a barrier, which orders it after its uploads and the frame before.
type Plan struct {
	Resources []Resource
	Steps     []Step
}

// A Resource is an image or buffer that a plan uses.
type Resource struct {
	Name   string
	Role   Role
	Size   image.Point
	Format string
	Bytes  int64

	layout  Layout        // of an input or output
	image   device.Format // 0 for a buffer
	data    bool
	history int
}

// Role is what a resource is for.
type Role uint8

// The roles. A history's two images swap roles after each frame.
const (
	Transient Role = iota
	Input
	Output
	HistoryRead
	HistoryWrite
)

func (r Role) String() string {
	return [...]string{"transient", "input", "output", "history read", "history write"}[min(r, HistoryWrite)]
}

// A Step is one dispatch.
type Step struct {
	Name           string
	Kernel         string
	Loaded, Stored []string // the per-pixel work fused into its loads and its stores
	Reads, Writes  []int    // indexes into the plan's resources
	Groups         image.Point
	Barrier        bool  // whether it waits for the steps before it
	Bytes          int64 // of everything it reads and writes, counted once

	work
}

// work is a step as the phases see it. Resources are indexes, with none for absent.
type work struct {
	pass    node
	images  [6]int   // four sources, then two operands
	hooks   [5][]hop // on each source, then on the store
	target  int
	history int

	constants []spirv.Constant
	header    []float32 // the numbers that only the shape decides
	offset    int       // of its numbers among the plan's
}

// A hop is an operation in a hook.
type hop struct {
	node    ref
	operand int // a resource
}

const none = -1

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

// traits are what a plan must know of a device.
type traits struct {
	// software devices read mapped memory in place, and filter floats exactly.
	software      bool
	rgba16        bool // whether that format can be an image
	filters32     bool
	storageBuffer int
}

// Compile plans a graph for the given inputs, with no device. [Auto] plans for a GPU.
func Compile(build func(*Graph), inputs Layouts, o Options) (*Plan, error) {
	if build == nil {
		return nil, errNoBuilder
	}
	o.Tuning = cmp.Or(o.Tuning, GPU)
	g := &Graph{options: o, inputs: portsOf(nil, inputs)}
	if err := g.run(build); err != nil {
		return nil, err
	}
	return compile(g, traits{software: o.Tuning == CPU, rgba16: true, filters32: true, storageBuffer: math.MaxInt32}), nil
}

var errNoBuilder = errors.New("the builder is nil")

func portsOf(ports []port, layouts Layouts) []port {
	for _, name := range slices.Sorted(maps.Keys(layouts)) {
		ports = append(ports, port{name: name, Layout: layouts[name]})
	}
	return ports
}

func compile(g *Graph, t traits) *Plan {
	uses := cull(g)
	p := fuse(g, uses, t)
	p.assignImages(g)
	p.placeBarriers(g.Optimized())
	p.specialize(g, t)
	return p
}
