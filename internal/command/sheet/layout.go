package sheet

import "image"

const (
	// minTextSize is the smallest legible size, in pixels.
	minTextSize = 12
	// emsPerCell scales the text with the tiles, so that it stays legible when a
	// large sheet is shown reduced.
	emsPerCell = 28
)

// layout places cards on the page. A card is a cell with a caption under it.
// Lengths are in pixels.
type layout struct {
	cell                         image.Point
	columns, rows                int
	textSize, captionHeight, gap int
}

func newLayout(cell image.Point, count, columns int) layout {
	columns = min(columns, count)
	textSize := max(cell.X/emsPerCell, minTextSize)
	return layout{
		cell:          cell,
		columns:       columns,
		rows:          (count + columns - 1) / columns,
		textSize:      textSize,
		captionHeight: textSize * 9 / 4,
		gap:           textSize,
	}
}

func (l layout) corner(column, row int) image.Point {
	return image.Pt(l.gap+column*(l.cell.X+l.gap), l.gap+row*(l.cell.Y+l.captionHeight+l.gap))
}

func (l layout) page() image.Rectangle {
	return image.Rectangle{Max: l.corner(l.columns, l.rows)}
}

func (l layout) card(i int) (picture, caption image.Rectangle) {
	picture = image.Rectangle{Max: l.cell}.Add(l.corner(i%l.columns, i/l.columns))
	return picture, image.Rect(picture.Min.X, picture.Max.Y, picture.Max.X, picture.Max.Y+l.captionHeight)
}
