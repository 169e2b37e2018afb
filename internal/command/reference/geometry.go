package reference

import "math"

// Move makes a w×h picture of the pixels that a function names, on a straight sRGB ground.
func (c Context) Move(img *Image, w, h int, ground Pixel, from func(x, y int) (int, int)) *Image {
	ground = c.fromPremultiplied(c.ground(ground))
	img = c.Copy(img)
	return generate(w, h, func(x, y int) Pixel {
		if x, y = from(x, y); x < 0 || y < 0 || x >= img.W || y >= img.H {
			return ground
		}
		return img.At(x, y)
	})
}

// ground has no data in its alpha.
func (c Context) ground(color Pixel) Pixel {
	if c.Alpha == Data {
		return c.parameter(color).withAlpha(0)
	}
	return c.parameter(color)
}

// Rotate turns clockwise by an angle that is no quarter turn, with room for the corners.
func (c Context) Rotate(img *Image, degrees float64, ground Pixel) *Image {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	w, h := float64(img.W), float64(img.H)
	wide, tall := math.Round(w*math.Abs(cos)+h*math.Abs(sin)), math.Round(w*math.Abs(sin)+h*math.Abs(cos))
	framed := generate(img.W+2, img.H+2, func(x, y int) Pixel {
		if x == 0 || y == 0 || x > img.W || y > img.H {
			return c.ground(ground)
		}
		return c.toPremultiplied(img.At(x-1, y-1))
	})
	return generate(int(wide), int(tall), func(x, y int) Pixel {
		u, v := float64(x)+0.5-wide/2, float64(y)+0.5-tall/2
		return c.fromPremultiplied(framed.sample(1+w/2+u*cos+v*sin, 1+h/2+v*cos-u*sin))
	})
}
