package exr

import (
	"image"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
)

// plane is all the samples of one channel, in the type that they are stored as.
type plane struct {
	compress.Channel
	grid image.Rectangle // the data window in samples
	pix  []byte
}

func (p *plane) bytes() int64 {
	return codec.Area(p.grid.Size()) * int64(p.Type.Bytes())
}

func (p *plane) row(y int) []byte {
	stride := p.grid.Dx() * p.Type.Bytes()
	return p.pix[(y-p.grid.Min.Y)*stride:][:stride]
}

// set takes the samples of some pixels within the data window.
func (p *plane) set(pixels image.Rectangle, rows compress.Plane) {
	corner := p.Grid(pixels).Min
	for y, row := range rows {
		copy(p.row(corner.Y + y)[(corner.X-p.grid.Min.X)*p.Type.Bytes():], row)
	}
}

// get gives the samples of some lines that are at least as wide as the data
// window. Outside it they are zero.
func (p *plane) get(pixels image.Rectangle, rows compress.Plane) {
	corner := p.Grid(pixels).Min
	for i, row := range rows {
		clear(row)
		if y := corner.Y + i; y >= p.grid.Min.Y && y < p.grid.Max.Y {
			copy(row[(p.grid.Min.X-corner.X)*p.Type.Bytes():], p.row(y))
		}
	}
}

func (p *plane) floats() []float32 {
	values := make([]float32, codec.Area(p.grid.Size()))
	for i := range values {
		values[i] = toFloat(p.pix[i*p.Type.Bytes():], p.Type)
	}
	return values
}
