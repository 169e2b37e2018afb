package compute

import (
	"fmt"

	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// A History carries an image from one frame to the next: a picture with 32 bits, or with 16 if it is
// [Image.Normalized], or data as it is. It outlives any change to the graph around it, until its size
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

// History declares a history of an image like another.
func (g *Graph) History(name string, like Image) History {
	if !g.owns(like.value, name) {
		return History{}
	}
	return g.history(name, Result{Like: like}, like.state.Normalized)
}

// HistoryOf declares a history of an image that is not made yet.
func (g *Graph) HistoryOf(name string, r Result) History { return g.history(name, r, false) }

// history is told whether the first frame's zeroes count as normalized.
func (g *Graph) history(name string, r Result, normalized bool) History {
	like, err := r.describe()
	if err != nil {
		g.Fail(fmt.Errorf("the history %q: %w", name, err))
	}
	if g.err != nil {
		return History{}
	}
	content := plan.Content{Size: like.size}
	if like.state.Signed {
		content = like.content()
	}
	index, found := g.frame.DeclareHistory(name, content)
	previous := Image{size: like.size, state: like.state, fields: like.fields}
	previous.state.Normalized = normalized
	if found.Valid {
		previous.state, previous.size = found.State, found.Size
	}
	if previous.state.Alpha == DataAlpha {
		previous.state.Alpha = Opaque // data belongs to its own frame
	}
	content = holding(content, previous)
	previous.value = g.add(plan.Node{Head: plan.Head{Kind: plan.HistoryNode, Name: name, Index: index, Content: content}})
	return History{previous, found.Valid, index}
}

// holding returns a history's content in a frame where it holds img. That may differ from frame to frame.
func holding(c plan.Content, img Image) plan.Content {
	c.Size = img.size
	if img.state.Normalized {
		c.UnormBits = 16
	}
	return c
}

// Remember makes img the history's Previous in the next frame. Go on with the
// image that it returns, so that remembering costs no dispatch.
func (g *Graph) Remember(h History, img Image) Image {
	if !g.owns(h.Previous.value, "Remember") || !g.owns(img.value, "Remember") {
		return failed
	}
	declared := &g.frame.Histories[h.index]
	if declared.Next.Valid || declared.Next.Size != img.size {
		g.Fail(fmt.Errorf("the history %q takes one %dx%d image a frame", declared.Name, declared.Next.Size.X, declared.Next.Size.Y))
	} else if (img.state.Signed || h.Previous.state.Signed) && img.state.Format != declared.Format {
		g.Fail(fmt.Errorf("the history %q was declared for another kind of image", declared.Name))
	}
	declared.Next.Valid, declared.Next.State = true, img.state
	content := holding(declared.Content, img)
	remembered := g.add(plan.Node{Head: plan.Head{
		Kind: plan.RememberNode, Name: declared.Name, From: img.node, Index: h.index, Content: content,
		Shader: plan.ShaderOf(spirv.Builtin("ops/remember")), Inline: true,
	}})
	if img.state.Format == content.Format {
		img.value = remembered
	}
	return img
}

// BufferHistory declares a history of a buffer of so many bytes.
func (g *Graph) BufferHistory(name string, bytes int) BufferHistory {
	return g.bufferHistory(plan.HistoryNode, name, bytes)
}

func (g *Graph) bufferHistory(kind plan.Kind, name string, bytes int) BufferHistory {
	if bytes < 1 || bytes > maxBufferBytes {
		g.Fail(fmt.Errorf("the history %q needs from 1 byte to %d MiB, not %d bytes", name, maxBufferBytes>>20, bytes))
	}
	index, found := g.frame.DeclareHistory(name, plan.Content{Buffer: wholeWords(bytes)})
	return BufferHistory{g.addBuffer(plan.Head{Kind: kind, Name: name, Index: index}, bytes), found.Valid, index}
}

// RememberBuffer makes a buffer that a pass wrote the history's Previous in the next frame.
func (g *Graph) RememberBuffer(h BufferHistory, b Buffer) {
	if !g.owns(h.Previous.value, "RememberBuffer") || !g.owns(b.value, "RememberBuffer") {
		return
	}
	declared, fresh := &g.frame.Histories[h.index], g.at(b.node).Kind == plan.ResultNode
	for i := range g.frame.Shape.Nodes {
		fresh = fresh && (g.frame.Shape.Nodes[i].Kind != plan.RememberNode || g.frame.Shape.Nodes[i].From != b.node)
	}
	if declared.Next.Valid || declared.Buffer != b.bytes || !fresh {
		g.Fail(fmt.Errorf("the history %q takes one buffer of %d bytes a frame, which a pass wrote for it alone",
			declared.Name, declared.Buffer))
	}
	declared.Next.Valid = true
	g.addBuffer(plan.Head{Kind: plan.RememberNode, Name: declared.Name, From: b.node, Index: h.index}, b.bytes)
}

// Publish has each frame read back what a history remembers, for [Program.Published].
func (g *Graph) Publish(h BufferHistory) {
	if g.owns(h.Previous.value, "Publish") {
		g.frame.Histories[h.index].Published = true
		g.at(h.Previous.node).Published = true
	}
}
