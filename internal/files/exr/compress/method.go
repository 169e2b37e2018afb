// Package compress compresses and decompresses the chunks of an OpenEXR file. It
// knows nothing of headers, parts or layers.
package compress

import (
	"bytes"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"
)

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

// Decoder keeps its buffers from chunk to chunk, so each goroutine needs its
// own. The zero value is ready to use.
type Decoder struct {
	planes      Planes
	deltas, raw []byte
	words       []uint16
	stored      bytes.Reader
	zlib        io.Reader // reads stored
	huffman     *huffmanDecoder
	wordOfRank  *[1 << 16]uint16
}

// Decode returns a plane for each wanted channel, or false if stored is not a
// valid chunk. The planes are valid until stored changes or Decode is called again.
func (d *Decoder) Decode(m Method, stored []byte, b Block, wanted []bool) ([]Plane, bool) {
	size := b.Bytes()
	switch {
	case !m.Readable() || !m.CanHold(int64(len(stored)), size):
		return nil, false
	case int64(len(stored)) == size:
		// A chunk that compression would not shrink is stored as it is.
		return d.planes.within(stored, b, wanted), true
	case m <= ZIP:
		d.deltas, d.raw = resized(d.deltas, int(size)), resized(d.raw, int(size))
		if m == RLE && !expandRuns(d.deltas, stored) || m != RLE && !d.inflate(stored, int(size)) {
			return nil, false
		}
		fromDeltas(d.raw, d.deltas)
		return d.planes.within(d.raw, b, wanted), true
	}
	planes := d.planes.For(b, wanted)
	var ok bool
	switch m {
	case PIZ:
		ok = d.decodePIZ(planes, stored, b)
	case PXR24:
		ok = d.decodePXR24(planes, stored, b)
	case B44, B44A:
		ok = decodeB44(planes, stored, b)
	default:
		ok = d.decodeDWA(planes, stored, b)
	}
	return planes, ok
}

// decodeWords leaves count words of Huffman-coded data in d.words.
func (d *Decoder) decodeWords(data []byte, count int) bool {
	if d.huffman == nil {
		d.huffman = new(huffmanDecoder)
	}
	d.words = resized(d.words, count)
	return d.huffman.decode(d.words, data)
}

// Encoder keeps its buffers from chunk to chunk, so each goroutine needs its
// own. The zero value is ready to use.
type Encoder struct {
	raw, deltas, stored []byte
	zlib                *zlib.Writer
	piz                 *pizEncoder
}

// Encode returns the chunk for a plane of each channel, in a method up to PIZ. It is valid until the next call.
func (e *Encoder) Encode(m Method, b Block, planes []Plane) []byte {
	e.raw = e.raw[:0]
	for i, y := range b.rows() {
		e.raw = append(e.raw, planes[i][y]...)
	}
	switch {
	case m == None, len(e.raw) == 0, m == PIZ && len(e.raw) > largestPIZ:
		return e.raw
	case m == RLE:
		e.stored = appendRuns(e.stored[:0], e.asDeltas())
	case m == PIZ:
		if e.piz == nil {
			e.piz = new(pizEncoder)
		}
		e.stored = e.piz.encode(e.stored[:0], b, planes)
	default:
		e.stored = e.deflate(e.stored[:0], e.asDeltas())
	}
	if len(e.stored) >= len(e.raw) {
		return e.raw
	}
	return e.stored
}

func (e *Encoder) asDeltas() []byte {
	e.deltas = resized(e.deltas, len(e.raw))
	toDeltas(e.deltas, e.raw)
	return e.deltas
}
