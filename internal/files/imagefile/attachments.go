package imagefile

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/metadata"
)

// warnOfAttachments names all that are dropped in one warning.
func warnOfAttachments(p *codec.Picture) {
	if len(p.Attachments) == 1 {
		p.Warn(fmt.Sprintf("its %s is dropped", p.Attachments[0]))
	} else if len(p.Attachments) > 1 {
		p.Warn(fmt.Sprintf("its %s are dropped", joined(p.Attachments, "and")))
	}
}

// attachments lists what follows the first picture. Metadata alone counts for nothing, since editors leave
// it behind when they drop what it describes.
func (s jpegStream) attachments() (found []metadata.Attachment) {
	if bytes.Contains(s.trailer, []byte{0xff, startOfImage, 0xff}) {
		blocks, index := [][]byte{s.trailer}, []byte(nil)
		for _, segment := range s.head() {
			blocks = append(blocks, segment.data)
			if data := segment.after(app2, multiPicturePrefix); data != nil {
				index = data
			}
		}
		found = metadata.AttachmentsNamedIn(blocks...)
		if found == nil {
			found = indexedPictures(index)
		}
	}
	if holdsMP4(s.trailer) {
		found = append(found, metadata.MotionClip)
	}
	return found
}

// holdsMP4 looks for the box that starts one, which is shorter than 256 bytes.
func holdsMP4(data []byte) bool {
	at := bytes.Index(data, []byte("ftyp"))
	return at >= 4 && bytes.HasPrefix(data[at-4:], []byte{0, 0, 0})
}

// indexedPictures reads the index of the Multi-Picture Format. A preview is no loss.
func indexedPictures(index []byte) []metadata.Attachment {
	const entriesTag, entrySize = 0xb002, 16
	const previewClass, gainMapClass = 1, 5
	directory := metadata.FirstDirectory(index)
	entries, _ := directory.Field(entriesTag, len(index)) // what can't be read lists nothing
	others := entries.Data[min(entrySize, len(entries.Data)):]
	for entry := range slices.Chunk(others[:len(others)/entrySize*entrySize], entrySize) {
		switch class := directory.Order.Uint32(entry) >> 16 & 0xff; class {
		case previewClass:
		case gainMapClass:
			return []metadata.Attachment{metadata.GainMap}
		default:
			return []metadata.Attachment{metadata.OtherPicture}
		}
	}
	return nil
}
