// Package hdrfile reads and writes OpenEXR, Radiance and PFM images. It does no
// colour conversion, and leaves EXR's alpha premultiplied. Its errors and
// warnings are single lines that leave the file's name to the caller. Every
// function is safe for concurrent use.
package hdrfile

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vkfx/vkfx/internal/files/hdrfile/exr"
)

// Format is a file format. The zero value is none of them.
type Format uint8

// The formats that Decode reads and Encode writes.
const (
	EXR Format = iota + 1
	Radiance
	PFM
)

// String returns the format's usual name.
func (f Format) String() string {
	switch f {
	case EXR:
		return "EXR"
	case Radiance:
		return "Radiance"
	case PFM:
		return "PFM"
	}
	return fmt.Sprintf("Format(%d)", uint8(f))
}

// FormatOf returns the format that path's extension names, in any letter case.
func FormatOf(path string) (Format, bool) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".exr":
		return EXR, true
	case ".hdr", ".rgbe":
		return Radiance, true
	case ".pfm":
		return PFM, true
	}
	return 0, false
}

const (
	// The writing program's name follows; it is usually RADIANCE or RGBE.
	radianceMagic = "#?"
	pfmColorMagic = "PF"
	pfmGrayMagic  = "Pf"

	longestMagic = len(exr.Magic)
)

// Sniff tells the format from a file's first bytes, of which it needs four.
func Sniff(head []byte) (Format, bool) {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case starts(exr.Magic):
		return EXR, true
	case starts(radianceMagic):
		return Radiance, true
	case (starts(pfmColorMagic) || starts(pfmGrayMagic)) && len(head) > 2 && isSpace(head[2]):
		return PFM, true
	}
	return 0, false
}

// cutOffInMagic reports the format whose signature the whole file is the start of.
func cutOffInMagic(file string) (Format, bool) {
	switch {
	case len(file) <= len(exr.Magic) && exr.Magic[:len(file)] == file:
		return EXR, true
	case strings.HasPrefix(radianceMagic, file):
		return Radiance, true
	case strings.HasPrefix(pfmColorMagic, file), strings.HasPrefix(pfmGrayMagic, file):
		return PFM, true
	}
	return 0, false
}

func isSpace(b byte) bool {
	return b == ' ' || b == '\t' || b == '\n' || b == '\r'
}
