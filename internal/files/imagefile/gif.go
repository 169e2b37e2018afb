package imagefile

import (
	"bufio"
	"bytes"
	"image/gif"
	"io"

	"github.com/vkfx/vkfx/internal/files/metadata"
)

var gifCodec = codec{name: "GIF", extensions: []string{".gif"}, signatures: []string{"GIF87a", "GIF89a"}, read: readGIF}

func readGIF(src *source) (stored, error) {
	config, err := src.allowHeader(gif.DecodeConfig, 0)
	if err != nil {
		return stored{}, err
	}
	// The decoder uses a bufio.Reader as it is, leaving it after the first frame.
	r := bufio.NewReader(src)
	frame, err := gif.Decode(r)
	if err != nil {
		return stored{}, err
	}
	file := stored{image: onCanvas(frame, frame.Bounds().Min, config)}
	file.warnIf(readGIFExtensions(r, &file), moreFrames)
	r.Reset(src.rewind())
	if skipGIFHeader(r) {
		readGIFExtensions(r, &file)
	}
	return file, nil
}

func skipGIFHeader(r *bufio.Reader) (ok bool) {
	const headerSize, flagsAt, hasPalette = 13, 10, 0x80
	header, err := r.Peek(headerSize)
	if err != nil {
		return false
	}
	size := headerSize
	if flags := header[flagsAt]; flags&hasPalette != 0 {
		size += 3 << (flags&7 + 1)
	}
	_, err = r.Discard(size)
	return err == nil
}

// readGIFExtensions takes any profile from the extensions that come next.
func readGIFExtensions(r *bufio.Reader, file *stored) (frameFollows bool) {
	const extension, frame = 0x21, 0x2c
	const profileLabel = "\xffICCRGBG1012"
	for {
		block, err := r.ReadByte()
		if err != nil || block != extension {
			return block == frame
		}
		// A label, then runs that each start with their length, up to an empty one.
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
			file.Profile = profile
		}
	}
}
