package reference

import "math"

// Fog mixes in a colour by depth, which is of the picture's size.
func (c Context) Fog(img, depth *Image, density, start, opacity float64, color Pixel) *Image {
	to := color.mapColor(Decode)
	return c.inSpace(true, img, func(img *Image) *Image {
		return zip(img, depth.Map(withBackground), func(p, d Pixel) Pixel {
			return c.perPixel(p, func(p Pixel) Pixel { return p.mix(to, opacity*color[alpha]*(1-math.Exp(-density*max(d[0]-start, 0)))) })
		})
	})
}
