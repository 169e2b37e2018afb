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
	t := min(max((v-from)/(to-from), 0), 1)
	return t * t * (3 - 2*t)
}

func square(v float64) float64 { return v * v }

// noise varies smoothly within 0..1, with features about one unit wide.
func noise(x, y float64) float64 {
	left, top := math.Floor(x), math.Floor(y)
	i, j := int(left), int(top)
	u, v := smoothstep(0, 1, x-left), smoothstep(0, 1, y-top)
	upper := hash(i, j)*(1-u) + hash(i+1, j)*u
	lower := hash(i, j+1)*(1-u) + hash(i+1, j+1)*u
	return upper*(1-v) + lower*v
}

// fractal is noise with two finer octaves, within 0..1.
func fractal(x, y float64) float64 {
	return 0.58*noise(x, y) + 0.28*noise(2.3*x+7, 2.3*y+3) + 0.14*noise(5.1*x+1, 5.1*y+9)
}

// hash returns a fixed, random-looking value in 0..1 for each grid point.
func hash(i, j int) float64 {
	h := uint32(i)*0x9e3779b1 + uint32(j)*0x85ebca77
	h = (h ^ h>>15) * 0xc2b2ae3d
	return float64(h^h>>13) / (1 << 32)
}
