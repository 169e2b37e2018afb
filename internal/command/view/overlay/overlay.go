// Package overlay draws the viewer's text and its split, as one premultiplied image.
package overlay

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// A Style is how a line stands out.
type Style uint8

// The styles.
const (
	Plain Style = iota
	Dim
	Selected
)

// A Line is one row of a panel.
type Line struct {
	Text  string
	Style Style
}

// Content is all that an overlay shows. An empty part is left out.
type Content struct {
	Size    image.Point
	Picture image.Rectangle
	Split   int // the column of the divider, which shows while inside Picture

	Chain, Times, Help []Line // at the top left, the top right and the middle
	Status             string // along the bottom
	Failed             bool   // whether Status is an error
}

func (c Content) equal(d Content) bool {
	return c.Size == d.Size && c.Picture == d.Picture && c.Split == d.Split && c.Status == d.Status && c.Failed == d.Failed &&
		slices.Equal(c.Chain, d.Chain) && slices.Equal(c.Times, d.Times) && slices.Equal(c.Help, d.Help)
}

var (
	inks       = [...]color.RGBA{Plain: {240, 240, 240, 255}, Dim: {160, 160, 160, 255}, Selected: {255, 210, 90, 255}}
	panelColor = color.RGBA{A: 190}
	helpColor  = color.RGBA{16, 20, 28, 255}
	errorColor = color.RGBA{150, 16, 16, 255}
)

// A Painter keeps its image from one drawing to the next.
type Painter struct {
	face  font.Face
	cell  image.Point // of one character
	image *image.RGBA
	drawn Content
}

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
	if p.image != nil && c.equal(p.drawn) {
		return p.image, false
	}
	if p.image == nil || c.Size != p.drawn.Size {
		p.image = image.NewRGBA(image.Rectangle{Max: c.Size})
	}
	clear(p.image.Pix)
	p.drawn = c
	if c.Split > c.Picture.Min.X && c.Split < c.Picture.Max.X {
		p.drawDivider(c.Split, c.Picture)
	}
	// Panels leave a character's room on either side, and half a line above and below.
	columns, rows := max(c.Size.X/p.cell.X-2, 1), max(c.Size.Y/p.cell.Y-1, 1)
	status := wrapped(c.Status, columns)
	status = status[:min(len(status), max(rows/2, 1))]
	above := max(rows-len(status)-1, 1)

	chain := scrolled(c.Chain, above)
	p.drawPanel(chain, image.Point{}, panelColor)
	if times := scrolled(c.Times, above); p.measure(chain).X+p.measure(times).X <= c.Size.X {
		p.drawPanel(times, image.Pt(c.Size.X-p.measure(times).X, 0), panelColor)
	}
	spare := c.Size.Sub(p.measure(c.Help))
	p.drawPanel(c.Help, image.Pt(max(spare.X/2, 0), max(spare.Y/2, 0)), helpColor)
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

// drawDivider draws light on dark, to show on any picture.
func (p *Painter) drawDivider(x int, picture image.Rectangle) {
	line := image.Rect(x-1, picture.Min.Y, x+1, picture.Max.Y)
	p.fill(line.Inset(-1).Intersect(picture), color.RGBA{A: 110})
	p.fill(line, inks[Plain])
	label := []Line{{Text: "before ◄ ► after "}}
	size := p.measure(label)
	p.drawPanel(label, image.Pt(x-size.X/2, picture.Max.Y-2*size.Y), panelColor)
}

func (p *Painter) measure(lines []Line) image.Point {
	if len(lines) == 0 {
		return image.Point{}
	}
	widest := 0
	for _, line := range lines {
		widest = max(widest, len([]rune(line.Text)))
	}
	return image.Pt((widest+2)*p.cell.X, (len(lines)+1)*p.cell.Y)
}

func (p *Painter) drawPanel(lines []Line, corner image.Point, background color.RGBA) {
	p.fill(image.Rectangle{Max: p.measure(lines)}.Add(corner), background)
	baseline := corner.Y + p.cell.Y/2 + p.face.Metrics().Ascent.Ceil()
	for i, line := range lines {
		pen := font.Drawer{Dst: p.image, Src: image.NewUniform(inks[line.Style]), Face: p.face, Dot: fixed.P(corner.X+p.cell.X, baseline+i*p.cell.Y)}
		pen.DrawString(line.Text)
	}
}

// scrolled returns at most rows of the lines, round the last that is selected.
func scrolled(lines []Line, rows int) []Line {
	if len(lines) <= rows {
		return lines
	}
	selected := 0
	for i, line := range lines {
		if line.Style == Selected {
			selected = i
		}
	}
	return lines[min(max(selected-rows/2, 0), len(lines)-rows):][:rows]
}

// wrapped breaks text at spaces, and inside a word that is wider than a line.
func wrapped(text string, columns int) (lines []Line) {
	for rest := []rune(strings.Join(strings.Fields(text), " ")); len(rest) > 0; {
		end := min(len(rest), columns)
		for at := end; at > 0 && end < len(rest); at-- {
			if rest[at] == ' ' {
				end = at
				break
			}
		}
		lines = append(lines, Line{Text: string(rest[:end])})
		if rest = rest[end:]; len(rest) > 0 && rest[0] == ' ' {
			rest = rest[1:]
		}
	}
	return lines
}
