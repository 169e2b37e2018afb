package scene

import "math"

// miss is the distance to a solid that a ray does not hit.
const miss = math.MaxFloat64

// shape is a form that fills −1..1 on each axis.
type shape int

const (
	ball shape = iota
	block
	cylinder // Along y.
)

// solid is a shape that is stretched, turned and moved into place.
type solid struct {
	shape    shape
	center   vec
	radii    vec
	material *material
	// squeeze holds the solid's axes divided by its radii: toLocal takes an
	// offset from the centre into the shape's own space.
	squeeze basis
	bounds  box
	before  *solid // as it stood in the last frame, if it moves
}

func newSolid(s shape, center, radii vec, axes basis, m *material) *solid {
	x, y, z := axes.x.times(radii.x), axes.y.times(radii.y), axes.z.times(radii.z)
	extent := x.abs().add(y.abs()).add(z.abs())
	if s == ball {
		e := x.mul(x).add(y.mul(y)).add(z.mul(z))
		extent = vec{math.Sqrt(e.x), math.Sqrt(e.y), math.Sqrt(e.z)}
	}
	return &solid{
		shape: s, center: center, radii: radii, material: m,
		squeeze: basis{axes.x.times(1 / radii.x), axes.y.times(1 / radii.y), axes.z.times(1 / radii.z)},
		bounds:  box{center.sub(extent), center.add(extent)},
	}
}

func newSphere(center vec, radius float64, m *material) *solid {
	return newSolid(ball, center, splat(radius), upright, m)
}

func (s *solid) local(p vec) vec { return s.squeeze.toLocal(p.sub(s.center)) }

// earlier returns where a point of the solid was in the last frame.
func (s *solid) earlier(p vec) vec {
	if s.before == nil {
		return p
	}
	return s.before.center.add(s.before.squeeze.toWorld(s.local(p).mul(s.radii).mul(s.radii)))
}

// intersect returns the distance at which r enters the solid, or miss.
func (s *solid) intersect(r *ray) float64 {
	o, d := s.local(r.origin), s.squeeze.toLocal(r.dir)
	var inside span
	switch s.shape {
	case ball:
		inside = withinUnitDistance(o, d)
	case block:
		inside = span{-miss, miss}.clip(-1-o.x, 1-o.x, 1/d.x).clip(-1-o.y, 1-o.y, 1/d.y).clip(-1-o.z, 1-o.z, 1/d.z)
	case cylinder:
		inside = withinUnitDistance(vec{o.x, 0, o.z}, vec{d.x, 0, d.z}).clip(-1-o.y, 1-o.y, 1/d.y)
	}
	if inside.enter > 0 && inside.enter < inside.leave {
		return inside.enter
	}
	return miss
}

// normal returns the outward direction at a point on the surface.
func (s *solid) normal(p vec) vec {
	n := s.local(p)
	a := n.abs()
	switch {
	case s.shape == ball:
	case a.y > 1-1e-6:
		n = vec{0, n.y, 0}
	case s.shape == cylinder:
		n.y = 0
	case a.x > a.z:
		n = vec{n.x, 0, 0}
	default:
		n = vec{0, 0, n.z}
	}
	return s.squeeze.toWorld(n).unit()
}

// span is a stretch of a ray. It is empty unless enter is less than leave.
type span struct{ enter, leave float64 }

// clip keeps the part between two parallel planes, at the offsets low and high
// from the ray's origin. perUnit is the length of ray per unit of offset.
func (s span) clip(low, high, perUnit float64) span {
	enter, leave := low*perUnit, high*perUnit
	if perUnit < 0 {
		enter, leave = leave, enter
	}
	if enter > s.enter {
		s.enter = enter
	}
	if leave < s.leave {
		s.leave = leave
	}
	return s
}

// withinUnitDistance returns the values of t for which |o + t·d| < 1.
func withinUnitDistance(o, d vec) span {
	a, b := d.dot(d), o.dot(d)
	discriminant := b*b - a*(o.dot(o)-1)
	if discriminant <= 0 {
		return span{}
	}
	root := math.Sqrt(discriminant)
	return span{(-b - root) / a, (-b + root) / a}
}
