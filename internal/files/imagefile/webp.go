package imagefile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"

	"golang.org/x/image/riff"
	"golang.org/x/image/webp"

	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/files/ycbcr"
)

var webpCodec = codec{
	name: "WebP", extensions: []string{".webp"}, signatures: []string{"RIFF????WEBP"},
	read: readWebP, write: writeWebP, bits: []int{8}, maxSide: 1<<14 - 1, holdsMetadata: true,
}

func readWebP(src *source) (stored, error) {
	config, err := src.allowHeader(webp.DecodeConfig, 0)
	if err != nil {
		return stored{}, err
	}
	file, frame, err := readWebPChunks(bufio.NewReader(src))
	if err != nil {
		return stored{}, err
	}
	var still io.Reader = src.rewind()
	var at image.Point
	if frame != nil {
		if still, at, err = webpFrameAsFile(frame, config); err != nil {
			return stored{}, err
		}
	}
	img, err := webp.Decode(still)
	if err != nil {
		return stored{}, err
	}
	// Lossy WebP is in limited range, though image.YCbCr stands for full range.
	switch lossy := img.(type) {
	case *image.YCbCr:
		img = fromYCbCr(lossy, ycbcr.LimitedRange).image()
	case *image.NYCbCrA:
		pixels := fromYCbCr(&lossy.YCbCr, ycbcr.LimitedRange)
		pixels.setAlpha(lossy.A, lossy.AStride)
		img = pixels.image()
	default:
		file.coding.LosslessWebP = true
	}
	file.image = onCanvas(img, at, config)
	return file, nil
}

// readWebPChunks returns the metadata and, for an animation, the first frame.
func readWebPChunks(r io.Reader) (file stored, frame []byte, err error) {
	_, chunks, err := riff.NewReader(r)
	animated, tooLong := false, false
	for err == nil {
		id, _, data, next := chunks.Next()
		if next != nil {
			// A fault that matters is met again by the decoder.
			break
		}
		switch string(id[:]) {
		case "ICCP":
			file.Profile, file.profileErr = metadata.ReadBlock(data)
		case "EXIF":
			file.EXIF, err = metadata.ReadBlock(data)
			file.EXIF = bytes.TrimPrefix(file.EXIF, []byte(exifPrefix))
		case "XMP ":
			file.XMP, err = metadata.ReadBlock(data)
		case "ANMF":
			if frame == nil {
				frame, err = io.ReadAll(data)
			} else {
				animated = true
			}
		}
		if errors.Is(err, metadata.ErrTooLong) {
			tooLong, err = true, nil
		}
	}
	file.followEXIF()
	file.warnIf(animated, moreFrames)
	file.warnIf(tooLong, longerBlock)
	return file, frame, err
}

// webpFrameAsFile wraps an ANMF chunk's payload as a still, which is all that
// the decoder reads, and returns its place on the canvas.
func webpFrameAsFile(frame []byte, canvas image.Config) (io.Reader, image.Point, error) {
	const headerSize, hasAlpha = 16, 1 << 4
	if len(frame) < headerSize {
		return nil, image.Point{}, errors.New("a frame has no header")
	}
	field := func(i int) int { return int(binary.LittleEndian.Uint32(frame[3*i:]) & 0xffffff) }
	at := image.Pt(2*field(0), 2*field(1))
	if at.X+field(2) >= canvas.Width || at.Y+field(3) >= canvas.Height {
		return nil, image.Point{}, errors.New("a frame is larger than the canvas")
	}
	size, chunks := frame[6:12], frame[headerSize:]

	var flags byte
	if bytes.HasPrefix(chunks, []byte("ALPH")) {
		flags = hasAlpha
	}
	body := append([]byte("WEBPVP8X\x0a\x00\x00\x00"), flags, 0, 0, 0)
	body = append(append(body, size...), chunks...)
	header := binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(len(body)))
	return io.MultiReader(bytes.NewReader(header), bytes.NewReader(body)), at, nil
}
