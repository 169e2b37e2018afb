package compress

import "fmt"

// Encoder keeps its buffers from chunk to chunk, so each goroutine needs its
// own. The zero value is ready to use.
type Encoder struct {
	raw, deltas, stored []byte
	deflater            deflater
	piz                 *pizEncoder
}

// Encode returns the chunk for a plane of each channel. It is valid until the next call.
func (e *Encoder) Encode(m Method, b Block, planes []Plane) (_ []byte, err error) {
	e.raw = e.raw[:0]
	for i, y := range b.rows() {
		e.raw = append(e.raw, planes[i][y]...)
	}
	if m == None || len(e.raw) == 0 {
		return e.raw, nil
	}
	switch m {
	case RLE:
		e.stored = appendRuns(e.stored[:0], e.asDeltas())
	case ZIPS, ZIP:
		e.stored, err = e.deflater.deflate(e.stored[:0], e.asDeltas())
	case PIZ:
		if len(e.raw) > largestPIZ {
			return e.raw, nil
		}
		if e.piz == nil {
			e.piz = new(pizEncoder)
		}
		e.stored = e.piz.encode(e.stored[:0], b, planes)
	default:
		err = fmt.Errorf("%v compression can't be written", m)
	}
	if len(e.stored) >= len(e.raw) {
		return e.raw, err
	}
	return e.stored, err
}

func (e *Encoder) asDeltas() []byte {
	e.deltas = resized(e.deltas, len(e.raw))
	toDeltas(e.deltas, e.raw)
	return e.deltas
}
