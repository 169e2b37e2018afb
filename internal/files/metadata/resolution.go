package metadata

import (
	"math"

	"github.com/vkfx/vkfx/internal/files/ifd"
)

// Unit is the length that a Resolution counts pixels in.
type Unit int

// The units, numbered as in JFIF.
const (
	NoUnit Unit = iota // X and Y only give the shape of a pixel, whose width is Y/X of its height
	Inch
	Centimetre
)

const centimetresPerInch = 2.54

// Resolution is in pixels per unit. The zero value is unknown.
type Resolution struct {
	X, Y float64
	Unit Unit
}

// Stated returns the resolution in a file's fields. Writers that know no resolution fill
// them with zeros or with 1:1, which is then unknown.
func Stated(x, y float64, unit Unit) Resolution {
	if r := (Resolution{x, y, unit}); r.Known() {
		return r
	}
	return Resolution{}
}

// Known reports whether r gives a density or a non-square pixel.
func (r Resolution) Known() bool {
	const least, most = 1e-4, 1 << 32
	return min(r.X, r.Y) >= least && max(r.X, r.Y) < most && r.Unit >= NoUnit && r.Unit <= Centimetre &&
		(r.X != r.Y || r.Unit != NoUnit && r.X != 1)
}

// Transposed is r after a 90° rotation of the picture.
func (r Resolution) Transposed() Resolution { return Resolution{r.Y, r.X, r.Unit} }

// PerMetre returns the resolution of a PNG or a BMP. One that is the rounding of
// whole pixels per inch is given as those.
func PerMetre(x, y uint32) Resolution {
	const inch = centimetresPerInch / 100
	dpi := Stated(math.Round(float64(x)*inch), math.Round(float64(y)*inch), Inch)
	if backX, backY, ok := dpi.InMetres(); ok && backX == x && backY == y {
		return dpi
	}
	if x == 1 && y == 1 {
		return Resolution{}
	}
	return Stated(float64(x)/100, float64(y)/100, Centimetre)
}

// InMetres returns whole pixels per metre, if r has a unit and they fit 31 bits.
func (r Resolution) InMetres() (x, y uint32, ok bool) {
	if !r.Known() || r.Unit == NoUnit {
		return 0, 0, false
	}
	return r.in(Centimetre).rounded(100, math.MaxInt32)
}

// Aspect returns whole numbers up to most that are as near as can be to X:Y, which must be known.
func (r Resolution) Aspect(most uint32) (x, y uint32) {
	if x, y, ok := r.rounded(1, most); ok && float64(x) == r.X && float64(y) == r.Y {
		return x, y
	}
	return fraction(r.X/r.Y, most)
}

// JFIF returns r, which must be known, in whole numbers of 16 bits.
func (r Resolution) JFIF() (x, y uint16, unit Unit) {
	if r.Unit != NoUnit {
		// An inch gives the finer steps, where rounding can't be avoided.
		units := []Unit{Inch, Centimetre}
		if r.X == math.Round(r.X) && r.Y == math.Round(r.Y) {
			units[0] = r.Unit
		}
		for _, unit := range units {
			if x, y, ok := r.in(unit).rounded(1, math.MaxUint16); ok {
				return uint16(x), uint16(y), unit
			}
		}
	}
	wide, tall := r.Aspect(math.MaxUint16)
	return uint16(wide), uint16(tall), NoUnit
}

// in converts between inches and centimetres.
func (r Resolution) in(unit Unit) Resolution {
	switch {
	case r.Unit == unit:
		return r
	case unit == Inch:
		return Resolution{r.X * centimetresPerInch, r.Y * centimetresPerInch, unit}
	}
	return Resolution{r.X / centimetresPerInch, r.Y / centimetresPerInch, unit}
}

func (r Resolution) rounded(scale float64, most uint32) (x, y uint32, ok bool) {
	across, down := math.Round(r.X*scale), math.Round(r.Y*scale)
	if min(across, down) < 1 || max(across, down) > float64(most) {
		return 0, 0, false
	}
	return uint32(across), uint32(down), true
}

// fraction follows v's continued fraction until it is exact or outgrows most.
func fraction(v float64, most uint32) (numerator, denominator uint32) {
	v = min(max(v, 1/float64(most)), float64(most))
	p, q, lastP, lastQ := 1.0, 0.0, 0.0, 1.0
	for rest := v; q == 0 || math.Abs(p/q-v) > v*1e-9; {
		whole := math.Floor(rest)
		nextP, nextQ := whole*p+lastP, whole*q+lastQ
		if max(nextP, nextQ) > float64(most) {
			break
		}
		p, q, lastP, lastQ, rest = nextP, nextQ, p, q, 1/(rest-whole)
	}
	return uint32(max(p, 1)), uint32(max(q, 1))
}

// In a directory, units are numbered from 1.
const firstUnitCode = 1

// ResolutionIn reads the resolution of a TIFF or of an EXIF block.
func ResolutionIn(d ifd.Directory) Resolution {
	unit := Unit(d.Int(ifd.ResolutionUnit, int(Inch)+firstUnitCode) - firstUnitCode)
	return Stated(d.Ratio(ifd.XResolution), d.Ratio(ifd.YResolution), unit)
}

// Set puts r in a table, or takes the table's resolution out if r is unknown.
func (r Resolution) Set(t ifd.Table) {
	if !r.Known() {
		t.Delete(ifd.XResolution, ifd.YResolution, ifd.ResolutionUnit)
		return
	}
	for tag, v := range map[ifd.Tag]float64{ifd.XResolution: r.X, ifd.YResolution: r.Y} {
		numerator, denominator := fraction(v, math.MaxInt32)
		t.SetUints(tag, ifd.Rational, int(numerator), int(denominator))
	}
	t.SetUints(ifd.ResolutionUnit, ifd.Short, int(r.Unit)+firstUnitCode)
}
