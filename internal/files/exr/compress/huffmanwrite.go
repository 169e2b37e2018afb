package compress

import "slices"

// huffmanEncoder writes what huffmanDecoder reads.
type huffmanEncoder struct {
	counts  [symbolCount]uint32
	lengths [symbolCount]uint8
	codes   [symbolCount]uint64
	leaves  []uint64 // a count above each symbol in use, to sort by
	nodes   []treeNode
}

type treeNode struct {
	weight uint32
	parent uint32
	depth  uint8
}

// bitWriter fills bytes from the top bit down.
type bitWriter struct {
	out  []byte
	bits uint64 // those not yet in out, at the bottom
	have uint8
}

// write takes up to longestCode bits.
func (w *bitWriter) write(value uint64, n uint8) {
	w.bits, w.have = w.bits<<n|value, w.have+n
	for w.have >= 8 {
		w.have -= 8
		w.out = append(w.out, byte(w.bits>>w.have))
	}
}

// pad ends the last byte, and returns the bits in out without the padding.
func (w *bitWriter) pad() int {
	count := 8*len(w.out) + int(w.have)
	w.write(0, -w.have%8)
	return count
}

// encode appends at least one word to out.
func (h *huffmanEncoder) encode(out []byte, words []uint16) []byte {
	lowest, runSymbol := int(slices.Min(words)), int(slices.Max(words))+1
	clear(h.counts[lowest:runSymbol])
	for _, word := range words {
		h.counts[word]++
	}
	h.counts[runSymbol] = 1
	h.findLengths(lowest, runSymbol)
	h.assignCodes(lowest, runSymbol)

	start := len(out)
	w := bitWriter{out: append(out, make([]byte, huffmanHeaderBytes)...)}
	writeLengths(&w, h.lengths[lowest:runSymbol+1])
	w.pad()
	wordsStart := len(w.out)
	h.writeWords(&w, words, runSymbol)
	bitCount := w.pad() - 8*wordsStart
	for i, field := range []int{lowest, runSymbol, wordsStart - start - huffmanHeaderBytes, bitCount} {
		le.PutUint32(w.out[start+4*i:], uint32(field))
	}
	return w.out
}

// findLengths builds Huffman's tree. The sorted leaves and the branches, which
// are made in order of weight, are two queues with the lightest node at the front of one.
func (h *huffmanEncoder) findLengths(lowest, highest int) {
	h.leaves, h.nodes = h.leaves[:0], h.nodes[:0]
	for symbol := lowest; symbol <= highest; symbol++ {
		h.lengths[symbol] = 0
		if h.counts[symbol] > 0 {
			h.leaves = append(h.leaves, uint64(h.counts[symbol])<<32|uint64(symbol))
		}
	}
	slices.Sort(h.leaves)
	for _, leaf := range h.leaves {
		h.nodes = append(h.nodes, treeNode{weight: uint32(leaf >> 32)})
	}
	leaf, branch := 0, len(h.leaves)
	for range len(h.leaves) - 1 {
		var joined treeNode
		for range 2 {
			next := &branch
			if leaf < len(h.leaves) && (branch == len(h.nodes) || h.nodes[leaf].weight <= h.nodes[branch].weight) {
				next = &leaf
			}
			h.nodes[*next].parent = uint32(len(h.nodes))
			joined.weight += h.nodes[*next].weight
			*next++
		}
		h.nodes = append(h.nodes, joined)
	}
	for i := len(h.nodes) - 2; i >= 0; i-- {
		h.nodes[i].depth = h.nodes[h.nodes[i].parent].depth + 1
	}
	for i, leaf := range h.leaves {
		h.lengths[uint32(leaf)] = h.nodes[i].depth
	}
}

func (h *huffmanEncoder) assignCodes(lowest, highest int) {
	var next [longestCode + 1]uint64
	for _, length := range h.lengths[lowest : highest+1] {
		next[length]++
	}
	var first uint64
	for length := longestCode; length > 0; length-- {
		next[length], first = first, (first+next[length])/2
	}
	for symbol := lowest; symbol <= highest; symbol++ {
		h.codes[symbol] = next[h.lengths[symbol]]
		next[h.lengths[symbol]]++
	}
}

func writeLengths(w *bitWriter, lengths []uint8) {
	for len(lengths) > 0 {
		gap := 1
		if lengths[0] == 0 {
			gap = runLength(lengths, 6+255)
		}
		switch {
		case gap >= 6:
			w.write(uint64(longGap<<8|(gap-6)), 6+8)
		case gap >= 2:
			w.write(uint64(shortGap+gap-2), 6)
		default:
			w.write(uint64(lengths[0]), 6)
		}
		lengths = lengths[gap:]
	}
}

func (h *huffmanEncoder) writeWords(w *bitWriter, words []uint16, runSymbol int) {
	for len(words) > 0 {
		code, length, repeats := h.codes[words[0]], h.lengths[words[0]], runLength(words, 1+255)-1
		words = words[1+repeats:]
		w.write(code, length)
		if repeats*int(length) > int(h.lengths[runSymbol])+8 {
			w.write(h.codes[runSymbol], h.lengths[runSymbol])
			w.write(uint64(repeats), 8)
			continue
		}
		for range repeats {
			w.write(code, length)
		}
	}
}
