package exr

import (
	"encoding/binary"
	"image"
	"io"
	"sync"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
)

// maxChunkBytes bounds one decompressed chunk, as the format's 32-bit sizes do.
const maxChunkBytes = 1<<31 - 1

// chunk is a tile or a block of scanlines.
type chunk struct {
	rect   image.Rectangle
	offset int64 // of the pixels in the file
	stored int   // bytes in the file
	raw    int   // bytes once decompressed
}

// findChunks returns the chunks of a flat part that overlap an area, having
// checked that each is in the file and long enough for its pixels. Whatever the
// line order, the table of offsets runs from the top left and starts with level 0.
func (f *file) findChunks(p *part, area image.Rectangle) (chunks []chunk, _ error) {
	if !p.method.Readable() {
		return nil, codec.Errorf("EXR with %v compression can't be read, so save the file with ZIP or PIZ", p.method)
	}
	if f.unclaimed < 0 {
		return nil, io.ErrUnexpectedEOF // the file ends within its tables
	}
	grid, table := p.grid(), f.src.From(p.table)
	for i := range grid.X * grid.Y {
		var offset uint64
		if err := binary.Read(table, le, &offset); err != nil {
			return nil, err
		}
		cell := image.Pt(i%grid.X, i/grid.X)
		corner := p.data.Min.Add(image.Pt(cell.X*p.chunkSize.X, cell.Y*p.chunkSize.Y))
		rect := image.Rectangle{corner, corner.Add(p.chunkSize)}.Intersect(p.data)
		if !rect.Overlaps(area) {
			continue
		}
		c, err := f.readChunkHeader(p, offset, cell, rect)
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, c)
	}
	return chunks, nil
}

// readAt fills p from an offset that a table gives, which may point anywhere.
func (f *file) readAt(p []byte, offset uint64) error {
	// A writer fills the table in last, so zero means that it was interrupted.
	if offset == 0 || offset >= uint64(f.src.Length) {
		return io.ErrUnexpectedEOF
	}
	_, err := f.src.ReadAt(p, int64(offset))
	return err
}

// claim takes length bytes at an offset within the file for one chunk. Chunks
// that shared their bytes would multiply what a small file can ask for.
func (f *file) claim(offset, length uint64) error {
	switch {
	case length > uint64(f.src.Length)-offset:
		return io.ErrUnexpectedEOF
	case length > uint64(f.unclaimed):
		return damaged("its chunks overlap")
	}
	f.unclaimed -= int64(length)
	return nil
}

func (f *file) readChunkHeader(p *part, offset uint64, cell image.Point, rect image.Rectangle) (chunk, error) {
	coordinates := []int{p.number, rect.Min.Y}
	if p.tiled {
		coordinates = []int{p.number, cell.X, cell.Y, 0, 0} // the last two are the level
	}
	if !f.multipart {
		coordinates = coordinates[1:]
	}
	fields := make([]byte, 4*len(coordinates)+4)
	if err := f.readAt(fields, offset); err != nil {
		return chunk{}, err
	}
	for i, want := range coordinates {
		if int(int32(le.Uint32(fields[4*i:]))) != want {
			return chunk{}, damagedChunk(rect, "are not where its table says")
		}
	}
	offset += uint64(len(fields))
	stored, raw := int64(le.Uint32(fields[len(fields)-4:])), compress.Block{Channels: p.stored, Rect: rect}.Bytes()
	switch {
	case raw > maxChunkBytes:
		return chunk{}, codec.Errorf("one chunk of the EXR file holds %d bytes, over the limit of 2 GiB", raw)
	case stored > maxChunkBytes, !p.method.CanHold(stored, raw):
		return chunk{}, damagedChunk(rect, "have the wrong size")
	}
	if err := checkExpansion(stored, raw); err != nil {
		return chunk{}, err
	}
	return chunk{rect, int64(offset), int(stored), int(raw)}, f.claim(offset, uint64(stored))
}

// verbatimChunks returns the chunks of one of several parts as they are stored, from
// after the part's number. They are only ever copied.
func (f *file) verbatimChunks(p *part) (chunks [][]byte, _ error) {
	// The part's number and the coordinates are followed by the bytes of the samples. A deep chunk
	// has three longer numbers: the bytes of the counts, of the samples, and of those unpacked.
	coordinateBytes, sizeBytes := 4, 4
	if p.tiled {
		coordinateBytes = 16
	}
	if p.deep {
		sizeBytes = 3 * 8
	}
	fields := make([]byte, 4+coordinateBytes+sizeBytes)
	sizes, table := fields[4+coordinateBytes:], f.src.From(p.table)
	for range p.chunkCount {
		var offset uint64
		if err := binary.Read(table, le, &offset); err != nil {
			return nil, err
		}
		if err := f.readAt(fields, offset); err != nil {
			return nil, err
		}
		counts, samples := uint64(0), uint64(le.Uint32(sizes))
		if p.deep {
			counts, samples = le.Uint64(sizes), le.Uint64(sizes[8:])
		}
		if int64(le.Uint32(fields)) != int64(p.number) || max(counts, samples) > maxChunkBytes {
			return nil, damaged("a chunk of its part %q is not where its table says", p.layerName())
		}
		length := uint64(len(fields)) + counts + samples
		if err := f.claim(offset, length); err != nil {
			return nil, err
		}
		stored := make([]byte, length)
		if err := f.readAt(stored, offset); err != nil {
			return nil, err
		}
		chunks = append(chunks, stored[4:])
	}
	return chunks, nil
}

func damagedChunk(rect image.Rectangle, what string) error {
	return damaged("the pixels from %d,%d %s", rect.Min.X, rect.Min.Y, what)
}

const (
	maxWorkers = 16
	// Each worker holds a few copies of its chunk, so large chunks get fewer workers.
	maxBytesInWork = 256 << 20
)

// worker is one goroutine's buffers.
type worker struct {
	stored  []byte
	planes  compress.Planes
	decoder compress.Decoder
	encoder compress.Encoder
}

// workers saves each frame of a sequence from making its buffers anew.
var workers = sync.Pool{New: func() any { return new(worker) }}

// forEachChunk runs a job for every index below count and stops at an error.
func forEachChunk(count, chunkBytes int, job func(w *worker, index int) error) error {
	return codec.ForEach(count, min(maxWorkers, 1+maxBytesInWork/max(chunkBytes, 1)), func(i int) error {
		w := workers.Get().(*worker)
		defer workers.Put(w)
		return job(w, i)
	})
}
