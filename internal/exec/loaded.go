package exec

import (
	"fmt"
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// loaded is a plan with the images and buffers that all frames share.
type loaded struct {
	*compiled
	transients []gpu.Resource // by the plan's index
	extents    plan.Extents   // of the graph that runs
	pacing     pacing
}

// A request is a resource of a plan, and where its image or buffer goes.
type request struct {
	*plan.Resource
	into        *gpu.Resource
	least, most image.Point // of an image that will do
}

func (n request) satisfiedBy(r gpu.Resource) bool {
	if r.Image != nil {
		size := r.Image.Size()
		sized := larger(size, n.least) == size && larger(size, n.most) == n.most
		return n.IsImage() && r.Image.Format() == n.Format && sized
	}
	return r.Buffer != nil && r.Buffer.Size() == n.Buffer
}

// requestFor returns the request for the loaded plan's resource i.
func (p *Program) requestFor(i int, into *gpu.Resource) request {
	n := request{&p.loaded.plan.Resources[i], into, p.loaded.extents.Sizes[i], p.loaded.extents.Sizes[i]}
	if p.loaded.shape.DynamicResolution && !n.Exact {
		n.most = image.Pt(pixel.MaxSide, pixel.MaxSide)
	}
	return n
}

// satisfy replaces what does not satisfy a request.
func (p *Program) satisfy(n request) (err error) {
	if n.satisfiedBy(*n.into) {
		return nil
	}
	p.retire(*n.into)
	*n.into = gpu.Resource{}
	switch {
	case !n.IsImage():
		n.into.Buffer, err = p.dev.NewBuffer(n.Name, n.Buffer, gpu.Local)
	case n.least == n.most:
		n.into.Image, err = p.dev.NewImage(n.Name, n.Format, n.least)
	default:
		n.into.Image, err = p.dev.NewImage(n.Name, n.Format, p.ports.capacity(n.least))
	}
	return err
}

// resize makes the loaded plan's sizes and uniforms those of a graph.
func (p *Program) resize(g *Graph) {
	planned := p.loaded.plan
	p.uniforms = planned.AppendUniforms(p.uniforms[:0], g.Parameters)
	planned.Resize(&p.loaded.extents, p.uniforms, &g.Shape, g.corner)
	p.version++
}

// load gives a graph's plan its images and buffers, from those of the last plan where they
// fit. The rest are retired before any is made, to keep the peak low.
func (p *Program) load(c *compiled, g *Graph) error {
	old, resources := p.unload(), c.plan.Resources
	p.loaded = &loaded{compiled: c, transients: make([]gpu.Resource, len(resources))}
	p.resize(g)
	var requests []request
	for i := range resources {
		switch r := &resources[i]; r.Role {
		case plan.Transient:
			requests = append(requests, p.requestFor(i, &p.loaded.transients[i]))
		case plan.HistoryRead, plan.HistoryWrite:
			for j := range 2 {
				if into := &p.histories[r.Index].pair[j]; *into == (gpu.Resource{}) {
					requests = append(requests, p.requestFor(i, into))
				}
			}
		default:
		}
	}
	for _, n := range requests {
		// What was made for other rectangles may lack room for these.
		n.least = p.ports.capacity(n.least)
		if at := slices.IndexFunc(old, n.satisfiedBy); at >= 0 && *n.into == (gpu.Resource{}) {
			*n.into, old[at] = old[at], gpu.Resource{}
		}
	}
	p.retire(old...)
	for _, n := range requests {
		if err := p.satisfy(n); err != nil {
			p.retire(p.unload()...)
			return err
		}
	}
	return nil
}

// unload lets go of the plan, and returns its transients.
func (p *Program) unload() []gpu.Resource {
	l := p.loaded
	p.loaded = nil
	if l == nil {
		return nil
	}
	p.pipelines.release(l.pipelines)
	return l.transients
}

func checkLimits(p *plan.Plan, dev *gpu.Device) error {
	side, bytes := int(dev.Properties.Limits.MaxImageDimension2D), int(dev.Properties.Limits.MaxStorageBufferRange)
	for i := range p.Resources {
		r := &p.Resources[i]
		format, _ := r.Describe()
		switch {
		case max(r.Size.X, r.Size.Y) > side:
			return fmt.Errorf("a size of %dx%d is %w, which takes up to %d pixels a side", r.Size.X, r.Size.Y, gpu.ErrUnsupported, side)
		case r.Range() > bytes && r.Packing != plan.AsIs:
			return fmt.Errorf("a %dx%d %s frame is %w, which takes up to %d MiB in that format",
				r.Size.X, r.Size.Y, format, gpu.ErrUnsupported, bytes>>20)
		case r.IsImage() && r.Role != plan.Input && dev.Err() == nil && !dev.Supports(r.Format).Store:
			return fmt.Errorf("storing to %s is %w", format, gpu.ErrUnsupported)
		}
	}
	return dev.Err()
}
