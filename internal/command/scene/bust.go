package scene

import "math"

// pose places a group of parts. In its own space, the figure faces −z.
type pose struct {
	origin vec
	axes   basis
	scale  float64
}

var (
	head  = pose{vec{-0.66, 1.52, SkinDepth + 0.22}, turned(-0.42, -0.04, -0.05), 0.4}
	torso = pose{vec{-0.69, 1.52, SkinDepth + 0.27}, turned(-0.2, 0, 0), 0.4}
)

func (f *pose) part(s shape, center, radii vec, axes basis, m *material) *solid {
	return newSolid(s, f.origin.add(f.axes.toWorld(center).times(f.scale)), radii.times(f.scale), f.axes.carry(axes), m)
}

func (f *pose) local(p vec) vec { return f.axes.toLocal(p.sub(f.origin)).times(1 / f.scale) }

// bust builds the figure from ellipsoids, on its pedestal.
func bust() []*solid {
	var body flesh
	skin := &material{skin: true, highlight: 0.16, polish: 22, detail: body.detail}
	add := func(f *pose, center, radii vec, axes basis, softness float64) {
		body = append(body, lump{f.part(ball, center, radii, axes, skin), softness * f.scale})
	}
	add(&head, vec{0, 0.22, 0.05}, vec{0.70, 0.76, 0.82}, upright, 0.1)               // Skull.
	add(&head, vec{0, -0.2, -0.14}, vec{0.61, 0.79, 0.62}, turned(0, 0.3, 0), 0.1)    // Face.
	add(&head, vec{0, -0.8, -0.46}, vec{0.2, 0.17, 0.17}, upright, 0.1)               // Chin.
	add(&head, vec{0, -0.14, -0.76}, vec{0.07, 0.24, 0.09}, turned(0, 0.42, 0), 0.05) // Nose.
	add(&head, vec{0, -0.3, -0.82}, vec{0.075, 0.065, 0.085}, upright, 0.04)          // Its tip.
	add(&head, vec{0, -0.32, -0.76}, vec{0.13, 0.055, 0.075}, upright, 0.03)          // Its wings.
	add(&head, vec{0, -0.515, -0.69}, vec{0.17, 0.045, 0.085}, upright, 0.02)         // Upper lip.
	add(&head, vec{0, -0.58, -0.67}, vec{0.145, 0.052, 0.085}, upright, 0.02)         // Lower lip.
	add(&torso, vec{0, -1.05, 0.08}, vec{0.32, 1.1, 0.33}, turned(0, -0.08, 0), 0.06) // Neck.
	add(&torso, vec{0, -2.02, 0.08}, vec{1.02, 0.70, 0.58}, upright, 0.25)            // Chest.
	for _, side := range []float64{-1, 1} {
		add(&head, vec{0.67 * side, -0.12, 0.02}, vec{0.055, 0.19, 0.12}, turned(0.45*side, 0.2, 0), 0.03) // Ear.
		add(&head, vec{0.27 * side, 0.01, -0.615}, vec{0.16, 0.1, 0.11}, turned(-0.35*side, 0, 0), 0.05)   // Eyelid.
		add(&torso, vec{0.5 * side, -1.86, 0.1}, vec{0.8, 0.44, 0.45}, turned(0, 0, -0.3*side), 0.25)      // Shoulder.
	}

	solids := append(append(hair(), jewellery()...), pedestal()...)
	for _, l := range body {
		solids = append(solids, l.solid)
	}
	return solids
}

func hair() []*solid {
	m := &material{highlight: 0.13, polish: 45, detail: strands}
	return []*solid{
		head.part(ball, vec{-0.13, 0.4, 0.16}, vec{0.64, 0.72, 0.88}, turned(0, 0.3, -0.3), m),
		head.part(ball, vec{0.13, 0.4, 0.16}, vec{0.64, 0.72, 0.88}, turned(0, 0.3, 0.3), m),
		head.part(ball, vec{0, 1.08, 0.56}, vec{0.4, 0.34, 0.4}, turned(0, 0.55, 0), m),
		head.part(cylinder, vec{0, 0.92, 0.46}, vec{0.39, 0.04, 0.39}, turned(0, 0.55, 0), gold),
	}
}

// strands combs the hair towards the bun.
func strands(p, normal vec) (color, bumped vec) {
	q := head.local(p)
	across := math.Atan2(math.Abs(q.x), 0.52*q.y-0.85*q.z)
	shine := noise(42*across, 2*q.y)
	return vec{0.035, 0.012, 0.01}.mix(vec{0.10, 0.035, 0.02}, shine), normal.add(vec{y: 0.25 * (shine - 0.5)}).unit()
}

func jewellery() []*solid {
	const beads = 26
	solids := []*solid{
		head.part(ball, vec{-0.68, -0.39, -0.02}, splat(0.075), upright, gold),
		head.part(ball, vec{0.68, -0.39, -0.02}, splat(0.075), upright, gold),
	}
	for i := range beads {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / beads)
		solids = append(solids, torso.part(ball, vec{0.39 * sin, -1.39 - 0.07*cos, 0.08 - 0.39*cos}, splat(0.05), upright, gold))
	}
	return solids
}

func pedestal() []*solid {
	drum := func(bottom, top, radius float64, m *material) *solid {
		center := vec{torso.origin.x, (bottom + top) / 2, torso.origin.z + 0.03}
		return newSolid(cylinder, center, vec{radius, (top - bottom) / 2, radius}, upright, m)
	}
	return []*solid{drum(0, 0.4, 0.3, slate), drum(0.4, 0.425, 0.33, gold), drum(0.425, 0.55, 0.2, slate)}
}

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
