// Package iccprofile translates between the ICC profiles of RGB pictures and the primaries and
// transfer functions that the device converts.
package iccprofile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/kovidgoyal/imaging/prism/meta/icc"

	"github.com/vkfx/vkfx/internal/pixel"
)

// Kind says how much of a profile its Color describes.
type Kind uint8

// The kinds of profile.
const (
	// Exact is the kind of nearly all profiles: Color says the same as they do.
	Exact Kind = iota
	// CustomCurves has Color's primaries, but tone curves that match none of the device's transfer functions.
	CustomCurves
	// LookUpTable is a LUT that no matrix and invertible curves can match, so Color only approximates it.
	LookUpTable
	// OtherSpace is a look-up table whose samples are RGB in name only, such as XYB. Color is meaningless.
	OtherSpace
)

// A Profile describes RGB samples. It is safe for concurrent use.
type Profile struct {
	Data  []byte       // as a file embeds it
	Color pixel.Layout // only the colour space is set
	Kind  Kind

	toXYZ func(rgb mgl64.Vec3) mgl64.Vec3 // relative to D50, with black at 0
}

// IsSRGB is also true of no profile.
func (p *Profile) IsSRGB() bool { return p == nil || p.Kind == Exact && p.Color == pixel.Layout{} }

// HasSRGBGreys reports whether a grey picture means the same without the profile.
func (p *Profile) HasSRGBGreys() bool {
	return p == nil || p.Kind == Exact && p.Color.Transfer == pixel.ByFormat
}

// Offsets in a profile.
const (
	headerSize   = 128
	colorSpaceAt = 16
	tagEntrySize = 12
)

// IsRGB reports whether a profile's header says that it is for RGB samples.
func IsRGB(data []byte) bool {
	return len(data) >= headerSize && string(data[colorSpaceAt:][:4]) == "RGB "
}

