package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/vkfx/vkfx/internal/vk"
)

// blockSize is how much is taken from the driver at a time, which may allow as
// few as 4096 allocations. Anything over half of it gets a block of its own.
const blockSize = 32 << 20

// A pool is the blocks that can serve a request. Images and buffers never share
// one, which settles bufferImageGranularity.
type pool struct {
	memoryType uint32
	images     bool
}

type span struct{ offset, size uint64 }

// freeList is a block's unused spans, in order and never adjacent.
type freeList []span

type block struct {
	pool
	handle vk.DeviceMemory
	size   uint64
	mapped unsafe.Pointer
	free   freeList
}

type allocation struct {
	block *block
	span
}

type allocator struct {
	lock   sync.Mutex
	blocks []*block
	used   uint64
}

// take removes the first aligned span that fits.
func (f *freeList) take(size, alignment uint64) (span, bool) {
	for i, s := range *f {
		start := (s.offset + alignment - 1) / alignment * alignment
		if start+size > s.offset+s.size {
			continue
		}
		rest := []span{{s.offset, start - s.offset}, {start + size, s.offset + s.size - start - size}}
		*f = slices.Replace(*f, i, i+1, slices.DeleteFunc(rest, func(s span) bool { return s.size == 0 })...)
		return span{start, size}, true
	}
	return span{}, false
}

// give returns a span, joining it to its neighbours.
func (f *freeList) give(s span) {
	first := 0
	for first < len(*f) && (*f)[first].offset+(*f)[first].size < s.offset {
		first++
	}
	last, end := first, s.offset+s.size
	for ; last < len(*f) && (*f)[last].offset <= end; last++ {
		s.offset, end = min(s.offset, (*f)[last].offset), max(end, (*f)[last].offset+(*f)[last].size)
	}
	*f = slices.Replace(*f, first, last, span{s.offset, end - s.offset})
}

func (b *block) empty() bool { return len(b.free) == 1 && b.free[0].size == b.size }

// fits refuses more than one allocation can hold. Merely creating so large an
// image or buffer can be invalid.
func (d *Device) fits(size uint64) error {
	if limit := d.MaxAllocation; size > limit {
		return fmt.Errorf("%w: it needs %d MiB, and the device allows %d MiB in one piece", ErrOutOfMemory, size>>20, limit>>20)
	}
	return nil
}

// plainMemory is the properties that need no feature and no special use.
const plainMemory = vk.MemoryPropertyDeviceLocalBit | visible | coherent | cached

func (d *Device) incoherent(memoryType uint32) bool {
	return d.Memory.MemoryTypes[memoryType].PropertyFlags&(visible|coherent) == visible
}

// allocate tries each type that has the first set of properties, then each that has the
// next, and so on, until one has room.
func (d *Device) allocate(need vk.MemoryRequirements, images bool, choices []vk.MemoryPropertyFlags) (allocation, error) {
	if err := d.fits(need.Size); err != nil {
		return allocation{}, err
	}
	var full error
	for _, wanted := range choices {
		for i, t := range d.Memory.MemoryTypes[:d.Memory.MemoryTypeCount] {
			if need.MemoryTypeBits&(1<<i) == 0 || t.PropertyFlags&wanted != wanted || t.PropertyFlags&^plainMemory != 0 {
				continue
			}
			m, err := d.allocateFrom(pool{uint32(i), images}, need)
			if !errors.Is(err, ErrOutOfMemory) {
				if full != nil {
					d.log.Warn("using slower memory, since the best is full", "bytes", need.Size, "error", full)
				}
				return m, err
			}
			full, need.MemoryTypeBits = err, need.MemoryTypeBits&^(1<<i)
		}
	}
	return allocation{}, cmp.Or(full, fmt.Errorf("the kind of memory needed is %w", ErrUnsupported))
}

func (d *Device) allocateFrom(p pool, need vk.MemoryRequirements) (allocation, error) {
	// A flush covers whole atoms, which two buffers must not share.
	if d.incoherent(p.memoryType) {
		atom := d.Properties.Limits.NonCoherentAtomSize
		need.Size, need.Alignment = (need.Size+atom-1)/atom*atom, max(need.Alignment, atom)
	}
	a := &d.allocator
	a.lock.Lock()
	defer a.lock.Unlock()
	for _, b := range a.blocks {
		if m, ok := a.takeFrom(b, p, need); ok {
			return m, nil
		}
	}
	size := need.Size
	if size <= blockSize/2 {
		size = blockSize
	}
	b, err := d.newBlock(p, size)
	if errors.Is(err, ErrOutOfMemory) {
		d.freeEmptyBlocks()
		b, err = d.newBlock(p, need.Size)
	}
	if err != nil {
		return allocation{}, err
	}
	a.blocks = append(a.blocks, b)
	m, _ := a.takeFrom(b, p, need)
	return m, nil
}

func (a *allocator) takeFrom(b *block, p pool, need vk.MemoryRequirements) (allocation, bool) {
	if b.pool != p {
		return allocation{}, false
	}
	s, ok := b.free.take(need.Size, need.Alignment)
	a.used += s.size
	return allocation{b, s}, ok
}

func (d *Device) newBlock(p pool, size uint64) (*block, error) {
	// Asking for more than a heap holds is invalid, and need not just fail.
	if heap := d.Memory.MemoryHeaps[d.Memory.MemoryTypes[p.memoryType].HeapIndex]; size > heap.Size {
		return nil, fmt.Errorf("%w: its heap has %d MiB", ErrOutOfMemory, heap.Size>>20)
	}
	b := &block{pool: p, size: size, free: freeList{{0, size}}}
	info := vk.MemoryAllocateInfo{SType: vk.StructureTypeMemoryAllocateInfo, AllocationSize: size, MemoryTypeIndex: p.memoryType}
	if err := d.api.AllocateMemory(d.handle, &info, &b.handle); err != nil {
		return nil, d.check(err)
	}
	if !p.images && d.Memory.MemoryTypes[p.memoryType].PropertyFlags&visible != 0 {
		if err := d.api.MapMemory(d.handle, b.handle, 0, vk.WholeSize, 0, &b.mapped); err != nil {
			d.api.FreeMemory(d.handle, b.handle)
			return nil, d.check(err)
		}
	}
	return b, nil
}

// free keeps one empty block of each pool, so that a run of differently sized
// pictures does not go back to the driver for each.
func (d *Device) free(m allocation) {
	if m.block == nil {
		return
	}
	a := &d.allocator
	a.lock.Lock()
	defer a.lock.Unlock()
	a.used -= m.size
	m.block.free.give(m.span)
	hasSpare := slices.ContainsFunc(a.blocks, func(b *block) bool { return b != m.block && b.pool == m.block.pool && b.empty() })
	if m.block.empty() && (hasSpare || m.block.size != blockSize) {
		d.api.FreeMemory(d.handle, m.block.handle)
		a.blocks = slices.DeleteFunc(a.blocks, func(b *block) bool { return b == m.block })
	}
}

func (d *Device) freeEmptyBlocks() {
	d.allocator.blocks = slices.DeleteFunc(d.allocator.blocks, func(b *block) bool {
		if b.empty() {
			d.api.FreeMemory(d.handle, b.handle)
		}
		return b.empty()
	})
}

func (a *allocator) usage() (used, reserved int64) {
	a.lock.Lock()
	defer a.lock.Unlock()
	for _, b := range a.blocks {
		reserved += int64(b.size)
	}
	return int64(a.used), reserved
}
