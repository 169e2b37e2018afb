package exec

import (
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/internal/gpu"
)

// A Table is entries for shaders to look up. It never changes.
type Table struct{ entries []mgl32.Vec4 }

// NewTable returns a table that keeps entries.
func NewTable(entries []mgl32.Vec4) *Table { return &Table{entries} }

// Bytes returns the table's length.
func (t *Table) Bytes() int { return int(unsafe.Sizeof(mgl32.Vec4{})) * len(t.entries) }

// A loadedTable is a table on the device. The mapped copy is kept, since a host may
// discard the recording that uploads it.
type loadedTable struct {
	*Table
	mapped, local *gpu.Buffer
	pending       bool
}

// keepTables lines the program's tables up with those that a graph declares.
func (p *Program) keepTables(tables []*Table) {
	p.tables = reconcile(p.tables, tables, func(l *loadedTable, t *Table) bool { return l.Table == t },
		func(t *Table) *loadedTable { return &loadedTable{Table: t} },
		func(l *loadedTable) { p.retire(gpu.Resource{Buffer: l.mapped}, gpu.Resource{Buffer: l.local}) })
}

// reconcile returns what is kept for each of wanted, reusing what it can and dropping the rest.
func reconcile[K, W comparable](kept []K, wanted []W, serves func(K, W) bool, create func(W) K, drop func(K)) []K {
	if slices.EqualFunc(kept, wanted, serves) {
		return kept
	}
	result := make([]K, len(wanted))
	for i, w := range wanted {
		if at := slices.IndexFunc(kept, func(k K) bool { return serves(k, w) }); at >= 0 {
			result[i] = kept[at]
		} else {
			result[i] = create(w)
		}
	}
	for _, k := range kept {
		if !slices.Contains(result, k) {
			drop(k)
		}
	}
	return result
}

// buffer returns the table's buffer, which it makes the first time.
func (t *loadedTable) buffer(dev *gpu.Device) (_ *gpu.Buffer, err error) {
	size := t.Bytes()
	if t.mapped == nil {
		if t.mapped, err = dev.NewBuffer("a table to upload", size, gpu.Mapped); err != nil {
			return nil, err
		}
		copy(t.mapped.Bytes(), unsafe.Slice((*byte)(unsafe.Pointer(&t.entries[0])), size))
	}
	if t.local == nil {
		t.local, err = dev.NewBuffer("a table", size, gpu.Local)
		t.pending = err == nil
	}
	return t.local, err
}
