package reference

import "math"

// Decode converts an sRGB-encoded value to linear light. The curve continues above 1.
func Decode(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

// Encode converts linear light to an sRGB-encoded value. The curve continues above 1.
func Encode(v float64) float64 {
	if v <= 0.0031308 {
		return v * 12.92
	}
	return 1.055*math.Pow(v, 1/2.4) - 0.055
}
