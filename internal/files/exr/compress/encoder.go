package compress

import "github.com/klauspost/compress/zlib"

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
