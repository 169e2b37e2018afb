package exr

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr/codec"
)

// A Move makes a new picture whose place (x, y) is the old one's Origin + x·Right + y·Down.
// Places count pixels from the top left corner of the display window.
type Move struct {
	Size                image.Point
	Origin, Right, Down mgl64.Vec2
}

// resizes reports whether the move changes the size of pixels, and does not turn them.
func (m Move) resizes() bool {
	return m.Right[1] == 0 && m.Down[0] == 0 && (math.Abs(m.Right[0]) != 1 || math.Abs(m.Down[1]) != 1)
}

// onlyResizes reports whether each move shows the whole of the picture before it, the same way up.
func onlyResizes(size image.Point, moves []Move) bool {
	for _, m := range moves {
		right := mgl64.Vec2{float64(size.X) / float64(m.Size.X), 0}
		down := mgl64.Vec2{0, float64(size.Y) / float64(m.Size.Y)}
		if m != (Move{Size: m.Size, Right: right, Down: down}) {
			return false
		}
		size = m.Size
	}
	return true
}

// A source is a pixel of the old display window, counted from its corner. No side passes 32,768.
type source struct{ x, y int16 }

// ground is the source of a pixel that the moves have uncovered.
var ground = source{-1, -1}

// tie lifts a place that rounding has left just short of the border between two pixels, so
// that it takes the same one as the filter nearest does.
const tie = 1e-7

// sourceOf follows the centre of a new pixel back through the moves of a picture that had a size.
func sourceOf(pixel image.Point, size image.Point, moves []Move) source {
	x, y := float64(pixel.X)+0.5, float64(pixel.Y)+0.5
	for i := len(moves) - 1; i >= 0; i-- {
		m, before := &moves[i], size
		if i > 0 {
			before = moves[i-1].Size
		}
		x, y = m.Origin[0]+x*m.Right[0]+y*m.Down[0], m.Origin[1]+x*m.Right[1]+y*m.Down[1]
		column, row := math.Floor(x+tie), math.Floor(y+tie)
		if column < 0 || row < 0 || column >= float64(before.X) || row >= float64(before.Y) {
			return ground
		}
		// A resize takes one whole pixel. A turn hands on the exact place, so that errors do not add up.
		if m.resizes() {
			x, y = column+0.5, row+0.5
		}
	}
	return source{int16(x + tie), int16(y + tie)}
}

// A remap says where each pixel of the new display window comes from. The two windows share their corner.
type remap struct {
	display image.Rectangle // the new one
	sources []source
}

func newRemap(old, display image.Rectangle, moves []Move) (*remap, error) {
	width := display.Dx()
	r := &remap{display, make([]source, width*display.Dy())}
	return r, forEachChunk(display.Dy(), 0, func(_ *worker, y int) error {
		for x := range width {
			r.sources[y*width+x] = sourceOf(image.Pt(x, y), old.Size(), moves)
		}
		return nil
	})
}

// at returns the old pixel for a new one, and whether that lies in an old data window.
func (r *remap) at(x, y int, data image.Rectangle) (image.Point, bool) {
	corner := r.display.Min
	s := r.sources[(y-corner.Y)*r.display.Dx()+x-corner.X]
	old := image.Pt(corner.X+int(s.x), corner.Y+int(s.y))
	return old, s != ground && old.In(data)
}

// window bounds the new pixels that come from an old data window. It may be empty.
func (r *remap) window(data image.Rectangle) (bounds image.Rectangle) {
	has := func(x, y int) bool {
		_, inside := r.at(x, y, data)
		return inside
	}
	for y := r.display.Min.Y; y < r.display.Max.Y; y++ {
		left, right := r.display.Min.X, r.display.Max.X
		for left < right && !has(left, y) {
			left++
		}
		for left < right && !has(right-1, y) {
			right--
		}
		bounds = bounds.Union(image.Rect(left, y, right, y+1))
	}
	return bounds
}

// get gives a plane's sample for each of some new pixels, bit for bit. Where there is none it
// gives zero, which is what lies outside a data window.
func (r *remap) get(p *plane, pixels image.Rectangle, rows codec.Plane) {
	step, size := p.Sampling, p.Type.Bytes()
	data := image.Rect(p.grid.Min.X*step.X, p.grid.Min.Y*step.Y, p.grid.Max.X*step.X, p.grid.Max.Y*step.Y)
	for y, row := range rows {
		clear(row)
		for x := range pixels.Dx() {
			old, inside := r.at(pixels.Min.X+x, pixels.Min.Y+y, data)
			if !inside {
				continue
			}
			cell := old.Sub(data.Min)
			if step != everyPixel {
				cell = image.Pt(cell.X/step.X, cell.Y/step.Y)
			}
			from := (cell.Y*p.grid.Dx() + cell.X) * size
			copy(row[x*size:], p.pix[from:from+size])
		}
	}
}
