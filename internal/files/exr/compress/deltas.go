package compress

// This is the predictor of RLE and ZIP. They code the even bytes and then the odd ones,
// each but the first as its difference from the one before plus deltaBias. Lengths are always even.
const deltaBias = 128

// The loops take eight bytes at a time, as the lanes of a uint64.
const (
	topBits   = 0x8080808080808080 // deltaBias in every byte
	evenBytes = 0x00ff00ff00ff00ff
	evenWords = 0x0000ffff0000ffff
	// A product with this has in each 16-bit lane the sum of the lanes up to it.
	runningSum = 0x0001000100010001
)

func fromDeltas(raw, deltas []byte) {
	evens, odds := deltas[:len(raw)/2], deltas[len(raw)/2:]
	even, odd := uint64(deltaBias), uint64(lastValue(evens))
	for len(raw) >= 8 && len(evens) >= 4 && len(odds) >= 4 {
		low := (spreadBytes(le.Uint32(evens)^(topBits>>32)) + even) * runningSum & evenBytes
		high := (spreadBytes(le.Uint32(odds)^(topBits>>32)) + odd) * runningSum & evenBytes
		le.PutUint64(raw, low|high<<8)
		even, odd = low>>48, high>>48
		raw, evens, odds = raw[8:], evens[4:], odds[4:]
	}
	for i := range evens {
		even, odd = even+uint64(evens[i]-deltaBias), odd+uint64(odds[i]-deltaBias)
		raw[2*i], raw[2*i+1] = byte(even), byte(odd)
	}
}

// lastValue is the byte that some deltas from the start of a chunk end on.
func lastValue(deltas []byte) byte {
	var sums uint64
	for ; len(deltas) >= 8; deltas = deltas[8:] {
		word := le.Uint64(deltas) // eight biases add up to a multiple of 256
		sums = (sums + word&evenBytes + word>>8&evenBytes) & evenBytes
	}
	value := byte(sums*runningSum>>48) + deltaBias
	for _, delta := range deltas {
		value += delta - deltaBias
	}
	return value
}

func toDeltas(deltas, raw []byte) {
	if len(raw) == 0 {
		return
	}
	evens, odds := deltas[:len(raw)/2], deltas[len(raw)/2:]
	before := deltaBias | uint64(raw[len(raw)-2])<<8
	for len(raw) >= 8 && len(evens) >= 4 && len(odds) >= 4 {
		word := le.Uint64(raw)
		previous := word<<16 | before
		// With its top bit set, no byte borrows from the next.
		differences := ((word | topBits) - previous&^topBits) ^ (word^previous)&topBits
		le.PutUint32(evens, packBytes(differences))
		le.PutUint32(odds, packBytes(differences>>8))
		before = word >> 48
		raw, evens, odds = raw[8:], evens[4:], odds[4:]
	}
	for i := range evens {
		evens[i], odds[i] = raw[2*i]-byte(before)+deltaBias, raw[2*i+1]-byte(before>>8)+deltaBias
		before = uint64(le.Uint16(raw[2*i:]))
	}
}

// spreadBytes moves four bytes to the even places of eight.
func spreadBytes(four uint32) uint64 {
	v := (uint64(four) | uint64(four)<<16) & evenWords
	return (v | v<<8) & evenBytes
}

// packBytes returns the even bytes of eight.
func packBytes(v uint64) uint32 {
	v &= evenBytes
	v = (v | v>>8) & evenWords
	return uint32(v | v>>16)
}

// expandRuns reads signed counts: -n is n literals, and n is a byte n+1 times.
func expandRuns(out, stored []byte) bool {
	for len(stored) >= 2 {
		count := int(int8(stored[0]))
		if count < 0 {
			count = -count
			if count >= len(stored) || count > len(out) {
				return false
			}
			copy(out, stored[1:1+count])
			out, stored = out[count:], stored[1+count:]
			continue
		}
		count++
		if count > len(out) {
			return false
		}
		for i := range count {
			out[i] = stored[1]
		}
		out, stored = out[count:], stored[2:]
	}
	return len(out) == 0 && len(stored) == 0
}

func appendRuns(out, data []byte) []byte {
	const (
		shortestRun  = 3 // a shorter one costs more than its literals
		longestRun   = 128
		mostLiterals = 127
	)
	for len(data) > 0 {
		if run := runLength(data, longestRun); run >= shortestRun {
			out, data = append(out, byte(run-1), data[0]), data[run:]
			continue
		}
		count := 1
		for count < min(len(data), mostLiterals) && runLength(data[count:], shortestRun) < shortestRun {
			count++
		}
		out, data = append(append(out, byte(-count)), data[:count]...), data[count:]
	}
	return out
}

// runLength counts how often the first value stands at the start, up to a limit.
func runLength[T byte | uint16](values []T, limit int) int {
	values = values[:min(len(values), limit)]
	for i, v := range values {
		if v != values[0] {
			return i
		}
	}
	return len(values)
}
