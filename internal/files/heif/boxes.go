// Package heif reads HEIC and AVIF pictures through the system's libheif, which it
// loads on first use. Every function is safe for concurrent use.
package heif

import (
	"encoding/binary"
	"io"
	"iter"
	"slices"

	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// HeadSize is enough of a file's start to tell its brands.
const HeadSize = 64

// hasBrand looks at the major brand and then the compatible ones, as far as head goes.
func hasBrand(head []byte, names ...string) bool {
	const major, compatible = 8, 16
	if len(head) < major+4 || string(head[4:major]) != "ftyp" {
		return false
	}
	isNamed := func(at int) bool { return slices.Contains(names, string(head[at:][:4])) }
	end := int(min(binary.BigEndian.Uint32(head), uint32(min(len(head), HeadSize))))
	for at := compatible; at+4 <= end; at += 4 {
		if isNamed(at) {
			return true
		}
	}
	return isNamed(major)
}

// IsAVIF reports whether a file starts as an AVIF does.
func IsAVIF(head []byte) bool { return hasBrand(head, "avif", "avis") }

// IsHEIC reports whether a file starts as any other HEIF does.
func IsHEIC(head []byte) bool {
	return !IsAVIF(head) && hasBrand(head, "heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "msf1")
}

// IsSequence reports whether a file starts as an animated AVIF does.
func IsSequence(head []byte) bool { return hasBrand(head, "avis") }

// checkWhole gives io.ErrUnexpectedEOF if the file ends before its picture does, which
// some versions of libheif would decode as far as it goes.
func checkWhole(file []byte) error {
	const toTheEnd, inNextWord = 0, 1
	described := false
	for len(file) >= 8 {
		size, name := uint64(binary.BigEndian.Uint32(file)), string(file[4:8])
		if size == inNextWord && len(file) >= 16 {
			size = binary.BigEndian.Uint64(file[8:])
		}
		if size == toTheEnd {
			return nil
		}
		if size < 8 || size > uint64(len(file)) {
			// Some phones append data that is not a box.
			if name == "mdat" || name == "meta" {
				return io.ErrUnexpectedEOF
			}
			break
		}
		described, file = described || name == "meta" || name == "moov", file[size:]
	}
	if !described {
		return io.ErrUnexpectedEOF
	}
	return nil
}

// A cursor reads the boxes that libheif has no function for, a field at a time. Fields past the end
// are zero, so a damaged box is treated as absent.
type cursor []byte

func (c *cursor) take(length uint64) []byte {
	field := (*c)[:min(length, uint64(len(*c)))]
	*c = (*c)[len(field):]
	return field
}

// number reads a big-endian integer of some bytes.
func (c *cursor) number(length uint64) (n uint64) {
	for _, b := range c.take(length) {
		n = n<<8 | uint64(b)
	}
	return n
}

// fullBoxHeader reads the word that starts most boxes.
func (c *cursor) fullBoxHeader() (version, flags uint64) {
	version = c.number(1)
	return version, c.number(3)
}

// id reads an item's id or a count of items, which later versions of a box make wide.
func (c *cursor) id(wide bool) uint64 {
	if wide {
		return c.number(4)
	}
	return c.number(2)
}

// boxes yields the type and the content of each box that is left.
func (c cursor) boxes() iter.Seq2[string, cursor] {
	const toTheEnd, inNextWord = 0, 1
	return func(yield func(string, cursor) bool) {
		for len(c) >= 8 {
			size, headerSize := c.number(4), uint64(8)
			name := string(c.take(4))
			switch size {
			case toTheEnd:
				size = headerSize + uint64(len(c))
			case inNextWord:
				size, headerSize = c.number(8), 16
			}
			if size < headerSize || !yield(name, c.take(size-headerSize)) {
				return
			}
		}
	}
}

func (c cursor) find(wanted string) cursor {
	for name, content := range c.boxes() {
		if name == wanted {
			return content
		}
	}
	return nil
}

// items is a file with the boxes that describe its pictures.
type items struct{ file, meta cursor }

func itemsOf(file []byte) items {
	meta := cursor(file).find("meta")
	meta.fullBoxHeader()
	return items{file, meta}
}

// primary returns the id of the main picture.
func (f items) primary() uint64 {
	box := f.meta.find("pitm")
	version, _ := box.fullBoxHeader()
	return box.id(version > 0)
}

// codedPrimary is primary or, if that is a grid, its first tile.
func (f items) codedPrimary() uint64 {
	id, references := f.primary(), f.meta.find("iref")
	version, _ := references.fullBoxHeader()
	for kind, reference := range references.boxes() {
		if kind == "dimg" && reference.id(version > 0) == id {
			reference.take(2) // the number of tiles
			return reference.id(version > 0)
		}
	}
	return id
}

// property returns the content of an item's property of some type.
func (f items) property(id uint64, wanted string) cursor {
	properties := f.meta.find("iprp")
	var candidates []cursor // by index, and nil where the type is another
	for name, content := range properties.find("ipco").boxes() {
		if name != wanted {
			content = nil
		}
		candidates = append(candidates, content)
	}
	associations := properties.find("ipma")
	version, flags := associations.fullBoxHeader()
	associations.take(4) // the number of items
	indexSize := 1 + flags&1
	for len(associations) > 0 {
		item := associations.id(version > 0)
		for range associations.number(1) {
			// The highest bit says that the property is essential, and the rest count from 1.
			index := int(associations.number(indexSize)&(1<<(8*indexSize-1)-1)) - 1
			if item == id && index >= 0 && index < len(candidates) && candidates[index] != nil {
				return candidates[index]
			}
		}
	}
	return nil
}

// firstExtent returns the start of an item's data.
func (f items) firstExtent(id uint64) cursor {
	const inItemData = 1
	locations := f.meta.find("iloc")
	version, _ := locations.fullBoxHeader()
	sizes := locations.number(2)
	offsetSize, lengthSize, baseSize, indexSize := sizes>>12, sizes>>8&15, sizes>>4&15, sizes&15
	if version == 0 {
		indexSize = 0
	}
	locations.id(version > 1) // the number of items
	for len(locations) > 0 {
		item, data := locations.id(version > 1), f.file
		if version > 0 && locations.number(2)&15 == inItemData {
			data = f.meta.find("idat")
		}
		locations.take(2) // the data reference
		base := locations.number(baseSize)
		extents := cursor(locations.take(locations.number(2) * (indexSize + offsetSize + lengthSize)))
		if item != id {
			continue
		}
		extents.take(indexSize)
		data.take(base + extents.number(offsetSize))
		if length := extents.number(lengthSize); length > 0 {
			return data.take(length)
		}
		return data
	}
	return nil
}

// hasToneMap reports whether an item derives HDR from two others, as ISO 21496-1 stores a gain map.
func (f items) hasToneMap() bool {
	infos := f.meta.find("iinf")
	version, _ := infos.fullBoxHeader()
	infos.id(version > 0) // the number of items
	for _, info := range infos.boxes() {
		version, _ := info.fullBoxHeader()
		info.id(version > 2)
		info.take(2) // the protection index
		if string(info.take(4)) == "tmap" {
			return true
		}
	}
	return false
}

func (f items) attachments() []metadata.Attachment {
	found := metadata.AttachmentsNamedIn(f.meta.find("iprp"))
	if f.hasToneMap() && (found == nil || found[0] != metadata.GainMap) {
		found = append(found, metadata.GainMap)
	}
	if f.file.find("mpvd") != nil {
		found = append(found, metadata.MotionClip)
	}
	return found
}

// mastering reads the primary picture's mdcv and clli boxes. What it lacks is zero.
func (f items) mastering() (m metadata.Mastering) {
	display, levels := f.property(f.primary(), "mdcv"), f.property(f.primary(), "clli")
	chromaticity := func() (xy [2]float32) {
		for i := range xy {
			xy[i] = float32(display.number(2)) / metadata.PerChromaticity
		}
		return xy
	}
	m.Display = pixel.Primaries{Green: chromaticity(), Blue: chromaticity(), Red: chromaticity(), White: chromaticity()}
	m.MaxNits = float64(display.number(4)) / metadata.PerNit
	m.MinNits = float64(display.number(4)) / metadata.PerNit
	m.MaxCLL = float64(levels.number(2))
	m.MaxFALL = float64(levels.number(2))
	return m
}
