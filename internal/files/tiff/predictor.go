package tiff

import (
	"encoding/binary"

	"github.com/vkfx/vkfx/internal/files/ifd"
)

// predictor is how a row was changed to make it compress better.
type predictor int

const (
	noPredictor predictor = 1
	// horizontal stores each sample minus the one a pixel to its left, as integers.
	horizontal predictor = 2
	// floatingPoint stores all the highest bytes, then all the next, and so on, and
	// then takes differences of bytes.
	floatingPoint predictor = 3
)

func (f *page) checkPredictor() error {
	switch {
	case f.predictor == horizontal && f.bits != 8 && f.bits != 16 && f.bits != 32 && f.bits != 64:
		return unsupported("a predictor for %d bits", f.bits)
	case f.predictor > floatingPoint, f.predictor == floatingPoint && !f.float:
		return unsupported("predictor %d", int(f.predictor))
	}
	return nil
}

// A rowLayout has whole bytes in each sample.
type rowLayout struct {
	size     int // bytes in a sample
	perPixel int // samples in a pixel
	order    ifd.Order
}

// significant returns where a sample has its ith most significant byte.
func (l rowLayout) significant(i int) int {
	if l.order == ifd.Order(binary.BigEndian) {
		return i
	}
	return l.size - 1 - i
}

// undo restores a row in place. The scratch row is as long.
func (p predictor) undo(row, scratch []byte, l rowLayout) {
	switch p {
	case horizontal:
		accumulate(row, l)
	case floatingPoint:
		accumulate(row, rowLayout{1, l.perPixel, l.order})
		copy(scratch, row)
		count := len(row) / l.size
		for i := range l.size {
			copySamples(row[l.significant(i):], l.size, scratch[i*count:], 1, 1, count)
		}
	}
}

func accumulate(row []byte, l rowLayout) {
	o, left := l.order, l.size*l.perPixel
	for i := left; i < len(row); i += l.size {
		switch l.size {
		case 1:
			row[i] += row[i-left]
		case 2:
			o.PutUint16(row[i:], o.Uint16(row[i:])+o.Uint16(row[i-left:]))
		case 4:
			o.PutUint32(row[i:], o.Uint32(row[i:])+o.Uint32(row[i-left:]))
		default:
			o.PutUint64(row[i:], o.Uint64(row[i:])+o.Uint64(row[i-left:]))
		}
	}
}

// apply is the inverse of undo. It takes differences of at most 16 bits.
func (p predictor) apply(row, scratch []byte, l rowLayout) {
	if p == noPredictor {
		return
	}
	if p == floatingPoint {
		copy(scratch, row)
		count := len(row) / l.size
		for i := range l.size {
			copySamples(row[i*count:], 1, scratch[l.significant(i):], l.size, 1, count)
		}
		l.size = 1
	}
	o, left := l.order, l.size*l.perPixel
	for i := len(row) - l.size; i >= left; i -= l.size {
		if l.size == 1 {
			row[i] -= row[i-left]
		} else {
			o.PutUint16(row[i:], o.Uint16(row[i:])-o.Uint16(row[i-left:]))
		}
	}
}
