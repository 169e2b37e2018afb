package gpu

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/vkfx/vkfx/spirv"
)

// A pipelineCache builds pipelines in parallel, and shares each among all who ask for the same key.
type pipelineCache struct {
	builders chan struct{} // has a place for each build that may run at once
	running  sync.WaitGroup

	lock     sync.Mutex
	entries  map[string]*Pipeline
	hasBuilt bool
}

// Pipeline returns the pipeline that has a key, at once. If there is none, another goroutine calls link and builds one.
// It is kept until it has been released as often as it was returned, or the device is closed.
func (d *Device) Pipeline(key string, link func() (*spirv.Module, error)) *Pipeline {
	c := &d.pipelines
	c.lock.Lock()
	defer c.lock.Unlock()
	p := c.entries[key]
	if p == nil {
		p = &Pipeline{dev: d, key: key, done: make(chan struct{})}
		c.entries[key], c.hasBuilt = p, true
		c.running.Go(func() { c.build(p, link) })
	}
	p.users++
	return p
}

func (c *pipelineCache) build(p *Pipeline, link func() (*spirv.Module, error)) {
	c.builders <- struct{}{}
	p.reusable.Store(true)
	p.err = cmp.Or(p.dev.usable(), c.checkWanted(p))
	if p.err == nil {
		p.module, p.err = link()
	}
	if p.err == nil {
		if err := p.build(); err != nil {
			p.err = fmt.Errorf("shader %s: %w", p.module.Name, err)
		}
	}
	<-c.builders

	c.lock.Lock()
	defer c.lock.Unlock()
	// A failure is not kept, since one for lack of memory may pass.
	p.reusable.Store(p.err == nil)
	if p.err != nil || p.users == 0 {
		c.drop(p)
	}
	close(p.done)
}

// checkWanted drops a pipeline that was released before its turn came.
func (c *pipelineCache) checkWanted(p *Pipeline) error {
	c.lock.Lock()
	defer c.lock.Unlock()
	if p.users == 0 {
		c.drop(p)
		return ErrClosed
	}
	return nil
}

// drop frees a pipeline, unless that has been done.
func (c *pipelineCache) drop(p *Pipeline) {
	if c.entries[p.key] != p {
		return
	}
	delete(c.entries, p.key)
	if p.module != nil {
		p.destroy()
	}
}

// Reusable reports whether the build has begun and has not failed, so that keeping the pipeline may save work.
func (p *Pipeline) Reusable() bool { return p.reusable.Load() }

// Ready reports whether [Pipeline.Wait] would return at once.
func (p *Pipeline) Ready() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Wait returns when the pipeline is built, or has failed.
func (p *Pipeline) Wait(ctx context.Context) error {
	select {
	case <-p.done:
		return p.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// retain counts one more user of a pipeline that already has one.
func (p *Pipeline) retain() {
	p.dev.pipelines.lock.Lock()
	defer p.dev.pipelines.lock.Unlock()
	p.users++
}

// Release gives back one result of [Device.Pipeline]. After the last, the pipeline is
// freed as soon as its build has ended and its bindings are closed.
func (p *Pipeline) Release() {
	c := &p.dev.pipelines
	c.lock.Lock()
	defer c.lock.Unlock()
	p.users--
	if p.users == 0 && p.Ready() {
		c.drop(p)
	}
}

// close waits for the builds that a program has left running, and frees everything.
func (c *pipelineCache) close() {
	c.running.Wait()
	c.lock.Lock()
	defer c.lock.Unlock()
	for _, p := range c.entries {
		c.drop(p)
	}
}
