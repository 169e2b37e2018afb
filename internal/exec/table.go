package exec

import (
	"encoding/binary"
	"image"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/x448/float16"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/vk"
)

// A Table is entries for shaders to look up. It never changes.
type Table struct {
	entries []mgl32.Vec4
	sides   [3]int // if shaders sample it as a 3D image; otherwise it is a buffer
}

// NewTable returns a table that keeps entries.
func NewTable(entries []mgl32.Vec4) *Table { return &Table{entries: entries} }

// NewVolume is [NewTable] for a 3D image, whose x changes fastest.
func NewVolume(entries []mgl32.Vec4, sides [3]int) *Table { return &Table{entries, sides} }

// Bytes returns the table's length.
func (t *Table) Bytes() int { return int(unsafe.Sizeof(mgl32.Vec4{})) * len(t.entries) }

// A loadedTable is a table on the device. The mapped copy is kept, since a host may
// discard the recording that uploads it.
type loadedTable struct {
	*Table
	mapped  *gpu.Buffer
	local   gpu.Resource
	pending bool
}

// keepTables lines the program's tables up with those that a graph declares.
func (p *Program) keepTables(tables []*Table) {
	p.tables = reconcile(p.tables, tables, func(l *loadedTable, t *Table) bool { return l.Table == t },
		func(t *Table) *loadedTable { return &loadedTable{Table: t} },
		func(l *loadedTable) { p.retire(gpu.Resource{Buffer: l.mapped}, l.local) })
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

// resource returns the table's buffer or image, which it makes the first time.
func (t *loadedTable) resource(dev *gpu.Device) (_ gpu.Resource, err error) {
	if t.local != (gpu.Resource{}) {
		return t.local, nil
	}
	isVolume, format := t.sides[0] > 0, gpu.Format(vk.FormatR32G32B32A32Sfloat)
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&t.entries[0])), t.Bytes())
	if isVolume && !dev.Supports(format).Filter {
		format, bytes = gpu.Format(vk.FormatR16G16B16A16Sfloat), t.asHalves()
	}
	if t.mapped == nil {
		if t.mapped, err = dev.NewBuffer("a table to upload", len(bytes), gpu.Mapped); err != nil {
			return t.local, err
		}
		copy(t.mapped.Bytes(), bytes)
	}
	if isVolume {
		t.local.Image, err = dev.NewVolume("a table", format, image.Pt(t.sides[0], t.sides[1]), t.sides[2])
	} else {
		t.local.Buffer, err = dev.NewBuffer("a table", len(bytes), gpu.Local)
	}
	t.pending = err == nil
	return t.local, err
}

func (t *Table) asHalves() (bytes []byte) {
	for _, entry := range t.entries {
		for _, v := range entry {
			bytes = binary.LittleEndian.AppendUint16(bytes, float16.Fromfloat32(v).Bits())
		}
	}
	return bytes
}

func (t *loadedTable) upload(c *gpu.Commands) {
	if t.local.Image == nil {
		c.CopyBuffer(t.local.Buffer, t.mapped)
		return
	}
	c.Barrier(0, gpu.Transfer, t.local.Image)
	c.Upload(t.local.Image, t.mapped, 0, t.sides[1])
}
