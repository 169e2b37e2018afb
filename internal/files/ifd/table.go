package ifd

import (
	"encoding/binary"
	"maps"
	"slices"
)

// A Table is a directory to be written, in classic TIFF's layout.
type Table struct {
	order  Order
	fields map[Tag]Field
}

// NewTable returns an empty table.
func NewTable(order Order) Table { return Table{order, map[Tag]Field{}} }

// Set adds or replaces a field whose data is in the table's byte order.
func (t Table) Set(f Field) { t.fields[f.Tag] = f }

// Copy sets a field that was read in some byte order. It skips a type that only BigTIFF has.
func (t Table) Copy(f Field, from Order) {
	const signedRational = 10
	if f.Type >= long8 && f.Type <= pointer8 {
		return
	}
	word := int(f.Type.size())
	if f.Type == Rational || f.Type == signedRational {
		word /= 2
	}
	if from != t.order && word > 1 {
		f.Data = slices.Clone(f.Data)
		for value := range slices.Chunk(f.Data, word) {
			slices.Reverse(value)
		}
	}
	t.Set(f)
}

// SetUints sets a field of the type Short, Long or Rational, which takes two
// values for each fraction.
func (t Table) SetUints(tag Tag, kind Type, values ...int) {
	var data []byte
	for _, v := range values {
		if kind == Short {
			data = t.order.AppendUint16(data, uint16(v))
		} else {
			data = t.order.AppendUint32(data, uint32(v))
		}
	}
	t.Set(Field{tag, kind, data})
}

// Delete removes fields.
func (t Table) Delete(tags ...Tag) {
	for _, tag := range tags {
		delete(t.fields, tag)
	}
}

// Len is the number of fields.
func (t Table) Len() int { return len(t.fields) }

// A Tree is a page's table, and those that its tags point to.
type Tree struct {
	Root     Table
	Children map[Tag]Table
}

// Head returns the start of a file: its header, and the tree as its only page.
func (t Tree) Head() []byte {
	tags := slices.Sorted(maps.Keys(t.Children))
	for _, tag := range tags {
		t.Root.SetUints(tag, Long, 0)
	}
	// The root's length doesn't depend on the offsets in it, so it is written again.
	head := t.Root.head()
	for _, tag := range tags {
		t.Root.SetUints(tag, Long, len(head))
		head = t.Children[tag].appendTo(head)
	}
	copy(head, t.Root.head())
	return head
}

func (t Table) head() []byte {
	const headerSize = 8
	header := []byte("II*\x00")
	if t.order == Order(binary.BigEndian) {
		header = []byte("MM\x00*")
	}
	return t.appendTo(t.order.AppendUint32(header, headerSize))
}

// appendTo adds the table and its values to a file of even length, and leaves it even.
func (t Table) appendTo(file []byte) []byte {
	const entrySize, word = 12, 4
	var long []byte
	longAt := len(file) + 2 + entrySize*len(t.fields) + word
	file = t.order.AppendUint16(file, uint16(len(t.fields)))
	for _, tag := range slices.Sorted(maps.Keys(t.fields)) {
		f := t.fields[tag]
		file = t.order.AppendUint16(t.order.AppendUint16(file, uint16(tag)), uint16(f.Type))
		file = t.order.AppendUint32(file, uint32(uint64(len(f.Data))/f.Type.size()))
		if len(f.Data) <= word {
			file = append(append(file, f.Data...), make([]byte, word-len(f.Data))...)
			continue
		}
		file = t.order.AppendUint32(file, uint32(longAt+len(long)))
		long = append(append(long, f.Data...), make([]byte, len(f.Data)%2)...)
	}
	return append(t.order.AppendUint32(file, 0), long...)
}
