package imagefile

import (
	"bytes"
	"encoding/binary"
	"io"
)

type tag uint16

const (
	tagCompression     tag = 259
	tagPhotometric     tag = 262
	tagOrientation     tag = 274
	tagSamplesPerPixel tag = 277
	tagPlanarConfig    tag = 284
	tagICCProfile      tag = 34675
)

const exifPrefix = "Exif\x00\x00"

// directory is the first table of tags in a TIFF file or an EXIF block. Nothing
// else is parsed, so a camera's broken private data can't cost the orientation.
type directory struct {
	r       io.ReaderAt
	order   binary.ByteOrder
	entries map[tag]entry
	hasNext bool
}

type entry struct {
	Tag   tag
	Type  uint16
	Count uint32
	Value [4]byte // or the value's offset, if it is longer
}

// readDirectory returns as many entries as can be read.
func readDirectory(r io.ReaderAt) directory {
	dir := directory{r: r, order: binary.LittleEndian, entries: map[tag]entry{}}
	var header [8]byte
	if _, err := r.ReadAt(header[:], 0); err != nil {
		return dir
	}
	if header[0] == 'M' {
		dir.order = binary.BigEndian
	}
	const longest = 2 + 0xffff*12 + 4
	table := io.NewSectionReader(r, int64(dir.order.Uint32(header[4:])), longest)
	var count uint16
	if binary.Read(table, dir.order, &count) != nil {
		return dir
	}
	for range count {
		var e entry
		if binary.Read(table, dir.order, &e) != nil {
			return dir
		}
		dir.entries[e.Tag] = e
	}
	var next uint32
	dir.hasNext = binary.Read(table, dir.order, &next) == nil && next != 0
	return dir
}

// short returns a small integer's value, or 0 if the tag is absent.
func (d directory) short(t tag) int {
	const typeLong = 4
	e := d.entries[t]
	if e.Type == typeLong {
		return int(d.order.Uint32(e.Value[:]))
	}
	return int(d.order.Uint16(e.Value[:]))
}

// blob returns a value of more than four bytes, or none if the tag is absent.
func (d directory) blob(t tag) ([]byte, error) {
	e := d.entries[t]
	return io.ReadAll(io.NewSectionReader(d.r, int64(d.order.Uint32(e.Value[:])), int64(e.Count)))
}

func exifOrientation(block []byte) orientation {
	block = bytes.TrimPrefix(block, []byte(exifPrefix))
	return orientation(readDirectory(bytes.NewReader(block)).short(tagOrientation))
}
