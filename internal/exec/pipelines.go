package exec

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/plan"
)

// maxSpares is how many pipelines a program keeps that none of its graphs uses, so
// that switching an effect off and on again builds nothing.
const maxSpares = 32

// heldPipelines are the entries of the device's pipeline cache that a program keeps alive. It has a lock of its own,
// since graphs are prepared beside the render loop.
type heldPipelines struct {
	lock     sync.Mutex
	holds    map[*gpu.Pipeline]*hold
	releases int
	closed   bool
}

type hold struct {
	shaders  []plan.Shader
	count    int // of the graphs that use it
	released int // the count of releases, as of its last
}

// acquire returns the pipeline of each step.
func (h *heldPipelines) acquire(dev *gpu.Device, steps []plan.Step) ([]*gpu.Pipeline, error) {
	// The keys are made outside the lock, which the render loop takes too.
	keys := make([]string, len(steps))
	for i := range steps {
		keys[i] = steps[i].Key()
	}
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.closed {
		return nil, errClosed
	}
	pipelines := make([]*gpu.Pipeline, len(steps))
	for i := range steps {
		p := dev.Pipeline(keys[i], steps[i].Link)
		if h.holds[p] == nil {
			h.holds[p] = &hold{shaders: steps[i].Shaders}
		} else {
			p.Release() // the program counts as one user
		}
		h.holds[p].count++
		pipelines[i] = p
	}
	return pipelines, nil
}

// release makes spares of the pipelines that no other graph uses. It then lets go of the oldest spares, those
// whose build has failed or not begun, and those of a shader that has been loaded anew.
func (h *heldPipelines) release(pipelines []*gpu.Pipeline) {
	h.lock.Lock()
	defer h.lock.Unlock()
	if h.closed {
		return
	}
	h.releases++
	for _, p := range pipelines {
		h.holds[p].count--
		h.holds[p].released = h.releases
	}
	var spares []*gpu.Pipeline
	inUse := map[string][]plan.Shader{}
	for p, held := range h.holds {
		if held.count == 0 {
			spares = append(spares, p)
			continue
		}
		for _, s := range held.shaders {
			inUse[s.Name] = append(inUse[s.Name], s)
		}
	}
	replaced := func(s plan.Shader) bool {
		isSame := func(other plan.Shader) bool { return other.Digest == s.Digest }
		return len(inUse[s.Name]) > 0 && !slices.ContainsFunc(inUse[s.Name], isSame)
	}
	slices.SortFunc(spares, func(a, b *gpu.Pipeline) int { return cmp.Compare(h.holds[b].released, h.holds[a].released) })
	for i, p := range spares {
		if i >= maxSpares || !p.Reusable() || slices.ContainsFunc(h.holds[p].shaders, replaced) {
			p.Release()
			delete(h.holds, p)
		}
	}
}

// close lets go of everything, and waits for the builds that have begun.
func (h *heldPipelines) close() {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.closed = true
	for p := range h.holds {
		p.Release()
	}
	for p := range h.holds {
		if p.Reusable() {
			_ = p.Wait(context.Background()) // nothing wants it any more
		}
	}
}

// compiled is a graph's shape with its plan, and a hold on the plan's pipelines.
type compiled struct {
	shape     plan.Graph
	plan      *plan.Plan
	pipelines []*gpu.Pipeline // by step
}

func (c *compiled) serves(shape *plan.Graph) bool {
	return shape.Equal(&c.shape) && c.plan.Serves(shape)
}

func (c *compiled) ready() bool {
	return !slices.ContainsFunc(c.pipelines, func(p *gpu.Pipeline) bool { return !p.Ready() })
}

// wait returns when every pipeline is built, with the first failure.
func (c *compiled) wait(ctx context.Context) (failure error) {
	for i, p := range c.pipelines {
		if err := p.Wait(ctx); err != nil && failure == nil {
			failure = fmt.Errorf("%s: %w", c.plan.Steps[i].Name, err)
		}
	}
	if failure != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return failure
}
