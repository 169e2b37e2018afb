// Package scene ray-traces the built-in picture: a bust on a polished terrace
// at dusk. It has what effects need to show themselves: lights far above 1,
// crisp edges, wires, a particle, depth, motion and skin.
//
// The camera looks along +z from z = 0, with x to the right and y up. It sways from side to side.
package scene

import (
	"math"
	"sync"
)

// SkinDepth is roughly how far the face is from the camera, in the units of Frame.Depth.
const SkinDepth = 3.0

const (
	eyeHeight   = 1.25
	focalLength = 1.5  // In picture heights.
	horizonLine = 0.46 // In picture heights from the top.

	// edgeContrast is the relative difference between neighbours above which a
	// pixel gets more samples.
	edgeContrast = 0.09
)

// Frame is one picture, row by row from the top left.
type Frame struct {
	Width, Height int
	// Color is RGBA in linear light, antialiased, with alpha 1.
	Color []float32
	// Depth is the distance along the view axis at each pixel's centre, +Inf for the sky.
	Depth []float32
	// Mask is 1 where the pixel's centre is on skin, and 0 elsewhere.
	Mask []float32
	// Motion has four numbers a pixel. The first two are where its centre was in the last frame, less where it is.
	Motion []float32
	// Reactive is how much of the pixel a particle covers, which is in neither Depth nor Motion.
	Reactive []float32
	// Normal has four numbers a pixel. The first three are the surface's, with z towards the camera.
	Normal []float32
}

// A Shot says which frame to draw, and how.
type Shot struct {
	Width, Height     int     // a negative one counts as 0
	Seconds, Interval float64 // Interval is the time since the last frame

	// Raw takes one sample a pixel, Jitter from its centre, as an engine does for temporal anti-aliasing.
	Raw    bool
	Jitter [2]float32
}

// Render draws the scene, using every core. The same shot gives the same frame, and the
// motion repeats every four seconds. The vertical field of view is 37 degrees.
func Render(s Shot) *Frame {
	width, height := max(s.Width, 0), max(s.Height, 0)
	n := width * height
	r := renderer{
		shot: s, world: newWorld(s.Seconds, s.Interval), centers: make([]vec, n),
		Frame: &Frame{
			Width: width, Height: height,
			Color: make([]float32, 4*n), Depth: make([]float32, n), Mask: make([]float32, n), Motion: make([]float32, 4*n),
			Reactive: make([]float32, n), Normal: make([]float32, 4*n),
		},
	}
	r.eachPixel(r.sampleCenter)
	r.eachPixel(r.antialias)
	return r.Frame
}

type renderer struct {
	*Frame
	shot    Shot
	world   *world
	centers []vec
}

func (r *renderer) eachPixel(f func(x, y int)) {
	var rows sync.WaitGroup
	for y := range r.Height {
		rows.Go(func() {
			for x := range r.Width {
				f(x, y)
			}
		})
	}
	rows.Wait()
}

// through returns the ray through a point measured from the centre of pixel (x, y).
func (r *renderer) through(x, y int, dx, dy float64) ray {
	h := float64(r.Height)
	dir := vec{float64(x) + 0.5 + dx - float64(r.Width)/2, horizonLine*h - (float64(y) + 0.5 + dy), focalLength * h}
	return ray{eyeAt(r.shot.Seconds), dir.unit()}
}

// eyeAt passes through the middle at each whole second.
func eyeAt(seconds float64) vec {
	return vec{0.12 * math.Sin(4*math.Pi*math.Mod(seconds, period)/period), eyeHeight, 0}
}

func (r *renderer) sampleCenter(x, y int) {
	i := y*r.Width + x
	view := r.through(x, y, float64(r.shot.Jitter[0]), float64(r.shot.Jitter[1]))
	first := r.world.intersect(view)
	r.centers[i] = r.world.shade(view, first, maxBounces)
	r.Depth[i] = float32(math.Inf(1))
	r.Reactive[i] = float32(r.world.wisp.cover(view, first))
	if first.solid != nil {
		r.Depth[i] = float32(first.distance * view.dir.z)
		onScreen := func(p, eye vec) vec {
			return vec{x: p.x - eye.x, y: eye.y - p.y}.times(focalLength * float64(r.Height) / p.z)
		}
		point := view.at(first.distance)
		moved := onScreen(first.solid.earlier(point), eyeAt(r.shot.Seconds-r.shot.Interval)).sub(onScreen(point, view.origin))
		r.Motion[4*i], r.Motion[4*i+1] = float32(moved.x), float32(moved.y)
		normal := first.solid.normal(point)
		copy(r.Normal[4*i:], []float32{float32(normal.x), float32(normal.y), float32(-normal.z)})
		if first.solid.material.skin {
			r.Mask[i] = 1
		}
	}
}

func (r *renderer) antialias(x, y int) {
	i := y*r.Width + x
	color := r.centers[i]
	if !r.shot.Raw && r.onEdge(x, y) {
		// With the centre, these five samples share no row or column.
		for _, o := range [...][2]float64{{-0.4, -0.2}, {0.2, -0.4}, {0.4, 0.2}, {-0.2, 0.4}} {
			color = color.add(r.world.trace(r.through(x, y, o[0], o[1]), maxBounces))
		}
		color = color.times(1.0 / 5)
	}
	color = color.mix(wispColor, float64(r.Reactive[i]))
	copy(r.Color[4*i:], []float32{float32(color.x), float32(color.y), float32(color.z), 1})
}

func (r *renderer) onEdge(x, y int) bool {
	here := r.centers[y*r.Width+x]
	for _, step := range [...][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
		nx, ny := min(max(x+step[0], 0), r.Width-1), min(max(y+step[1], 0), r.Height-1)
		there := r.centers[ny*r.Width+nx]
		// The constant keeps differences too dark to see from counting.
		if here.sub(there).abs().sum() > edgeContrast*(here.sum()+there.sum()+0.1) {
			return true
		}
	}
	return false
}
