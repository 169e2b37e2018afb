package pixel

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// A Move is an affine transform. It makes a new picture whose position (x, y) is the old one's
// Origin + x·Right + y·Down. Positions count pixels from the top left corner.
type Move struct {
	Size                image.Point
	Origin, Right, Down mgl64.Vec2
	Background          mgl32.Vec4 // the straight sRGB colour of what lies outside the old picture
}

// Stretch is the move that gives a whole picture another size.
func Stretch(from, to image.Point) Move {
	return Move{
		Size:  to,
		Right: mgl64.Vec2{float64(from.X) / float64(to.X), 0},
		Down:  mgl64.Vec2{0, float64(from.Y) / float64(to.Y)},
	}
}

// SourceAt returns where a position of the new picture lies in the old one.
func SourceAt(m Move, x, y float64) mgl64.Vec2 {
	return m.Origin.Add(m.Right.Mul(x)).Add(m.Down.Mul(y))
}

// IsExact reports whether each new pixel is one of the old picture's, or background, so that nothing is resampled.
func IsExact(m Move) bool {
	for _, v := range [...]mgl64.Vec2{m.Origin, m.Right, m.Down} {
		if v[0] != math.Round(v[0]) || v[1] != math.Round(v[1]) {
			return false
		}
	}
	return m.Right.Len() == 1 && m.Down.Len() == 1 && m.Right.Dot(m.Down) == 0
}

// SourceRect is the part of the old picture that an exact move shows.
func SourceRect(m Move) image.Rectangle {
	far := SourceAt(m, float64(m.Size.X), float64(m.Size.Y))
	return image.Rect(int(m.Origin[0]), int(m.Origin[1]), int(far[0]), int(far[1]))
}
