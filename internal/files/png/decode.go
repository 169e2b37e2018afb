// Package png reads and writes PNG files with their metadata. It has its own path
// for the kinds that photos and renders come in, and leaves the rest to image/png.
package png

import (
	"bufio"
	"encoding/binary"
	"errors"
	"image"
	"image/png"
	"io"

	"github.com/klauspost/compress/zlib"
)

// A File is what a PNG holds.
type File struct {
	Image image.Image
	Gray  bool // whether it stores one grey channel and no alpha
	Info
}

// header is the chunk IHDR.
type header struct {
	Width, Height                        uint32
	Bits, ColorType, _, _, InterlaceKind uint8
}

// channelsOf is by colour type. A palette has none.
var channelsOf = map[uint8]int{0: 1, 4: 2, 2: 3, 6: 4}

// Decode reads a file from its start. Its header has passed image/png.DecodeConfig
// and the caller's limits. Text is searched for metadata only if withText is set.
func Decode(r io.ReadSeeker, withText bool) (*File, error) {
	c := &chunkReader{r: bufio.NewReaderSize(r, 64<<10)}
	if _, err := c.r.Discard(len(signature)); err != nil {
		return nil, unexpected(err)
	}
	var h header
	file, ordinary := &File{}, false
	err := c.next()
	for err == nil && c.name != "IEND" {
		switch {
		case c.name == "IHDR" && h.Width == 0:
			err = binary.Read(c, binary.BigEndian, &h)
			ordinary = channelsOf[h.ColorType] > 0 && h.Bits >= 8 && h.InterlaceKind == 0
		case c.name == "tRNS" && file.Image == nil:
			ordinary = false
		case c.name == "IDAT" && ordinary && file.Image == nil:
			file.Gray = channelsOf[h.ColorType] == 1
			file.Image, err = readPixels(pixelData{c}, h)
			if c.name != "IDAT" {
				continue // the next chunk is already started
			}
		default:
			file.read(c, withText)
		}
		if err == nil {
			err = c.next()
		}
	}
	if err == nil {
		err = c.finish()
	}
	if err != nil || file.Image != nil {
		return file, err
	}
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	c.r.Reset(r)
	file.Image, err = png.Decode(c.r)
	switch file.Image.(type) {
	case *image.Gray, *image.Gray16:
		file.Gray = true
	}
	return file, err
}

func readPixels(data io.Reader, h header) (image.Image, error) {
	inflater, err := zlib.NewReader(bufio.NewReaderSize(data, 32<<10))
	if err != nil {
		return nil, unexpected(err)
	}
	r := newRaster(image.Pt(int(h.Width), int(h.Height)), int(h.Bits)/8)
	channels := channelsOf[h.ColorType]
	pixel := channels * r.Depth
	length := pixel * r.Size.X
	stored, row, above := newLine(length), newLine(length), newLine(length)
	for y := range r.Size.Y {
		// A row is led by the number of its filter.
		if _, err := io.ReadFull(inflater, stored[margin-1:][:1+length]); err != nil {
			return nil, unexpected(err)
		}
		if err := filter(stored[margin-1]).undo(row, stored, above, pixel); err != nil {
			return nil, err
		}
		r.unpack(y, row, channels)
		row, above = above, row
	}
	// The checksum is read with the end of the stream.
	if n, err := io.Copy(io.Discard, io.LimitReader(inflater, 1)); err != nil {
		return nil, err
	} else if n > 0 {
		return nil, errors.New("it has more pixels than its size holds")
	}
	return r.image(), nil
}
