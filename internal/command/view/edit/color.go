package edit

import (
	"image/color"

	"github.com/vkfx/vkfx/passes"
)

// Color returns the whole colour that the field is a channel of, if it is one.
func (f Field) Color() (c color.NRGBA, ok bool) {
	parts := numbers(f.param, f.Text())
	if f.param.Kind != passes.Colour || len(parts) != 4 {
		return c, false
	}
	channel := func(i int) uint8 { return uint8(min(max(parts[i], 0), 255)) }
	return color.NRGBA{channel(0), channel(1), channel(2), channel(3)}, true
}

// Paint gives the selected colour another's red, green and blue, and keeps its alpha.
func (s Stack) Paint(c color.NRGBA) (Stack, error) {
	f, _ := s.Selected()
	last, ok := f.Color()
	if !ok {
		return s, nil
	}
	return s.Set(f.param.Name, join(f.param, []float64{float64(c.R), float64(c.G), float64(c.B), float64(last.A)}))
}
