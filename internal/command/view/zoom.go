package view

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/command/view/screen"
)

// A viewport says which part of the picture fills the window. The zero value fits all of it.
type viewport struct {
	stops float64    // log2 of the magnification
	shift mgl64.Vec2 // of the place that is in the middle, in the picture's sides
}

// largestPixel is the most of the window's pixels that a picture's may span.
const largestPixel = 64

func (v *Viewer) letterbox() image.Rectangle {
	return screen.Fit(v.layout.Size, float64(cmp.Or(v.layout.PixelAspect, 1)), v.size)
}

// area is where the picture lies, which may be far outside the window.
func (v *Viewer) area() image.Rectangle {
	whole, gain := v.letterbox().Size(), math.Exp2(v.viewport.stops)
	size := image.Pt(max(int(math.Round(gain*float64(whole.X))), 1), max(int(math.Round(gain*float64(whole.Y))), 1))
	offset := v.viewport.shift
	shift := image.Pt(int(math.Round(offset[0]*float64(size.X))), int(math.Round(offset[1]*float64(size.Y))))
	return image.Rectangle{Max: size}.Add(v.size.Sub(size).Div(2)).Sub(shift)
}

// visibleArea is the part of the picture's area that is inside the window.
func (v *Viewer) visibleArea() image.Rectangle {
	return v.area().Intersect(image.Rectangle{Max: v.size})
}

// placeOf returns where the centre of a window's pixel lies on the picture, from 0 to 1.
func (v *Viewer) placeOf(p image.Point) mgl64.Vec2 {
	area := v.area()
	p = p.Sub(area.Min)
	return mgl64.Vec2{(float64(p.X) + 0.5) / float64(area.Dx()), (float64(p.Y) + 0.5) / float64(area.Dy())}
}

// pin moves the picture so that a place on it lies under a pixel. Some of it stays in the middle.
func (v *Viewer) pin(place mgl64.Vec2, p image.Point) {
	for axis, by := range place.Sub(v.placeOf(p)) {
		v.viewport.shift[axis] = min(max(v.viewport.shift[axis]+by, -0.5), 0.5)
	}
}

// nativeZoom is the zoom at which one of the picture's pixels is one of the window's.
func (v *Viewer) nativeZoom() float64 {
	return math.Log2(float64(v.layout.Size.Y) / float64(v.letterbox().Dy()))
}

func (v *Viewer) zoom(stops float64, about image.Point) {
	place := v.placeOf(about)
	least, most := min(v.nativeZoom(), 0)-1, max(v.nativeZoom()+math.Log2(largestPixel), 0)
	v.viewport.stops = min(max(v.viewport.stops+stops, least), most)
	v.pin(place, about)
}

// toggleZoom goes between the whole picture and its own size.
func (v *Viewer) toggleZoom() {
	if v.viewport == (viewport{}) {
		v.viewport.stops = v.nativeZoom()
	} else {
		v.viewport = viewport{}
	}
}
