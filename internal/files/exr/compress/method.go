// Package compress compresses and decompresses the chunks of an OpenEXR file. It
// knows nothing of headers, parts or layers.
package compress

import "fmt"

// Method is a compression, by its number in a header.
type Method uint8

// The methods that a Decoder reads. An Encoder writes those up to PIZ, which are lossless.
const (
	None Method = iota
	RLE
	ZIPS
	ZIP
	PIZ
	PXR24
	B44
	B44A
	DWAA
	DWAB
)

const (
	runRatio     = 64   // 128 bytes from 2
	deflateRatio = 1032 // 258 bytes from 2 bits
	huffmanRatio = 454  // 510 bytes from 9 bits
)

var methods = [...]struct {
	name      string
	lines     int
	bestRatio int64
}{
	None:  {"NONE", 1, 1},
	RLE:   {"RLE", 1, runRatio},
	ZIPS:  {"ZIPS", 1, deflateRatio},
	ZIP:   {"ZIP", 16, deflateRatio},
	PIZ:   {"PIZ", 32, huffmanRatio},
	PXR24: {"PXR24", 16, deflateRatio * 4 / 3},
	// The two differ only in whether the writer looks for flat cells: 32 bytes from 3.
	B44:  {"B44", 32, 11},
	B44A: {"B44A", 32, 11},
	// Runs are deflated, and so is a flat cell of 64 floats, which takes two words.
	DWAA:     {"DWAA", 32, runRatio * deflateRatio},
	DWAB:     {"DWAB", 256, runRatio * deflateRatio},
	DWAB + 1: {name: "HTJ2K256"},
	DWAB + 2: {name: "HTJ2K32"},
}

// String returns the method's name, also for some that are not Readable.
func (m Method) String() string {
	if int(m) < len(methods) {
		return methods[m].name
	}
	return fmt.Sprintf("unknown (number %d)", uint8(m))
}

// Readable reports whether a Decoder knows the method. Lines and CanHold need that.
func (m Method) Readable() bool { return m <= DWAB }

// Lines is the number of scanlines in a whole chunk.
func (m Method) Lines() int { return methods[m].lines }

// CanHold reports whether any valid chunk of the stored size has raw bytes of samples.
func (m Method) CanHold(stored, raw int64) bool {
	return stored*methods[m].bestRatio >= raw && (m != None || stored == raw)
}
