// Package imagefile reads still images into frames, as an ordinary viewer shows them, and writes them.
// Its errors and warnings are single lines that leave the file's name to the caller. Every function is
// safe for concurrent use.
package imagefile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr"
	"github.com/vkfx/vkfx/internal/files/heif"
	"github.com/vkfx/vkfx/internal/files/pfm"
	"github.com/vkfx/vkfx/internal/files/png"
	"github.com/vkfx/vkfx/internal/files/radiance"
	"github.com/vkfx/vkfx/internal/files/tiff"
)

// Format is a file format, by its usual name.
type Format string

// The formats. A new one needs a constant only if other code names it.
const (
	PNG      Format = "PNG"
	JPEG     Format = "JPEG"
	TIFF     Format = "TIFF"
	BMP      Format = "BMP"
	WebP     Format = "WebP"
	GIF      Format = "GIF"
	HEIC     Format = "HEIC"
	AVIF     Format = "AVIF"
	EXR      Format = "EXR"
	Radiance Format = "Radiance"
	PFM      Format = "PFM"
)

// A formatInfo is all that is particular to a format.
type formatInfo struct {
	name       Format
	extensions []string               // the first is the usual one
	sniff      func(head []byte) bool // tells it from a file's first bytes

	decode func(*codec.Source) (*codec.Picture, error) // checks the size before it allocates pixels
	encode func(*codec.Writer, *codec.Output) error    // nil if the format is only read

	// What the encoder supports.
	bits         []int // of a sample; 32 is a float, and so is 16 if floatOnly
	floatOnly    bool
	maxSide      int // 0 if it holds any frame
	compressions []string
	metadata     bool // EXIF, XMP and an ICC profile
}

var formats = []formatInfo{{
	name: PNG, extensions: []string{".png", ".apng"}, sniff: magic(png.Signature),
	decode: png.Decode, encode: png.Encode,
	bits: []int{8, 16}, compressions: png.Compressions, metadata: true,
}, {
	name: JPEG, extensions: []string{".jpg", ".jpeg", ".jpe", ".jfif"}, sniff: magic("\xff\xd8\xff"),
	decode: decodeJPEG, encode: encodeJPEG,
	bits: []int{8}, metadata: true,
}, {
	name: TIFF, extensions: []string{".tif", ".tiff"}, sniff: magic("II*\x00", "MM\x00*", "II+\x00", "MM\x00+"),
	decode: tiff.Decode, encode: tiff.Encode,
	bits: []int{8, 16, 32}, compressions: tiff.Compressions, metadata: true,
}, {
	name: BMP, extensions: []string{".bmp"}, sniff: magic("BM_____________\x00\x00\x00"),
	decode: decodeBMP, encode: encodeBMP,
	bits: []int{8},
}, {
	name: WebP, extensions: []string{".webp"}, sniff: magic("RIFF____WEBP"),
	decode: decodeWebP, encode: encodeWebP,
	bits: []int{8}, maxSide: 1<<14 - 1, metadata: true,
}, {
	name: GIF, extensions: []string{".gif"}, sniff: magic("GIF87a", "GIF89a"), decode: decodeGIF,
}, {
	name: HEIC, extensions: []string{".heic", ".heif", ".hif"}, sniff: heif.IsHEIC, decode: heif.Decode,
}, {
	name: AVIF, extensions: []string{".avif"}, sniff: heif.IsAVIF, decode: heif.Decode,
}, {
	name: EXR, extensions: []string{".exr"}, sniff: magic(exr.Magic),
	decode: exr.Decode, encode: exr.Encode,
	bits: []int{16, 32}, floatOnly: true, compressions: exr.Compressions,
}, {
	name: Radiance, extensions: []string{".hdr", ".rgbe"}, sniff: magic("#?"),
	decode: radiance.Decode, encode: radiance.Encode,
	bits: []int{32}, floatOnly: true,
}, {
	name: PFM, extensions: []string{".pfm"}, sniff: pfm.Sniff,
	decode: pfm.Decode, encode: pfm.Encode,
	bits: []int{32}, floatOnly: true,
}}

// magic sniffs for signatures, in which _ stands for any byte. Two bytes are enough, so that a
// file that is cut off inside its signature is reported as cut off.
func magic(signatures ...string) func(head []byte) bool {
	return func(head []byte) bool {
		return len(head) >= 2 && slices.ContainsFunc(signatures, func(signature string) bool {
			for i := range min(len(head), len(signature)) {
				if signature[i] != '_' && signature[i] != head[i] {
					return false
				}
			}
			return true
		})
	}
}

// find returns the first row that matches, or a zero one.
func find(matches func(formatInfo) bool) formatInfo {
	if at := slices.IndexFunc(formats, matches); at >= 0 {
		return formats[at]
	}
	return formatInfo{}
}

func (f Format) info() formatInfo { return find(func(row formatInfo) bool { return row.name == f }) }

// FormatOf returns the format that path's extension names, in any letter case.
func FormatOf(path string) (Format, bool) {
	ext := strings.ToLower(filepath.Ext(path))
	name := find(func(row formatInfo) bool { return slices.Contains(row.extensions, ext) }).name
	return name, name != ""
}

// Writable reports whether Encode can write the format.
func (f Format) Writable() bool { return f.info().encode != nil }

// Bits lists the depths that are written.
func (f Format) Bits() []int { return f.info().bits }

// Holds reports whether the format is written with a depth.
func (f Format) Holds(bits int) bool { return slices.Contains(f.Bits(), bits) }

// FloatOnly reports whether the format holds linear light in floats, and never integers.
func (f Format) FloatOnly() bool { return f.info().floatOnly }

// Compressions lists the values of codec.Output.Compression, if the format has a choice.
func (f Format) Compressions() []string { return f.info().compressions }

// HoldsProfile reports whether the format is written with an ICC profile.
func (f Format) HoldsProfile() bool { return f.info().metadata }

// WritableExtensions lists the usual extension of each format that is written, for a message.
func WritableExtensions() string {
	var extensions []string
	for _, row := range formats {
		if row.encode != nil {
			extensions = append(extensions, row.extensions[0])
		}
	}
	return joined(extensions, "or")
}

// joined puts commas between items, and a conjunction before the last.
func joined[T ~string](items []T, conjunction string) string {
	text := string(items[0])
	for i, item := range items[1:] {
		separator := ", "
		if i == len(items)-2 {
			separator = " " + conjunction + " "
		}
		text += separator + string(item)
	}
	return text
}
