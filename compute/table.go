package compute

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/device"
)

// A Table is colours for per-pixel operations to look up. It never changes, and
// is uploaded once for as long as a graph keeps using it.
type Table struct{ entries []mgl32.Vec4 }

// NewTable copies colours into a table.
func NewTable(colors []mgl32.Vec3) *Table {
	t := &Table{make([]mgl32.Vec4, max(len(colors), 1))}
	for i, c := range colors {
		t.entries[i] = c.Vec4(0)
	}
	return t
}

// place returns where a table starts in the one buffer that holds them all.
func (g *Graph) place(t *Table) (start int) {
	for _, earlier := range g.tables {
		if earlier == t {
			return start
		}
		start += len(earlier.entries)
	}
	g.tables = append(g.tables, t)
	return start
}

// A tableSet is a graph's tables on the device. The mapped copy is kept, since a
// host may discard the recording that uploads it.
type tableSet struct {
	tables        []*Table
	mapped, local *device.Buffer
	pending       bool
}

const entryBytes = 16

func (p *Program) keepTables(tables []*Table) (err error) {
	if slices.Equal(tables, p.tables.tables) {
		return nil
	}
	p.retireTables()
	size := 0
	for _, t := range tables {
		size += entryBytes * len(t.entries)
	}
	if limit := p.traits.storageBuffer; size > limit {
		return fmt.Errorf("%d MiB of look-up tables are %w, which takes up to %d MiB", size>>20, device.ErrUnsupported, limit>>20)
	} else if size == 0 {
		return nil
	}
	set := tableSet{tables: slices.Clone(tables), pending: true}
	if set.mapped, err = p.dev.NewBuffer("tables to upload", size, device.Mapped); err != nil {
		return err
	}
	if set.local, err = p.dev.NewBuffer("tables", size, device.Local); err != nil {
		set.mapped.Close()
		return err
	}
	rest := unsafe.Slice((*mgl32.Vec4)(unsafe.Pointer(&set.mapped.Bytes()[0])), size/entryBytes)
	for _, t := range tables {
		rest = rest[copy(rest, t.entries):]
	}
	p.tables = set
	return nil
}

func (p *Program) retireTables() {
	if set := p.tables; set.local != nil {
		p.retired = append(p.retired, retiree{set.mapped, p.recorded}, retiree{set.local, p.recorded})
	}
	p.tables = tableSet{}
	p.collect(p.finished)
}

func (t *tableSet) upload(c *device.Commands) {
	if t.pending {
		c.CopyBuffer(t.local, 0, t.mapped, 0, t.local.Size())
	}
}
