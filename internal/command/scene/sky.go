package scene

import "math"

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
