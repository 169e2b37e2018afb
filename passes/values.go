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

// maxNumbers is the most numbers in one value: x and y of a curve's 16 points.
const maxNumbers = 32

// A value is that of a parameter of any type: numbers, or else text.
type value struct {
	count int // may be past maxNumbers, in a value that is then refused
	all   [maxNumbers]float64
	text  string
}

func valueOf[N int | float32 | float64](numbers ...N) value {
	v := value{count: len(numbers)}
	for i, number := range numbers[:min(len(numbers), maxNumbers)] {
		v.all[i] = float64(number)
	}
	return v
}

func (v *value) numbers() []float64 { return v.all[:min(v.count, maxNumbers)] }

func (v *value) float32s() (all [maxNumbers]float32) {
	for i, number := range v.numbers() {
		all[i] = float32(number)
	}
	return all
}

// A valueType is how one type of parameter is written, and which values it can hold.
type valueType struct {
	kind    Kind
	expects string                // ends the sentence "x must be"
	count   int                   // of its numbers; 0 if that varies
	round   func(float64) float64 // to what its field can hold
	noKeys  bool                  // whether "@" in its text is not a keyframe
	parse   func(text string) (value, bool)
	format  func(value) string
	valid   func(value) bool // if not nil, it replaces the check of count
}

func (t *valueType) wellFormed(v value) bool {
	if t.valid != nil {
		return t.valid(v)
	}
	return v.count == t.count
}

func (t *valueType) rounded(v value) value {
	for i, number := range v.numbers() {
		v.all[i] = t.round(number)
	}
	return v
}

func unrounded(v float64) float64 { return v }
func toFloat32(v float64) float64 { return float64(float32(v)) }
func toWhole(v float64) float64   { return math.Floor(v + 0.5 + 1e-9) } // halves go up

func floatsType(kind Kind, count int, expects string) valueType {
	return valueType{kind: kind, count: count, expects: expects, round: toFloat32,
		parse: parseNumbers, format: formatFloat32s}
}

func integersType(kind Kind, count int, expects string) valueType {
	return valueType{kind: kind, count: count, expects: expects, round: toWhole,
		parse: parseIntegers, format: formatIntegers}
}

func (t valueType) parsedBy(parse func(text string) (value, bool)) valueType {
	t.parse = parse
	return t
}

// A field is a valueType with the Go type that effects hold it in.
type field[T comparable] struct {
	valueType
	toValue   func(T) value
	fromValue func(value) T
}

var (
	numberField = field[float64]{
		numberType,
		func(n float64) value { return valueOf(n) },
		func(v value) float64 { return v.all[0] },
	}
	integerField = field[int]{integersType(Integer, 1, "a whole number"), intValue, toInt}
	toggleField  = field[bool]{
		integersType(Integer, 1, "0 or 1").parsedBy(parseBool),
		func(on bool) value { return valueOf(oneIf(on)) },
		func(v value) bool { return v.all[0] == 1 },
	}
	choiceField = field[int]{choiceType, intValue, toInt}
	pointField  = field[image.Point]{
		integersType(Numbers, 2, "two whole numbers, as in 40/20"),
		func(p image.Point) value { return valueOf(p.X, p.Y) },
		func(v value) image.Point { return image.Pt(int(v.all[0]), int(v.all[1])) },
	}
	rectField = field[image.Rectangle]{
		integersType(Numbers, 4, "x/y/width/height in whole pixels, as in 40/40/200/120"),
		func(r image.Rectangle) value { return valueOf(r.Min.X, r.Min.Y, r.Dx(), r.Dy()) },
		func(v value) image.Rectangle {
			return image.Rectangle{Max: image.Pt(int(v.all[2]), int(v.all[3]))}.Add(pointField.fromValue(v))
		},
	}
	vectorField   = field[mgl32.Vec3]{floatsType(Vector, 3, "three numbers, as in 0.2/0.7/0.1"), vec3Value, toVec3}
	channelsField = field[mgl32.Vec3]{
		floatsType(Vector, 3, "one number, or three as in 1.1/1/0.9").parsedBy(parseChannels), vec3Value, toVec3,
	}
	subpixelRectField = field[mgl32.Vec4]{floatsType(Numbers, 4, "x/y/width/height, as in 40/40/200/120"), vec4Value, toVec4}
	colorField        = field[mgl32.Vec4]{colorType, vec4Value, toVec4}
	curveField        = field[Points]{
		curveType,
		func(p Points) value { return value{count: p.count, all: valueOf(p.xy[:]...).all} },
		func(v value) Points { return Points{v.count, v.float32s()} },
	}
	wordField = field[string]{
		wordType,
		func(word string) value { return value{text: word} },
		func(v value) string { return v.text },
	}
)

