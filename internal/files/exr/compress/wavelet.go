package compress

import (
	"image"
	"math/bits"
)

// inverseWavelet undoes a Haar transform in place, from the coarsest level down,
// on a plane whose neighbours in a row are xStep words apart.
func inverseWavelet(v []uint16, size image.Point, xStep int, wide bool) {
	for cell := 1 << (bits.Len(uint(min(size.X, size.Y))) - 1); cell >= 2; cell /= 2 {
		half := cell / 2
		right, down := half*xStep, half*xStep*size.X
		rowSpan := size.X / cell * 2 * right
		top := 0
		for range size.Y / cell {
			for i := top; i < top+rowSpan; i += 2 * right {
				a, c := unpair(v[i], v[i+down], wide)
				b, d := unpair(v[i+right], v[i+down+right], wide)
				v[i], v[i+right] = unpair(a, b, wide)
				v[i+down], v[i+down+right] = unpair(c, d, wide)
			}
			// A column or row left over is paired in the one direction it can be.
			if size.X&half != 0 {
				i := top + rowSpan
				v[i], v[i+down] = unpair(v[i], v[i+down], wide)
			}
			top += 2 * down
		}
		if size.Y&half != 0 {
			for i := top; i < top+rowSpan; i += 2 * right {
				v[i], v[i+right] = unpair(v[i], v[i+right], wide)
			}
		}
	}
}

// unpair recovers two words from their mean and difference. Ranks of up to 14
// bits use signed arithmetic; wide ones use offset arithmetic modulo 2^16.
func unpair(mean, difference uint16, wide bool) (a, b uint16) {
	if wide {
		b = mean - difference>>1
		return b + difference - 1<<15, b
	}
	b = mean - uint16(int16(difference)>>1)
	return b + difference, b
}

// wavelet is the transform that inverseWavelet undoes.
func wavelet(v []uint16, size image.Point, xStep int, wide bool) {
	for half := 1; 2*half <= min(size.X, size.Y); half *= 2 {
		right, down := half*xStep, half*xStep*size.X
		// Rows are paired first. One left over has no second step, and nor has a column a first.
		columns, rows := size.X/half, size.Y/half
		for y := range rows {
			for i := y * down; i < y*down+(columns-1)*right; i += 2 * right {
				v[i], v[i+right] = pair(v[i], v[i+right], wide)
			}
		}
		for y := 0; y+1 < rows; y += 2 {
			for i := y * down; i < y*down+columns*right; i += right {
				v[i], v[i+down] = pair(v[i], v[i+down], wide)
			}
		}
	}
}

func pair(a, b uint16, wide bool) (mean, difference uint16) {
	if wide {
		difference = a + 1<<15 - b
		return b + difference>>1, difference
	}
	difference = a - b
	return b + uint16(int16(difference)>>1), difference
}
