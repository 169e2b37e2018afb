package compress

import "math"

const (
	cellSide = 8
	cellArea = cellSide * cellSide
)

// cell is an 8x8 block of samples, or of their DCT coefficients, in row order.
type cell [cellArea]float32

// zigzag is the scan order of a cell's coefficients, as in JPEG.
var zigzag = func() (order [cellArea]uint8) {
	n := 0
	for diagonal := range 2*cellSide - 1 {
		for step := max(0, diagonal-cellSide+1); step <= min(diagonal, cellSide-1); step++ {
			x, y := step, diagonal-step
			if diagonal%2 == 1 {
				x, y = y, x
			}
			order[n] = uint8(y*cellSide + x)
			n++
		}
	}
	return order
}()

// cosines[k] is cos(kπ/16)/2.
var cosines = func() (c [cellSide]float32) {
	for k := range c {
		c[k] = float32(math.Cos(float64(k)*math.Pi/16) / 2)
	}
	return c
}()

// inverseDCT undoes the orthonormal DCT-II. A flat cell has only its DC coefficient.
func (c *cell) inverseDCT(flat bool) {
	if flat {
		value := c[0] / cellSide
		for i := range c {
			c[i] = value
		}
		return
	}
	var transposed cell
	inverseRows(&transposed, c)
	inverseRows(c, &transposed)
}

// inverseRows transforms each row of from into a column of to. The even
// frequencies are symmetric about the middle, and the odd ones change sign there.
func inverseRows(to, from *cell) {
	k := cosines
	for y := range cellSide {
		f := (*[cellSide]float32)(from[y*cellSide:])
		sum, difference := k[4]*(f[0]+f[4]), k[4]*(f[0]-f[4])
		outer, inner := k[2]*f[2]+k[6]*f[6], k[6]*f[2]-k[2]*f[6]
		even := [...]float32{sum + outer, difference + inner, difference - inner, sum - outer}
		odd := [...]float32{
			k[1]*f[1] + k[3]*f[3] + k[5]*f[5] + k[7]*f[7],
			k[3]*f[1] - k[7]*f[3] - k[1]*f[5] - k[5]*f[7],
			k[5]*f[1] - k[1]*f[3] + k[7]*f[5] + k[3]*f[7],
			k[7]*f[1] - k[5]*f[3] + k[3]*f[5] - k[1]*f[7],
		}
		for x := range even {
			to[x*cellSide+y], to[(cellSide-1-x)*cellSide+y] = even[x]+odd[x], even[x]-odd[x]
		}
	}
}
