// Package overlay draws the viewer's panels and its split, as one premultiplied image.
package overlay

import (
	"image"
	"image/color"
	"image/draw"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// A Style is how a cell stands out.
type Style uint8

// The styles.
const (
	Plain Style = iota
	Dim
	Selected
	Wrong
)

// A Target says what a cell stands for under the mouse. Its numbers are the caller's own, and
// a kind of 0 is nothing.
type Target struct{ Kind, Index int }

// A Cell is a run of text.
type Cell struct {
	Text   string
	Style  Style
	Target Target

	Boxed bool    // whether it is drawn as a button or a slider
	Fill  float64 // the share of its box that is filled, from the left
	Caret bool    // whether a caret stands before it

	Swatch color.Color // if not nil, it fills the cell, over a chequerboard

	plot plotRow
}

func (c Cell) columns() int { return utf8.RuneCountInString(c.Text) + c.plot.columns }

// A Line is one row of a panel.
type Line []Cell

// Text returns a line of one cell.
func Text(text string, style Style) Line { return Line{{Text: text, Style: style}} }

// Content is all that an overlay shows. An empty part is left out.
type Content struct {
	Size    image.Point
	Picture image.Rectangle
	Split   int // the column of the divider, which shows while inside Picture

	Chain, Meters, Dialog []Line // at the top left, the top right and the middle
	Tools                 []Line // along the bottom
	Status                string // under those
	Failed                bool   // whether Status is an error
}

var (
	inks = [...]color.RGBA{
		Plain: {240, 240, 240, 255}, Dim: {160, 160, 160, 255}, Selected: {255, 210, 90, 255}, Wrong: {255, 128, 116, 255},
	}
	panelColor  = color.RGBA{A: 190}
	borderColor = color.RGBA{96, 104, 120, 255}
	dialogColor = color.RGBA{16, 20, 28, 255}
	boxColor    = color.RGBA{52, 56, 64, 255}
	fillColor   = color.RGBA{56, 98, 160, 255}
	errorColor  = color.RGBA{150, 16, 16, 255}
)

// A Painter keeps its image from one drawing to the next.
type Painter struct {
	face   font.Face
	cell   image.Point // of one character
	image  *image.RGBA
	drawn  Content
	hits   []Hit // in the order that they were drawn
	dialog image.Rectangle
}

// A Hit is a part of a panel.
type Hit struct {
	Target
	Bounds image.Rectangle
	Square Square // of a plot
}

// At returns what the last drawing has at a point, if any panel is there.
func (p *Painter) At(point image.Point) (Hit, bool) {
	for _, h := range slices.Backward(p.hits) {
		if point.In(h.Bounds) {
			return h, true
		}
	}
	return Hit{}, false
}

// InDialog reports whether a point is on the panel in the middle.
func (p *Painter) InDialog(point image.Point) bool { return point.In(p.dialog) }

// Rows is how many lines a panel as high as a window holds.
func (p *Painter) Rows(window image.Point) int { return max(window.Y/p.cell.Y-1, 1) }

// Columns is how many characters a panel as wide as a window holds.
func (p *Painter) Columns(window image.Point) int { return max(window.X/p.cell.X-2, 1) }

// New returns a painter for a display with scale pixels to a point.
func New(scale float64) (*Painter, error) {
	parsed, err := opentype.Parse(gomono.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 13 * max(scale, 1), DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return nil, err
	}
	return &Painter{face: face, cell: image.Pt(font.MeasureString(face, "0").Ceil(), face.Metrics().Height.Ceil()+1)}, nil
}

// Draw returns the overlay, and whether it differs from the last.
func (p *Painter) Draw(c Content) (_ *image.RGBA, changed bool) {
	if p.image != nil && reflect.DeepEqual(c, p.drawn) {
		return p.image, false
	}
	if p.image == nil || c.Size != p.drawn.Size {
		p.image = image.NewRGBA(image.Rectangle{Max: c.Size})
	}
	clear(p.image.Pix)
	p.drawn = c
	// Panels leave a character's room on either side, and half a line above and below.
	columns, rows := p.Columns(c.Size), p.Rows(c.Size)
	status := Wrapped(c.Status, columns, Plain)
	status = status[:min(len(status), max(rows/2, 1))]
	above := max(rows-len(status)-len(c.Tools)-2, 1)
	toolsTop := c.Size.Y - p.measure(status).Y - p.measure(c.Tools).Y
	if c.Split > c.Picture.Min.X && c.Split < c.Picture.Max.X {
		p.drawDivider(c.Split, c.Picture, toolsTop)
	}
	p.hits = p.hits[:0]

	chain := scrolled(c.Chain, above)
	p.drawPanel(chain, image.Point{}, panelColor)
	if meters := scrolled(c.Meters, above); p.measure(chain).X+p.measure(meters).X <= c.Size.X {
		p.drawPanel(meters, image.Pt(c.Size.X-p.measure(meters).X, 0), panelColor)
	}
	p.drawPanel(c.Tools, image.Pt(0, toolsTop), panelColor)
	p.drawDialog(c.Dialog, c.Size)
	background := panelColor
	if c.Failed {
		background = errorColor
	}
	p.drawPanel(status, image.Pt(0, c.Size.Y-p.measure(status).Y), background)
	return p.image, true
}

func (p *Painter) fill(r image.Rectangle, c color.RGBA) {
	draw.Draw(p.image, r, image.NewUniform(c), image.Point{}, draw.Over)
}

func (p *Painter) drawDialog(lines []Line, window image.Point) {
	size := p.measure(lines)
	p.dialog = image.Rectangle{Max: size}.Add(image.Pt(max(window.X-size.X, 0)/2, max(window.Y-size.Y, 0)/2))
	if lines != nil {
		p.fill(p.dialog.Inset(-1), borderColor)
		p.drawPanel(lines, p.dialog.Min, dialogColor)
	}
}

// drawDivider draws light on dark, to show on any picture.
func (p *Painter) drawDivider(x int, picture image.Rectangle, lowest int) {
	line := image.Rect(x-1, picture.Min.Y, x+1, picture.Max.Y)
	p.fill(line.Inset(-1).Intersect(picture), color.RGBA{A: 110})
	p.fill(line, inks[Plain])
	label := []Line{Text("before ◄ ► after ", Plain)}
	size := p.measure(label)
	p.drawPanel(label, image.Pt(x-size.X/2, min(picture.Max.Y-2*size.Y, lowest-size.Y*5/4)), panelColor)
}

func (p *Painter) measure(lines []Line) image.Point {
	if len(lines) == 0 {
		return image.Point{}
	}
	widest := 0
	for _, line := range lines {
		columns := 0
		for _, c := range line {
			columns += c.columns()
		}
		widest = max(widest, columns)
	}
	return image.Pt((widest+2)*p.cell.X, (len(lines)+1)*p.cell.Y)
}

func (p *Painter) drawPanel(lines []Line, corner image.Point, background color.RGBA) {
	panel := image.Rectangle{Max: p.measure(lines)}.Add(corner)
	p.fill(panel, background)
	p.hits = append(p.hits, Hit{Bounds: panel})
	for i, line := range lines {
		at := corner.Add(image.Pt(p.cell.X, p.cell.Y/2+i*p.cell.Y))
		for _, c := range line {
			box := image.Rect(0, 0, c.columns()*p.cell.X, p.cell.Y).Add(at)
			if c.plot.Plot == nil {
				p.drawCell(c, box)
			} else if i == 0 || c.plot.row == 0 {
				p.drawPlot(c, box, panel.Inset(p.cell.Y/2-1))
			}
			at.X = box.Max.X
		}
	}
}

func (p *Painter) drawCell(c Cell, box image.Rectangle) {
	p.hits = append(p.hits, Hit{Target: c.Target, Bounds: box})
	if c.Swatch != nil {
		p.drawSwatch(c.Swatch, box)
	}
	if c.Boxed {
		inner := image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Max.Y-1)
		p.fill(inner, boxColor)
		inner.Max.X = inner.Min.X + int(c.Fill*float64(box.Dx())+0.5)
		p.fill(inner, fillColor)
	}
	baseline := fixed.P(box.Min.X, box.Min.Y+p.face.Metrics().Ascent.Ceil()-1)
	pen := font.Drawer{Dst: p.image, Src: image.NewUniform(inks[c.Style]), Face: p.face, Dot: baseline}
	pen.DrawString(c.Text)
	if c.Caret {
		p.fill(image.Rect(box.Min.X, box.Min.Y+1, box.Min.X+p.cell.X/4, box.Max.Y-2), inks[Selected])
	}
}

