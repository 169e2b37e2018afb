package media

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Ratio is a fraction. The zero value means unknown.
type Ratio struct{ Num, Den int64 }

// DefaultRate is the frame rate of an input that states none.
var DefaultRate = Ratio{25, 1}

// String writes the ratio as FFmpeg reads it.
func (r Ratio) String() string { return fmt.Sprintf("%d/%d", r.Num, r.Den) }

// Inverse turns a rate into a period, and a period into a rate.
func (r Ratio) Inverse() Ratio { return Ratio{r.Den, r.Num} }

// Known reports whether both parts are positive.
func (r Ratio) Known() bool { return r.Num > 0 && r.Den > 0 }

// Value is the quotient of a known ratio.
func (r Ratio) Value() float64 { return float64(r.Num) / float64(r.Den) }

// pixels is the ratio as a [pixel.Layout] has it.
func (r Ratio) pixels() float32 {
	if !r.Known() || r.Num == r.Den {
		return 0
	}
	return float32(r.Value())
}

// ParseRatio reads "N:D" or "N/D". Anything else is unknown.
func ParseRatio(text string) Ratio {
	num, den, _ := strings.Cut(strings.Replace(text, "/", ":", 1), ":")
	n, errN := strconv.ParseInt(num, 10, 32)
	d, errD := strconv.ParseInt(den, 10, 32)
	if r := (Ratio{n, d}); errN == nil && errD == nil && r.Known() {
		return r
	}
	return Ratio{}
}

// RatioNear is the simplest ratio that arithmetic in 32-bit floats can't tell from v, or else the nearest
// whose parts fit 16 bits. It is unknown if there is none.
func RatioNear(v float64) (r Ratio) {
	before, r := Ratio{0, 1}, Ratio{1, 0}
	for rest := v; rest > 0 && rest <= math.MaxUint16; rest = 1 / (rest - math.Floor(rest)) {
		next := Ratio{int64(rest)*r.Num + before.Num, int64(rest)*r.Den + before.Den}
		if max(next.Num, next.Den) > math.MaxUint16 {
			break
		}
		before, r = r, next
		if math.Abs(r.Value()-v) <= 2e-7*v {
			break
		}
	}
	if !r.Known() {
		return Ratio{}
	}
	return r
}
