// Package sheet lays pictures out as a labelled contact sheet.
package sheet

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var (
	pageColor  = color.NRGBA{R: 0x10, G: 0x11, B: 0x16, A: 0xff}
	cardColor  = color.NRGBA{R: 0x1e, G: 0x20, B: 0x29, A: 0xff}
	labelColor = color.NRGBA{R: 0xe6, G: 0xe8, B: 0xef, A: 0xff}
)

const (
	// minTextSize is the smallest legible size, in pixels.
	minTextSize = 12
	// emsPerCell scales the text with the tiles, so that it stays legible when a
	// large sheet is shown reduced.
	emsPerCell = 28
	ellipsis   = "…"
)

// Tile is one picture and the line of text under it.
type Tile struct {
	Label string
	Image image.Image
}

// Compose draws one or more tiles unscaled on an opaque dark sheet, in rows of at most
// columns. Every cell is as wide as the widest tile and as high as the highest,
// and smaller tiles are centred. A label that does not fit ends in an ellipsis.
func Compose(tiles []Tile, columns int) (*image.NRGBA, error) {
	var cell image.Point
	for _, tile := range tiles {
		size := tile.Image.Bounds().Size()
		cell = image.Pt(max(cell.X, size.X), max(cell.Y, size.Y))
	}
	textSize := max(cell.X/emsPerCell, minTextSize)
	face, err := newFace(textSize)
	if err != nil {
		return nil, fmt.Errorf("load the label font: %w", err)
	}

	// A card is a cell with a caption under it.
	gap, captionHeight := textSize, textSize*9/4
	cardAt := func(column, row int) image.Point {
		return image.Pt(gap+column*(cell.X+gap), gap+row*(cell.Y+captionHeight+gap))
	}
	columns = min(columns, len(tiles))
	rows := (len(tiles) + columns - 1) / columns

	// image/draw has fast paths only for RGBA.
	page := image.NewRGBA(image.Rectangle{Max: cardAt(columns, rows)})
	fill(page, page.Rect, pageColor)
	for i, tile := range tiles {
		picture := image.Rectangle{Max: cell}.Add(cardAt(i%columns, i/columns))
		caption := image.Rect(picture.Min.X, picture.Max.Y, picture.Max.X, picture.Max.Y+captionHeight)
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

// newFace returns the label font at a size in pixels. It holds nothing to close.
func newFace(size int) (font.Face, error) {
	parsed, err := opentype.Parse(gomedium.TTF)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(size), DPI: 72, Hinting: font.HintingFull})
}

// drawLabel writes text on one line, at the left of area and centred in its height.
func drawLabel(dst draw.Image, area image.Rectangle, face font.Face, text string) {
	padding := area.Dy() / 3
	baseline := area.Min.Y + (area.Dy()+face.Metrics().CapHeight.Round())/2
	drawer := font.Drawer{Dst: dst, Src: image.NewUniform(labelColor), Face: face, Dot: fixed.P(area.Min.X+padding, baseline)}
	drawer.DrawString(shorten(face, strings.Join(strings.Fields(text), " "), fixed.I(area.Dx()-2*padding)))
}

// shorten returns text if it fits in width, or else its longest start that fits
// with an ellipsis, or else nothing.
func shorten(face font.Face, text string, width fixed.Int26_6) string {
	if font.MeasureString(face, text) <= width {
		return text
	}
	fitting := ""
	for end := range text {
		candidate := strings.TrimRight(text[:end], " ") + ellipsis
		if font.MeasureString(face, candidate) > width {
			break
		}
		fitting = candidate
	}
	return fitting
}
