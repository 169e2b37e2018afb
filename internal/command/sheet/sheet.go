// Package sheet lays pictures out as a labelled contact sheet.
package sheet

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
)

var (
	pageColor  = color.NRGBA{R: 0x10, G: 0x11, B: 0x16, A: 0xff}
	cardColor  = color.NRGBA{R: 0x1e, G: 0x20, B: 0x29, A: 0xff}
	labelColor = color.NRGBA{R: 0xe6, G: 0xe8, B: 0xef, A: 0xff}
)

// Tile is one picture and the line of text under it.
type Tile struct {
	Label string
	Image image.Image
}

// Compose draws the tiles unscaled on an opaque dark sheet, in rows of at most
// columns. Every cell is as wide as the widest tile and as high as the highest,
// and smaller tiles are centred. A label that does not fit ends in an ellipsis.
func Compose(tiles []Tile, columns int) (*image.NRGBA, error) {
	if len(tiles) == 0 {
		return nil, errors.New("a sheet needs at least one tile")
	}
	if columns < 1 {
		return nil, fmt.Errorf("a sheet needs at least one column, not %d", columns)
	}
	var cell image.Point
	for i, tile := range tiles {
		if tile.Image == nil || tile.Image.Bounds().Empty() {
			return nil, fmt.Errorf("tile %d (%q) has no pixels", i, tile.Label)
		}
		size := tile.Image.Bounds().Size()
		cell = image.Pt(max(cell.X, size.X), max(cell.Y, size.Y))
	}
	grid := newLayout(cell, len(tiles), columns)
	face, err := newFace(grid.textSize)
	if err != nil {
		return nil, fmt.Errorf("load the label font: %w", err)
	}

	// image/draw has fast paths only for RGBA.
	page := image.NewRGBA(grid.page())
	fill(page, page.Rect, pageColor)
	for i, tile := range tiles {
		picture, caption := grid.card(i)
		fill(page, picture.Union(caption), cardColor)
		bounds := tile.Image.Bounds()
		corner := picture.Min.Add(cell.Sub(bounds.Size()).Div(2))
		draw.Draw(page, bounds.Sub(bounds.Min).Add(corner), tile.Image, bounds.Min, draw.Over)
		drawLabel(page, caption, face, tile.Label)
	}
	// Opaque pixels are the same bytes in both types.
	return &image.NRGBA{Pix: page.Pix, Stride: page.Stride, Rect: page.Rect}, nil
}

func fill(dst draw.Image, area image.Rectangle, c color.Color) {
	draw.Draw(dst, area, image.NewUniform(c), image.Point{}, draw.Src)
}
