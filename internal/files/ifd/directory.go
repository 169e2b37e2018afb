// Package ifd reads and writes image file directories (IFDs): the tables of tags that
// TIFF files and EXIF blocks are made of.
package ifd

import (
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"slices"
)

// Order is a file's byte order.
type Order interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// A Directory is one table of tags. Values are read only when asked for, so a
// broken one does not affect the others.
type Directory struct {
	Order   Order
	HasNext bool // whether another table is chained to this one

	r       io.ReaderAt
	size    int64
	word    int64 // bytes in an offset: 4, or 8 in a BigTIFF
	entries map[Tag]entry
}

type entry struct {
	kind  Type
	count uint64
	value []byte // or the value's offset, if it is longer than a word
}

// First reads the first directory of a TIFF, BigTIFF or EXIF block of size bytes.
// With an error it still returns the entries that came before the damage. Reading
// past the end gives io.ErrUnexpectedEOF.
func First(r io.ReaderAt, size int64) (Directory, error) {
	d := Directory{Order: binary.LittleEndian, r: r, size: size, word: 4}
	header, err := d.read(0, 4)
	if err != nil {
		return d, err
	}
	switch string(header) {
	case "II*\x00":
	case "II+\x00":
		d.word = 8
	case "MM\x00*":
		d.Order = binary.BigEndian
	case "MM\x00+":
		d.Order, d.word = binary.BigEndian, 8
	default:
		return d, errors.New("it has no TIFF header")
	}
	offset, err := d.read(uint64(d.word), uint64(d.word))
	if err != nil {
		return d, err
	}
	return d.table(d.number(offset))
}

// Child reads the directory that a tag points to. Errors are as for First.
func (d Directory) Child(t Tag) (Directory, error) {
	return d.table(d.Uint(t, uint64(d.size)))
}

func (d Directory) table(at uint64) (Directory, error) {
	d.entries, d.HasNext = map[Tag]entry{}, false
	word, countSize := uint64(d.word), uint64(2)
	if word == 8 {
		countSize = 8
	}
	stated, err := d.read(at, countSize)
	if err != nil {
		return d, err
	}
	const maxTags = 1 << 16
	count, entrySize := min(d.number(stated), maxTags), 4+2*word
	at += countSize
	present := min(count, (uint64(d.size)-at)/entrySize)
	table, err := d.read(at, present*entrySize)
	if err != nil {
		return d, err
	}
	for e := range slices.Chunk(table, int(entrySize)) {
		if t := Tag(d.Order.Uint16(e)); !d.Has(t) {
			d.entries[t] = entry{Type(d.Order.Uint16(e[2:])), d.number(e[4:][:word]), e[4+word:]}
		}
	}
	if present < count {
		return d, io.ErrUnexpectedEOF
	}
	next, err := d.read(at+count*entrySize, word)
	d.HasNext = err == nil && d.number(next) != 0
	return d, nil
}

// read allocates only for what the file can hold.
func (d Directory) read(at, length uint64) ([]byte, error) {
	if size := uint64(d.size); at > size || length > size-at {
		return nil, io.ErrUnexpectedEOF
	}
	data := make([]byte, length)
	if n, err := d.r.ReadAt(data, int64(at)); n < len(data) {
		return nil, err
	}
	return data, nil
}

// number reads an unsigned integer of 1, 2, 4 or 8 bytes.
func (d Directory) number(b []byte) uint64 {
	switch len(b) {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(d.Order.Uint16(b))
	case 4:
		return uint64(d.Order.Uint32(b))
	}
	return d.Order.Uint64(b)
}

// Has reports whether the directory lists a tag.
func (d Directory) Has(t Tag) bool {
	_, ok := d.entries[t]
	return ok
}

// Tags lists the directory's tags in ascending order.
func (d Directory) Tags() []Tag { return slices.Sorted(maps.Keys(d.entries)) }
