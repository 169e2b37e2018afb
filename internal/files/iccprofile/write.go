package iccprofile

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"unicode/utf16"

	"github.com/vkfx/vkfx/internal/pixel"
)

// For makes a version 4 display profile for a layout whose transfer is sRGB's, a gamma or linear.
func For(l pixel.Layout) *Profile {
	color := pixel.Layout{Primaries: pixel.PrimariesOf(l)}
	curve, curveName := parametricCurve(3, 2.4, 1/1.055, 0.055/1.055, 1/12.92, 0.04045), ""
	switch {
	case pixel.IsLinear(l):
		color.Transfer = pixel.LinearLight
		curve, curveName = parametricCurve(0, 1), ", linear"
	case l.Transfer == pixel.Gamma:
		color.Transfer, color.Gamma = pixel.Gamma, l.Gamma
		curve, curveName = parametricCurve(0, float64(l.Gamma)), fmt.Sprintf(", gamma %.3g", l.Gamma)
	}
	red, green, blue := toD50(color.Primaries).Cols()
	adaptationRows := pixel.Adaptation(color.Primaries.White, chromaticity(d50)).Transpose()
	return &Profile{Color: color, Data: assemble([]tag{
		{"desc", text(cmp.Or(spaceNames[color.Primaries], "RGB") + curveName)},
		{"cprt", text("No copyright")},
		{"wtpt", numbers("XYZ ", d50[:]...)},
		{"chad", numbers("sf32", adaptationRows[:]...)},
		{"rXYZ", numbers("XYZ ", red[:]...)}, {"gXYZ", numbers("XYZ ", green[:]...)}, {"bXYZ", numbers("XYZ ", blue[:]...)},
		{"rTRC", curve}, {"gTRC", curve}, {"bTRC", curve},
	})}
}

type tag struct {
	name string
	data []byte
}

// typed starts a tag's data, which is its type and a reserved word.
func typed(kind string) []byte { return append([]byte(kind), 0, 0, 0, 0) }

// appendFixed writes s15Fixed16Numbers.
func appendFixed(data []byte, values ...float64) []byte {
	for _, v := range values {
		data = binary.BigEndian.AppendUint32(data, uint32(int32(math.Round(v*(1<<16)))))
	}
	return data
}

func numbers(kind string, values ...float64) []byte { return appendFixed(typed(kind), values...) }

func parametricCurve(function byte, parameters ...float64) []byte {
	return appendFixed(append(typed("para"), 0, function, 0, 0), parameters...)
}

// text is a multiLocalizedUnicodeType in English alone.
func text(s string) []byte {
	const records, recordSize, textAt = 1, 12, 28
	be, units := binary.BigEndian, utf16.Encode([]rune(s))
	data := be.AppendUint32(be.AppendUint32(typed("mluc"), records), recordSize)
	data = append(data, "enUS"...)
	data = be.AppendUint32(be.AppendUint32(data, uint32(2*len(units))), textAt)
	for _, u := range units {
		data = be.AppendUint16(data, u)
	}
	return data
}

func assemble(tags []tag) []byte {
	const versionAt, dateAt, signatureAt, illuminantAt = 8, 24, 36, 68
	be, header := binary.BigEndian, make([]byte, headerSize)
	copy(header[versionAt:], "\x04\x30\x00\x00"+"mntr"+"RGB "+"XYZ ")
	copy(header[dateAt:], "\x07\xd0\x00\x01\x00\x01") // 1 January 2000, so that equal runs give equal files
	copy(header[signatureAt:], "acsp")
	copy(header[illuminantAt:], appendFixed(nil, d50[:]...))

	table := be.AppendUint32(nil, uint32(len(tags)))
	bodyAt := headerSize + len(table) + tagEntrySize*len(tags)
	var body []byte
	for _, t := range tags {
		table = append(table, t.name...)
		table = be.AppendUint32(table, uint32(bodyAt+len(body)))
		table = be.AppendUint32(table, uint32(len(t.data)))
		padding := make([]byte, -len(t.data)&3)
		body = slices.Concat(body, t.data, padding)
	}
	be.PutUint32(header, uint32(bodyAt+len(body)))
	return slices.Concat(header, table, body)
}
