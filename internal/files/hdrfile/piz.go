package hdrfile

import (
	"image"
	"math/bits"
)

// pizDecoder undoes PIZ, which treats samples as 16-bit words. It replaces each
// word by its rank among those in use, applies a wavelet to each channel, and
// Huffman-codes the channels one after another.
type pizDecoder struct {
	wordOfRank [1 << 16]uint16
	huffman    huffmanDecoder
	words      []uint16
}

// decode fills in the wanted channels of raw, which is the lines of a chunk.
func (p *pizDecoder) decode(raw, stored []byte, size image.Point, wanted []*exrChannel) bool {
	ranks, stored, ok := p.readRanks(stored)
	if !ok || len(stored) < 4 || int64(le.Uint32(stored)) > int64(len(stored)-4) {
		return false
	}
	p.words = resized(p.words, len(raw)/2)
	if !p.huffman.decode(p.words, stored[4:][:le.Uint32(stored)]) {
		return false
	}
	lineBytes := len(raw) / size.Y
	for _, c := range wanted {
		// The two halves of a 32-bit sample are transformed apart.
		parts := c.kind.bytes() / 2
		rowWords := parts * size.X
		plane := p.words[c.before/2*size.X*size.Y:][:rowWords*size.Y]
		for part := range parts {
			inverseWavelet(plane[part:], size, parts, ranks > 1<<14)
		}
		for y := range size.Y {
			line := raw[y*lineBytes+c.before*size.X:]
			for i, rank := range plane[y*rowWords:][:rowWords] {
				le.PutUint16(line[2*i:], p.wordOfRank[rank])
			}
		}
	}
	return true
}

// readRanks reads the bitmap of the words in use, of which only the span from
// the first to the last byte with a bit set is stored. Zero is always in use.
func (p *pizDecoder) readRanks(stored []byte) (count int, rest []byte, ok bool) {
	if len(stored) < 4 {
		return 0, nil, false
	}
	first, last, rest := int(le.Uint16(stored)), int(le.Uint16(stored[2:])), stored[4:]
	span := max(last-first+1, 0)
	if last >= len(p.wordOfRank)/8 || span > len(rest) {
		return 0, nil, false
	}
	count = 1
	for i, set := range rest[:span] {
		for ; set != 0; set &= set - 1 {
			if word := 8*(first+i) + bits.TrailingZeros8(set); word != 0 {
				p.wordOfRank[count] = uint16(word)
				count++
			}
		}
	}
	// Damaged data must not pick up what an earlier chunk left here.
	clear(p.wordOfRank[count:])
	return count, rest[span:], true
}

// inverseWavelet undoes a Haar transform in place, from the coarsest level down,
// on a plane whose neighbours in a row are xStep words apart.
func inverseWavelet(v []uint16, size image.Point, xStep int, wide bool) {
	for cell := 1 << (bits.Len(uint(min(size.X, size.Y))) - 1); cell >= 2; cell /= 2 {
		half := cell / 2
		right, down := half*xStep, half*xStep*size.X
		rowSpan := size.X / cell * 2 * right
		top := 0
		for range size.Y / cell {
			for i := top; i < top+rowSpan; i += 2 * right {
				a, c := unpair(v[i], v[i+down], wide)
				b, d := unpair(v[i+right], v[i+down+right], wide)
				v[i], v[i+right] = unpair(a, b, wide)
				v[i+down], v[i+down+right] = unpair(c, d, wide)
			}
			// A column or row left over is paired in the one direction it can be.
			if i := top + rowSpan; size.X&half != 0 {
				v[i], v[i+down] = unpair(v[i], v[i+down], wide)
			}
			top += 2 * down
		}
		if size.Y&half != 0 {
			for i := top; i < top+rowSpan; i += 2 * right {
				v[i], v[i+right] = unpair(v[i], v[i+right], wide)
			}
		}
	}
}

// unpair recovers two words from their mean and difference. Ranks of up to 14
// bits use signed arithmetic; wide ones use offset arithmetic modulo 2^16.
func unpair(mean, difference uint16, wide bool) (a, b uint16) {
	if wide {
		b = mean - difference>>1
		return b + difference - 1<<15, b
	}
	b = mean - uint16(int16(difference)>>1)
	return b + difference, b
}
