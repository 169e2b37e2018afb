package compress

import "math/bits"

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
