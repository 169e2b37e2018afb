package reference

import "math"

// Fog mixes in a colour by depth, which is of the picture's size.
func (c Context) Fog(img, depth *Image, density, start, opacity float64, color Pixel) *Image {
	to := color.mapColor(Decode)
	return c.mapAt(Linear, img, func(p Pixel, x, y int) Pixel {
		distance := max(withBackground(depth.At(x, y))[0]-start, 0)
		return p.mix(to, opacity*color[alpha]*(1-math.Exp(-density*distance)))
	})
}
