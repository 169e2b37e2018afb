package media

import (
	"image"
	"math"
	"strconv"
	"strings"
)

// A Ratio is a fraction. The zero value means unknown.
type Ratio struct{ Num, Den int64 }

// Known reports whether both parts are positive.
func (r Ratio) Known() bool { return r.Num > 0 && r.Den > 0 }

// Value is the quotient of a known ratio.
func (r Ratio) Value() float64 { return float64(r.Num) / float64(r.Den) }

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

// RatioNear is the simplest ratio that a 32-bit float can't tell from v, or else the nearest
// whose parts fit 16 bits. It is unknown if there is none.
func RatioNear(v float64) (r Ratio) {
	before, r := Ratio{0, 1}, Ratio{1, 0}
	for rest := v; rest > 0 && rest <= math.MaxUint16; rest = 1 / (rest - math.Floor(rest)) {
		next := Ratio{int64(rest)*r.Num + before.Num, int64(rest)*r.Den + before.Den}
		if max(next.Num, next.Den) > math.MaxUint16 {
			break
		}
		if before, r = r, next; float32(r.Value()) == float32(v) {
			break
		}
	}
	if !r.Known() {
		return Ratio{}
	}
	return r
}

// stretched is the aspect that keeps an anamorphic picture's shape at a new size. Where
// both sides were scaled alike, to the nearest pixel, it stays.
func stretched(aspect Ratio, from, to image.Point) Ratio {
	if skew := from.X*to.Y - from.Y*to.X; aspect.Num == aspect.Den || 2*max(skew, -skew) <= max(from.X, from.Y) {
		return aspect
	}
	return RatioNear(aspect.Value() * float64(from.X*to.Y) / float64(from.Y*to.X))
}
