package scene

import "math"

// period is how many seconds the motion takes to repeat.
const period = 4.0

// floorRadius is how far a ray can travel to the floor. By then it is all haze.
const floorRadius = 400.0

// world is the scene at one moment. Tracing only reads it.
type world struct {
	floor            *solid
	visible, casters tree
	// lamps are the glowing spheres that also light their surroundings.
	lamps []*solid
	wisp  wisp
}

// A wisp is a soft, translucent particle.
type wisp vec

var wispColor = vec{0.5, 1.1, 0.9}

// cover is how much of what a ray hits lies behind the wisp.
func (w wisp) cover(r ray, first hit) float64 {
	const radius = 0.17
	along := vec(w).sub(r.origin).dot(r.dir)
	if first.distance < along {
		return 0
	}
	off := r.at(along).sub(vec(w))
	return 0.8 * smoothstep(radius*radius, 0, off.dot(off))
}

var (
	gold   = &material{color: vec{1, 0.66, 0.24}, metal: true, mirror: 0.6, highlight: 9, polish: 260}
	cobalt = &material{color: vec{0.04, 0.14, 0.72}}
	stone  = &material{color: vec{0.36, 0.28, 0.28}}
	marble = &material{mirror: 0.1, detail: tiles}
	slate  = &material{color: vec{0.025, 0.025, 0.04}, mirror: 0.02, highlight: 0.5, polish: 90}
)

func lacquer(color vec) *material {
	return &material{color: color, mirror: 0.05, highlight: 6, polish: 900}
}

func glowing(color vec) *material { return &material{color: color, emissive: true} }

func newWorld(seconds, interval float64) *world {
	moving := func(at func(phase float64) []*solid) []*solid {
		phase := 2 * math.Pi * math.Mod(seconds, period) / period
		now, before := at(phase), at(phase-2*math.Pi*interval/period)
		for i, s := range now {
			if s.center != before[i].center || s.squeeze != before[i].squeeze {
				s.before = before[i]
			}
		}
		return now
	}
	floor := newSolid(block, vec{y: -1}, vec{floorRadius, 1, floorRadius}, upright, marble)
	sin, cos := math.Sincos(2 * math.Pi * math.Mod(seconds, period) / period)
	w := &world{floor: floor, lamps: moving(lamps), wisp: wisp{1.5 + 0.7*cos, 1.1 + 0.3*sin, 5}}

	solids := append(append(bust(), colonnade()...), moving(ornaments)...)
	w.casters = tree{}.grow(solids)
	w.visible = tree{}.grow(append(append(solids, w.lamps...), garlands()...))
	return w
}

func (w *world) intersect(r ray) hit {
	// The floor is tested apart, because its box would hold every ray.
	first := hit{distance: miss}
	if distance := -r.origin.y / r.dir.y; distance > 0 && distance < floorRadius {
		first = hit{w.floor, distance}
	}
	return w.visible.nearest(r, first)
}

func (w *world) shadowed(r ray) bool {
	return w.casters.nearest(r, hit{distance: miss}).solid != nil
}

func ornaments(phase float64) []*solid {
	bounce := 0.95 * math.Abs(math.Sin(2*phase+0.9))
	return []*solid{
		newSphere(vec{2.35, 0.62, 6.3}, 0.62, gold),
		newSphere(vec{1.38, 0.24, 3.95}, 0.24, lacquer(vec{0.01, 0.36, 0.38})),
		newSphere(vec{0.22, 0.3 + bounce, 5.6}, 0.3, lacquer(vec{0.72, 0.025, 0.04})),
		newSphere(vec{1.05, 0.34, 9.2}, 0.34, lacquer(vec{0.75, 0.68, 0.62})),
		newSphere(vec{-3.45, 0.42, 7}, 0.42, lacquer(vec{0.85, 0.36, 0.02})),
		newSolid(block, vec{-1.95, 0.2, 4.4}, splat(0.2), turned(0.9+phase/4, 0, 0), cobalt),
	}
}

func lamps(phase float64) []*solid {
	sin, cos := math.Sincos(phase)
	return []*solid{
		newSphere(vec{0.75 + 0.42*sin, 0.22, 4.5 - 0.6*cos}, 0.055, glowing(vec{0.8, 12, 26})),
		newSphere(vec{-1.95, 0.56 + 0.04*sin, 4.4}, 0.07, glowing(vec{22, 7, 1})),
		newSphere(vec{2.45, 0.07, 4.75}, 0.07, glowing(vec{24, 0.7, 7})),
	}
}

const (
	bays         = 4
	columnHeight = 3.7
)

// columnFoot returns where column i stands, on side −1 (left) or 1.
func columnFoot(side float64, i int) vec {
	return vec{0.5 + 4.4*side, 0, 9 + 4.5*float64(i)}
}

func colonnade() []*solid {
	var solids []*solid
	for _, side := range []float64{-1, 1} {
		for i := range bays {
			foot, slab := columnFoot(side, i), vec{0.32, 0.08, 0.32}
			solids = append(solids,
				newSolid(block, foot.add(vec{y: slab.y}), slab, upright, stone),
				newSolid(cylinder, foot.add(vec{y: columnHeight / 2}), vec{0.21, columnHeight / 2, 0.21}, upright, stone),
				newSolid(block, foot.add(vec{y: columnHeight}), slab, upright, stone),
			)
		}
	}
	return solids
}

// garlands hangs a row of bulbs on wires between each facing pair of columns.
func garlands() []*solid {
	const bulbs = 17
	colors := []*material{
		glowing(vec{30, 11, 1.2}), glowing(vec{32, 1, 3}), glowing(vec{30, 11, 1.2}), glowing(vec{0.9, 12, 30}),
	}
	var solids []*solid
	for i := range bays - 1 {
		for b := range bulbs {
			t := (float64(b) + 0.5) / bulbs
			p := columnFoot(-1, i).mix(columnFoot(1, i), t)
			p.y = columnHeight - 0.1 - 2.2*t*(1-t)
			solids = append(solids, newSphere(p, 0.05, colors[(b+i)%len(colors)]))
			// Its wire is about half a pixel wide at 540 rows.
			drop := (2*columnHeight - p.y) / 2
			solids = append(solids, newSolid(cylinder, p.add(vec{y: drop}), vec{0.004, drop, 0.004}, upright, slate))
		}
	}
	return solids
}

// tiles lays veined marble in a diagonal checker.
func tiles(p, normal vec) (color, bumped vec) {
	dark, light := vec{0.012, 0.014, 0.03}, vec{0.27, 0.22, 0.23}
	u, v := 0.95*(p.x+p.z), 0.95*(p.x-p.z)
	i, j := int(math.Floor(u)), int(math.Floor(v))
	color = dark
	if (i+j)%2 == 0 {
		color = light
	}
	// Each tile is cut from another part of the slab.
	vein := smoothstep(0.07, 0, math.Abs(fractal(2*u+90*hash(i, j), 1.2*v)-0.5))
	color = color.mix(vec{0.12, 0.09, 0.10}, 0.3*vein)
	// Far tiles are smaller than a pixel, and would shimmer.
	return color.mix(dark.mix(light, 0.5), smoothstep(10, 30, math.Abs(p.z))), normal
}