var (
	numberType = valueType{
		kind: Number, count: 1, expects: "a number", round: unrounded, parse: parseNumbers, format: formatFloat64s,
	}
	colorType = valueType{
		kind: Colour, count: 4, expects: "#rgb, #rrggbb, either with alpha, or a CSS colour name",
		round: toFloat32, parse: parseColor, format: formatColor,
	}
	curveType = valueType{
		kind: Numbers, expects: "x/y of 2 to 16 points with x rising, as in 0/0/0.25/0.2/1/1",
		round: toFloat32, parse: parseNumbers, format: formatFloat32s, valid: isCurve,
	}
	// Only a choice's names are chain text, and the parameter's row has those.
	choiceType = valueType{
		kind: Choice, count: 1, noKeys: true, round: math.Floor, format: formatIntegers,
		parse: func(string) (value, bool) { return value{}, false },
	}
	wordType = valueType{
		kind: Text, expects: "a name", noKeys: true, format: func(v value) string { return v.text },
		parse: func(text string) (value, bool) { return value{text: strings.ToLower(text)}, text != "" },
	}
	fileType = wordType // but a path is never parsed, so it keeps its letter case
)

func intValue(n int) value         { return valueOf(n) }
func vec3Value(v mgl32.Vec3) value { return valueOf(v[:]...) }
func vec4Value(v mgl32.Vec4) value { return valueOf(v[:]...) }
func toInt(v value) int            { return int(v.all[0]) }
func toVec3(v value) mgl32.Vec3    { return toVec4(v).Vec3() }
func toVec4(v value) mgl32.Vec4 {
	all := v.float32s()
	return mgl32.Vec4(all[:4])
}

// Points are the control points of a curve, which goes through them with no overshoot.
type Points struct {
	count int // of numbers
	xy    [maxNumbers]float32
}

// PointsOf takes x and y of 2 to 16 points, from 0 to 1 and with x rising.
func PointsOf(xy ...float32) Points {
	p := Points{count: len(xy)}
	copy(p.xy[:], xy)
	return p
}

// Numbers returns x and y of each point.
func (p Points) Numbers() []float32 { return p.xy[:min(p.count, maxNumbers)] }

func isCurve(v value) bool {
	for i := 2; i < len(v.numbers()); i += 2 {
		if !(float32(v.all[i]) > float32(v.all[i-2])) {
			return false
		}
	}
	return v.count%2 == 0 && v.count >= 4 && v.count <= maxNumbers
}

// parseNumbers reads numbers that are separated by slashes.
func parseNumbers(text string) (v value, ok bool) {
	for part := range strings.SplitSeq(text, "/") {
		number, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || math.IsNaN(number) || v.count == maxNumbers {
			return v, false
		}
		v.all[v.count] = number
		v.count++
	}
	return v, true
}

func parseIntegers(text string) (value, bool) {
	v, ok := parseNumbers(text)
	for _, number := range v.numbers() {
		if v.count > 1 {
			number = toFloat32(number) // a script's computed coordinates may be off in their last digits
		}
		ok = ok && number == math.Trunc(number) && math.Abs(number) < 1e15
	}
	return v, ok
}

func parseChannels(text string) (value, bool) {
	v, ok := parseNumbers(text)
	return broadcast(v, 3), ok
}

// broadcast repeats a single number so many times, and leaves other values as they are.
func broadcast(v value, count int) value {
	if v.count == 1 {
		for ; v.count < count; v.count++ {
			v.all[v.count] = v.all[0]
		}
	}
	return v
}

func parseBool(text string) (value, bool) {
	on, err := strconv.ParseBool(strings.ToLower(text))
	return valueOf(oneIf(on)), err == nil
}

func formatFloat64s(v value) string { return formatNumbers(v, 'g', 64) }
func formatFloat32s(v value) string { return formatNumbers(v, 'g', 32) }
func formatIntegers(v value) string { return formatNumbers(v, 'f', 64) }

func formatNumbers(v value, verb byte, bits int) string {
	var parts []string
	for _, number := range v.numbers() {
		parts = append(parts, strconv.FormatFloat(number, verb, -1, bits))
	}
	return strings.Join(parts, "/")
}

// laterColors are the CSS names that SVG 1.1, and so package colornames, lacks.
var laterColors = map[string]string{"transparent": "#00000000", "rebeccapurple": "#663399"}

var anyDigit = regexp.MustCompile(".")

func parseColor(text string) (value, bool) {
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
		return value{}, false
	}
	c := black
	for i, channel := range channels {
		c[i] = float32(channel) / 255
	}
	return vec4Value(c), true
}

func formatColor(v value) string {
	c := toVec4(v)
	switch c {
	case black:
		return "black"
	case white:
		return "white"
	}
	var channels []byte
	for _, channel := range c {
		if !(channel >= 0 && channel <= 1) {
			return formatFloat32s(v)
		}
		channels = append(channels, byte(channel*255+0.5))
	}
	if c[3] == 1 {
		channels = channels[:3]
	}
	return "#" + hex.EncodeToString(channels)
}
