package exr

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
)

// timing takes the frame rate and the timecode, each from the first part that has a valid one.
func (f *file) timing() (rate float64, timecode string) {
	for _, p := range f.parts {
		rate = cmp.Or(rate, rateOf(p.attributes.inAnyCase("framesPerSecond")))
		timecode = cmp.Or(timecode, timecodeOf(p.attributes.inAnyCase("timeCode")))
	}
	return rate, timecode
}

// rateOf reads the standard's rational, or the plain number that scripts put in its place.
func rateOf(a attribute) (rate float64) {
	switch {
	case a.kind == "rational" && len(a.value) == 8:
		rate = float64(int32(le.Uint32(a.value))) / float64(le.Uint32(a.value[4:]))
	case a.kind == "int" && len(a.value) == 4:
		rate = float64(int32(le.Uint32(a.value)))
	case a.kind == "float":
		rate = float64(a.float(0))
	case a.kind == "double" && len(a.value) == 8:
		rate = math.Float64frombits(le.Uint64(a.value))
	}
	if rate > 0 && !math.IsInf(rate, 1) {
		return rate
	}
	return 0
}

var validTimecode = regexp.MustCompile(`^([01]\d|2[0-3]):[0-5]\d:[0-5]\d[:;][0-5]\d$`)

// timecodeOf reads the standard's SMPTE 12M word, or a timecode as text.
func timecodeOf(a attribute) (text string) {
	switch {
	case a.kind == "timecode" && len(a.value) == 8:
		// The bytes are frames, seconds, minutes and hours in binary-coded decimal, under their flags.
		const dropFrame = 0x40
		separator := ':'
		if a.value[0]&dropFrame != 0 {
			separator = ';'
		}
		bcd := a.value
		text = fmt.Sprintf("%02x:%02x:%02x%c%02x", bcd[3]&0x3f, bcd[2]&0x7f, bcd[1]&0x7f, separator, bcd[0]&0x3f)
	case a.kind == "string":
		text = string(a.value)
	}
	if validTimecode.MatchString(text) {
		return text
	}
	return ""
}
