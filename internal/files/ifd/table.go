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

// Head returns the start of a file: its header, and t as its only page.
func (t Table) Head() []byte {
	const headerSize = 8
	header := []byte("II*\x00")
	if t.order == Order(binary.BigEndian) {
		header = []byte("MM\x00*")
	}
	return t.Append(t.order.AppendUint32(header, headerSize))
}

// Append adds the table and its values to a file of even length, and leaves it even.
func (t Table) Append(file []byte) []byte {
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
