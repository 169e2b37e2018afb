package compute

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// maxSpares is how many pipelines a program keeps that none of its graphs uses, so
// that switching an effect off and on again builds nothing.
const maxSpares = 32

// A pipelinePool links and builds a program's pipelines, in parallel and off its lock.
type pipelinePool struct {
	dev      *device.Device
	builders chan struct{} // a place for each build that may run at once
	running  sync.WaitGroup

	lock    sync.Mutex
	entries map[string]*pooled // by [plan.Step.Key]
	clock   int
	closed  bool
}

// A pooled is a step's pipeline. Its last fields are set when done is closed.
type pooled struct {
	key     string
	shaders []plan.Shader
	holds   int
	used    int // the pool's clock when it was last let go

	done     chan struct{}
	module   *spirv.Module
	pipeline *device.Pipeline
	err      error
}

func (e *pooled) finished() bool {
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}

func newPipelinePool(dev *device.Device) *pipelinePool {
	return &pipelinePool{dev: dev, builders: make(chan struct{}, runtime.GOMAXPROCS(0)), entries: map[string]*pooled{}}
}

// hold returns the pipeline of each step, and starts to build those that are new.
func (pool *pipelinePool) hold(steps []plan.Step) ([]*pooled, error) {
	keys := make([]string, len(steps))
	for i := range steps {
		keys[i] = steps[i].Key()
	}
	pool.lock.Lock()
	defer pool.lock.Unlock()
	if pool.closed {
		return nil, errClosed
	}
	held := make([]*pooled, len(steps))
	for i, key := range keys {
		e := pool.entries[key]
		if e == nil {
			e = &pooled{key: key, shaders: steps[i].Shaders, done: make(chan struct{})}
			pool.entries[key] = e
			pool.running.Go(func() { pool.build(e, &steps[i]) })
		}
		e.holds++
		held[i] = e
	}
	return held, nil
}

func (pool *pipelinePool) build(e *pooled, step *plan.Step) {
	pool.builders <- struct{}{}
	if !pool.stillWanted(e) {
		e.err = errClosed
	} else if e.module, e.err = step.Link(); e.err == nil {
		e.pipeline, e.err = pool.dev.Pipeline(e.module, nil, nil)
	}
	<-pool.builders

	pool.lock.Lock()
	defer pool.lock.Unlock()
	// A failure is not kept, since one for lack of memory may pass.
	close(e.done)
	if e.err != nil && pool.entries[e.key] == e {
		delete(pool.entries, e.key)
	}
	pool.trim()
}

// stillWanted drops an entry that was let go before its turn came.
func (pool *pipelinePool) stillWanted(e *pooled) bool {
	pool.lock.Lock()
	defer pool.lock.Unlock()
	if e.holds == 0 || pool.closed {
		delete(pool.entries, e.key)
	}
	return pool.entries[e.key] == e
}

func (pool *pipelinePool) release(held []*pooled) {
	pool.lock.Lock()
	defer pool.lock.Unlock()
	pool.clock++
	for _, e := range held {
		e.holds, e.used = e.holds-1, pool.clock
	}
	pool.trim()
}

// trim frees the oldest spares, and those of a shader that has been loaded anew.
// The device keeps a pipeline for as long as a slot has bindings for it.
func (pool *pipelinePool) trim() {
	var spares []*pooled
	inUse := map[string][]plan.Shader{}
	for _, e := range pool.entries {
		if e.holds == 0 && e.finished() {
			spares = append(spares, e)
		}
		for i := 0; e.holds > 0 && i < len(e.shaders); i++ {
			inUse[e.shaders[i].Name] = append(inUse[e.shaders[i].Name], e.shaders[i])
		}
	}
	replaced := func(s plan.Shader) bool {
		namesakes := inUse[s.Name]
		return len(namesakes) > 0 && !slices.ContainsFunc(namesakes, func(other plan.Shader) bool { return other.Digest == s.Digest })
	}
	slices.SortFunc(spares, func(a, b *pooled) int { return cmp.Compare(b.used, a.used) })
	for i, e := range spares {
		if i >= maxSpares || slices.ContainsFunc(e.shaders, replaced) {
			e.pipeline.Release()
			delete(pool.entries, e.key)
		}
	}
}

// close waits for the builds that have begun, and frees everything.
func (pool *pipelinePool) close() {
	pool.lock.Lock()
	pool.closed = true
	pool.lock.Unlock()
	pool.running.Wait()

	pool.lock.Lock()
	defer pool.lock.Unlock()
	for e := range maps.Values(pool.entries) {
		e.pipeline.Release()
	}
	clear(pool.entries)
}

// A compiled is a graph's shape with its plan, and a hold on the plan's pipelines.
type compiled struct {
	shape     plan.Graph
	plan      *Plan
	pipelines []*pooled // by step
}

func (c *compiled) serves(shape *plan.Graph) bool {
	return shape.Equal(&c.shape) && c.plan.inner.Serves(shape)
}

func (c *compiled) ready() bool {
	return !slices.ContainsFunc(c.pipelines, func(e *pooled) bool { return !e.finished() })
}

// wait returns when every pipeline is built, with the first failure.
func (c *compiled) wait(ctx context.Context) (failure error) {
	for i, e := range c.pipelines {
		select {
		case <-e.done:
		case <-ctx.Done():
			return ctx.Err()
		}
		if e.err != nil && failure == nil {
			failure = fmt.Errorf("%s: %w", c.plan.Steps[i].Name, e.err)
		}
	}
	return failure
}
