// Package heif reads HEIC and AVIF pictures through the system's libheif, which it
// loads on first use. Every function is safe for concurrent use.
package heif

import (
	"encoding/binary"
	"io"
	"slices"
)

// HeadSize is enough of a file's start to tell its brands.
const HeadSize = 64

// hasBrand looks at the major brand and then the compatible ones, as far as head goes.
func hasBrand(head []byte, names ...string) bool {
	const major, compatible = 8, 16
	if len(head) < major+4 || string(head[4:major]) != "ftyp" {
		return false
	}
	isNamed := func(at int) bool { return slices.Contains(names, string(head[at:][:4])) }
	end := int(min(binary.BigEndian.Uint32(head), uint32(min(len(head), HeadSize))))
	for at := compatible; at+4 <= end; at += 4 {
		if isNamed(at) {
			return true
		}
	}
	return isNamed(major)
}

// IsAVIF reports whether a file starts as an AVIF does.
func IsAVIF(head []byte) bool { return hasBrand(head, "avif", "avis") }

// IsHEIC reports whether a file starts as any other HEIF does.
func IsHEIC(head []byte) bool {
	return !IsAVIF(head) && hasBrand(head, "heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "msf1")
}

// IsSequence reports whether a file starts as an animated AVIF does.
func IsSequence(head []byte) bool { return hasBrand(head, "avis") }

// checkWhole gives io.ErrUnexpectedEOF if the file ends before its picture does, which
// some versions of libheif would decode as far as it goes.
func checkWhole(file []byte) error {
	const toTheEnd, inNextWord = 0, 1
	described := false
	for len(file) >= 8 {
		size, name := uint64(binary.BigEndian.Uint32(file)), string(file[4:8])
		if size == inNextWord && len(file) >= 16 {
			size = binary.BigEndian.Uint64(file[8:])
		}
		if size == toTheEnd {
			return nil
		}
		if size < 8 || size > uint64(len(file)) {
			// Some phones append data that is no box.
			if name == "mdat" || name == "meta" {
				return io.ErrUnexpectedEOF
			}
			break
		}
		described, file = described || name == "meta" || name == "moov", file[size:]
	}
	if !described {
		return io.ErrUnexpectedEOF
	}
	return nil
}
