package compute

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/plan"
)

// A Buffer is a value in a graph that shaders reach as a buffer block. Like an
// [Image], it never changes.
type Buffer struct {
	value
	bytes int
}

// maxBufferBytes is what every device can bind.
const maxBufferBytes = 128 << 20

// Bytes returns the buffer's length, which is whole words.
func (b Buffer) Bytes() int { return b.bytes }

func wholeWords(bytes int) int { return (bytes + 3) &^ 3 }

func (g *Graph) addBuffer(h plan.Head, bytes int) Buffer {
	if g.err != nil {
		return Buffer{}
	}
	h.Content = plan.Content{Buffer: wholeWords(bytes)}
	return Buffer{g.add(plan.Node{Head: h}), h.Buffer}
}

// NameBuffer leaves a buffer for later effects to find with [Graph.Buffer].
func (g *Graph) NameBuffer(name string, b Buffer) {
	if g.owns(b.value, name) {
		g.namedBuffers = append(g.namedBuffers, named[Buffer]{name, b})
	}
}

// Buffer returns the last buffer that was given the name.
func (g *Graph) Buffer(name string) (Buffer, bool) { return lastNamed(g.namedBuffers, name) }

// A Table is colours for shaders to look up. It never changes, and is uploaded
// once for as long as a graph keeps using it.
type Table exec.Table

// NewTable copies colours into a table.
func NewTable(colors []mgl32.Vec3) *Table {
	entries := make([]mgl32.Vec4, max(len(colors), 1))
	for i, c := range colors {
		entries[i] = c.Vec4(0)
	}
	return (*Table)(exec.NewTable(entries))
}

// NewDataTable is [NewTable] for entries of four numbers.
func NewDataTable(entries []mgl32.Vec4) *Table {
	own := make([]mgl32.Vec4, max(len(entries), 1))
	copy(own, entries)
	return (*Table)(exec.NewTable(own))
}

// Table returns a table as a buffer that holds an array of vec4.
func (g *Graph) Table(table *Table) Buffer {
	t := (*exec.Table)(table)
	if t == nil || t.Bytes() == 0 {
		g.Fail(errors.New("a table must be made by NewTable"))
		return Buffer{}
	}
	index := slices.Index(g.frame.Tables, t)
	for i := 0; index >= 0 && i < len(g.frame.Shape.Nodes); i++ {
		if n := &g.frame.Shape.Nodes[i]; n.Kind == plan.TableNode && n.Index == index {
			return Buffer{value{g.build, plan.Ref(i)}, n.Buffer}
		}
	}
	g.frame.Tables = append(g.frame.Tables, t)
	return g.addBuffer(plan.Head{Kind: plan.TableNode, Name: "table", Index: len(g.frame.Tables) - 1}, t.Bytes())
}
