package compress

import "encoding/binary"

const (
	// Codes up to this long take one look-up, in a table that fits a level 1 cache.
	tableBits = 13
	// The format allows 58, but a code over 45 bits needs more words than a chunk holds.
	longestCode = 56
	// Every 16-bit word, and one more symbol that starts a run.
	symbolCount = 1<<16 + 1

	// Lowest symbol, highest symbol, bytes of the lengths, bits of the words, unused.
	huffmanHeaderBytes = 20
	// In the list of lengths, these stand for unused symbols.
	shortGap = 59 // to 62: 2 to 5 symbols
	longGap  = 63 // 6 symbols more than the next 8 bits say
)

// code is a symbol shifted left by 8, plus its length in bits. Zero is none.
type code uint32

func (c code) symbol() uint32 { return uint32(c >> 8) }
func (c code) length() uint   { return uint(c & 63) }

// huffmanDecoder reads a canonical code, in which the longest codes have the
// lowest values and those of one length are in the order of their symbols.
type huffmanDecoder struct {
	table    [1 << tableBits]code
	lengths  [longestCode + 1]codeRange
	bySymbol []code
	byLength [symbolCount]code
}

// codeRange is the codes of one length.
type codeRange struct {
	first, count uint64
	index        uint64 // of the first in byLength
}

// bitReader reads from the top bit down, and gives zeros past the end. It is
// passed by value so that it stays in registers.
type bitReader struct {
	bits uint64 // the next ones, at the top
	have uint   // how many of them are counted
	next uint   // the first byte not counted
}

// filled has at least longestCode bits.
func (r bitReader) filled(data []byte) bitReader {
	var word uint64
	if r.next+8 <= uint(len(data)) {
		word = binary.BigEndian.Uint64(data[r.next:])
	} else {
		for i := r.next; i < uint(len(data)); i++ {
			word |= uint64(data[i]) << (56 - 8*(i-r.next))
		}
	}
	whole := (63 - r.have) / 8
	return bitReader{r.bits | word>>r.have, r.have + 8*whole, r.next + whole}
}

func (r bitReader) skip(n uint) bitReader {
	return bitReader{r.bits << n, r.have - n, r.next}
}

func (r bitReader) read(data []byte, n uint) (uint32, bitReader) {
	if r.have < n {
		r = r.filled(data)
	}
	return uint32(r.bits >> (64 - n)), r.skip(n)
}

func (r bitReader) consumed() uint64 {
	return 8*uint64(r.next) - uint64(r.have)
}

// decode reports whether data is valid and holds exactly len(out) words.
func (h *huffmanDecoder) decode(out []uint16, data []byte) bool {
	if len(data) < huffmanHeaderBytes {
		return false
	}
	lowest, highest, bitCount := le.Uint32(data), le.Uint32(data[4:]), uint64(le.Uint32(data[12:]))
	if lowest > highest || highest >= symbolCount {
		return false
	}
	data, ok := h.readLengths(data[huffmanHeaderBytes:], lowest, highest)
	return ok && bitCount <= 8*uint64(len(data)) && h.assignCodes() && h.readWords(out, data, bitCount, highest)
}

// readLengths reads six bits a symbol, where the top values are runs of unused ones.
func (h *huffmanDecoder) readLengths(data []byte, lowest, highest uint32) (rest []byte, ok bool) {
	h.bySymbol = h.bySymbol[:0]
	var r bitReader
	symbol := lowest
	for symbol <= highest && r.consumed() < 8*uint64(len(data)) {
		var v uint32
		v, r = r.read(data, 6)
		switch {
		case v == longGap:
			v, r = r.read(data, 8)
			symbol += v + 6
		case v >= shortGap:
			symbol += v - shortGap + 2
		case v > longestCode:
			return nil, false
		default:
			if v > 0 {
				h.bySymbol = append(h.bySymbol, code(symbol<<8|v))
			}
			symbol++
		}
	}
	used := (r.consumed() + 7) / 8
	if symbol != highest+1 || used > uint64(len(data)) {
		return nil, false
	}
	return data[used:], true
}

func (h *huffmanDecoder) assignCodes() bool {
	clear(h.lengths[:])
	clear(h.table[:])
	for _, c := range h.bySymbol {
		h.lengths[c.length()].count++
	}
	var first, index uint64
	for length := longestCode; length > 0; length-- {
		span := &h.lengths[length]
		if first+span.count > 1<<length {
			return false
		}
		span.first, span.index = first, index
		first, index = (first+span.count)/2, index+span.count
	}
	var assigned [longestCode + 1]uint64
	for _, c := range h.bySymbol {
		length := c.length()
		span, nth := &h.lengths[length], assigned[length]
		assigned[length]++
		if length > tableBits {
			h.byLength[span.index+nth] = c
			continue
		}
		spare := tableBits - length
		entries := h.table[(span.first+nth)<<spare:][:1<<spare]
		for i := range entries {
			entries[i] = c
		}
	}
	return true
}

func (h *huffmanDecoder) longCode(bits uint64) code {
	for length := tableBits + 1; length <= longestCode; length++ {
		span := &h.lengths[length]
		if nth := bits>>(64-length) - span.first; nth < span.count {
			return h.byLength[span.index+nth]
		}
	}
	return 0
}

// readWords treats runSymbol as: repeat the last word as often as 8 more bits say.
func (h *huffmanDecoder) readWords(out []uint16, data []byte, bitCount uint64, runSymbol uint32) bool {
	var r bitReader
	for at := 0; at < len(out); {
		if r.have < tableBits {
			r = r.filled(data)
		}
		c := h.table[r.bits>>(64-tableBits)]
		if c == 0 {
			r = r.filled(data)
			if c = h.longCode(r.bits); c == 0 {
				return false
			}
		}
		r = r.skip(c.length())
		if c.symbol() != runSymbol {
			out[at] = uint16(c.symbol())
			at++
			continue
		}
		var count uint32
		count, r = r.read(data, 8)
		// The zeros past the end could otherwise be empty runs for ever.
		if at == 0 || int(count) > len(out)-at || r.consumed() > bitCount {
			return false
		}
		run, word := out[at:][:count], out[at-1]
		for i := range run {
			run[i] = word
		}
		at += len(run)
	}
	return r.consumed() == bitCount
}
