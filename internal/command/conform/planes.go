package conform

import (
	"image"
	"math"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// This file checks the effects that work on a video's planes, a plane at a time.

// A planeState is what a video must be after some effects.
type planeState struct {
	Video     // describes it, and holds no samples
	planes    []reference.Plane
	tolerance float64 // in codes
}

// rounding is the tolerance of a sample that is computed. Being under 1, it lets no untouched sample change.
const rounding = 0.8

// each returns the state after a function of each plane, which is within a tolerance.
func (s planeState) each(size image.Point, tolerance float64, f func(i int, p reference.Plane) reference.Plane) planeState {
	s.planes = slices.Clone(s.planes)
	for i, p := range s.planes {
		p = f(i, p)
		p.Image = p.Map(func(code reference.Pixel) reference.Pixel { return reference.Pixel{min(max(code[0], 0), 256*s.unit())} })
		s.planes[i] = p
	}
	// Floats, and the 16 bits between steps, are good to 12 bits.
	s.Size, s.tolerance = size, max(s.tolerance, tolerance*max(s.unit()/16, 1))
	return s
}

func (s planeState) blur(sigma float64, radius int, tolerance float64) planeState {
	return s.each(s.Size, tolerance, func(_ int, p reference.Plane) reference.Plane { return p.Blur(sigma, radius) })
}

func (s planeState) move(size image.Point, background reference.Pixel, from func(x, y float64) (float64, float64)) planeState {
	before, fill, tolerance := s.Size, s.codesOf(background), 0.0
	x0, y0 := from(0.5, 0.5)
	switch x1, _ := from(1.5, 0.5); {
	case x0 == x1:
		s.YUV.Fields = compute.Progressive
	case s.YUV.Fields != compute.Progressive && int(math.Floor(y0))%2 != 0:
		s.YUV.Fields = compute.TopFirst + compute.BottomFirst - s.YUV.Fields
	}
	s = s.each(size, 0, func(i int, p reference.Plane) reference.Plane {
		moved, exact := p.Move(reference.Move{Size: size, From: from}, before, s.plane(i), fill[i])
		if !exact || background != (reference.Pixel{}) {
			tolerance = rounding
		}
		return moved
	})
	return s.each(size, tolerance, func(_ int, p reference.Plane) reference.Plane { return p })
}

func (s planeState) crop(r image.Rectangle, background reference.Pixel) planeState {
	return s.move(r.Size(), background, func(x, y float64) (float64, float64) { return x + float64(r.Min.X), y + float64(r.Min.Y) })
}

// video returns a new frame of random samples.
func (f *fixture) video() planeState {
	f.input()
	v := Video{f.colors[len(f.colors)-1]}
	return planeState{Video: Video{compute.Frame{Layout: v.Layout}}, planes: v.planes()}
}

// onPlanes returns what an effect makes of a video. original is what the chain began with.
func (f *fixture) onPlanes(effect passes.Effect, s, original planeState) planeState {
	w, h := float64(s.Size.X), float64(s.Size.Y)
	switch e := effect.(type) {
	case *passes.Gaussian:
		sigma, tolerance := or(e.Sigma, 1), rounding
		if sigma >= 10 { // it is blurred at a reduced size
			tolerance = 2 * min(s.unit(), 16)
		}
		return s.blur(sigma, or(e.Radius, int(math.Ceil(3*sigma))), tolerance)
	case *passes.BoxBlur:
		return s.blur(math.Inf(1), or(e.Radius, 1), rounding)
	case *passes.Scale:
		return s.scale(e)
	case *passes.Crop:
		return s.crop(or(e.Rect, image.Rectangle{}), reference.Pixel{})
	case *passes.Pad:
		size := image.Pt(or(e.Width, s.Size.X), or(e.Height, s.Size.Y))
		return s.crop(image.Rectangle{Max: size}.Sub(anchored(e.Anchor, size, s.Size, image.Point{})), color(e.Color, 0, 0, 0))
	case *passes.Flip:
		if e.Direction == passes.Vertical {
			return s.move(s.Size, reference.Pixel{}, func(x, y float64) (float64, float64) { return x, h - y })
		}
		return s.move(s.Size, reference.Pixel{}, func(x, y float64) (float64, float64) { return w - x, y })
	case *passes.Rotate:
		quarters := int(or(e.Degrees, 0)) / 90
		if s.YUV.Fields != compute.Progressive && quarters%2 != 0 {
			s = s.deinterlace(make([]reference.Plane, len(s.planes)), int(s.YUV.Fields-compute.TopFirst))
		}
		return s.turn(quarters)
	case *passes.Deinterlace: // which must be the chain's only effect, and name its order
		return f.video().deinterlace(s.planes, int(e.Order-passes.TopFirst))
	case *passes.MotionBlur:
		return f.trail(s, or(e.Amount, 0.5))
	case *passes.Blend:
		return f.overlaid(e, s)
	case *passes.Within:
		inside := f.inside(e, s.Size).Map(func(p reference.Pixel) reference.Pixel {
			return reference.Pixel{math.Abs(map[bool]float64{true: 1}[e.Invert] - min(p[0], 1))}
		})
		return s.each(s.Size, rounding, func(i int, p reference.Plane) reference.Plane {
			return original.planes[i].Lerp(p, s.subsample(i, inside))
		})
	}
	// Any other effect takes RGB, and can only come first.
	f.previous = Video{f.colors[0]}.Decode()
	encoded := s.encode(oracleOf(effect).expect(effect, f).want.Map(reference.Pixel.Saturate))
	return s.each(s.Size, rounding, func(i int, _ reference.Plane) reference.Plane { return encoded[i] })
}

// deinterlace keeps a field. before has the last frame's planes, which have no images if there was none.
func (s planeState) deinterlace(before []reference.Plane, field int) planeState {
	s.YUV.Fields = compute.Progressive
	return s.each(s.Size, rounding, func(i int, p reference.Plane) reference.Plane {
		result := s.plane(i)
		result.Image = reference.Deinterlaced(p.Image, before[i].Image, field)
		return result
	})
}

// turn makes quarter turns clockwise.
func (s planeState) turn(quarters int) planeState {
	w, h, turned := float64(s.Size.X), float64(s.Size.Y), image.Pt(s.Size.Y, s.Size.X)
	switch quarters & 3 {
	case 1:
		return s.move(turned, reference.Pixel{}, func(x, y float64) (float64, float64) { return y, h - x })
	case 2:
		return s.move(s.Size, reference.Pixel{}, func(x, y float64) (float64, float64) { return w - x, h - y })
	case 3:
		return s.move(turned, reference.Pixel{}, func(x, y float64) (float64, float64) { return w - y, x })
	}
	return s
}

func (s planeState) scale(e *passes.Scale) planeState {
	box := image.Pt(or(e.Width, 0), or(e.Height, 0))
	size := scaledSize(s.Size, box, e.Fit)
	kept := image.Rectangle{Max: size}
	if e.Fit == passes.Cover && box.X*box.Y > 0 {
		kept = image.Rectangle{Max: box}.Add(anchored(e.Anchor, size, box, image.Point{}))
	}
	if size == s.Size && (s.YUV.Fields == compute.Progressive || kept.Min.Y%2 == 0) {
		return s.crop(kept, reference.Pixel{})
	}
	x, y := float64(s.Size.X)/float64(size.X), float64(s.Size.Y)/float64(size.Y)
	shown := [4]float64{x * float64(kept.Min.X), y * float64(kept.Min.Y), x * float64(kept.Dx()), y * float64(kept.Dy())}
	return s.each(kept.Size(), rounding, func(_ int, p reference.Plane) reference.Plane {
		return p.Scale(shown, kept.Size(), scaleFilters[e.Filter])
	})
}

// trail adds the later frames of motionblur, which must be the chain's only effect.
func (f *fixture) trail(s planeState, amount float64) planeState {
	for range lastFrame {
		last := s
		s = f.video().each(s.Size, rounding, func(i int, p reference.Plane) reference.Plane {
			return p.Lerp(last.planes[i], p.Map(func(reference.Pixel) reference.Pixel { return reference.Pixel{amount} }))
		})
	}
	return s
}

// overlaid lays a translucent picture of half the size over a video, at a place.
func (f *fixture) overlaid(e *passes.Blend, s planeState) planeState {
	l := compute.Layout{Size: s.Size.Add(image.Pt(1, 1)).Div(2)}
	frame := Frame(Noise(l, f.random), l)
	f.auxiliary[or(e.With, "overlay")] = frame
	corner := anchored(or(e.Anchor, passes.TopLeft), s.Size, l.Size, or(e.At, image.Point{}))
	placed := reference.Context{Alpha: reference.Premultiplied}.
		Crop(Image(frame).Premultiply(), image.Rectangle{Max: s.Size}.Sub(corner), reference.Pixel{}).
		Map(func(p reference.Pixel) reference.Pixel {
			for c := range p {
				p[c] *= or(e.Opacity, 1)
			}
			return p
		})
	added, alpha := s.encode(placed), placed.Map(func(p reference.Pixel) reference.Pixel { return reference.Pixel{p[3]} })
	return s.each(s.Size, rounding, func(i int, p reference.Plane) reference.Plane {
		return p.Mix(s.subsample(i, alpha), added[i].Image)
	})
}

// comparePlanes scores each sample, in codes.
func (f *fixture) comparePlanes(chain passes.Chain) func(compute.Frame) Result {
	original := f.video()
	want := original
	for _, effect := range chain {
		want = f.onPlanes(effect, want, original)
	}
	return func(out compute.Frame) Result {
		if out.Size != want.Size || out.YUV.Fields != want.YUV.Fields {
			return Result{Worst: reference.Worst{Steps: math.Inf(1), X: -1, Y: -1}}
		}
		return Result{Video{out}.errorOf(want.planes), want.tolerance}
	}
}
