package pixel

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Primaries are the CIE x and y of a picture's red, green, blue and white.
type Primaries struct{ Red, Green, Blue, White [2]float32 }

var d65, acesWhite, illuminantC = [2]float32{0.3127, 0.3290}, [2]float32{0.32168, 0.33767}, [2]float32{0.310, 0.316}

var d50 = [2]float32{0.3457, 0.3585}

// The primaries that have names.
var (
	Rec709    = Primaries{[2]float32{0.64, 0.33}, [2]float32{0.30, 0.60}, [2]float32{0.15, 0.06}, d65}
	Rec2020   = Primaries{[2]float32{0.708, 0.292}, [2]float32{0.170, 0.797}, [2]float32{0.131, 0.046}, d65}
	DisplayP3 = Primaries{[2]float32{0.680, 0.320}, [2]float32{0.265, 0.690}, [2]float32{0.150, 0.060}, d65}
	ACEScg    = Primaries{[2]float32{0.713, 0.293}, [2]float32{0.165, 0.830}, [2]float32{0.128, 0.044}, acesWhite}
	ACES      = Primaries{[2]float32{0.7347, 0.2653}, [2]float32{0, 1}, [2]float32{0.0001, -0.0770}, acesWhite}

	AdobeRGB    = Primaries{Rec709.Red, [2]float32{0.21, 0.71}, Rec709.Blue, d65}
	ProPhotoRGB = Primaries{[2]float32{0.7347, 0.2653}, [2]float32{0.1596, 0.8404}, [2]float32{0.0366, 0.0001}, d50}
)

// PrimariesByName has the names that users write.
var PrimariesByName = map[string]Primaries{"bt709": Rec709, "bt2020": Rec2020, "p3": DisplayP3, "acescg": ACEScg, "aces": ACES}

// PrimariesByCode has those of ITU-T H.273. BT.601's count as Rec. 709's.
var PrimariesByCode = map[uint8]Primaries{
	1: Rec709, 5: Rec709, 6: Rec709, 7: Rec709, 9: Rec2020, 12: DisplayP3,
	4:  {[2]float32{0.67, 0.33}, [2]float32{0.21, 0.71}, [2]float32{0.14, 0.08}, illuminantC},
	8:  {[2]float32{0.681, 0.319}, [2]float32{0.243, 0.692}, [2]float32{0.145, 0.049}, illuminantC},
	10: {[2]float32{1, 0}, [2]float32{0, 1}, [2]float32{0, 0}, [2]float32{1.0 / 3, 1.0 / 3}},
	11: {DisplayP3.Red, DisplayP3.Green, DisplayP3.Blue, [2]float32{0.314, 0.351}},
	22: {[2]float32{0.630, 0.340}, [2]float32{0.295, 0.605}, [2]float32{0.155, 0.077}, d65},
}

// PrimariesCode returns the lowest code of H.273 for p, or 0 if it has none.
func PrimariesCode(p Primaries) uint8 {
	for code := range uint8(23) {
		if known, ok := PrimariesByCode[code]; ok && known == p {
			return code
		}
	}
	return 0
}

// PrimariesOf returns a layout's primaries, or the default.
func PrimariesOf(l Layout) Primaries {
	near := func(a, b [2]float32) bool {
		return math.Abs(float64(a[0]-b[0])) <= 0.002 && math.Abs(float64(a[1]-b[1])) <= 0.002
	}
	switch p := l.Primaries; {
	case p == Primaries{} && IsHDR(l):
		return Rec2020
	case p == Primaries{}, near(p.Red, Rec709.Red) && near(p.Green, Rec709.Green) && near(p.Blue, Rec709.Blue) && near(p.White, d65):
		return Rec709
	default:
		return p
	}
}

// Usable reports whether colours can be taken from p to other primaries, and back.
func Usable(p Primaries) bool {
	if p == Rec709 || p == Rec2020 {
		return true
	}
	m := Conversion(p, Rec709)
	size := math.Abs(m.Det())
	for _, v := range m {
		if !(math.Abs(v) < 100) {
			return false
		}
	}
	return size > 1e-3
}

func xyz(xy [2]float32) mgl64.Vec3 {
	return mgl64.Vec3{float64(xy[0]), float64(xy[1]), 1 - float64(xy[0]) - float64(xy[1])}
}

// unitLight is the XYZ of a white whose Y is 1.
func unitLight(xy [2]float32) mgl64.Vec3 { return xyz(xy).Mul(1 / float64(xy[1])) }

// ToXYZ takes linear RGB to CIE XYZ. It scales each primary so that the three sum to white.
func ToXYZ(p Primaries) mgl64.Mat3 {
	m := mgl64.Mat3FromCols(xyz(p.Red), xyz(p.Green), xyz(p.Blue))
	return m.Mul3(mgl64.Diag3(m.Inv().Mul3x1(unitLight(p.White))))
}

// Adaptation is Bradford's, in XYZ: it scales three cone responses from one white to another.
func Adaptation(from, to [2]float32) mgl64.Mat3 {
	cones := mgl64.Mat3FromRows(mgl64.Vec3{0.8951, 0.2664, -0.1614}, mgl64.Vec3{-0.7502, 1.7135, 0.0367},
		mgl64.Vec3{0.0389, -0.0685, 1.0296})
	a, b := cones.Mul3x1(unitLight(from)), cones.Mul3x1(unitLight(to))
	return cones.Inv().Mul3(mgl64.Diag3(mgl64.Vec3{b[0] / a[0], b[1] / a[1], b[2] / a[2]})).Mul3(cones)
}

// Conversion takes linear RGB from some primaries to others, white to white.
func Conversion(from, to Primaries) mgl64.Mat3 {
	if from == to {
		return mgl64.Ident3()
	}
	return ToXYZ(to).Inv().Mul3(Adaptation(from.White, to.White)).Mul3(ToXYZ(from))
}

// blackBody is Krystek's fit to the Planckian locus, from 1,000 to 15,000 K.
func blackBody(t float64) [2]float32 {
	u := (0.860117757 + 1.54118254e-4*t + 1.28641212e-7*t*t) / (1 + 8.42420235e-4*t + 7.08145163e-7*t*t)
	v := (0.317398726 + 4.22806245e-5*t + 4.20481691e-8*t*t) / (1 - 2.89741816e-5*t + 1.61456053e-7*t*t)
	d := 2*u - 8*v + 4
	return [2]float32{float32(3 * u / d), float32(2 * v / d)}
}

// Relighting makes linear Rec. 709 that was lit by one black body look lit by another.
func Relighting(fromKelvin, toKelvin float64) mgl64.Mat3 {
	return ToXYZ(Rec709).Inv().Mul3(Adaptation(blackBody(fromKelvin), blackBody(toKelvin))).Mul3(ToXYZ(Rec709))
}
