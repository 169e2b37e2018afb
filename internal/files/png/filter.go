package png

import "fmt"

// A line is a row's bytes between two margins. The left one is zeros, which stand for
// the pixel before the first, and the right one lets a loop work in whole words.
type line []byte

// margin is a word, and the size of the largest pixel.
const margin = 8

func newLine(length int) line { return make(line, margin+length+margin) }

func (l line) bytes() []byte { return l[margin : len(l)-margin] }

// before returns the bytes that lie a pixel to the left of l's own.
func (l line) before(pixel int) []byte { return l[margin-pixel : len(l)-margin-pixel] }

// A filter predicts each byte from those to its left and above. A row stores the residuals.
type filter byte

const (
	noFilter filter = iota
	leftFilter
	upFilter
	averageFilter
	paethFilter
)

// undo fills row from the stored residuals. pixel is the bytes in one.
func (f filter) undo(row, stored, above line, pixel int) error {
	out := row.bytes()
	in, left, up := stored.bytes()[:len(out)], row.before(pixel)[:len(out)], above.bytes()[:len(out)]
	switch f {
	case noFilter:
		copy(out, in)
	case leftFilter:
		for i := range out {
			out[i] = in[i] + left[i]
		}
	case upFilter:
		for i := range out {
			out[i] = in[i] + up[i]
		}
	case averageFilter:
		for i := range out {
			out[i] = in[i] + byte((uint(left[i])+uint(up[i]))/2)
		}
	case paethFilter:
		undoPaeth(row, stored, above, pixel)
	default:
		return fmt.Errorf("a row has the unknown filter %d", f)
	}
	return nil
}

// paeth returns whichever neighbour is nearest to left + up - corner, the earlier in a tie.
// That is the corner, unless the corner lies in or beyond an outer third of their range.
func paeth(left, up, corner byte) byte {
	low, high := min(int32(left), int32(up)), max(int32(left), int32(up))
	best, threshold := int32(corner), 3*int32(corner)-low-high
	if threshold >= high {
		best = low
	}
	if threshold <= low {
		best = high
	}
	return byte(best)
}

func undoPaethByByte(row, stored, above line, pixel int) {
	out := row.bytes()
	in, left := stored.bytes()[:len(out)], row.before(pixel)[:len(out)]
	up, corner := above.bytes()[:len(out)], above.before(pixel)[:len(out)]
	for i := range out {
		out[i] = in[i] + paeth(left[i], up[i], corner[i])
	}
}

func applyPaethByByte(stored, row, above line, pixel int) {
	out := stored.bytes()
	in, left := row.bytes()[:len(out)], row.before(pixel)[:len(out)]
	up, corner := above.bytes()[:len(out)], above.before(pixel)[:len(out)]
	for i := range out {
		out[i] = in[i] - paeth(left[i], up[i], corner[i])
	}
}
