package imagefile

import (
	"bufio"
	"bytes"
	"image/gif"
	"io"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/metadata"
)

func decodeGIF(src *codec.Source) (*codec.Picture, error) {
	config, err := src.CheckHeader(gif.DecodeConfig, 0)
	if err != nil {
		return nil, err
	}
	// The decoder uses a bufio.Reader as it is, leaving it after the first frame.
	r := bufio.NewReader(src)
	frame, err := gif.Decode(r)
	if err != nil {
		return nil, err
	}
	p := &codec.Picture{Frame: onCanvas(codec.FromImage(frame), frame.Bounds().Min, config)}
	p.WarnIf(readGIFExtensions(r, p), codec.Animated)
	// A profile may also come before the frame, after the header and any palette.
	const headerSize, flagsAt, hasPalette = 13, 10, 0x80
	header, err := src.Head(headerSize)
	start := int64(headerSize)
	if flags := header[flagsAt]; flags&hasPalette != 0 {
		start += 3 << (flags&7 + 1)
	}
	readGIFExtensions(src.From(start), p)
	return p, err
}

// readGIFExtensions takes any profile from the extensions that come next.
func readGIFExtensions(r *bufio.Reader, p *codec.Picture) (frameFollows bool) {
	const extension, frame = 0x21, 0x2c
	const profileLabel = "\xffICCRGBG1012"
	for {
		block, err := r.ReadByte()
		if err != nil || block != extension {
			return block == frame
		}
		// A label, then sub-blocks that each start with their length, up to an empty one.
		var data bytes.Buffer
		for length := byte(1); length != 0; {
			if _, err := io.CopyN(&data, r, int64(length)); err != nil {
				return false
			}
			data.Truncate(min(data.Len(), metadata.MaxBlock))
			if length, err = r.ReadByte(); err != nil {
				return false
			}
		}
		if profile, found := bytes.CutPrefix(data.Bytes(), []byte(profileLabel)); found {
			p.Blocks.Profile = profile
		}
	}
}
