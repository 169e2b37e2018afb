package reference

import "math"

// EdgeOperator chooses how Edge measures a gradient.
type EdgeOperator int

// The gradient operators.
const (
	Sobel EdgeOperator = iota
	Prewitt
	Scharr
	Roberts
)

// EdgeParams are the parameters of Edge. None has a default.
type EdgeParams struct {
	// Only fades the picture between the lines to Background, 0..1.
	Only float64
	// Color and Background are straight sRGB.
	Color, Background Pixel
	Operator          EdgeOperator
	// Luma weighs red, green and blue into the value whose gradient is measured.
	Luma [3]float64
}

// Edge draws lines where the luma changes.
func (c Context) Edge(img *Image, p EdgeParams) *Image {
	line, background := c.parameter(p.Color), c.parameter(p.Background)
	return c.filter(c.Working, img, func(in *Image, x, y int) Pixel {
		gx, gy := p.Operator.gradient(func(dx, dy int) float64 { return in.At(x+dx, y+dy).dot(p.Luma) })
		flatness := clamp(1-math.Abs(gx)-math.Abs(gy), 1)
		return line.mix(in.At(x, y).mix(background, p.Only), flatness)
	})
}

func (op EdgeOperator) gradient(luma func(dx, dy int) float64) (gx, gy float64) {
	if op == Roberts {
		return luma(1, 1) - luma(0, 0), luma(0, 1) - luma(1, 0)
	}
	smoothing := [][3]float64{Sobel: {1, 2, 1}, Prewitt: {1, 1, 1}, Scharr: {0.75, 2.5, 0.75}}
	for i, weight := range smoothing[op] {
		across := i - 1
		gx += weight * (luma(1, across) - luma(-1, across))
		gy += weight * (luma(across, 1) - luma(across, -1))
	}
	return gx, gy
}
