// Package imagefile reads still images as an ordinary viewer shows them, and
// writes them. Its errors and warnings are single lines that leave the file's
// name to the caller. Every function is safe for concurrent use.
package imagefile

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/heif"
)

// Format is a file format. The zero value is none of them.
type Format int

// The formats that Decode reads.
const (
	PNG Format = iota + 1
	JPEG
	TIFF
	BMP
	WebP
	GIF
	HEIC
	AVIF
)

// A codec is all that is particular to a format.
type codec struct {
	name       string
	extensions []string
	signatures []string // in which ? stands for any byte

	// read calls source.allow before it makes room for pixels.
	read func(*source) (stored, error)

	write         func(io.Writer, *output) error // nil if the format is only read
	bits          []int                          // of a sample; 32 is a float
	maxSide       int                            // 0 if there is no limit within reach
	compressions  []string                       // the first is the default
	holdsMetadata bool                           // whether it is written with EXIF, XMP and a profile
}

// codecs is indexed by Format.
var codecs = [...]codec{PNG: pngCodec, JPEG: jpegCodec, TIFF: tiffCodec, BMP: bmpCodec, WebP: webpCodec, GIF: gifCodec, HEIC: heicCodec, AVIF: avifCodec}

func (f Format) codec() codec {
	if f < 0 || int(f) >= len(codecs) {
		return codec{}
	}
	return codecs[f]
}

// String returns the format's usual name.
func (f Format) String() string {
	if name := f.codec().name; name != "" {
		return name
	}
	return fmt.Sprintf("Format(%d)", int(f))
}

// Writable reports whether Encode can write the format.
func (f Format) Writable() bool { return f.codec().write != nil }

// Bits lists the depths that are written, of which 32 is a float.
func (f Format) Bits() []int { return f.codec().bits }

// Compressions lists the values of Options.Compression, if the format has a choice.
func (f Format) Compressions() []string { return f.codec().compressions }

// HoldsProfile reports whether the format is written with an ICC profile.
func (f Format) HoldsProfile() bool { return f.codec().holdsMetadata }

// FormatOf returns the format that path's extension names, in any letter case.
func FormatOf(path string) (Format, bool) {
	ext := strings.ToLower(filepath.Ext(path))
	return find(func(c codec) bool { return slices.Contains(c.extensions, ext) })
}

func find(fits func(codec) bool) (Format, bool) {
	at := slices.IndexFunc(codecs[:], fits)
	return Format(max(at, 0)), at > 0
}

// sniff tells the format from a file's first bytes. Two are enough, so that a
// file cut off inside its signature is reported as cut off.
func sniff(head []byte) (Format, bool) {
	if kind, ok := heif.Sniff(head); ok {
		return map[heif.Kind]Format{heif.HEIC: HEIC, heif.AVIF: AVIF}[kind], true
	}
	fits := func(signature string) bool {
		for i := range min(len(head), len(signature)) {
			if signature[i] != '?' && signature[i] != head[i] {
				return false
			}
		}
		return len(head) >= 2
	}
	return find(func(c codec) bool { return slices.ContainsFunc(c.signatures, fits) })
}
