package plan

import (
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// A Graph holds all that a plan depends on and nothing else. Each node comes after
// those that it uses, and the first is a blank.
type Graph struct {
	Nodes []Node
	Wide  bool // pictures between steps hold 32-bit floats, not halves

	// DynamicResolution says that a host has named a rectangle, so the plan must serve other sizes: see [Extents].
	DynamicResolution bool
	// Rescales says that pictures of one size in this frame may differ in the next, so the plan must not rely on that.
	Rescales bool

	Warnings []string // for whoever runs it
}

// Equal reports whether two graphs have the same plan, if that [Plan.Serves] them.
func (g *Graph) Equal(other *Graph) bool {
	if g.Wide != other.Wide || g.DynamicResolution != other.DynamicResolution || g.Rescales != other.Rescales ||
		!slices.Equal(g.Warnings, other.Warnings) {
		return false
	}
	return slices.EqualFunc(g.Nodes, other.Nodes, func(a, b Node) bool {
		if g.DynamicResolution {
			a.Head, b.Head = a.sizeless(), b.sizeless()
		}
		return a.Head == b.Head && slices.Equal(a.Reads, b.Reads) && slices.Equal(a.Constants, b.Constants)
	})
}

// Clone returns a graph that shares no memory with g.
func (g *Graph) Clone() Graph {
	nodes := slices.Clone(g.Nodes)
	for i := range nodes {
		nodes[i].Reads, nodes[i].Constants = slices.Clone(nodes[i].Reads), slices.Clone(nodes[i].Constants)
	}
	return Graph{nodes, g.Wide, g.DynamicResolution, g.Rescales, slices.Clone(g.Warnings)}
}

// A Ref is an index into a graph's nodes. 0 is none.
type Ref int32

// Kind is what a node does.
type Kind uint8

// The kinds. All but a pass and an output are an image or a buffer.
const (
	InputNode     Kind = iota + 1
	SamplesNode        // the buffer that holds the YUV input From
	PlaneNode          // plane Index of the frame From, which is an input or a PackNode
	PackNode           // the picture From, as a frame in the layout of Port
	FrameNode          // the picture whose planes are those of Reads, in the layout of Port
	TableNode          // the buffer of table Index
	HistoryNode        // what history Index kept of the last frame
	StorageNode        // the buffer of history Index, which each pass that has it among its Reads updates in place
	OperationNode      // From, with each pixel mapped by Shader
	RememberNode       // From, which history Index keeps; Shader is an operation that writes it there
	PassNode           // a dispatch of Shader
	ResultNode         // what the pass From writes to its binding Index
	OutputNode         // From leaves the graph, or else the planes of Reads do
)

// A Node is one statement of a graph.
type Node struct {
	Head
	Reads     []Read
	Constants []spv.Constant
}

// A Head is the part of a node that has a fixed size.
type Head struct {
	Kind  Kind
	Name  string // an operation with none is not listed
	From  Ref
	Index int
	Content
	Port Port

	Shader Shader
	Args   Span

	// Published keeps a history alive that only the CPU reads.
	Published bool

	// Inline fuses an operation even when not optimizing.
	Inline bool
	// Emissive runs an operation for straight colour on premultiplied pixels, inside ops/emissive.
	Emissive bool
	Move     Move

	// Grid is the pixels that a pass is dispatched over, and Tile those of one group. A
	// zero tile is the shader's own way of splitting them.
	Grid, Tile image.Point
	// Quads says that a pass's source and target are planes, which it sees as images of quads.
	Quads bool
	// Loads is how often a pass loads each texel. Zero leaves that to its code.
	Loads int
}

// A Content is what an image or a buffer holds.
type Content struct {
	Size   image.Point       // of an image, or of a pass's picture
	Format spirv.ImageFormat // of an image; 0 for a picture of the graph's precision
	Buffer int               // the bytes of a buffer

	Plane uint8 // counts a video's planes from 1, and is 0 for any other image
	// UnormBits, unless it is 0, says that values lie from 0 to 1 and that integers of so many bits can hold them.
	// With fewer than 16, the picture is opaque.
	UnormBits uint8
}

// A Shader is a module, and the name that people know it by.
type Shader struct {
	*spv.Module
	Name string
}

// ShaderOf returns a public module as a shader.
func ShaderOf(m *spirv.Module) Shader { return Shader{spv.Of(m), m.Name} }

// A Read gives a node to one of a shader's bindings, by its index.
type Read struct {
	Binding  int
	From     Ref
	Sampling uint8 // a gpu.Sampling
}

// A Span is where a node's parameters lie among the graph's, which may change from
// frame to frame.
type Span struct{ At, Count int }

// A Port is how an input or an output is held.
type Port struct {
	Layout pixel.Layout
	Host   Host
}

// A Host is what a plan knows of a host's image. It is zero for a frame.
type Host struct {
	Format    spirv.ImageFormat // of the image that shaders bind
	Staged    bool              // whether that is a staging image, copied from or to the host's
	Shared    bool              // whether shaders bind it both as an input and as an output
	MaxExtent image.Point       // the image's size, if the port is a rectangle of it
}

// IsHost reports whether the port is a host's image.
func (p Port) IsHost() bool { return p.Host != Host{} }

// isView reports whether the node only gives another way to reach the frame From.
func (n *Node) isView() bool { return n.Kind == SamplesNode || n.Kind == PlaneNode }

// updatesLive reports whether n is a pass that updates a storage buffer which is in use.
func (g *Graph) updatesLive(n *Node, uses []int) bool {
	return slices.ContainsFunc(n.Reads, func(r Read) bool { return g.Nodes[r.From].Kind == StorageNode && uses[r.From] > 0 })
}

// uses yields the nodes that n needs.
func (n *Node) uses(yield func(Ref) bool) {
	if n.From != 0 && !yield(n.From) {
		return
	}
	for _, r := range n.Reads {
		if !yield(r.From) {
			return
		}
	}
}
