package compute

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/vkfx/vkfx/internal/plan"
)

// This file has the ways to a graph's pipelines: ahead, at once, and in the background.

// ErrNotReady says that under [Options.Background] nothing was recorded, since the
// graph's pipelines are still being built and no earlier graph can stand in.
var ErrNotReady = errors.New("the pipelines are still being built")

var errBackground = errors.New("Options.Background is for a host, and so needs Options.Slots")

// Outputs returns the layouts that the graph gives its outputs for these inputs:
// the first colour input's, with the size and the alpha of the result. It also
// does the compiling that the first frame would otherwise wait for.
func (p *Program) Outputs(inputs Layouts) (Layouts, error) {
	plan, err := p.Plan(inputs)
	if err != nil {
		return nil, err
	}
	return plan.Layouts(Output), nil
}

// Plan returns what would run on this device for these inputs. Do not change it.
// Like [Program.Outputs], it leaves the running graph and its history as they are.
func (p *Program) Plan(inputs Layouts) (*Plan, error) {
	c, err := p.startPlan(inputs)
	if err == nil {
		err = c.wait(context.Background())
	}
	if err != nil {
		return nil, err
	}
	return c.plan, nil
}

func (p *Program) startPlan(inputs Layouts) (*compiled, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if err := p.usable(); err != nil {
		return nil, err
	}
	g := p.newGraph()
	g.past = p.past()
	g.setLayouts(inputs, nil)
	if err := g.run(p.build); err != nil {
		return nil, err
	}
	c, err := p.compile(&g.shape, p.known(&g.shape))
	p.letGo(&p.planned)
	p.planned = c
	return c, err
}

// known returns the plan of a shape that the program has at hand, or nil.
func (p *Program) known(shape *plan.Graph) *Plan {
	switch {
	case p.loaded != nil && p.loaded.serves(shape):
		return p.loaded.plan
	case p.planned != nil && p.planned.serves(shape):
		return p.planned.plan
	}
	return nil
}

// compile plans a shape, unless its plan is known, and starts on its pipelines. It needs no lock.
func (p *Program) compile(shape *plan.Graph, known *Plan) (_ *compiled, err error) {
	c := &compiled{shape: shape.Clone(), plan: known}
	if known == nil {
		if c.plan, err = makePlan(shape, p.target); err != nil {
			return nil, err
		}
	}
	if err := checkLimits(c.plan.inner, p.dev); err != nil {
		return nil, err
	}
	if c.pipelines, err = p.pool.hold(c.plan.inner.Steps); err != nil {
		return nil, err
	}
	return c, nil
}

func (p *Program) letGo(c **compiled) {
	if *c != nil {
		p.pool.release((*c).pipelines)
	}
	*c = nil
}

// await returns a shape with its pipelines built, or in the background [ErrNotReady].
func (p *Program) await(ctx context.Context, shape *plan.Graph) (*compiled, error) {
	if p.awaited == nil || !p.awaited.serves(shape) {
		c, err := p.compile(shape, p.known(shape))
		p.letGo(&p.awaited)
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
		p.letGo(&p.awaited)
		return nil, err
	}
	p.awaited = nil
	p.letGo(&p.planned)
	return c, nil
}

// canGoOn reports whether the graph that ran last is still right for the ports and the histories.
func (p *Program) canGoOn() bool {
	return p.loaded != nil && p.equal(p.graph.ports) && slices.EqualFunc(p.histories, p.graph.histories, func(h *history, d declaredHistory) bool {
		return !d.found.valid || h.valid && h.form == d.found.form && h.size == d.found.size
	})
}

// Waiting reports whether the last [Program.Record] found its graph's pipelines
// still being built in the background.
func (p *Program) Waiting() bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.awaited != nil
}

// Prepared is pipelines that a program keeps for a graph that it may yet run.
type Prepared struct {
	pool *pipelinePool
	held []*pooled
	once sync.Once
}

// Close lets the program free the pipelines when it does not use them.
func (r *Prepared) Close() {
	if r != nil && r.pool != nil {
		r.once.Do(func() { r.pool.release(r.held) })
	}
}

// Prepare builds, in parallel, every pipeline that the program would need to record
// another builder's graph on images like these. Once its own builder declares that
// graph, [Program.Record] compiles nothing. Prepare runs build on the calling goroutine
// and keeps no other call waiting, so it can run beside the render loop, and beside itself.
func (p *Program) Prepare(ctx context.Context, build func(*Graph), dst, src HostImages) (_ *Prepared, err error) {
	if build == nil {
		return nil, errNoBuilder
	} else if p.dev == nil {
		return nil, errClosed
	}
	g := p.newGraph()
	if err := g.setHost(dst, src); err != nil {
		return nil, err
	}
	prepared := &Prepared{pool: p.pool}
	all, err := p.startVariants(g, build)
	for _, c := range all {
		prepared.held = append(prepared.held, c.pipelines...)
		if err == nil {
			err = c.wait(ctx)
		}
	}
	if err != nil {
		prepared.Close()
		return nil, err
	}
	return prepared, nil
}

// startVariants compiles each shape that a graph takes by itself: on its first frame,
// as its histories fill, and when what it watches has begun to vary.
func (p *Program) startVariants(g *Graph, build func(*Graph)) (all []*compiled, err error) {
	const frames = 3 // a history's first form may lead to a second
	var watched []watchedValue
	for run := range 2 * frames {
		g.past = (past{watched: watched})
		if run%frames > 0 {
			for _, h := range g.histories {
				g.past.histories = append(g.past.histories, &history{historyKey: h.historyKey, historyState: historyState{valid: h.remembered, form: h.form, size: h.size}})
			}
		}
		if err := g.run(build); err != nil {
			return all, err
		}
		if !slices.ContainsFunc(all, func(c *compiled) bool { return c.serves(&g.shape) }) {
			c, err := p.compile(&g.shape, nil)
			if err != nil {
				return all, err
			}
			all = append(all, c)
		}
		for i := 0; run == frames-1 && i < len(g.watched); i++ {
			watched = append(watched, watchedValue{nameInOrder: g.watched[i].nameInOrder, varies: true})
		}
	}
	return all, g.checkOutputs()
}
