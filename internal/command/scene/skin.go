package scene

import "math"

// lump is one ellipsoid of the figure. Its normal spreads onto its neighbours
// as far as softness, in scene units.
type lump struct {
	*solid
	softness float64
}

// flesh shades overlapping lumps as one smooth surface.
type flesh []lump

// detail gives skin its pores and complexion. Its receiver is a pointer because
// the material is made before the lumps that wear it.
func (f *flesh) detail(p, _ vec) (color, bumped vec) {
	u, v := 185*(p.x+0.4*p.z), 185*(p.y+0.3*p.z)
	pores := vec{noise(u, v) - 0.5, noise(u+31.5, v+17.5) - 0.5, 0}
	return complexion(head.local(p)), f.normal(p).add(pores.times(0.12)).unit()
}

func (f *flesh) normal(p vec) vec {
	var sum vec
	for _, l := range *f {
		q := l.local(p)
		gradient := l.squeeze.toWorld(q)
		radius, slope := q.length(), gradient.length()
		// This first-order estimate of the distance to the lump is exact on its surface.
		if gap := radius * (radius - 1) / slope; gap < l.softness {
			sum = sum.add(gradient.times(square(1-gap/l.softness) / slope))
		}
	}
	return sum.unit()
}

// complexion paints a face with closed eyes, at a point in the head's space.
func complexion(q vec) vec {
	color := vec{0.72, 0.42, 0.30}
	if q.z > -0.2 || q.y < -1 {
		return color
	}
	x, y := math.Abs(q.x), q.y
	// oval is below 1 inside an ellipse.
	oval := func(cx, cy, rx, ry float64) float64 { return square((x-cx)/rx) + square((y-cy)/ry) }
	// stroke covers a tapered parabola.
	stroke := func(cx, cy, bend, halfLength, thickness float64) float64 {
		return smoothstep(1.2, 0.6, oval(cx, cy+bend*square(x-cx), halfLength, thickness))
	}
	ink := vec{0.05, 0.02, 0.015}
	return color.
		mix(vec{0.74, 0.27, 0.22}, 0.5*smoothstep(1, 0, oval(0.38, -0.27, 0.25, 0.2))). // Cheek.
		mix(vec{0.42, 0.20, 0.18}, 0.6*smoothstep(1, 0, oval(0.28, 0.03, 0.2, 0.12))).  // Eyelid.
		mix(vec{0.52, 0.09, 0.10}, stroke(0, -0.555, 0.9, 0.18, 0.072)).                // Lips.
		mix(ink, 0.7*stroke(0, -0.55, 0.9, 0.19, 0.008)).                               // Mouth.
		mix(ink, stroke(0.27, -0.045, 2.2, 0.16, 0.018)).                               // Lashes.
		mix(ink, 0.85*stroke(0.3, 0.215, -1.5, 0.19, 0.022))                            // Brow.
}
