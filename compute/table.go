package compute

import (
	"slices"
	"unsafe"

	"github.com/vkfx/vkfx/device"
)

// A loadedTable is a table on the device. The mapped copy is kept, since a host may
// discard the recording that uploads it.
type loadedTable struct {
	*Table
	mapped, local *device.Buffer
	pending       bool
}

// keepTables lines the program's tables up with those that a graph declares.
func (p *Program) keepTables(tables []*Table) {
	p.tables = lineUp(p.tables, tables, func(l *loadedTable, t *Table) bool { return l.Table == t },
		func(t *Table) *loadedTable { return &loadedTable{Table: t} },
		func(l *loadedTable) { p.retire(device.Resource{Buffer: l.mapped}, device.Resource{Buffer: l.local}) })
}

// lineUp returns what is kept for each of wanted, reusing what it can and dropping the rest.
func lineUp[K comparable, W comparable](kept []K, wanted []W, serves func(K, W) bool, create func(W) K, drop func(K)) []K {
	if slices.EqualFunc(kept, wanted, serves) {
		return kept
	}
	lined := make([]K, len(wanted))
	for i, w := range wanted {
		if at := slices.IndexFunc(kept, func(k K) bool { return serves(k, w) }); at >= 0 {
			lined[i] = kept[at]
		} else {
			lined[i] = create(w)
		}
	}
	for _, k := range kept {
		if !slices.Contains(lined, k) {
			drop(k)
		}
	}
	return lined
}

// buffer returns the table's buffer, which it makes the first time.
func (t *loadedTable) buffer(dev *device.Device) (_ *device.Buffer, err error) {
	size := entryBytes * len(t.entries)
	if t.mapped == nil {
		if t.mapped, err = dev.NewBuffer("a table to upload", size, device.Mapped); err != nil {
			return nil, err
		}
		copy(t.mapped.Bytes(), unsafe.Slice((*byte)(unsafe.Pointer(&t.entries[0])), size))
	}
	if t.local == nil {
		t.local, err = dev.NewBuffer("a table", size, device.Local)
		t.pending = err == nil
	}
	return t.local, err
}

func (t *loadedTable) upload(c *device.Commands) {
	if t.pending {
		c.CopyBuffer(t.local, 0, t.mapped, 0, t.local.Size())
	}
}
