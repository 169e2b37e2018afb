package passes

import (
	"image"

	"github.com/vkfx/vkfx/compute"
)

// Deinterlace keeps each frame's first field and fills in the other, from this frame and the last. The result is
// progressive, at the same frame rate. A progressive picture passes through.
type Deinterlace struct {
	Order FieldOrder
}

// FieldOrder says which field of a frame [Deinterlace] takes for the earlier.
type FieldOrder uint8

// The orders.
const (
	AsTagged FieldOrder = iota
	TopFirst
	BottomFirst
)

var fieldOrders = []string{AsTagged: "auto", TopFirst: "tff", BottomFirst: "bff"}

// Declare implements [Declared].
func (e *Deinterlace) Declare(d *Declaration) {
	d.Effect("deinterlace", "Makes interlaced video progressive. Put it first.", "deinterlace=tff")
	Choose(d, &e.Order, "order", fieldOrders, "auto follows the tags; tff and bff are for frames that lack them")
	d.LeadIn(1)
}

// Add implements [Effect].
func (e Deinterlace) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	}
	switch e.Order {
	case TopFirst:
		return deinterlaced(g, img, compute.TopFirst)
	case BottomFirst:
		return deinterlaced(g, img, compute.BottomFirst)
	default:
		if img.Fields() == compute.Progressive {
			return g.Unchanged("deinterlace", img)
		}
		return deinterlaced(g, img, img.Fields())
	}
}

func deinterlaced(g *compute.Graph, img compute.Image, order compute.Fields) compute.Image {
	// An invocation makes a row of each field.
	pairs := func(n compute.Node, size image.Point, hasPrevious bool) compute.Node {
		return n.Set("keptField", oneIf(order == compute.BottomFirst)).Set("hasPrevious", oneIf(hasPrevious)).
			Grid(image.Pt(size.X, (size.Y+1)/2))
	}
	planes, ok := g.Planes(img)
	if !ok {
		img = g.Premultiplied(img, compute.Working)
		history := g.History("deinterlace", img)
		n := filter(g, "deinterlace", "deinterlace/rgb", g.Remember(history, img)).Read(other, history.Previous)
		return pairs(n, img.Size(), history.Valid).Write(target, likeSource).WithFields(compute.Progressive)
	}
	const quadBytes = 8
	for i, plane := range planes.Images[:planes.Count] {
		quads := image.Pt((plane.Size().X*planes.Info(i).Channels+3)/4, plane.Size().Y)
		bytes := quadBytes * quads.X * quads.Y
		history := g.BufferHistory("deinterlace", bytes)
		n := filter(g, "deinterlace", "deinterlace/plane", plane).Quads().ReadBuffer("Last", history.Previous)
		planes.Images[i] = pairs(n, quads, history.Valid).Write(target, likeSource)
		g.RememberBuffer(history, n.WriteBuffer("Next", bytes))
	}
	return g.FromPlanes(planes.WithFields(compute.Progressive))
}
