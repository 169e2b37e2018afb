package scene

import "math"

// vec is a point, a direction or a linear RGB colour. It is a struct because Go
// keeps structs in registers, and not arrays.
type vec struct{ x, y, z float64 }

func splat(v float64) vec { return vec{v, v, v} }

func (a vec) add(b vec) vec            { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec            { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) mul(b vec) vec            { return vec{a.x * b.x, a.y * b.y, a.z * b.z} }
func (a vec) times(k float64) vec      { return vec{a.x * k, a.y * k, a.z * k} }
func (a vec) dot(b vec) float64        { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) sum() float64             { return a.x + a.y + a.z }
func (a vec) length() float64          { return math.Sqrt(a.dot(a)) }
func (a vec) unit() vec                { return a.times(1 / a.length()) }
func (a vec) inverse() vec             { return vec{1 / a.x, 1 / a.y, 1 / a.z} }
func (a vec) abs() vec                 { return vec{math.Abs(a.x), math.Abs(a.y), math.Abs(a.z)} }
func (a vec) mix(b vec, t float64) vec { return a.add(b.sub(a).times(t)) }

// basis is three perpendicular unit axes.
type basis struct{ x, y, z vec }

var upright = basis{vec{1, 0, 0}, vec{0, 1, 0}, vec{0, 0, 1}}

// turned rotates about z by roll, then about x by pitch, then about y by yaw, in radians.
func turned(yaw, pitch, roll float64) basis {
	sy, cy := math.Sincos(yaw)
	sp, cp := math.Sincos(pitch)
	sr, cr := math.Sincos(roll)
	aboutY := basis{vec{cy, 0, -sy}, upright.y, vec{sy, 0, cy}}
	aboutX := basis{upright.x, vec{0, cp, sp}, vec{0, -sp, cp}}
	aboutZ := basis{vec{cr, sr, 0}, vec{-sr, cr, 0}, upright.z}
	return aboutY.carry(aboutX).carry(aboutZ)
}

func (b *basis) toWorld(v vec) vec { return b.x.times(v.x).add(b.y.times(v.y)).add(b.z.times(v.z)) }
func (b *basis) toLocal(v vec) vec { return vec{v.dot(b.x), v.dot(b.y), v.dot(b.z)} }

// carry returns the world axes of a basis that is given in b's own.
func (b basis) carry(inner basis) basis {
	return basis{b.toWorld(inner.x), b.toWorld(inner.y), b.toWorld(inner.z)}
}

// ray has a direction of length 1.
type ray struct{ origin, dir vec }

func (r ray) at(distance float64) vec { return r.origin.add(r.dir.times(distance)) }

// smoothstep eases from 0 at v = from to 1 at v = to, in either order.
func smoothstep(from, to, v float64) float64 {
	t := (v - from) / (to - from)
	switch {
	case t <= 0:
		return 0
	case t >= 1:
		return 1
	default:
		return t * t * (3 - 2*t)
	}
}

func square(v float64) float64 { return v * v }
