package passes

import (
	"encoding/hex"
	"fmt"
	"image"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/colornames"
)

var numberType = valueType[float64]{
	kind: Number, expects: "a number", parse: parseNumber,
	format: func(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) },
	within: func(v, low, high float64) bool { return v >= low && v <= high },
	split:  func(v float64) numbers { return numbersOf(v) },
	join:   func(n numbers) float64 { return n.all[0] },
}

var integerType = valueType[int]{
	kind: Integer, expects: "a whole number", format: strconv.Itoa,
	parse: func(text string) (int, bool) {
		v, ok := parseNumber(text)
		return int(v), ok && v == math.Trunc(v) && math.Abs(v) < 1e15
	},
	within: func(v int, low, high float64) bool { return float64(v) >= low && float64(v) <= high },
	split:  func(v int) numbers { return numbersOf(v) },
	join:   func(n numbers) int { return n.whole(0) },
}

var vectorType = valueType[mgl32.Vec3]{
	kind: Vector, expects: "three numbers, as in 0.2/0.7/0.1",
	parse:  func(text string) (v mgl32.Vec3, ok bool) { ok = parseVector(v[:], text); return v, ok },
	format: func(v mgl32.Vec3) string { return formatVector(v[:]) },
	within: func(v mgl32.Vec3, low, high float64) bool { return allWithin(v[:], low, high) },
	split:  func(v mgl32.Vec3) numbers { return numbersOf(v[:]...) },
	join:   func(n numbers) (v mgl32.Vec3) { n.fill(v[:]); return v },
}

// channelsType is a vector for which one number may stand.
var channelsType = valueType[mgl32.Vec3]{
	kind: Vector, expects: "one number, or three as in 1.1/1/0.9", format: vectorType.format, within: vectorType.within,
	split: vectorType.split, join: vectorType.join,
	parse: func(text string) (mgl32.Vec3, bool) {
		if v, ok := parseNumber(text); ok {
			return mgl32.Vec3{float32(v), float32(v), float32(v)}, true
		}
		return vectorType.parse(text)
	},
}

var colorType = valueType[mgl32.Vec4]{
	kind: Colour, expects: "#rgb, #rrggbb, either with alpha, or a CSS colour name", parse: parseColor, format: formatColor,
	within: func(v mgl32.Vec4, low, high float64) bool { return allWithin(v[:], low, high) },
	split:  func(v mgl32.Vec4) numbers { return numbersOf(v[:]...) },
	join:   func(n numbers) (v mgl32.Vec4) { n.fill(v[:]); return v },
}

var toggleType = valueType[int]{
	kind: Integer, expects: "0 or 1", format: strconv.Itoa, within: integerType.within, split: integerType.split, join: integerType.join,
	parse: func(text string) (int, bool) {
		on, err := strconv.ParseBool(strings.ToLower(text))
		return int(flag(on)), err == nil
	},
}

var rectangleType = valueType[mgl32.Vec4]{
	kind: Numbers, expects: "x/y/width/height, as in 40/40/200/120",
	parse:  func(text string) (v mgl32.Vec4, ok bool) { ok = parseVector(v[:], text); return v, ok },
	format: func(v mgl32.Vec4) string { return formatVector(v[:]) },
	within: colorType.within, split: colorType.split, join: colorType.join,
}

var pixelRectType = wholeType(4, "x/y/width/height in whole pixels, as in 40/40/200/120",
	func(r image.Rectangle) numbers { return numbersOf(r.Min.X, r.Min.Y, r.Dx(), r.Dy()) },
	func(n numbers) image.Rectangle {
		corner := image.Pt(n.whole(0), n.whole(1))
		return image.Rectangle{corner, corner.Add(image.Pt(n.whole(2), n.whole(3)))}
	})

var pointType = wholeType(2, "two whole numbers, as in 40/20",
	func(p image.Point) numbers { return numbersOf(p.X, p.Y) }, func(n numbers) image.Point { return image.Pt(n.whole(0), n.whole(1)) })

// wholeType is that of so many whole numbers.
func wholeType[T comparable](count int, expects string, split func(T) numbers, join func(numbers) T) valueType[T] {
	floats := func(v T) (all [4]float32) {
		n := split(v)
		n.fill(all[:])
		return all
	}
	return valueType[T]{
		kind: Numbers, expects: expects, split: split, join: join,
		format: func(v T) string { all := floats(v); return formatVector(all[:count]) },
		within: func(v T, low, high float64) bool { all := floats(v); return allWithin(all[:count], low, high) },
		parse: func(text string) (T, bool) {
			var all [4]float32
			ok := parseVector(all[:count], text) && allWithin(all[:], -1e9, 1e9)
			v := join(numbersOf(all[:]...))
			return v, ok && floats(v) == all
		},
	}
}

var wordType = valueType[string]{
	kind: Text, expects: "a name",
	parse:  func(text string) (string, bool) { return strings.ToLower(text), text != "" },
	format: func(v string) string { return v },
	within: func(string, float64, float64) bool { return true },
}

var black, white = mgl32.Vec4{0, 0, 0, 1}, mgl32.Vec4{1, 1, 1, 1}

func parseNumber(text string) (float64, bool) {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return v, err == nil && !math.IsNaN(v)
}

func parseVector(v []float32, text string) bool {
	parts := strings.SplitN(text, "/", len(v))
	for i, part := range parts {
		number, ok := parseNumber(part)
		v[i] = float32(number)
		if !ok {
			return false
		}
	}
	return len(parts) == len(v)
}

func formatVector(v []float32) string {
	parts := make([]string, len(v))
	for i, number := range v {
		parts[i] = strconv.FormatFloat(float64(number), 'g', -1, 32)
	}
	return strings.Join(parts, "/")
}

func allWithin(v []float32, low, high float64) bool {
	for _, number := range v {
		if !(number >= float32(low) && number <= float32(high)) {
			return false
		}
	}
	return true
}

// laterColors are the CSS names that SVG 1.1, and so package colornames, lacks.
var laterColors = map[string]string{"transparent": "#00000000", "rebeccapurple": "#663399"}

var anyDigit = regexp.MustCompile(".")

func parseColor(text string) (c mgl32.Vec4, ok bool) {
	text = strings.ToLower(text)
	if named, ok := colornames.Map[text]; ok {
		text = fmt.Sprintf("#%02x%02x%02x", named.R, named.G, named.B)
	} else if named, ok := laterColors[text]; ok {
		text = named
	}
	digits, ok := strings.CutPrefix(text, "#")
	if len(digits) <= 4 {
		digits = anyDigit.ReplaceAllString(digits, "$0$0")
	}
	channels, err := hex.DecodeString(digits)
	if !ok || err != nil || len(channels) != 3 && len(channels) != 4 {
		return c, false
	}
	c[3] = 1
	for i, v := range channels {
		c[i] = float32(v) / 255
	}
	return c, true
}

func formatColor(c mgl32.Vec4) string {
	switch {
	case c == black:
		return "black"
	case c == white:
		return "white"
	case !allWithin(c[:], 0, 1):
		return formatVector(c[:])
	}
	var channels []byte
	for _, v := range c {
		channels = append(channels, byte(v*255+0.5))
	}
	if c[3] == 1 {
		channels = channels[:3]
	}
	return "#" + hex.EncodeToString(channels)
}

// shorten keeps an error that quotes the user's text to one readable line.
func shorten(text string) string {
	if runes := []rune(text); len(runes) > 60 {
		return string(runes[:57]) + "..."
	}
	return text
}
