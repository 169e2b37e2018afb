package pixel

import (
	"cmp"
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Transfer says how a frame's values relate to light.
type Transfer uint8

// The transfer functions.
const (
	ByFormat    Transfer = iota // LinearLight for the float formats, and SRGB for the others
	SRGB                        // encoded by the sRGB curve
	LinearLight                 // in proportion to light
	PQ                          // SMPTE ST 2084, up to 10,000 nits
	HLG                         // BT.2100's, as a display of 1,000 nits shows it
	ScRGB                       // linear Rec. 709 in floats, where 1 is 80 nits and wide colours are negative
	Gamma                       // light is the value to the power of Layout.Gamma
	transfers
)

// TransferByName has the names that users write.
var TransferByName = map[string]Transfer{"srgb": SRGB, "linear": LinearLight, "pq": PQ, "hlg": HLG}

// TransferByCode has those of ITU-T H.273. SDR video counts as sRGB, so that a frame and its
// still hold the same values.
var TransferByCode = map[uint8]Transfer{
	1: SRGB, 4: SRGB, 5: SRGB, 6: SRGB, 7: SRGB, 11: SRGB, 12: SRGB, 13: SRGB, 14: SRGB, 15: SRGB, 8: LinearLight, 16: PQ, 18: HLG,
}

// TransferCode returns the lowest code of H.273 for t, or that of SDR if it has none.
func TransferCode(t Transfer) uint8 {
	for code := range uint8(19) {
		if known, ok := TransferByCode[code]; ok && known == t {
			return code
		}
	}
	return 1
}

// Nits tie a picture to a display's brightness. They may change on any frame.
type Nits struct {
	White float32 // what linear 1 and SDR's white stand for; zero means 203, or for an output the picture's
	Peak  float32 // an input's brightest light, or the most that an output's display can show
	Auto  bool    // whether an input's peak is measured in each scene, and is only bounded by Peak

	// An input's HDR static metadata, each zero if it is unknown. Only shaders that ask for it see it.
	MasteringMin, MasteringMax, MaxCLL, MaxFALL float32
}

// Levels of light, in nits.
const (
	WhiteNits = 203
	HLGNits   = 1000 // also the peak of HDR that states none
	PQNits    = 10000
	ScRGBNits = 80
)

// IsHDR reports whether the transfer is PQ or HLG.
func IsHDR(l Layout) bool { return l.Transfer == PQ || l.Transfer == HLG }

// IsLinear reports whether values are in proportion to light.
func IsLinear(l Layout) bool {
	return l.Transfer == LinearLight || l.Transfer == ScRGB || l.Transfer == ByFormat && Describe(l.Format).Float
}

// IsSDR reports whether a frame holds nothing brighter than white.
func IsSDR(l Layout) bool { return !IsHDR(l) && (!IsLinear(l) || !Describe(l.Format).Float) }

// PeakOf returns an input's peak, or the default.
func PeakOf(l Layout) float32 {
	if IsSDR(l) {
		return cmp.Or(l.Nits.Peak, l.Nits.White, WhiteNits)
	}
	return cmp.Or(l.Nits.Peak, HLGNits)
}

// WithColor returns l with another layout's meaning of colour.
func WithColor(l, from Layout) Layout {
	l.Transfer, l.Gamma, l.Primaries, l.VideoRange, l.Nits = from.Transfer, from.Gamma, from.Primaries, from.VideoRange, from.Nits
	return l
}

// SameColor reports whether the same values are the same colours in both layouts, whatever their nits.
func SameColor(a, b Layout) bool {
	spelledOut := func(l Layout) Layout {
		transfer := cmp.Or(l.Transfer, SRGB)
		if l.Transfer == ByFormat && IsLinear(l) {
			transfer = LinearLight
		}
		return Layout{Transfer: transfer, Gamma: l.Gamma, Primaries: PrimariesOf(l), VideoRange: l.VideoRange}
	}
	return spelledOut(a) == spelledOut(b)
}

func checkColor(l Layout) error {
	inRange := func(nits float32) bool { return nits == 0 || nits >= 1 && nits <= PQNits }
	isLight := func(nits float32) bool { return nits >= 0 && nits <= PQNits }
	switch {
	case l.Transfer == Gamma && !(l.Gamma >= 0.1 && l.Gamma <= 10):
		return errors.New("its gamma must be from 0.1 to 10")
	case l.Transfer == ScRGB && (!Describe(l.Format).Float || PrimariesOf(l) != Rec709):
		return errors.New("scRGB is floats with Rec. 709 primaries")
	case !inRange(l.Nits.White) || !inRange(l.Nits.Peak):
		return errors.New("its white and its peak must be from 1 to 10000 nits")
	case !isLight(l.Nits.MasteringMin) || !isLight(l.Nits.MasteringMax) || !isLight(l.Nits.MaxCLL) || !isLight(l.Nits.MaxFALL):
		return errors.New("its HDR static metadata must be from 0 to 10000 nits")
	case !Usable(PrimariesOf(l)):
		return errors.New("its primaries span no colours")
	}
	return nil
}

const m1, m2, c1, c2, c3 = 2610.0 / 16384, 2523.0 / 32, 3424.0 / 4096, 2413.0 / 128, 2392.0 / 128

// PQLight is the nits of a signal.
func PQLight(signal float64) float64 {
	p := math.Pow(signal, 1/m2)
	return PQNits * math.Pow(max(p-c1, 0)/(c2-c3*p), 1/m1)
}

// PQSignal is the signal, from 0 to 1, for some nits.
func PQSignal(nits float64) float64 {
	y := math.Pow(min(nits/PQNits, 1), m1)
	return math.Pow((c1+c2*y)/(1+c3*y), m2)
}

// DecodeSRGB is the light of an sRGB value.
func DecodeSRGB(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

// EncodeSRGB is the sRGB value of some light.
func EncodeSRGB(light float64) float64 {
	if light <= 0.0031308 {
		return 12.92 * light
	}
	return 1.055*math.Pow(light, 1/2.4) - 0.055
}

// Encode is what transfer.glsl makes of linear light. number is the gamma, or the nits of white.
func Encode(t Transfer, number float64, c mgl64.Vec3) mgl64.Vec3 {
	if t == HLG {
		c = c.Mul(number / HLGNits)
		c = c.Mul(math.Pow(max(c.Dot(mgl64.Vec3{0.2627, 0.6780, 0.0593}), 1e-12), -1.0/6))
	}
	for i, v := range c {
		switch {
		case t == PQ:
			c[i] = PQSignal(v * number)
		case t == HLG && v <= 1.0/12:
			c[i] = math.Sqrt(3 * v)
		case t == HLG:
			c[i] = 0.17883277*math.Log(12*min(v, 1)-0.28466892) + 0.55991073
		case t == Gamma:
			c[i] = math.Pow(v, 1/number)
		default:
			c[i] = EncodeSRGB(v)
		}
	}
	return c
}
