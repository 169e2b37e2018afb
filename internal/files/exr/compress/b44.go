package compress

import (
	"encoding/binary"
	"math"
)

// B44 stores one channel after another: halves in cells of 4x4, and other types as they are.
const (
	b44Side      = 4
	b44CellBytes = 14
	b44FlatBytes = 3
	// A cell with at least this shift is flat.
	b44FlatShift = 13
)

// b44Logarithm undoes the exp(x/8) that a Linear channel is stored as.
var b44Logarithm = lazyCurve(func(v float64) float64 {
	if v < 0 {
		return 0
	}
	return 8 * math.Log(v)
})

func decodeB44(planes []Plane, stored []byte, b Block) (ok bool) {
	for i, c := range b.Channels {
		size := b.size(i)
		if c.Type != Half {
			length := b.bytesOf(i)
			if length > len(stored) {
				return false
			}
			planes[i].fill(stored)
			stored = stored[length:]
			continue
		}
		for top := 0; top < size.Y; top += b44Side {
			for left := 0; left < size.X; left += b44Side {
				var cell b44Cell
				if stored, ok = cell.read(stored); !ok {
					return false
				}
				if planes[i] != nil {
					cell.place(planes[i][top:min(top+b44Side, size.Y)], left, c.Linear)
				}
			}
		}
	}
	return len(stored) == 0
}

// b44Cell is halves by row and column, recoded so that they sort as integers.
type b44Cell [b44Side][b44Side]uint16

// read takes the first sample in 16 bits, and then six bits each for a shift and
// for 15 differences: down the first column, and from each column to the next.
func (c *b44Cell) read(stored []byte) (rest []byte, ok bool) {
	if len(stored) < b44FlatBytes {
		return nil, false
	}
	first, shift := binary.BigEndian.Uint16(stored), stored[2]>>2
	if shift >= b44FlatShift {
		row := [b44Side]uint16{first, first, first, first}
		*c = b44Cell{row, row, row, row}
		return stored[b44FlatBytes:], true
	}
	if len(stored) < b44CellBytes {
		return nil, false
	}
	for x := range b44Side {
		column := binary.BigEndian.Uint32(stored[1+3*x:]) // in its last three bytes
		for y := range b44Side {
			difference := (uint16(column>>(18-6*y))&63 - 32) << shift
			switch {
			case x > 0:
				c[y][x] = c[y][x-1] + difference
			case y > 0:
				c[y][0] = c[y-1][0] + difference
			default:
				c[0][0] = first
			}
		}
	}
	return stored[b44CellBytes:], true
}

func (c *b44Cell) place(rows Plane, left int, linear bool) {
	const sign = 1 << 15
	for y, row := range rows {
		for x, sample := range c[y][:min(b44Side, len(row)/2-left)] {
			if sample&sign != 0 {
				sample &^= sign
			} else {
				sample = ^sample
			}
			if linear {
				sample = b44Logarithm()[sample]
			}
			le.PutUint16(row[2*(left+x):], sample)
		}
	}
}
