package exr

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
)

// attribute is a value as it is stored, and the name of its type.
type attribute struct {
	kind  string
	value []byte
}

// attributes is one part's header.
type attributes map[string]attribute

// inAnyCase also finds another spelling of a name, since OpenImageIO writes FramesPerSecond with a capital.
func (a attributes) inAnyCase(name string) attribute {
	if found, ok := a[name]; ok {
		return found
	}
	for _, other := range slices.Sorted(maps.Keys(a)) {
		if strings.EqualFold(other, name) {
			return a[other]
		}
	}
	return attribute{}
}

func (a attributes) appendTo(out []byte) []byte {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		out = append(out, name+"\x00"+a[name].kind+"\x00"...)
		out = append(appendWords(out, len(a[name].value)), a[name].value...)
	}
	return append(out, 0)
}

func appendWords(out []byte, words ...int) []byte {
	for _, word := range words {
		out = le.AppendUint32(out, uint32(word))
	}
	return out
}

func floatAttribute(v float32) attribute {
	return attribute{"float", le.AppendUint32(nil, math.Float32bits(v))}
}

// float returns the nth float of the value, or 0 if there is none.
func (a attribute) float(n int) float32 {
	if len(a.value) < 4*(n+1) {
		return 0
	}
	return math.Float32frombits(le.Uint32(a.value[4*n:]))
}

func windowAttribute(r image.Rectangle) attribute {
	return attribute{"box2i", appendWords(nil, r.Min.X, r.Min.Y, r.Max.X-1, r.Max.Y-1)}
}

// parseWindow reads two corners, which are both inside the window.
func parseWindow(what string, box []byte, sideLimit int) (image.Rectangle, error) {
	var v [4]int64
	for i := range v {
		v[i] = int64(int32(le.Uint32(box[4*i:])))
	}
	if err := codec.CheckSize(what, v[2]-v[0]+1, v[3]-v[1]+1, sideLimit); err != nil {
		return image.Rectangle{}, err
	}
	return image.Rect(int(v[0]), int(v[1]), int(v[2]+1), int(v[3]+1)), nil
}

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
