package heif

import (
	"image"
	"runtime"

	"github.com/vkfx/vkfx/internal/files/metadata"
)

// A Picture is a file's primary image, turned and cropped as its boxes say.
type Picture struct {
	// Image is an *image.NRGBA or, from more than 8 bits, an *image.NRGBA64.
	// If the file is premultiplied, it is an *image.RGBA or an *image.RGBA64.
	Image image.Image
	// Blocks has an EXIF orientation only to repeat the boxes: it is not to be applied.
	Blocks  metadata.Blocks
	TooLong bool // whether a block was passed over for its length

	Colours    Colours // they count only without a profile, unless they are HDR's
	ColoursErr error   // why they can't be read
	Mastering  metadata.Mastering

	Others      bool // whether the file has more pictures
	Attachments []metadata.Attachment
}

// Colours are code points of ITU-T H.273, and zero if the file names none.
type Colours struct{ Primaries, Transfer uint8 }

func (c Colours) areUnspecified() bool {
	const unspecified = 2
	return c == Colours{} || c == Colours{unspecified, unspecified}
}

// Decode reads a whole file. It asks allow about the size before it decodes any pixel,
// and returns its error as it is. For a cut-off file the error is io.ErrUnexpectedEOF.
func Decode(file []byte, allow func(size image.Point) error) (*Picture, error) {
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
	if err := allow(size); err != nil {
		return nil, err
	}
	// The size is only a box's word for it. A grid or a coded picture may be padded, but not by more.
	const padding = 4096
	l.limitSize(c, int32(min(max(size.X, size.Y), 1<<15)+padding))

	described := itemsOf(file)
	ownImages := int32(1)
	if described.hasToneMap() {
		ownImages = 3 // some versions count the gain map, and the HDR that it gives
	}
	p := &Picture{Others: l.countImages(c) > ownImages, Attachments: described.attachments()}
	p.Mastering = described.mastering()
	l.readBlocks(h, p)
	d, err := l.decodeRGB(h)
	if err != nil {
		return nil, err
	}
	defer l.releaseImage(d)
	p.Colours = l.colours(h)
	if p.Colours.areUnspecified() && p.Blocks.Profile == nil {
		p.Colours, p.ColoursErr = described.codedColours()
	}
	if p.Image, err = l.pixels(h, d, size); err != nil {
		return nil, err
	}
	return p, nil
}
