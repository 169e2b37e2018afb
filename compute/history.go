package compute

import (
	"fmt"
	"image"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/spirv"
)

// A History carries a 32-bit image from one frame to the next. It outlives any
// change to the graph around it, until its size changes, it is no longer
// declared, or [Program.Reset] is called.
type History struct {
	// Previous is what the last frame remembered. Unless Valid, there was no such
	// frame and its pixels mean nothing.
	Previous Image
	Valid    bool

	index int
}

// historyKey identifies a history from one run of the builder to the next.
type historyKey struct {
	name    string
	ordinal int // among those of the same name
	size    image.Point
}

// historyShape is a history as one run of the builder declares it.
type historyShape struct {
	historyKey
	remembered bool
	form       form // of what is remembered
}

type form struct {
	space Space
	alpha Alpha
}

// history is what a program keeps between frames.
type history struct {
	historyKey
	historyState
	images [2]*device.Image
}

type historyState struct {
	valid    bool
	form     form
	previous int // which image holds the last frame
}

// History declares a history with the size of like.
func (g *Graph) History(name string, like Image) History {
	if !g.owns(like, name) {
		return History{}
	}
	key := historyKey{name: name, size: like.size}
	for _, h := range g.histories {
		if h.name == name {
			key.ordinal++
		}
	}
	h := History{index: len(g.histories)}
	g.histories = append(g.histories, historyShape{historyKey: key})

	was := form{like.space, like.alpha}
	for _, past := range g.past {
		if past.historyKey == key && past.valid {
			was, h.Valid = past.form, true
		}
	}
	if was.alpha == DataAlpha {
		was.alpha = Opaque // data belongs to its own frame
	}
	h.Previous = g.add(node{kind: historyNode, name: name, size: like.size, history: h.index}, Image{space: was.space, alpha: was.alpha})
	return h
}

// Remember makes img the history's Previous in the next frame. Go on with the
// image that it returns, so that remembering costs no dispatch.
func (g *Graph) Remember(h History, img Image) Image {
	if !g.owns(h.Previous, "Remember") || !g.owns(img, "Remember") {
		return Image{}
	}
	shape := &g.histories[h.index]
	if shape.remembered || shape.size != img.size {
		g.Fail(fmt.Errorf("the history %q takes one %dx%d image a frame", shape.name, shape.size.X, shape.size.Y))
		return Image{}
	}
	shape.remembered, shape.form = true, form{img.space, img.alpha}
	img = g.convert(img, spirv.OpRemember)
	g.nodes[img.node].history = h.index
	return img
}
