package reference

import (
	"image"
	"math"
)

// move makes a picture of the pixels that a function names. Those outside img get a straight sRGB background.
func (c Context) move(img *Image, w, h int, background Pixel, from func(x, y int) image.Point) *Image {
	img = c.Copy(img)
	return generate(w, h, func(x, y int) Pixel {
		if p := from(x, y); p.In(image.Rect(0, 0, img.W, img.H)) {
			return img.At(p.X, p.Y)
		}
		return c.fromPremultiplied(c.background(background))
	})
}

// background has 0 in a Data alpha channel.
func (c Context) background(color Pixel) Pixel {
	if c.Alpha == Data {
		return c.parameter(color).withAlpha(0)
	}
	return c.parameter(color)
}

// Crop returns a rectangle of the picture. One that reaches outside it pads.
func (c Context) Crop(img *Image, r image.Rectangle, background Pixel) *Image {
	return c.move(img, r.Dx(), r.Dy(), background, func(x, y int) image.Point { return r.Min.Add(image.Pt(x, y)) })
}

// Flip mirrors the picture.
func (c Context) Flip(img *Image, vertical bool) *Image {
	return c.move(img, img.W, img.H, Pixel{}, func(x, y int) image.Point {
		if vertical {
			return image.Pt(x, img.H-1-y)
		}
		return image.Pt(img.W-1-x, y)
	})
}

// Rotate turns clockwise. It reports whether pixel centres land on pixel centres, so that nothing is filtered.
func (c Context) Rotate(img *Image, degrees float64, expand bool, background Pixel) (out *Image, exact bool) {
	c = c.signed()
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	w, h := float64(img.W), float64(img.H)
	wide, tall := w, h
	if expand {
		wide, tall = math.Round(w*math.Abs(cos)+h*math.Abs(sin)), math.Round(w*math.Abs(sin)+h*math.Abs(cos))
	}
	source := func(x, y int) (float64, float64) {
		u, v := float64(x)+0.5-wide/2, float64(y)+0.5-tall/2
		return w/2 + u*cos + v*sin, h/2 + v*cos - u*sin
	}
	if math.Mod(degrees, 180) == 0 || math.Mod(degrees, 90) == 0 && (expand || (img.W+img.H)%2 == 0) {
		return c.move(img, int(wide), int(tall), background, func(x, y int) image.Point {
			u, v := source(x, y)
			return image.Pt(int(math.Floor(u)), int(math.Floor(v)))
		}), true
	}
	bordered := generate(img.W+2, img.H+2, func(x, y int) Pixel {
		if x == 0 || y == 0 || x > img.W || y > img.H {
			return c.background(background)
		}
		return c.toPremultiplied(img.At(x-1, y-1))
	})
	return generate(int(wide), int(tall), func(x, y int) Pixel {
		u, v := source(x, y)
		return c.fromPremultiplied(bordered.sample(1+u, 1+v))
	}), false
}
