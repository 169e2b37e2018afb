package compute

import "fmt"

// MaxViews is how many views a program may have.
const MaxViews = 64

// View returns the program for one of several views, such as an eye or a player's part of the screen.
// It has the same builder, options and pipelines, and its own histories, clock, images and slots. The
// calls Update, Reset, SetClock and Close on p reach all its views.
func (p *Program) View(i int) (*Program, error) {
	if i < 0 || i >= MaxViews || p.isView {
		return nil, fmt.Errorf("a program has the views 0 to %d, and those have none", MaxViews-1)
	}
	p.lock.Lock()
	defer p.lock.Unlock()
	if err := p.usable(); err != nil {
		return nil, err
	}
	if v := p.views[i].Load(); v != nil {
		return v, nil
	}
	v := &Program{dev: p.dev, build: p.build, options: p.options, target: p.target, pool: p.pool, view: i, isView: true}
	v.graph, v.spare = v.newGraph(), v.newGraph()
	v.warner.report = p.warner.report
	v.SetClock(p.Clock())
	p.views[i].Store(v)
	return v, nil
}

// View is the number of the view that is being declared, or else 0. A builder chooses its camera by it.
func (g *Graph) View() int { return g.view }

// family yields the program and its views.
func (p *Program) family(yield func(*Program) bool) {
	more := yield(p)
	for i := 0; more && i < MaxViews; i++ {
		if v := p.views[i].Load(); v != nil {
			more = yield(v)
		}
	}
}
