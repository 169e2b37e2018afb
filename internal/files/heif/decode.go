package heif

import (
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
