package passes

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
)

// An Anchor is where one rectangle lies in another.
type Anchor uint8

// The anchors.
const (
	Center Anchor = iota
	Top
	Bottom
	Left
	Right
	TopLeft
	TopRight
	BottomLeft
	BottomRight
)

var (
	anchors = []string{"center", "top", "bottom", "left", "right", "top-left", "top-right", "bottom-left", "bottom-right"}
	// anchorHalves is the share of the margin that lies before the rectangle, in halves.
	anchorHalves = [...]image.Point{{1, 1}, {1, 0}, {1, 2}, {0, 1}, {2, 1}, {0, 0}, {2, 0}, {0, 2}, {2, 2}}
)

// corner is where the inner rectangle starts, rounded down.
func (a Anchor) corner(outer, inner image.Point) image.Point {
	margin, halves := outer.Sub(inner), anchorHalves[a]
	return image.Pt(margin.X*halves.X>>1, margin.Y*halves.Y>>1)
}

// viewOf is the move that shows a rectangle, which may reach outside the picture.
func viewOf(r image.Rectangle) compute.Move {
	return compute.Move{
		Size: r.Size(), Origin: mgl64.Vec2{float64(r.Min.X), float64(r.Min.Y)},
		Right: mgl64.Vec2{1, 0}, Down: mgl64.Vec2{0, 1},
	}
}
