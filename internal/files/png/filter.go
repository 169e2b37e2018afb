package png

import (
	"fmt"

	"github.com/vkfx/vkfx/internal/files/codec"
)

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

// swapBytes reverses each of four 16-bit samples, since a PNG is big-endian and a frame is not.
func swapBytes(four uint64) uint64 {
	const lowBytes = 0x00ff_00ff_00ff_00ff
	return four&lowBytes<<8 | four>>8&lowBytes
}

// unpack fills a frame's pixels from grey, grey and alpha, RGB or RGBA. For RGB, src needs a line's right margin.
func unpack(dst, src []byte, channels int, sample codec.Sample) {
	switch {
	case channels == 4 && sample == 1:
		copy(dst, src)
	case channels == 3 && sample == 1:
		for ; len(dst) >= 8 && len(src) >= 8; dst, src = dst[8:], src[6:] {
			two := le.Uint64(src)
			le.PutUint64(dst, two&0xffffff|two>>24<<32|0xff000000_ff000000)
		}
		if len(dst) > 0 {
			le.PutUint32(dst, le.Uint32(src)|0xff<<24)
		}
	case channels >= 3:
		var alpha uint64
		if channels == 3 {
			alpha = 0xffff << 48
		}
		for ; len(dst) >= 8 && len(src) >= 8; dst, src = dst[8:], src[2*channels:] {
			le.PutUint64(dst, swapBytes(le.Uint64(src))|alpha)
		}
	case sample == 1:
		for x := range len(dst) / 4 {
			alpha := uint32(0xff)
			if channels == 2 {
				alpha = uint32(src[2*x+1])
			}
			le.PutUint32(dst[4*x:], uint32(src[channels*x])*0x010101|alpha<<24)
		}
	default:
		for x := range len(dst) / 8 {
			alpha := uint64(0xffff)
			if channels == 2 {
				alpha = uint64(be.Uint16(src[4*x+2:]))
			}
			le.PutUint64(dst[8*x:], uint64(be.Uint16(src[2*channels*x:]))*0x0001_0001_0001|alpha<<48)
		}
	}
}

// pack copies the first channels of each pixel in a frame's row. Its words reach into the line's margin.
func (l line) pack(src []byte, channels int, sample codec.Sample) {
	dst := l[margin:]
	switch {
	case sample == 2:
		for ; len(src) >= 8 && len(dst) >= 8; dst, src = dst[2*channels:], src[8:] {
			le.PutUint64(dst, swapBytes(le.Uint64(src)))
		}
	case channels == 4:
		copy(dst, src)
	case channels == 3:
		for ; len(src) >= 8 && len(dst) >= 8; dst, src = dst[6:], src[8:] {
			two := le.Uint64(src)
			le.PutUint64(dst, two&0xffffff|two>>32<<24)
		}
		copy(dst, src)
	default:
		for x := range len(src) / 4 {
			dst[x] = src[4*x]
		}
	}
}
