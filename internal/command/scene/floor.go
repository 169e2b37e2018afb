package scene

import "math"

// floorRadius is how far a ray can travel to the floor. By then it is all haze.
const floorRadius = 400.0

func newFloor() *solid {
	marble := &material{mirror: 0.1, detail: tiles}
	return newSolid(block, vec{y: -1}, vec{floorRadius, 1, floorRadius}, upright, marble)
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
