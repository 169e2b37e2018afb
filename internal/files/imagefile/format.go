// Package imagefile reads still images as an ordinary viewer shows them, and
// writes them. Its errors and warnings are single lines that leave the file's
// name to the caller. Every function is safe for concurrent use.
package imagefile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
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
)

// formats is indexed by Format. In a signature, ? stands for any byte.
var formats = [...]struct {
	name       string
	extensions []string
	signatures []string
}{
	PNG:  {"PNG", []string{".png", ".apng"}, []string{"\x89PNG\r\n\x1a\n"}},
	JPEG: {"JPEG", []string{".jpg", ".jpeg", ".jpe", ".jfif"}, []string{"\xff\xd8\xff"}},
	TIFF: {"TIFF", []string{".tif", ".tiff"}, []string{"II*\x00", "MM\x00*"}},
	BMP:  {"BMP", []string{".bmp"}, []string{"BM?????????????\x00\x00\x00"}},
	WebP: {"WebP", []string{".webp"}, []string{"RIFF????WEBP"}},
	GIF:  {"GIF", []string{".gif"}, []string{"GIF87a", "GIF89a"}},
}

const longestSignature = 18

// String returns the format's usual name.
func (f Format) String() string {
	if f < PNG || f > GIF {
		return fmt.Sprintf("Format(%d)", int(f))
	}
	return formats[f].name
}

// Writable reports whether Encode can write the format.
func (f Format) Writable() bool {
	return f == PNG || f == JPEG || f == TIFF || f == BMP
}

// FormatOf returns the format that path's extension names, in any letter case.
func FormatOf(path string) (Format, bool) {
	ext := strings.ToLower(filepath.Ext(path))
	for f := PNG; f <= GIF; f++ {
		if slices.Contains(formats[f].extensions, ext) {
			return f, true
		}
	}
	return 0, false
}

// sniff tells the format from a file's first bytes. Two are enough, so that a
// file cut off inside its signature is reported as cut off.
func sniff(head []byte) (Format, bool) {
	fits := func(signature string) bool {
		for i := range min(len(head), len(signature)) {
			if signature[i] != '?' && signature[i] != head[i] {
				return false
			}
		}
		return len(head) >= 2
	}
	for f := PNG; f <= GIF; f++ {
		if slices.ContainsFunc(formats[f].signatures, fits) {
			return f, true
		}
	}
	return 0, false
}
