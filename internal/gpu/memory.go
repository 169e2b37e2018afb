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

// This file cuts vkfx's own memory from blocks, since a driver may allow as few as 4096 allocations.

// A new block is as large as the rest of its pool together, within these bounds. So small work reserves little, and large
// work takes few blocks. Anything over half of that size gets a block of its own.
const (
	minBlockSize = 256 << 10
	maxBlockSize = 32 << 20
)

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

type allocator struct {
	lock   sync.Mutex
	blocks []*block
	used   uint64

	host     Allocator // takes the place of the blocks, if it is set
	borrowed int       // allocations from it
}

// take removes the first aligned span that fits.
func (f *freeList) take(size, alignment uint64) (span, bool) {
	for i, s := range *f {
		start := roundUp(s.offset, alignment)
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

func roundUp(size, multiple uint64) uint64 { return (size + multiple - 1) / multiple * multiple }

// atom is the bytes that a flush of incoherent memory covers at a time.
func (d *Device) atom() uint64 { return d.Properties.Limits.NonCoherentAtomSize }

func (d *Device) incoherent(memoryType uint32) bool {
	return d.Memory.MemoryTypes[memoryType].PropertyFlags&(visible|coherent) == visible
}

// allocate tries each type that has the first set of properties, then each that has the
// next, and so on, until one has room.
func (d *Device) allocate(need vk.MemoryRequirements, images bool, choices []vk.MemoryPropertyFlags) (allocation, error) {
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
		need.Size, need.Alignment = roundUp(need.Size, d.atom()), max(need.Alignment, d.atom())
	}
	a := &d.allocator
	a.lock.Lock()
	defer a.lock.Unlock()
	for _, b := range a.blocks {
		if m, ok := a.takeFrom(b, p, need); ok {
			return m, nil
		}
	}
	d.freeBlocks(func(b *block) bool { return b.pool == p && b.empty() }) // the spare is too small
	b, err := d.newBlock(p, a.nextBlockSize(p, need.Size))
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

func (a *allocator) nextBlockSize(p pool, need uint64) uint64 {
	var reserved uint64
	for _, b := range a.blocks {
		if b.pool == p {
			reserved += b.size
		}
	}
	if size := min(max(reserved, minBlockSize), maxBlockSize); need <= size/2 {
		return size
	}
	return need
}

func (a *allocator) takeFrom(b *block, p pool, need vk.MemoryRequirements) (allocation, bool) {
	if b.pool != p {
		return allocation{}, false
	}
	s, ok := b.free.take(need.Size, need.Alignment)
	if !ok {
		return allocation{}, false
	}
	a.used += s.size
	m := allocation{Allocation{Memory: uint64(b.handle), Offset: s.offset, MemoryType: p.memoryType}, s.size, b}
	if b.mapped != nil {
		m.Mapped = unsafe.Add(b.mapped, s.offset)
	}
	return m, true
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

// giveBack keeps the largest empty block of each pool, so that a run of differently sized
// pictures does not go back to the driver for each.
func (d *Device) giveBack(to *block, s span) {
	to.free.give(s)
	if !to.empty() {
		return
	}
	isSpare := func(b *block) bool { return b != to && b.pool == to.pool && b.empty() }
	hasLarger := slices.ContainsFunc(d.allocator.blocks, func(b *block) bool { return isSpare(b) && b.size >= to.size })
	if hasLarger || to.size > maxBlockSize {
		d.freeBlocks(func(b *block) bool { return b == to })
	} else {
		d.freeBlocks(isSpare)
	}
}

func (d *Device) freeEmptyBlocks() { d.freeBlocks((*block).empty) }

func (d *Device) freeBlocks(unwanted func(*block) bool) {
	d.allocator.blocks = slices.DeleteFunc(d.allocator.blocks, func(b *block) bool {
		if !unwanted(b) {
			return false
		}
		d.api.FreeMemory(d.handle, b.handle)
		return true
	})
}
