package imagefile

import (
	"bytes"
	"image"
	"slices"

	"github.com/vkfx/vkfx/internal/files/metadata"
)

// Markers, and how their payloads start.
const (
	baseline, progressive     = 0xc0, 0xc2
	firstRestart, startOfScan = 0xd0, 0xda
	startOfImage, endOfImage  = 0xd8, 0xd9
	app0, app1, app2          = 0xe0, 0xe1, 0xe2

	jfifPrefix         = "JFIF\x00"
	exifPrefix         = metadata.EXIFPrefix
	xmpPrefix          = "http://ns.adobe.com/xap/1.0/\x00"
	profilePrefix      = "ICC_PROFILE\x00"
	multiPicturePrefix = "MPF\x00"
)

// A segment's data is part of the file's bytes.
type segment struct {
	marker byte
	data   []byte
}

// after returns the data that follows a prefix, or nil for a segment of another kind.
func (s segment) after(marker byte, prefix string) []byte {
	data, found := bytes.CutPrefix(s.data, []byte(prefix))
	if s.marker != marker || !found {
		return nil
	}
	return data
}

func (s segment) isFrameHeader() bool { return s.marker >= baseline && s.marker <= progressive }

// A jpegStream is the first picture of a JPEG file, split at its markers.
type jpegStream struct {
	segments []segment
	ended    bool   // whether it has its end marker
	trailer  []byte // what follows that
}

// splitJPEG steps over stray bytes and padding between segments, as a viewer does, and so over scans.
func splitJPEG(file []byte) (stream jpegStream) {
	for {
		_, file, _ = bytes.Cut(file, []byte{0xff})
		if len(file) == 0 {
			return stream
		}
		marker, rest := file[0], file[1:]
		switch {
		case marker == endOfImage:
			stream.ended, stream.trailer = true, rest
			return stream
		case marker == 0, marker == 0xff, marker >= firstRestart && marker <= startOfImage:
			continue
		case len(rest) < 2:
			return stream
		}
		length := int(be.Uint16(rest)) // which counts its own two bytes
		if length < 2 || length > len(rest) {
			return stream
		}
		stream.segments = append(stream.segments, segment{marker, rest[2:length]})
		file = rest[length:]
	}
}

// head returns the segments before the first scan.
func (s jpegStream) head() []segment {
	firstScan := slices.IndexFunc(s.segments, func(s segment) bool { return s.marker == startOfScan })
	if firstScan < 0 {
		return s.segments
	}
	return s.segments[:firstScan]
}

func (s jpegStream) isProgressive() bool {
	return slices.ContainsFunc(s.segments, func(s segment) bool { return s.marker == progressive })
}

const mostComponents = 4

// frameComponents returns each component's id, sampling factors and table.
func frameComponents(frameHeader []byte) (components [][3]byte) {
	const first = 6
	for at := first; at+3 <= len(frameHeader) && len(components) < mostComponents; at += 3 {
		components = append(components, [3]byte(frameHeader[at:]))
	}
	return components
}

// hasEveryScan reports whether the scans that a file begins cover each coefficient to its last
// bit. One that is cut off between scans would otherwise pass for whole, though blurred.
func (s jpegStream) hasEveryScan() bool {
	var done [mostComponents][64]bool
	var components [][3]byte
	isProgressive := s.isProgressive()
	for _, segment := range s.segments {
		data := segment.data
		switch {
		case segment.isFrameHeader():
			components = frameComponents(data)
		case segment.marker == startOfScan && len(data) > 3:
			first, last, lowestBit := 0, 63, byte(0)
			if isProgressive {
				tail := data[len(data)-3:]
				first, last, lowestBit = int(tail[0]), min(int(tail[1]), 63), tail[2]&15
			}
			for selector := range slices.Chunk(data[1:len(data)-3], 2) {
				c := slices.IndexFunc(components, func(component [3]byte) bool { return component[0] == selector[0] })
				for i := first; c >= 0 && i <= last; i++ {
					done[c][i] = lowestBit == 0
				}
			}
		}
	}
	isPartial := func(coefficients [64]bool) bool { return slices.Contains(coefficients[:], false) }
	return !slices.ContainsFunc(done[:len(components)], isPartial)
}

// chromaOf reads the subsampling in a JPEG's frame header. A grey picture has no chroma.
func chromaOf(frameHeader []byte) image.Point {
	components := frameComponents(frameHeader)
	if len(components) < 3 {
		return image.Point{}
	}
	// A component's factors count its samples in a block of the picture, across and then down.
	share := func(shift int) int {
		factor := func(component int) int { return int(components[component][1] >> shift & 15) }
		finest := max(factor(1), factor(2), 1)
		return max(factor(0)/finest, 1)
	}
	return image.Pt(share(4), share(0))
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

// indexedPictures reads the index of the Multi-Picture Format. A preview is not a loss.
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
