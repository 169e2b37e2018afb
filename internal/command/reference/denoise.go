package reference

import "math"

// Denoise is non-local means over 5×5, with patches of 3×3. sigma is the noise's, from 0 to 1.
func (c Context) Denoise(img *Image, sigma float64) *Image {
	if sigma == 0 {
		return img.Map(c.limit)
	}
	return c.filter(Encoded, img, func(in *Image, x, y int) (sum Pixel) {
		total := 0.0
		for i := range 25 {
			qx, qy, distance := x+i%5-2, y+i/5-2, 0.0
			for j := range 9 {
				d := in.At(x+j%3-1, y+j/3-1).sub(in.At(qx+j%3-1, qy+j/3-1))
				distance += (d[0]*d[0] + d[1]*d[1] + d[2]*d[2]) / (27 * sigma * sigma)
			}
			weight := math.Exp(-max(distance-1.5, 0) / 1.3)
			sum, total = sum.add(in.At(qx, qy).times(weight)), total+weight
		}
		return sum.times(1 / total)
	})
}
