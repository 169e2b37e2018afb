package overlay

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/image/vector"
)

// A Plot is a graph of the unit square, with y up.
type Plot struct {
	// Bars are the heights of red, green and blue at evenly spaced x. Where they overlap, they add like light.
	Bars    [3][]float64
	Traces  []Trace
	Handles []Handle
}

// A Trace is a line through values at evenly spaced x.
type Trace struct {
	Ys    []float64
	Color color.NRGBA
}

// A Handle is a point that the mouse can take hold of.
type Handle struct {
	At     mgl64.Vec2
	Active bool
}

// Lines returns the rows of a panel that the plot fills.
func (plot *Plot) Lines(t Target, columns, rows int) (lines []Line) {
	for row := range rows {
		lines = append(lines, Line{{Target: t, plot: plotRow{plot, columns, row, rows}}})
	}
	return lines
}

// A plotRow is the part of a plot that lies in one line of a panel.
type plotRow struct {
	*Plot
	columns, row, rows int
}

// A Square is where a plot's unit square lies in the window. Its corners are the pixels of 0 and of 1.
type Square struct{ Zero, One image.Point }

// Value returns the plot's coordinates of a pixel.
func (s Square) Value(p image.Point) mgl64.Vec2 {
	span := s.One.Sub(s.Zero)
	return mgl64.Vec2{float64(p.X-s.Zero.X) / float64(span.X), float64(p.Y-s.Zero.Y) / float64(span.Y)}
}

// Pixel is the inverse of [Square.Value].
func (s Square) Pixel(v mgl64.Vec2) mgl64.Vec2 {
	span := s.One.Sub(s.Zero)
	return mgl64.Vec2{float64(s.Zero.X) + v[0]*float64(span.X), float64(s.Zero.Y) + v[1]*float64(span.Y)}
}

var (
	plotColor = color.RGBA{20, 22, 26, 255}
	gridColor = color.RGBA{58, 62, 70, 255}
)

// barLight is what each channel's bar adds. Together they are grey.
var barLight = [3][3]uint8{{140, 16, 16}, {16, 124, 16}, {8, 24, 132}}

// drawPlot draws a whole plot, given the box of one of its rows, but nothing outside clip.
func (p *Painter) drawPlot(c Cell, row, clip image.Rectangle) {
	box := image.Rect(0, 0, row.Dx(), c.plot.rows*p.cell.Y).Add(row.Min).Sub(image.Pt(0, c.plot.row*p.cell.Y))
	inner := box.Inset(p.cell.X) // leaves room for the handles at the edges
	square := Square{image.Pt(inner.Min.X, inner.Max.Y), image.Pt(inner.Max.X, inner.Min.Y)}
	p.hits = append(p.hits, Hit{Target: c.Target, Bounds: box.Intersect(clip), Square: square})

	pen := plotPen{image.NewRGBA(box), square, vector.NewRasterizer(box.Dx(), box.Dy())}
	draw.Draw(pen.image, box.Inset(2), image.NewUniform(plotColor), image.Point{}, draw.Src)
	pen.grid()
	for channel, heights := range c.plot.Bars {
		pen.bars(heights, barLight[channel])
	}
	unit := float64(p.cell.X) / 8
	for _, t := range c.plot.Traces {
		pen.trace(t, 0.9*unit)
	}
	for _, h := range c.plot.Handles {
		ink := inks[Plain]
		if h.Active {
			ink = inks[Selected]
		}
		pen.disc(h.At, 5.5*unit, plotColor)
		pen.disc(h.At, 4*unit, ink)
	}
	draw.Draw(p.image, box.Intersect(clip), pen.image, box.Intersect(clip).Min, draw.Over)
}

type plotPen struct {
	image  *image.RGBA
	square Square
	path   *vector.Rasterizer
}

func (pen plotPen) grid() {
	zero, one := pen.square.Zero, pen.square.One
	for quarter := range 5 {
		at := zero.Add(one.Sub(zero).Mul(quarter).Div(4))
		for _, line := range []image.Rectangle{image.Rect(at.X, one.Y, at.X+1, zero.Y+1), image.Rect(zero.X, at.Y, one.X, at.Y+1)} {
			draw.Draw(pen.image, line, image.NewUniform(gridColor), image.Point{}, draw.Src)
		}
	}
}

func (pen plotPen) bars(heights []float64, light [3]uint8) {
	zero, one := pen.square.Zero, pen.square.One
	for x := zero.X; x <= one.X && heights != nil; x++ {
		height := heights[(x-zero.X)*len(heights)/(one.X-zero.X+1)]
		for y := range int(math.Ceil(min(height, 1) * float64(zero.Y-one.Y))) {
			pixel := pen.image.Pix[pen.image.PixOffset(x, zero.Y-y):]
			for i, add := range light {
				pixel[i] += add
			}
		}
	}
}

// polygon adds corners, which are in the window's pixels, to the path.
func (pen plotPen) polygon(corners ...mgl64.Vec2) {
	to := pen.path.MoveTo
	for _, c := range corners {
		to(float32(c[0]+0.5)-float32(pen.image.Rect.Min.X), float32(c[1]+0.5)-float32(pen.image.Rect.Min.Y))
		to = pen.path.LineTo
	}
	pen.path.ClosePath()
}

func (pen plotPen) fill(c color.Color) {
	box := pen.image.Rect
	pen.path.Draw(pen.image, box, image.NewUniform(c), image.Point{})
	pen.path.Reset(box.Dx(), box.Dy())
}

func (pen plotPen) trace(t Trace, halfWidth float64) {
	at := func(i int) mgl64.Vec2 {
		return pen.square.Pixel(mgl64.Vec2{float64(i) / float64(len(t.Ys)-1), t.Ys[i]})
	}
	for i := 1; i < len(t.Ys); i++ {
		from, to := at(i-1), at(i)
		along := to.Sub(from).Normalize().Mul(halfWidth)
		across := mgl64.Vec2{-along[1], along[0]}
		pen.polygon(from.Add(across), to.Add(across), to.Sub(across), from.Sub(across))
	}
	pen.fill(t.Color)
}

func (pen plotPen) disc(at mgl64.Vec2, radius float64, c color.Color) {
	var corners [24]mgl64.Vec2
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(corners)))
		corners[i] = pen.square.Pixel(at).Add(mgl64.Vec2{cos, sin}.Mul(radius))
	}
	pen.polygon(corners[:]...)
	pen.fill(c)
}
