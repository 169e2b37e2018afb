package heif

import (
	"bytes"
	"encoding/binary"

	"github.com/vkfx/vkfx/internal/files/metadata"
)

// readBlocks reports whether it skipped a block for its length.
func (l *library) readBlocks(h handle, b *metadata.Blocks) (tooLong bool) {
	read := func(size uintptr, fill func(*byte) status) []byte {
		tooLong = tooLong || size > metadata.MaxBlock
		if size == 0 || size > metadata.MaxBlock {
			return nil
		}
		if block := make([]byte, size); fill(&block[0]).Code == 0 {
			return block
		}
		return nil
	}
	first := func(kind, contentType string) []byte {
		var ids [16]itemID
		for _, id := range ids[:l.listBlocks(h, kind, &ids[0], int32(len(ids)))] {
			if contentType == "" || l.blockType(h, id) == contentType {
				return read(l.blockSize(h, id), func(to *byte) status { return l.block(h, id, to) })
			}
		}
		return nil
	}
	*b = metadata.Blocks{
		EXIF:    bareEXIF(first("Exif", "")),
		XMP:     first("mime", "application/rdf+xml"),
		Profile: read(l.profileSize(h), func(to *byte) status { return l.profile(h, to) }),
	}
	return tooLong
}

// bareEXIF removes the offset that starts an item, and the bytes that it skips.
func bareEXIF(item []byte) []byte {
	if len(item) < 4 || uint64(binary.BigEndian.Uint32(item)) > uint64(len(item)-4) {
		return item
	}
	return bytes.TrimPrefix(item[4+binary.BigEndian.Uint32(item):], []byte(metadata.EXIFPrefix))
}

// colorTags returns the CICP codes in a picture's colr box.
func (l *library) colorTags(h handle) metadata.Color {
	var found *nclx
	if l.getNCLX(h, &found).Code != 0 || found == nil {
		return metadata.Color{}
	}
	defer l.freeNCLX(found)
	return cicp(uint8(found.primaries), uint8(found.transfer))
}

func cicp(primaries, transfer uint8) metadata.Color {
	return metadata.Color{Primaries: primaries, Transfer: transfer}
}
