package exec

import (
	"image"

	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/plan"
)

type historyKey struct {
	identity
	plan.Content
}

// A DeclaredHistory is a history as one run of the builder has it.
type DeclaredHistory struct {
	historyKey
	found historyState // what the builder was told

	Next      HistoryFrame // what this frame leaves; it is valid once that has been remembered
	Published bool
}

// A HistoryFrame describes what a history holds.
type HistoryFrame struct {
	Valid bool
	State colorstate.State
	Size  image.Point
}

// history is what a program keeps between frames. A storage buffer needs only one of the pair.
type history struct {
	historyKey
	historyState
	pair [2]gpu.Resource
}

type historyState struct {
	HistoryFrame
	previous int // which of the pair holds the last frame
}

// DeclareHistory returns a new history's index, and what the last frame left in it.
func (g *Graph) DeclareHistory(name string, c plan.Content) (int, HistoryFrame) {
	h := DeclaredHistory{historyKey: historyKey{identity{Name: name}, c}, Next: HistoryFrame{Size: c.Size}}
	if g.Shape.DynamicResolution {
		h.Size = image.Point{}
	}
	for _, earlier := range g.Histories {
		if earlier.Name == name {
			h.ordinal++
		}
	}
	for _, past := range g.past.histories {
		if past.historyKey == h.historyKey {
			h.found = past.historyState
		}
	}
	g.Histories = append(g.Histories, h)
	return len(g.Histories) - 1, h.found.HistoryFrame
}

// keepHistories lines the program's histories up with those that a graph declares.
func (p *Program) keepHistories(declared []DeclaredHistory) {
	p.histories = reconcile(p.histories, declared,
		func(h *history, d DeclaredHistory) bool { return h.historyKey == d.historyKey },
		func(d DeclaredHistory) *history { return &history{historyKey: d.historyKey} },
		func(h *history) { p.retire(h.pair[:]...) })
}

// setState changes a history, and has the builder run again if it could tell.
func (p *Program) setState(h *history, s historyState) {
	if h.HistoryFrame != s.HistoryFrame {
		p.stale.Store(true)
	}
	h.historyState = s
}

// An identity names a history or a watched value from one run of the builder to the next.
type identity struct {
	Name    string
	ordinal int // among those of the same name
}

type watchedValue struct {
	identity
	value  float64
	varies bool
}

// Varies reports whether a value has changed since the program's builder began to ask about it.
func (g *Graph) Varies(name string, value float64) bool {
	now := watchedValue{identity: identity{Name: name}, value: value}
	for _, earlier := range g.watched {
		if earlier.Name == name {
			now.ordinal++
		}
	}
	for _, last := range g.past.watched {
		now.varies = now.varies || last.identity == now.identity && (last.varies || last.value != value)
	}
	g.watched = append(g.watched, now)
	return now.varies
}
