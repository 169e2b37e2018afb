package conform

import (
	"fmt"
	"image"
	"math"
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// An oracle computes what one type of effect must give.
type oracle struct {
	effect reflect.Type
	expect func(passes.Effect, *fixture) expectation
	rows   []string // as chain text
}

func define[E passes.Effect](expect func(E, *fixture) expectation, rows ...string) oracle {
	return oracle{reflect.TypeFor[E](), func(e passes.Effect, f *fixture) expectation { return expect(e.(E), f) }, rows}
}

func oracleOf(effect passes.Effect) oracle {
	at := slices.IndexFunc(oracles, func(o oracle) bool { return o.effect == reflect.TypeOf(effect) })
	if at < 0 {
		panic(fmt.Sprintf("%T has no oracle", effect)) // trials are built in, and the tests try every effect
	}
	return oracles[at]
}

// An expectation is an effect's last frame, and how closely it must be met.
type expectation struct {
	want      *reference.Image
	reach     int     // in pixels
	tolerance float64 // in steps
}

func pointwise(want *reference.Image) expectation           { return expectation{want, 0, 1} }
func filtered(want *reference.Image, reach int) expectation { return expectation{want, reach, 2} }

func or[T comparable](o passes.Opt[T], def T) T {
	if v, ok := o.Get(); ok {
		return v
	}
	return def
}

func widen(v mgl32.Vec4) [4]float64 {
	return [4]float64{float64(v[0]), float64(v[1]), float64(v[2]), float64(v[3])}
}

func vector(o passes.Opt[mgl32.Vec3], x, y, z float32) [3]float64 {
	v := widen(or(o, mgl32.Vec3{x, y, z}).Vec4(0))
	return [3]float64(v[:3])
}

// color's default is opaque, and given in 0..255.
func color(o passes.Opt[mgl32.Vec4], r, g, b float32) reference.Pixel {
	return widen(or(o, mgl32.Vec4{r / 255, g / 255, b / 255, 1}))
}

func spreadReach(iterations int, spread float64, downsample int) int {
	small := 2.0
	for i := range iterations {
		small += math.Ceil(2 * (1 + float64(i)*spread))
	}
	return int(small) * downsample
}

var scaleFilters = map[passes.ScaleFilter]reference.Filter{
	passes.Nearest: reference.Nearest, passes.Bilinear: reference.Bilinear,
	passes.Bicubic: reference.Bicubic, passes.Lanczos: reference.Lanczos,
}

// inside returns the share of each pixel that lies in a within's rectangle, or else in a new mask.
func (f *fixture) inside(e *passes.Within, size image.Point) *reference.Image {
	feather := or(e.Feather, 0) * float64(size.Y)
	if rect, set := e.Rect.Get(); set {
		return reference.FeatheredRect(size.X, size.Y, widen(rect), feather)
	}
	return reference.FeatheredMask(size.X, size.Y, f.mask(f.anySize()), feather)
}

// scaledSize is the size that scale resamples to, before any crop. A side of 0 in box keeps the aspect ratio.
func scaledSize(from, box image.Point, fit passes.Fit) image.Point {
	wider := from.X*box.Y > box.X*from.Y
	switch {
	case box.Y == 0, box.X > 0 && (fit == passes.Contain && wider || fit == passes.Cover && !wider):
		box.Y = max((2*from.Y*box.X+from.X)/(2*from.X), 1)
	case box.X == 0, fit != passes.Stretch:
		box.X = max((2*from.X*box.Y+from.Y)/(2*from.Y), 1)
	}
	return box
}

// anchored returns the corner of an inner rectangle that lies at an anchor of an outer one, and is then moved inwards.
func anchored(a passes.Anchor, outer, inner, inwards image.Point) image.Point {
	along := func(spare, inwards int, start, end []passes.Anchor) int {
		switch {
		case slices.Contains(start, a):
			return inwards
		case slices.Contains(end, a):
			return spare - inwards
		}
		return int(math.Floor(float64(spare)/2)) + inwards
	}
	type side = []passes.Anchor
	left, right := side{passes.Left, passes.TopLeft, passes.BottomLeft}, side{passes.Right, passes.TopRight, passes.BottomRight}
	top, bottom := side{passes.Top, passes.TopLeft, passes.TopRight}, side{passes.Bottom, passes.BottomLeft, passes.BottomRight}
	return image.Pt(along(outer.X-inner.X, inwards.X, left, right), along(outer.Y-inner.Y, inwards.Y, top, bottom))
}
