package exr

import (
	"image"
	"math"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
	"github.com/vkfx/vkfx/internal/pixel"
)

// resizes reports whether the move changes the size of pixels, and does not rotate them.
func resizes(m *pixel.Move) bool {
	return m.Right[1] == 0 && m.Down[0] == 0 && (math.Abs(m.Right[0]) != 1 || math.Abs(m.Down[1]) != 1)
}

// onlyResizes reports whether each move shows the whole of the picture before it, the same way up.
func onlyResizes(size image.Point, moves []pixel.Move) bool {
	for _, m := range moves {
		stretch := pixel.Stretch(size, m.Size)
		stretch.Background = m.Background
		if m != stretch {
			return false
		}
		size = m.Size
	}
	return true
}

// A source is a pixel of the old display window, counted from its corner. No side exceeds 32,768.
type source struct{ x, y int16 }

// background is the source of a pixel that the moves have uncovered.
var background = source{-1, -1}

// epsilon lifts a position that rounding has left just short of the border between two pixels, so
// that it takes the same pixel as the nearest-neighbour filter does.
const epsilon = 1e-7

// sourceOf follows the centre of a new pixel back through the moves, to a picture of the given size.
func sourceOf(at, size image.Point, moves []pixel.Move) source {
	x, y := float64(at.X)+0.5, float64(at.Y)+0.5
	for i := len(moves) - 1; i >= 0; i-- {
		m, before := &moves[i], size
		if i > 0 {
			before = moves[i-1].Size
		}
		x, y = m.Origin[0]+x*m.Right[0]+y*m.Down[0], m.Origin[1]+x*m.Right[1]+y*m.Down[1]
		column, row := math.Floor(x+epsilon), math.Floor(y+epsilon)
		if column < 0 || row < 0 || column >= float64(before.X) || row >= float64(before.Y) {
			return background
		}
		// A resize takes one whole pixel. A rotation hands on the exact position, so that errors do not add up.
		if resizes(m) {
			x, y = column+0.5, row+0.5
		}
	}
	return source{int16(x + epsilon), int16(y + epsilon)}
}

// A remap says where each pixel of the new display window comes from. The two windows share their corner.
type remap struct {
	display image.Rectangle // the new one
	sources []source
}

func newRemap(old, display image.Rectangle, moves []pixel.Move) *remap {
	width := display.Dx()
	r := &remap{display, make([]source, width*display.Dy())}
	codec.EachRow(display.Dy(), func(y int) {
		for x := range width {
			r.sources[y*width+x] = sourceOf(image.Pt(x, y), old.Size(), moves)
		}
	})
	return r
}

// at returns the old pixel for a new one, and whether that lies in an old data window.
func (r *remap) at(x, y int, data image.Rectangle) (image.Point, bool) {
	corner := r.display.Min
	s := r.sources[(y-corner.Y)*r.display.Dx()+x-corner.X]
	old := image.Pt(corner.X+int(s.x), corner.Y+int(s.y))
	return old, s != background && old.In(data)
}

// window bounds the new pixels that come from an old data window. It may be empty.
func (r *remap) window(data image.Rectangle) image.Rectangle {
	return boundsOf(r.display, func(x, y int) bool {
		_, inside := r.at(x, y, data)
		return inside
	})
}

// boundsOf is the bounding box of the pixels in an area that pass a test.
func boundsOf(area image.Rectangle, has func(x, y int) bool) (bounds image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		left, right := area.Min.X, area.Max.X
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
func (r *remap) get(p *plane, pixels image.Rectangle, rows compress.Plane) {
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
			if step != fullSampling {
				cell = image.Pt(cell.X/step.X, cell.Y/step.Y)
			}
			from := (cell.Y*p.grid.Dx() + cell.X) * size
			copy(row[x*size:], p.pix[from:from+size])
		}
	}
}