// Parse reads an RGB profile. It measures what the profile does to colours, so it does not matter
// which tags encode that.
func Parse(data []byte) (_ *Profile, err error) {
	defer func() {
		// The parser indexes by the numbers in the file.
		if recover() != nil {
			err = errors.New("it is damaged")
		}
	}()
	if color, isHDR := hdrColor(data); isHDR {
		return &Profile{Data: data, Color: color}, nil
	}
	parsed, err := icc.DecodeProfile(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	p := &Profile{Data: data}
	p.toXYZ, err = transformToXYZ(parsed)
	if err != nil {
		return nil, err
	}
	p.classify()
	return p, nil
}

// d50 is the white of the profile connection space.
var d50 = mgl64.Vec3{0.9642, 1, 0.8249}

// transformToXYZ is relative colorimetric with black point compensation, as in Photoshop.
func transformToXYZ(parsed *icc.Profile) (func(mgl64.Vec3) mgl64.Vec3, error) {
	const intent, channels, optimize = icc.RelativeColorimetricRenderingIntent, 3, true
	pipeline, err := parsed.CreateTransformerToPCS(intent, channels, optimize)
	if err != nil {
		return nil, err
	}
	isLab := parsed.Header.ProfileConnectionSpace == icc.ColorSpaceLab
	point := parsed.BlackPoint(intent, nil)
	black := mgl64.Vec3{point.X, point.Y, point.Z}
	return func(rgb mgl64.Vec3) (xyz mgl64.Vec3) {
		xyz[0], xyz[1], xyz[2] = pipeline.Transform(rgb.Elem())
		if isLab {
			xyz[0], xyz[1], xyz[2] = parsed.PCSIlluminant.Lab_to_XYZ(xyz.Elem())
		}
		for i := range xyz {
			xyz[i] = (xyz[i] - black[i]) * d50[i] / (d50[i] - black[i])
		}
		return xyz
	}, nil
}

// hdrColor reads the CICP codes that a profile of PQ or HLG has. Its other tags only give an SDR rendering.
func hdrColor(data []byte) (color pixel.Layout, isHDR bool) {
	const codesAt = 8
	tag := findTag(data, "cicp")
	if len(tag) < codesAt+4 {
		return color, false
	}
	primaries, transfer, fullRange := tag[codesAt], tag[codesAt+1], tag[codesAt+3]
	color.Primaries, color.Transfer = pixel.PrimariesByCode[primaries], pixel.TransferByCode[transfer]
	color.VideoRange = fullRange == 0
	return color, pixel.IsHDR(color)
}

// findTag returns nil for a tag that is absent or lies outside the profile.
func findTag(data []byte, name string) []byte {
	if len(data) < headerSize+4 {
		return nil
	}
	be, table := binary.BigEndian, data[headerSize+4:]
	count := min(uint64(be.Uint32(data[headerSize:])), uint64(len(table)/tagEntrySize))
	for entry := range slices.Chunk(table[:count*tagEntrySize], tagEntrySize) {
		start, length := uint64(be.Uint32(entry[4:])), uint64(be.Uint32(entry[8:]))
		if string(entry[:4]) == name && start+length <= uint64(len(data)) {
			return data[start:][:length]
		}
	}
	return nil
}

// Tables give a new value for each value of red, green and blue.
type Tables [3][]uint16

func quantize(value float64) uint16 { return uint16(min(max(value, 0), 1)*math.MaxUint16 + 0.5) }

// FromCustomCurves takes samples of 8 or 16 bits, under a profile of the kind CustomCurves, to the 16-bit
// samples that mean the same under its Color.
func (p *Profile) FromCustomCurves(bits int) (tables Tables) {
	for c, curve := range p.measureCurves(pixel.PrimariesOf(p.Color), 1<<bits) {
		tables[c] = make([]uint16, len(curve))
		for level, light := range curve {
			tables[c][level] = quantize(encode(p.Color, light))
		}
	}
	return tables
}

// ToCustomCurves undoes FromCustomCurves: it takes 16-bit samples to the nearest of 8 or 16 bits.
func (p *Profile) ToCustomCurves(bits int) (tables Tables) {
	for c, rising := range p.FromCustomCurves(bits) {
		tables[c] = make([]uint16, 1<<16)
		level := 0
		for value := range tables[c] {
			for level+1 < len(rising) && 2*value > int(rising[level])+int(rising[level+1]) {
				level++
			}
			tables[c][value] = uint16(level)
		}
	}
	return tables
}

// FromLookUpTable chooses the smallest common gamut that holds the colours of a look-up table.
// convert takes samples from 0 to 1 to the 16-bit samples that mean the same in color.
func (p *Profile) FromLookUpTable() (color pixel.Layout, convert func(mgl64.Vec3) [3]uint16) {
	color.Primaries = p.gamut()
	toLinear := p.toLinear(color.Primaries)
	return color, func(rgb mgl64.Vec3) (samples [3]uint16) {
		for c, light := range toLinear(rgb) {
			samples[c] = quantize(pixel.EncodeSRGB(light))
		}
		return samples
	}
}

func (p *Profile) gamut() pixel.Primaries {
	// Most sample values of such a space are not real colours, so they say nothing about its gamut.
	if p.Kind == OtherSpace {
		return pixel.DisplayP3
	}
	for _, primaries := range []pixel.Primaries{pixel.Rec709, pixel.DisplayP3, pixel.AdobeRGB, pixel.Rec2020} {
		if p.liesWithin(primaries) {
			return primaries
		}
	}
	return pixel.ProPhotoRGB
}

func (p *Profile) liesWithin(primaries pixel.Primaries) bool {
	const tolerance = 0.01 // in linear light, for the table's interpolation
	toLinear := p.toLinear(primaries)
	for _, levels := range lattice() {
		if r, g, b := toLinear(unit(levels)).Elem(); min(r, g, b) < -tolerance {
			return false
		}
	}
	return true
}
