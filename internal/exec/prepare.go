package exec

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
)

// This file has the ways to a graph's pipelines: ahead, at once, and in the background.

// ErrNotReady is compute.ErrNotReady.
var ErrNotReady = errors.New("the pipelines are still being built")

// Plan returns what would run for these inputs, once its pipelines are built. The running graph stays as it is.
func (p *Program) Plan(inputs pixel.Layouts) (*plan.Plan, error) {
	c, err := p.startPlan(inputs)
	if err == nil {
		err = c.wait(context.Background())
	}
	if err != nil {
		return nil, err
	}
	return c.plan, nil
}

func (p *Program) startPlan(inputs pixel.Layouts) (*compiled, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if err := p.usable(); err != nil {
		return nil, err
	}
	g := NewGraph(inputs, p.Clock())
	g.past = p.past()
	if err := p.build(g); err != nil {
		return nil, err
	}
	c, err := p.compile(&g.Shape, p.known(&g.Shape))
	p.release(&p.planned)
	p.planned = c
	return c, err
}

// known returns the plan of a shape that the program has at hand, or nil.
func (p *Program) known(shape *plan.Graph) *plan.Plan {
	switch {
	case p.loaded != nil && p.loaded.serves(shape):
		return p.loaded.plan
	case p.planned != nil && p.planned.serves(shape):
		return p.planned.plan
	}
	if c := cmp.Or(findServing(p.warm.tailored, shape), findServing(p.warm.general, shape)); c != nil {
		return c.plan
	}
	return nil
}

// compile plans a shape, unless its plan is known, and starts on its pipelines. It needs no lock.
func (p *Program) compile(shape *plan.Graph, known *plan.Plan) (_ *compiled, err error) {
	c := &compiled{shape: shape.Clone(), plan: known}
	if known == nil {
		if c.plan, err = plan.Make(shape, p.options.Target); err != nil {
			return nil, err
		}
	}
	if err := checkLimits(c.plan, p.dev); err != nil {
		return nil, err
	}
	if c.pipelines, err = p.pipelines.acquire(p.dev, c.plan.Steps); err != nil {
		return nil, err
	}
	return c, nil
}

func (p *Program) release(c **compiled) {
	if *c != nil {
		p.pipelines.release((*c).pipelines)
	}
	*c = nil
}

// await returns a shape with its pipelines built, or in the background [ErrNotReady].
func (p *Program) await(ctx context.Context, shape *plan.Graph) (*compiled, error) {
	if p.awaited == nil || !p.awaited.serves(shape) {
		c, err := p.compile(shape, p.known(shape))
		p.release(&p.awaited)
		if err != nil {
			return nil, err
		}
		p.awaited = c
	}
	c := p.awaited
	if p.options.Background && !c.ready() {
		return nil, ErrNotReady
	}
	if err := c.wait(ctx); err != nil {
		p.release(&p.awaited)
		return nil, err
	}
	p.awaited = nil
	p.release(&p.planned)
	return c, nil
}

// canGoOn reports whether the graph that ran last is still valid for the ports and the histories.
func (p *Program) canGoOn() bool {
	unchanged := func(h *history, d DeclaredHistory) bool {
		return !d.found.Valid || h.HistoryFrame == d.found.HistoryFrame
	}
	return p.loaded != nil && p.ports.equal(p.graph.Ports) && slices.EqualFunc(p.histories, p.graph.Histories, unchanged)
}

// Waiting reports whether the last [Program.Record] found its graph's pipelines
// still being built in the background.
func (p *Program) Waiting() bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.awaited != nil
}

// Prepare builds every pipeline that another builder's graph would need for a host's ports, and returns
// what lets go of them. It takes no lock that a frame needs.
func (p *Program) Prepare(ctx context.Context, build Builder, ports Ports) (release func(), err error) {
	if p.dev == nil {
		return nil, errClosed
	}
	variants, err := p.startVariants(&Graph{Ports: ports, clock: p.Clock()}, build)
	for _, c := range variants.tailored {
		if err == nil {
			err = c.wait(ctx)
		}
	}
	for _, c := range variants.general {
		_ = c.wait(ctx) // as in warmUp
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		p.letGo(variants)
		return nil, err
	}
	remove := p.prepared.add(&variants)
	return sync.OnceFunc(func() {
		remove()
		p.letGo(variants)
	}), nil
}
