// Package reference computes the effects in float64, straight from
// their formulas. It is the oracle for the shaders, so it prefers being obvious
// to being fast, shares no code with them and trusts its arguments to be in range.
//
// No function changes an image that it is given.
package reference

// Pixel is red, green, blue and alpha.
type Pixel [4]float64

// Image is a grid of pixels, row by row from the top left.
type Image struct {
	W, H int
	Pix  []Pixel
}

// New returns a transparent black image.
func New(w, h int) *Image {
	return &Image{W: w, H: h, Pix: make([]Pixel, w*h)}
}

// At returns the pixel at (x, y). Positions outside the image clamp to its edge.
func (img *Image) At(x, y int) Pixel {
	return img.Pix[min(max(y, 0), img.H-1)*img.W+min(max(x, 0), img.W-1)]
}

// Set stores p at (x, y), which must lie inside the image.
func (img *Image) Set(x, y int, p Pixel) {
	img.Pix[y*img.W+x] = p
}

// Map returns a new image holding f of every pixel.
func (img *Image) Map(f func(Pixel) Pixel) *Image {
	return generate(img.W, img.H, func(x, y int) Pixel { return f(img.At(x, y)) })
}

// Premultiply returns a new image with each colour multiplied by its alpha.
func (img *Image) Premultiply() *Image {
	return img.Map(Pixel.premultiply)
}

func generate(w, h int, f func(x, y int) Pixel) *Image {
	out := New(w, h)
	for y := range h {
		for x := range w {
			out.Set(x, y, f(x, y))
		}
	}
	return out
}

// zip combines two images of one size, pixel by pixel.
func zip(a, b *Image, f func(a, b Pixel) Pixel) *Image {
	return generate(a.W, a.H, func(x, y int) Pixel { return f(a.At(x, y), b.At(x, y)) })
}
