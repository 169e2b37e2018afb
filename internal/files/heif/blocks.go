package heif

import (
	"bytes"
	"encoding/binary"

	"github.com/vkfx/vkfx/internal/files/metadata"
)

func (l *library) readBlocks(h handle, p *Picture) {
	read := func(size uintptr, fill func(*byte) status) []byte {
		p.TooLong = p.TooLong || size > metadata.MaxBlock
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
	p.Blocks = metadata.Blocks{
		EXIF:    bareEXIF(first("Exif", "")),
		XMP:     first("mime", "application/rdf+xml"),
		Profile: read(l.profileSize(h), func(to *byte) status { return l.profile(h, to) }),
	}
}

// bareEXIF takes off an item's first word, and as many bytes again as that says.
func bareEXIF(item []byte) []byte {
	if len(item) < 4 || uint64(binary.BigEndian.Uint32(item)) > uint64(len(item)-4) {
		return item
	}
	return bytes.TrimPrefix(item[4+binary.BigEndian.Uint32(item):], []byte(metadata.EXIFPrefix))
}

// colours returns the codes in a picture's colr box.
func (l *library) colours(h handle) Colours {
	var found *nclx
	if l.statedColours(h, &found).Code != 0 || found == nil {
		return Colours{}
	}
	defer l.freeColours(found)
	return Colours{uint8(found.primaries), uint8(found.transfer)}
}
