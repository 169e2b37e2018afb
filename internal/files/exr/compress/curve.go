package compress

import (
	"sync"

	"github.com/x448/float16"
)

// curve maps the bits of one half to those of another.
type curve [1 << 16]uint16

// lazyCurve tabulates f on first use. Infinities and NaNs become zero.
func lazyCurve(f func(float64) float64) func() *curve {
	return sync.OnceValue(func() *curve {
		table := new(curve)
		for bits := range table {
			if half := float16.Frombits(uint16(bits)); half.IsFinite() {
				table[bits] = float16.Fromfloat32(float32(f(float64(half.Float32())))).Bits()
			}
		}
		return table
	})
}
