package scene

import "math"

const (
	maxBounces = 2
	// lift moves a ray's origin off its surface, so that it cannot hit it again.
	lift = 0.004
	// hazeDistance is where half of a surface's light is lost to haze.
	hazeDistance = 55.0
)

var (
	keyDirection = vec{0.80, 0.50, -0.30}.unit()
	keyColor     = vec{1.25, 0.92, 0.68}
	rimDirection = vec{-0.75, 0.25, 0.60}.unit()
	rimColor     = vec{0.16, 0.30, 0.75}
	skyAmbient   = vec{0.13, 0.12, 0.23}
	floorAmbient = vec{0.10, 0.05, 0.06}
)

type material struct {
	color vec
	// emissive makes color the light given off. Such a solid casts no shadow.
	emissive bool
	// metal tints reflections by color, and has little diffuse light.
	metal bool
	// mirror is the reflectance head on. At 0, no reflection is traced.
	mirror float64
	// highlight is the height of the key light's highlight, and polish its narrowness.
	highlight, polish float64
	skin              bool
	// detail, if set, replaces the plain colour and normal at a point.
	detail func(p, normal vec) (color, bumped vec)
}

func (w *world) trace(r ray, bounces int) vec {
	return w.shade(r, w.intersect(r), bounces)
}

// shade returns the light that arrives back along r from h.
func (w *world) shade(r ray, h hit, bounces int) vec {
	if h.solid == nil {
		return sky(r.dir)
	}
	m := h.solid.material
	p := r.at(h.distance)
	color, normal := m.color, h.solid.normal(p)
	if m.emissive {
		// Dimming to the rim keeps a light's hue and smooth outline once it is clipped.
		return m.color.times(0.03 + square(square(normal.dot(r.dir))))
	}
	above := p.add(normal.times(lift))
	if m.detail != nil {
		color, normal = m.detail(p, normal)
	}

	diffuse, highlight := w.light(above, normal, r.dir, m)
	out, tint := color.mul(diffuse), splat(1)
	if m.metal {
		out, tint = out.times(0.9), color
	}
	if m.mirror > 0 && bounces > 0 {
		facing := math.Abs(normal.dot(r.dir))
		fresnel := m.mirror + (0.65-m.mirror)*square(square(1-facing))*(1-facing)
		// Only the floor shows reflections within reflections large enough to see.
		if h.solid != w.floor {
			bounces = 1
		}
		reflected := w.trace(ray{above, r.dir.add(normal.times(2 * facing)).unit()}, bounces-1)
		out = out.mix(reflected.mul(tint), fresnel)
	}
	out = out.add(highlight.mul(tint))
	return out.mix(haze(r.dir), square(h.distance)/(square(h.distance)+square(hazeDistance)))
}

// light returns what falls on a point, and the highlight seen along view.
func (w *world) light(p, normal, view vec, m *material) (diffuse, highlight vec) {
	diffuse = floorAmbient.mix(skyAmbient, 0.5+0.5*normal.y)
	if facing := normal.dot(rimDirection); facing > 0 {
		diffuse = diffuse.add(rimColor.times(facing))
	}
	for _, lamp := range w.lamps {
		to := lamp.center.sub(p)
		if facing := normal.dot(to); facing > 0 {
			squared := to.dot(to)
			diffuse = diffuse.add(lamp.material.color.times(2 * square(lamp.radii.x) * facing / (squared * math.Sqrt(squared))))
		}
	}
	facing := normal.dot(keyDirection)
	if facing <= 0 || w.shadowed(ray{p, keyDirection}) {
		return diffuse, vec{}
	}
	off := 1 - normal.dot(keyDirection.sub(view).unit())
	strength := facing
	if m.skin {
		// A hard terminator gives subsurface scattering something to soften.
		strength = 0.85 * math.Sqrt(facing)
	}
	return diffuse.add(keyColor.times(strength)), keyColor.times(strength * m.highlight / square(1+m.polish*off))
}

// sunDirection points at the setting sun.
var sunDirection = vec{0.17, 0.052, 1}.unit()

// sky returns the light from a direction that meets no solid.
func sky(dir vec) vec {
	if dir.y <= 0 {
		return haze(dir)
	}
	glow := sunGlow(dir)
	bearing := dir.x / (math.Abs(dir.z) + 0.3)
	if dir.y < 0.08 {
		if dir.y < 0.05*fractal(9*bearing+40, 0.5)-0.008 {
			return vec{0.05, 0.025, 0.09}.mix(haze(dir), smoothstep(0.028, 0, dir.y))
		}
		if dir.y < 0.08*fractal(7*bearing+11, 5.5) {
			return haze(dir).mix(vec{0.16, 0.055, 0.15}, 0.6*smoothstep(0, 0.05, dir.y))
		}
	}
	color := vec{0.95, 0.30, 0.10}.
		mix(vec{0.42, 0.11, 0.20}, smoothstep(0, 0.14, dir.y)).
		mix(vec{0.06, 0.05, 0.20}, smoothstep(0.05, 0.25, dir.y)).
		mix(vec{0.012, 0.025, 0.09}, smoothstep(0.15, 0.38, dir.y))
	if dir.y < 0.26 {
		cloud := smoothstep(0.52, 0.8, fractal(4*bearing+3, 48*dir.y+2*bearing)) * smoothstep(0.26, 0.1, dir.y)
		color = color.mix(vec{0.75, 0.22, 0.20}, 0.55*cloud)
	}
	disc := smoothstep(square(0.027), square(0.024), 2-2*dir.dot(sunDirection))
	return color.add(vec{1.3, 0.55, 0.12}.times(glow)).add(vec{6, 3.2, 1}.times(disc))
}

// haze returns the colour that distant things fade to.
func haze(dir vec) vec {
	return vec{0.19, 0.06, 0.14}.add(vec{1, 0.36, 0.06}.times(sunGlow(dir)))
}

// sunGlow falls from 1 at the sun.
func sunGlow(dir vec) float64 {
	return 1 / (1 + 520*(1-dir.dot(sunDirection)))
}
