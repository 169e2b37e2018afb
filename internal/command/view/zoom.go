package view

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/command/view/screen"
)

// A lens says which part of the picture fills the window. The zero value fits all of it.
type lens struct {
	stops float64    // of enlargement
	shift mgl64.Vec2 // of the place that is in the middle, in the picture's sides
}

// largestPixel is the most of the window's pixels that a picture's may span.
const largestPixel = 64

func (v *Viewer) fitted() image.Rectangle {
	return screen.Fit(v.layout.Size, float64(cmp.Or(v.layout.PixelAspect, 1)), v.size)
}

// area is where the picture lies, which may be far outside the window.
func (v *Viewer) area() image.Rectangle {
	fitted, gain := v.fitted().Size(), math.Exp2(v.lens.stops)
	size := image.Pt(max(int(math.Round(gain*float64(fitted.X))), 1), max(int(math.Round(gain*float64(fitted.Y))), 1))
	shift := image.Pt(int(math.Round(v.lens.shift[0]*float64(size.X))), int(math.Round(v.lens.shift[1]*float64(size.Y))))
	return image.Rectangle{Max: size}.Add(v.size.Sub(size).Div(2)).Sub(shift)
}

// seen is the part of that within the window.
func (v *Viewer) seen() image.Rectangle { return v.area().Intersect(image.Rectangle{Max: v.size}) }

// placeOf returns where the centre of a window's pixel lies on the picture, from 0 to 1.
func (v *Viewer) placeOf(p image.Point) mgl64.Vec2 {
	area := v.area()
	return mgl64.Vec2{(float64(p.X-area.Min.X) + 0.5) / float64(area.Dx()), (float64(p.Y-area.Min.Y) + 0.5) / float64(area.Dy())}
}

// pin moves the picture so that a place on it lies under a pixel. Some of it stays in the middle.
func (v *Viewer) pin(place mgl64.Vec2, p image.Point) {
	for axis, by := range place.Sub(v.placeOf(p)) {
		v.lens.shift[axis] = min(max(v.lens.shift[axis]+by, -0.5), 0.5)
	}
}

// actual is the stops at which a picture's row is one of the window's.
func (v *Viewer) actual() float64 {
	return math.Log2(float64(v.layout.Size.Y) / float64(v.fitted().Dy()))
}

func (v *Viewer) zoom(stops float64, about image.Point) {
	place := v.placeOf(about)
	v.lens.stops = min(max(v.lens.stops+stops, min(v.actual(), 0)-1), max(v.actual()+math.Log2(largestPixel), 0))
	v.pin(place, about)
}

// toggleZoom goes between the whole picture and its own size.
func (v *Viewer) toggleZoom() {
	if v.lens == (lens{}) {
		v.lens.stops = v.actual()
	} else {
		v.lens = lens{}
	}
}
