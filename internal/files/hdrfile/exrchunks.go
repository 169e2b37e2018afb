package hdrfile

import (
	"fmt"
	"image"
	"io"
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

// findChunks returns the chunks that show in the display window, having checked
// that each is in the file and long enough for its pixels. Whatever the line
// order, the table of offsets runs from the top left and starts with level 0.
func findChunks(src *source, h *exrHeader) ([]chunk, error) {
	grid := h.data.Size().Add(h.chunkSize).Sub(image.Pt(1, 1))
	grid = image.Pt(grid.X/h.chunkSize.X, grid.Y/h.chunkSize.Y)
	tableEnd := h.length + 8*area(grid)
	if tableEnd > src.size {
		return nil, io.ErrUnexpectedEOF
	}
	var chunks []chunk
	table, entry, room := src.from(h.length), make([]byte, 8), src.size-tableEnd
	for i := range grid.X * grid.Y {
		if _, err := io.ReadFull(table, entry); err != nil {
			return nil, err
		}
		cell := image.Pt(i%grid.X, i/grid.X)
		corner := h.data.Min.Add(image.Pt(cell.X*h.chunkSize.X, cell.Y*h.chunkSize.Y))
		rect := image.Rectangle{corner, corner.Add(h.chunkSize)}.Intersect(h.data)
		if !rect.Overlaps(h.display) {
			continue
		}
		// A writer fills the table in last, so zero means that it was interrupted.
		offset := le.Uint64(entry)
		if offset == 0 || offset >= uint64(src.size) {
			return nil, io.ErrUnexpectedEOF
		}
		c, err := readChunkHeader(src, h, int64(offset), cell, rect)
		if err != nil {
			return nil, err
		}
		// Chunks that shared their bytes would multiply what a small file can claim.
		if room -= int64(c.stored); room < 0 {
			return nil, damaged(EXR, "its chunks overlap")
		}
		chunks = append(chunks, c)
	}
	return chunks, nil
}

func readChunkHeader(src *source, h *exrHeader, offset int64, cell image.Point, rect image.Rectangle) (chunk, error) {
	place := []int{rect.Min.Y}
	if h.tiled {
		place = []int{cell.X, cell.Y, 0, 0} // the last two are the level
	}
	fields := make([]byte, 4*len(place)+4)
	if _, err := src.ReadAt(fields, offset); err != nil {
		return chunk{}, err
	}
	for i, want := range place {
		if int(int32(le.Uint32(fields[4*i:]))) != want {
			return chunk{}, damagedChunk(rect, "are not where its table says")
		}
	}
	offset += int64(len(fields))
	stored, raw := int64(le.Uint32(fields[4*len(place):])), area(rect.Size())*int64(h.pixelBytes)
	switch {
	case raw > maxChunkBytes:
		return chunk{}, fmt.Errorf("one chunk of the EXR file holds %d bytes, over the limit of 2 GiB", raw)
	case stored > maxChunkBytes, stored*compressions[h.compression].bestRatio < raw, h.compression == compressNone && stored != raw:
		return chunk{}, damagedChunk(rect, "have the wrong size")
	case stored > src.size-offset:
		return chunk{}, io.ErrUnexpectedEOF
	}
	return chunk{rect, offset, int(stored), int(raw)}, nil
}

func damagedChunk(rect image.Rectangle, what string) error {
	return damaged(EXR, fmt.Sprintf("the pixels from %d,%d %s", rect.Min.X, rect.Min.Y, what))
}
