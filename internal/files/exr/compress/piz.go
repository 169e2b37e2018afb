package compress

import (
	"image"
	"math/bits"
)

// PIZ treats samples as 16-bit words. It replaces each word by its rank among
// those in use, applies a wavelet to each channel, and Huffman-codes the channels
// one after another. The two halves of a 32-bit sample are transformed apart.
const (
	// With more ranks than this, the wavelet is the wide one.
	narrowRanks = 1 << 14
	// The coded bits of more bytes than this might not be counted in 31 bits.
	largestPIZ = 1 << 27
)

func (d *Decoder) decodePIZ(planes []Plane, stored []byte, b Block) bool {
	if d.wordOfRank == nil {
		d.wordOfRank = new([1 << 16]uint16)
	}
	ranks, stored, ok := readRanks(d.wordOfRank, stored)
	if !ok || len(stored) < 4 || int64(le.Uint32(stored)) > int64(len(stored)-4) {
		return false
	}
	if !d.decodeWords(stored[4:][:le.Uint32(stored)], int(b.Bytes()/2)) {
		return false
	}
	rest := d.words
	for i, plane := range planes {
		size, parts := b.size(i), b.Channels[i].Type.Bytes()/2
		rowWords := parts * size.X
		words := rest[:rowWords*size.Y]
		rest = rest[len(words):]
		if plane == nil || len(words) == 0 {
			continue
		}
		for part := range parts {
			inverseWavelet(words[part:], size, parts, ranks > narrowRanks)
		}
		for y, row := range plane {
			for x, rank := range words[y*rowWords:][:rowWords] {
				le.PutUint16(row[2*x:], d.wordOfRank[rank])
			}
		}
	}
	return true
}

// readRanks reads the bitmap of the words in use, of which only the span from
// the first to the last byte with a bit set is stored. Zero is always in use.
func readRanks(wordOfRank *[1 << 16]uint16, stored []byte) (count int, rest []byte, ok bool) {
	if len(stored) < 4 {
		return 0, nil, false
	}
	first, last, rest := int(le.Uint16(stored)), int(le.Uint16(stored[2:])), stored[4:]
	span := max(last-first+1, 0)
	if last >= len(wordOfRank)/8 || span > len(rest) {
		return 0, nil, false
	}
	count = 1
	for i, set := range rest[:span] {
		for ; set != 0; set &= set - 1 {
			if word := 8*(first+i) + bits.TrailingZeros8(set); word != 0 {
				wordOfRank[count] = uint16(word)
				count++
			}
		}
	}
	// Damaged data must not pick up what an earlier chunk left here.
	clear(wordOfRank[count:])
	return count, rest[span:], true
}

type pizEncoder struct {
	words      []uint16
	rankOfWord [1 << 16]uint16
	huffman    huffmanEncoder
}

func (p *pizEncoder) encode(out []byte, b Block, planes []Plane) []byte {
	p.words = p.words[:0]
	for _, plane := range planes {
		for _, row := range plane {
			for ; len(row) >= 2; row = row[2:] {
				p.words = append(p.words, le.Uint16(row))
			}
		}
	}
	out, ranks := p.appendRanks(out)
	for i, word := range p.words {
		p.words[i] = p.rankOfWord[word]
	}
	rest := p.words
	for i, c := range b.Channels {
		size, parts := b.size(i), c.Type.Bytes()/2
		for part := range min(parts, size.X*size.Y*parts) {
			wavelet(rest[part:], size, parts, ranks > narrowRanks)
		}
		rest = rest[size.X*size.Y*parts:]
	}
	start := len(out) + 4
	out = p.huffman.encode(le.AppendUint32(out, 0), p.words)
	le.PutUint32(out[start-4:], uint32(len(out)-start))
	return out
}

// appendRanks ranks the words, and appends the bitmap that readRanks reads.
func (p *pizEncoder) appendRanks(out []byte) (_ []byte, count int) {
	var bitmap [len(p.rankOfWord) / 8]byte
	for _, word := range p.words {
		bitmap[word/8] |= 1 << (word % 8)
	}
	bitmap[0] &^= 1
	first, last, count := len(bitmap)-1, 0, 1
	for i, set := range bitmap {
		for ; set != 0; set &= set - 1 {
			p.rankOfWord[8*i+bits.TrailingZeros8(set)] = uint16(count)
			first, last, count = min(first, i), i, count+1
		}
	}
	out = le.AppendUint16(le.AppendUint16(out, uint16(first)), uint16(last))
	return append(out, bitmap[min(first, last+1):last+1]...), count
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
			if size.X&half != 0 {
				i := top + rowSpan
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

// wavelet is the transform that inverseWavelet undoes.
func wavelet(v []uint16, size image.Point, xStep int, wide bool) {
	for half := 1; 2*half <= min(size.X, size.Y); half *= 2 {
		right, down := half*xStep, half*xStep*size.X
		// Rows are paired first. One left over has no second step, and nor has a column a first.
		columns, rows := size.X/half, size.Y/half
		for y := range rows {
			for i := y * down; i < y*down+(columns-1)*right; i += 2 * right {
				v[i], v[i+right] = pair(v[i], v[i+right], wide)
			}
		}
		for y := 0; y+1 < rows; y += 2 {
			for i := y * down; i < y*down+columns*right; i += right {
				v[i], v[i+down] = pair(v[i], v[i+down], wide)
			}
		}
	}
}

func pair(a, b uint16, wide bool) (mean, difference uint16) {
	if wide {
		difference = a + 1<<15 - b
		return b + difference>>1, difference
	}
	difference = a - b
	return b + uint16(int16(difference)>>1), difference
}