func (p *Painter) drawSwatch(c color.Color, box image.Rectangle) {
	p.fill(box, borderColor)
	box = box.Inset(1)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			p.image.Set(x, y, color.Gray{uint8(102 + 51*((x/4+y/4)%2))})
		}
	}
	draw.Draw(p.image, box, image.NewUniform(c), image.Point{}, draw.Over)
}

// Flowed lays cells out in lines of so many columns, with a space between them.
func Flowed(cells []Cell, columns int) (lines []Line) {
	used := 0
	for _, c := range cells {
		if lines == nil || used+c.columns() > columns {
			lines, used = append(lines, nil), 0
		} else {
			lines[len(lines)-1] = append(lines[len(lines)-1], Cell{Text: " "})
		}
		lines[len(lines)-1], used = append(lines[len(lines)-1], c), used+c.columns()+1
	}
	return lines
}

// scrolled returns at most rows of the lines, round the last that is selected.
func scrolled(lines []Line, rows int) []Line {
	if len(lines) <= rows {
		return lines
	}
	selected := 0
	for i, line := range lines {
		if slices.ContainsFunc(line, func(c Cell) bool { return c.Style == Selected }) {
			selected = i
		}
	}
	return lines[min(max(selected-rows/2, 0), len(lines)-rows):][:rows]
}

// Wrapped breaks text at spaces, and inside a word that is wider than a line.
func Wrapped(text string, columns int, style Style) (lines []Line) {
	for rest := []rune(strings.Join(strings.Fields(text), " ")); len(rest) > 0; {
		end := min(len(rest), columns)
		for at := end; at > 0 && end < len(rest); at-- {
			if rest[at] == ' ' {
				end = at
				break
			}
		}
		lines = append(lines, Text(string(rest[:end]), style))
		if rest = rest[end:]; len(rest) > 0 && rest[0] == ' ' {
			rest = rest[1:]
		}
	}
	return lines
}
