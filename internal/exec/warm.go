package exec

import (
	"context"
	"slices"
	"sync"

	"github.com/vkfx/vkfx/internal/plan"
)

// This file keeps a change of numbers from building pipelines in a host's frame.
//
// A builder's graph is tailored to its numbers: an effect at zero is left out, and its neighbours fuse across it. Each
// combination of such effects has pipelines of its own, which are too many to build ahead. So a host's program also
// builds one general graph, which has every effect and serves any numbers, and runs that when the tailored one is not at hand.

// A warmSet is the shapes of both graphs for one structure, with holds on their pipelines.
type warmSet struct {
	tailored, general []*compiled
}

func (w *warmSet) all() []*compiled { return slices.Concat(w.tailored, w.general) }

func findServing(all []*compiled, shape *plan.Graph) *compiled {
	if at := slices.IndexFunc(all, func(c *compiled) bool { return c.serves(shape) }); at >= 0 {
		return all[at]
	}
	return nil
}

// run has the builder declare the tailored or the general graph.
func (p *Program) run(g *Graph, general bool) error {
	g.AnyValues = general
	return p.build(g)
}

// chooseForHost leaves in g, which holds the tailored graph, the one that the frame is to run.
func (p *Program) chooseForHost(ctx context.Context, g *Graph) error {
	isRunning := p.loaded != nil && p.loaded.serves(&g.Shape)
	if isRunning && slices.Equal(g.Skipped, p.graph.Skipped) {
		return nil
	}
	atHand := isRunning || findServing(p.warm.tailored, &g.Shape) != nil || p.prepared.serve(&g.Shape)
	hasGeneral := p.run(g, true) == nil
	// This is the case of every frame in a fade, and allocates nothing.
	if !atHand && hasGeneral && p.loaded != nil && p.loaded.serves(&g.Shape) {
		return nil
	}
	if !hasGeneral || !p.coveredBy(p.warm.general, &g.Shape) && !p.takePrepared(&g.Shape) {
		if err := p.warmUp(ctx, g); err != nil {
			return err
		}
		atHand = true
	}
	if err := p.run(g, false); err != nil || atHand || p.coveredBy(p.warm.tailored, &g.Shape) {
		return err
	}
	return p.run(g, true)
}

// coveredBy reports whether some graphs have every pipeline of a shape, which may have other sizes than they do.
func (p *Program) coveredBy(graphs []*compiled, shape *plan.Graph) bool {
	if len(graphs) == 0 || findServing(graphs, shape) != nil {
		return len(graphs) > 0
	}
	planned, err := plan.Make(shape, p.options.Target)
	if err != nil {
		return false
	}
	held := map[string]bool{}
	for _, c := range graphs {
		for i := range c.plan.Steps {
			held[c.plan.Steps[i].Key()] = true
		}
	}
	return !slices.ContainsFunc(planned.Steps, func(s plan.Step) bool { return !held[s.Key()] })
}

// preparedSets are those that [Program.Prepare] has built for a program or any of its views. They have a lock of their
// own, as it runs beside frames.
type preparedSets struct {
	lock sync.Mutex
	all  []*warmSet
}

// add returns what removes the set again.
func (s *preparedSets) add(w *warmSet) (remove func()) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.all = append(s.all, w)
	return func() {
		s.lock.Lock()
		defer s.lock.Unlock()
		s.all = slices.DeleteFunc(s.all, func(other *warmSet) bool { return other == w })
	}
}

// serve reports whether a tailored graph has been prepared.
func (s *preparedSets) serve(shape *plan.Graph) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.ContainsFunc(s.all, func(w *warmSet) bool { return findServing(w.tailored, shape) != nil })
}

// takePrepared makes the warm set those that were prepared for a general graph, whatever numbers they had.
func (p *Program) takePrepared(general *plan.Graph) bool {
	p.prepared.lock.Lock()
	defer p.prepared.lock.Unlock()
	var taken warmSet
	for _, w := range p.prepared.all {
		if p.coveredBy(w.general, general) {
			taken = warmSet{append(taken.tailored, w.tailored...), append(taken.general, w.general...)}
		}
	}
	if taken.general == nil {
		return false
	}
	for _, c := range taken.all() {
		_, _ = p.pipelines.acquire(p.dev, c.plan.Steps) // it fails only once closed
	}
	p.letGo(p.warm)
	p.warm = taken
	return true
}

// warmUp builds both graphs for a new structure. In the background, it only starts on them.
func (p *Program) warmUp(ctx context.Context, g *Graph) error {
	scratch := &Graph{clock: g.clock}
	scratch.set(g.Ports)
	next, err := p.startVariants(scratch, p.build)
	if err != nil {
		p.letGo(next)
		return err
	}
	p.letGo(p.warm)
	p.warm = next
	for _, c := range next.all() {
		if !p.options.Background {
			_ = c.wait(ctx) // a failure is reported if a frame comes to need that graph
		}
	}
	return nil
}

func (p *Program) letGo(w warmSet) {
	for _, c := range w.all() {
		p.pipelines.release(c.pipelines)
	}
}

// maxPasts bounds the states of the histories that graphs are built for.
const maxPasts = 8

// startVariants compiles both graphs for a first frame, and for whatever either of them leaves in the histories.
// A general graph that fails, as for want of an input, is done without.
func (p *Program) startVariants(g *Graph, build Builder) (w warmSet, err error) {
	pasts := [][]*history{nil}
	add := func(shapes *[]*compiled, histories []*history, general bool) error {
		g.past, g.AnyValues = past{histories: histories}, general
		if err := build(g); err != nil {
			return err
		}
		var left []*history
		for _, h := range g.Histories {
			left = append(left, &history{historyKey: h.historyKey, historyState: historyState{HistoryFrame: h.Next}})
		}
		isSame := func(other []*history) bool {
			return slices.EqualFunc(left, other, func(a, b *history) bool { return *a == *b })
		}
		if len(pasts) < maxPasts && !slices.ContainsFunc(pasts, isSame) {
			pasts = append(pasts, left)
		}
		if findServing(*shapes, &g.Shape) != nil {
			return nil
		}
		c, err := p.compile(&g.Shape, nil)
		if err == nil {
			*shapes = append(*shapes, c)
		}
		return err
	}
	for i := 0; i < len(pasts); i++ { //nolint:intrange // it grows
		if err := add(&w.tailored, pasts[i], false); err != nil {
			return w, err
		}
		_ = add(&w.general, pasts[i], true)
	}
	return w, nil
}
