package scene

import "math"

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
