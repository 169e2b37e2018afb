package compress

import (
	"bytes"
	"io"
)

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
		return d.decodeDeltas(m, stored, b, wanted)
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

func (d *Decoder) decodeDeltas(m Method, stored []byte, b Block, wanted []bool) ([]Plane, bool) {
	size := int(b.Bytes())
	d.deltas, d.raw = resized(d.deltas, size), resized(d.raw, size)
	if m == RLE && !expandRuns(d.deltas, stored) || m != RLE && !d.inflate(stored, size) {
		return nil, false
	}
	fromDeltas(d.raw, d.deltas)
	return d.planes.within(d.raw, b, wanted), true
}

// decodeWords leaves count words of Huffman-coded data in d.words.
func (d *Decoder) decodeWords(data []byte, count int) bool {
	if d.huffman == nil {
		d.huffman = new(huffmanDecoder)
	}
	d.words = resized(d.words, count)
	return d.huffman.decode(d.words, data)
}
