package heif

import (
	"bytes"
	"encoding/binary"
	"image"
	"runtime"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Decode reads a file's primary image, rotated and cropped as its boxes say.
func Decode(src *codec.Source) (*codec.Picture, error) {
	file, err := src.Whole()
	if err != nil {
		return nil, err
	}
	if err := checkWhole(file); err != nil {
		return nil, err
	}
	l, err := load()
	if err != nil {
		return nil, err
	}
	var pinner runtime.Pinner
	pinner.Pin(&file[0])
	defer pinner.Unpin()

	c := l.newContext()
	defer l.freeContext(c)
	if err := l.read(c, &file[0], uintptr(len(file)), 0).err(); err != nil {
		return nil, err
	}
	var h handle
	if err := l.primary(c, &h).err(); err != nil {
		return nil, err
	}
	defer l.releaseHandle(h)
	size := image.Pt(int(l.width(h)), int(l.height(h)))
	if err := src.CheckSize(size); err != nil {
		return nil, err
	}
	// Only a box states that size. A grid or a coded picture may be padded, but by no more than this.
	const padding = 4096
	l.limitSize(c, int32(max(size.X, size.Y)+padding))

	p, described := &codec.Picture{}, itemsOf(file)
	p.Frame, err = l.frame(h, size)
	if err != nil {
		return nil, err
	}
	tooLong := l.readBlocks(h, &p.Blocks)
	p.Attachments, p.Mastering = described.attachments(), described.mastering()
	// EXIF's orientation only repeats the boxes, which libheif has applied.
	p.UseEXIF()
	if p.IsTransposed() {
		p.Resolution = p.Resolution.Transposed()
	}
	p.Orientation = 0

	ownImages := int32(1)
	if described.hasToneMap() {
		ownImages = 3 // some versions count the gain map, and the HDR that it gives
	}
	p.WarnIf(IsSequence(file), codec.Animated)
	p.WarnIf(l.countImages(c) > ownImages, "the file has several pictures; only its main one is used")
	p.WarnIf(tooLong && src.KeepMetadata, codec.BlockTooLong)
	useColorTags(p, l.colorTags(h), described, src.Request)
	return p, nil
}

// useColorTags takes those of the colr box, or else of the bitstream, unless a profile overrides them.
func useColorTags(p *codec.Picture, tags metadata.Color, described items, q codec.Request) {
	unspecified := metadata.Color{Primaries: metadata.Unspecified, Transfer: metadata.Unspecified}
	if (tags == metadata.Color{} || tags == unspecified) && p.Blocks.Profile == nil {
		var err error
		tags, err = described.bitstreamTags()
		if err != nil && !q.Data {
			p.Warn("its colour codes can't be read, so sRGB is assumed: " + err.Error())
		}
	}
	// A profile beside the tags of PQ or HLG is only an SDR rendering, for programs that know neither.
	color, _ := tags.Layout() // UseColorTags warns
	if p.Blocks.Profile == nil || pixel.IsHDR(color) {
		p.UseColorTags(tags, q)
	}
}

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
