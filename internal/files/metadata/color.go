package metadata

import (
	"errors"
	"fmt"
	"math"

	"github.com/vkfx/vkfx/internal/pixel"
)

// Color is a file's colour tags, which take the place of an ICC profile.
type Color struct {
	Primaries, Transfer uint8 // CICP codes, from ITU-T H.273
	VideoRange          bool

	// These are PNG's gAMA and cHRM, which apply only without CICP codes.
	Gamma          uint32 // 100,000 over the exponent
	Chromaticities pixel.Primaries
}

// Unspecified is H.273's code for what a file does not say.
const Unspecified = 2

// Calibrated returns what gAMA and cHRM say. It is zero if that is sRGB, for which many programs write both.
func Calibrated(gamma uint32, chromaticities pixel.Primaries) Color {
	isRec709 := pixel.PrimariesOf(pixel.Layout{Primaries: chromaticities}) == pixel.Rec709
	if isRec709 && (gamma == 0 || isSRGBGamma(gamma)) {
		return Color{}
	}
	return Color{Gamma: gamma, Chromaticities: chromaticities}
}

func isSRGBGamma(gamma uint32) bool { return gamma >= 44000 && gamma <= 47000 }

// Layout returns one with only the colour space set. What is unknown is left as
// sRGB's, with an error that says so.
func (c Color) Layout() (l pixel.Layout, err error) {
	const unit = 100000
	l.Primaries = c.Chromaticities
	switch {
	case !pixel.Usable(pixel.PrimariesOf(l)):
		return pixel.Layout{}, errors.New("its chromaticities span no colours, so sRGB is assumed")
	case isSRGBGamma(c.Gamma), c.Gamma == 0 && c.Chromaticities != pixel.Primaries{}:
	case c.Gamma == unit:
		l.Transfer = pixel.LinearLight
	case c.Gamma >= unit/10 && c.Gamma <= unit*10:
		l.Transfer, l.Gamma = pixel.Gamma, unit/float32(c.Gamma)
	case c.Gamma != 0:
		err = fmt.Errorf("its gamma of %g is out of range, so sRGB is assumed", float64(c.Gamma)/unit)
	default:
		l.Transfer, l.Primaries = pixel.TransferByCode[c.Transfer], pixel.PrimariesByCode[c.Primaries]
		l.VideoRange = c.VideoRange
		if l.Transfer == 0 && c.Transfer != 0 && c.Transfer != Unspecified {
			err = fmt.Errorf("its transfer has the unknown code %d, so sRGB is assumed", c.Transfer)
		} else if l.Primaries == (pixel.Primaries{}) && c.Primaries != 0 && c.Primaries != Unspecified {
			err = fmt.Errorf("its primaries have the unknown code %d, so the usual ones are assumed", c.Primaries)
		}
	}
	return l, err
}

// Mastering is HDR static metadata: the mastering display and the content light levels. Each part may be zero.
type Mastering struct {
	Display          pixel.Primaries
	MinNits, MaxNits float64
	MaxCLL, MaxFALL  float64
}

// Peak is the lower of MaxCLL and MaxNits, of those that are plausible, or else 0.
func (m Mastering) Peak() (peak float32) {
	for _, nits := range []float64{m.MaxCLL, m.MaxNits} {
		if nits >= 100 && nits <= pixel.PQNits && (peak == 0 || float32(nits) < peak) {
			peak = float32(nits)
		}
	}
	return peak
}

// Describe gives a layout the metadata, as far as that bears on its transfer. No level is above what PQ can hold.
func (m Mastering) Describe(l *pixel.Layout) {
	if l.Transfer == pixel.PQ {
		l.Nits.Peak = m.Peak()
	}
	level := func(nits float64) float32 {
		if nits > 0 && pixel.IsHDR(*l) {
			return float32(min(nits, pixel.PQNits))
		}
		return 0
	}
	l.Nits.MasteringMin, l.Nits.MasteringMax = level(m.MinNits), level(m.MaxNits)
	l.Nits.MaxCLL, l.Nits.MaxFALL = level(m.MaxCLL), level(m.MaxFALL)
}

// HasDisplay reports whether any of the display's numbers is known.
func (m Mastering) HasDisplay() bool { return m.Display != pixel.Primaries{} || m.MaxNits > 0 }

// HasLevels reports whether MaxCLL or MaxFALL is.
func (m Mastering) HasLevels() bool { return m.MaxCLL > 0 || m.MaxFALL > 0 }

// The units of SMPTE ST 2086, in a chromaticity of 1 and in a nit.
const (
	PerChromaticity = 50000
	PerNit          = 10000
)

// Chromaticities returns x and y of red, green, blue and white, in those units.
func (m Mastering) Chromaticities() (all [4][2]uint16) {
	for i, xy := range [...][2]float32{m.Display.Red, m.Display.Green, m.Display.Blue, m.Display.White} {
		for axis, v := range xy {
			all[i][axis] = uint16(math.Round(float64(v) * PerChromaticity))
		}
	}
	return all
}
