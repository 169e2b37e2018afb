package compute

import (
	"fmt"
	"image"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// A History carries an image from one frame to the next: a picture with 32 bits, or
// data as it is. It outlives any change to the graph around it, until its size
// changes, it is no longer declared, or [Program.Reset] is called. Under [HostImage.Rect]
// it outlives a change of size too, and Previous has the size of its own frame.
type History struct {
	// Previous is what the last frame remembered. Unless Valid, there was no such
	// frame and it is all zeroes.
	Previous Image
	Valid    bool

	index int
}

// A BufferHistory is a [History] of a buffer.
type BufferHistory struct {
	Previous Buffer
	Valid    bool

	index int
}

type historyKey struct {
	nameInOrder
	plan.Content
}

// declaredHistory is a history as one run of the builder has it.
type declaredHistory struct {
	historyKey
	found      historyState // what the builder was told
	size       image.Point
	remembered bool
	published  bool
	form       form // of what is remembered
}

// history is what a program keeps between frames.
type history struct {
	historyKey
	historyState
	pair [2]device.Resource
}

type historyState struct {
	valid    bool
	form     form
	size     image.Point
	previous int // which of the pair holds the last frame
}

// declareHistory returns the new history's index, and its state.
func (g *Graph) declareHistory(name string, c plan.Content) (int, historyState) {
	h := declaredHistory{historyKey: historyKey{nameInOrder{name: name}, c}, size: c.Size}
	if g.shape.Roomy {
		h.Size = image.Point{}
	}
	for _, earlier := range g.histories {
		if earlier.name == name {
			h.ordinal++
		}
	}
	for _, past := range g.past.histories {
		if past.historyKey == h.historyKey {
			h.found = past.historyState
		}
	}
	g.histories = append(g.histories, h)
	return len(g.histories) - 1, h.found
}

// History declares a history of an image like another.
func (g *Graph) History(name string, like Image) History {
	if !g.owns(like.value, name) {
		return History{}
	}
	return g.HistoryOf(name, Result{Like: like})
}

// HistoryOf declares a history of an image that is not made yet.
func (g *Graph) HistoryOf(name string, r Result) History {
	like, err := r.describe()
	if err != nil {
		g.Fail(fmt.Errorf("the history %q: %w", name, err))
	}
	if g.err != nil {
		return History{}
	}
	content := plan.Content{Size: like.size}
	if like.signed {
		content.Format = like.format
	}
	index, found := g.declareHistory(name, content)
	previous := Image{size: like.size, form: like.form}
	if found.valid {
		previous.form, previous.size, content.Size = found.form, found.size, found.size
	}
	if previous.alpha == DataAlpha {
		previous.alpha = Opaque // data belongs to its own frame
	}
	previous.value = g.add(plan.Node{Head: plan.Head{Kind: plan.HistoryNode, Name: name, Index: index, Content: content}})
	return History{previous, found.valid, index}
}

// Remember makes img the history's Previous in the next frame. Go on with the
// image that it returns, so that remembering costs no dispatch.
func (g *Graph) Remember(h History, img Image) Image {
	if !g.owns(h.Previous.value, "Remember") || !g.owns(img.value, "Remember") {
		return failed
	}
	declared := &g.histories[h.index]
	if declared.remembered || declared.size != img.size {
		g.Fail(fmt.Errorf("the history %q takes one %dx%d image a frame", declared.name, declared.size.X, declared.size.Y))
	} else if (img.signed || h.Previous.signed) && img.format != declared.Format {
		g.Fail(fmt.Errorf("the history %q was declared for another kind of image", declared.name))
	}
	declared.remembered, declared.form = true, img.form
	content := plan.Content{Size: img.size, Format: declared.Format}
	remembered := g.add(plan.Node{Head: plan.Head{
		Kind: plan.RememberNode, Name: declared.name, From: img.node, Index: h.index, Content: content,
		Shader: plan.ShaderOf(spirv.OpRemember.Module()), Inline: true,
	}})
	if img.content() == content {
		img.value = remembered
	}
	return img
}

// BufferHistory declares a history of a buffer of so many bytes.
func (g *Graph) BufferHistory(name string, bytes int) BufferHistory {
	if bytes < 1 || bytes > maxBufferBytes {
		g.Fail(fmt.Errorf("the history %q needs from 1 byte to %d MiB, not %d bytes", name, maxBufferBytes>>20, bytes))
	}
	index, found := g.declareHistory(name, plan.Content{Buffer: wholeWords(bytes)})
	return BufferHistory{g.addBuffer(plan.Head{Kind: plan.HistoryNode, Name: name, Index: index}, bytes), found.valid, index}
}

// RememberBuffer makes a buffer that a pass wrote the history's Previous in the next frame.
func (g *Graph) RememberBuffer(h BufferHistory, b Buffer) {
	if !g.owns(h.Previous.value, "RememberBuffer") || !g.owns(b.value, "RememberBuffer") {
		return
	}
	declared, fresh := &g.histories[h.index], g.shape.Nodes[b.node].Kind == plan.ResultNode
	for i := range g.shape.Nodes {
		fresh = fresh && (g.shape.Nodes[i].Kind != plan.RememberNode || g.shape.Nodes[i].From != b.node)
	}
	if declared.remembered || declared.Buffer != b.bytes || !fresh {
		g.Fail(fmt.Errorf("the history %q takes one buffer of %d bytes a frame, which a pass wrote for it alone", declared.name, declared.Buffer))
	}
	declared.remembered = true
	g.addBuffer(plan.Head{Kind: plan.RememberNode, Name: declared.name, From: b.node, Index: h.index}, b.bytes)
}

// keepHistories lines the program's histories up with those that a graph declares.
func (p *Program) keepHistories(declared []declaredHistory) {
	p.histories = lineUp(p.histories, declared, func(h *history, d declaredHistory) bool { return h.historyKey == d.historyKey },
		func(d declaredHistory) *history { return &history{historyKey: d.historyKey} },
		func(h *history) { p.retire(h.pair[:]...) })
}

// setState changes a history, and has the builder run again if it could tell.
func (p *Program) setState(h *history, s historyState) {
	if h.valid != s.valid || h.form != s.form || h.size != s.size {
		p.stale.Store(true)
	}
	h.historyState = s
}
