package imagefile

import (
	"bufio"
	"bytes"
	"errors"
	"image"
	"io"

	"golang.org/x/image/riff"
	"golang.org/x/image/webp"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/files/ycbcr"
	"github.com/vkfx/vkfx/internal/pixel"
)

func decodeWebP(src *codec.Source) (*codec.Picture, error) {
	config, err := src.CheckHeader(webp.DecodeConfig, 0)
	if err != nil {
		return nil, err
	}
	p, frame, err := readWebPChunks(bufio.NewReader(src))
	if err != nil {
		return nil, err
	}
	var still io.Reader = src.Rewind()
	var at image.Point
	if frame != nil {
		still, at, err = webpFrameAsFile(frame, config)
		if err != nil {
			return nil, err
		}
	}
	img, err := webp.Decode(still)
	if err != nil {
		return nil, err
	}
	// Lossy WebP is in limited range, though image.YCbCr stands for full range.
	switch lossy := img.(type) {
	case *image.YCbCr:
		p.Frame = ycbcr.LimitedRange.Frame(lossy)
	case *image.NYCbCrA:
		p.Frame = ycbcr.LimitedRange.Frame(&lossy.YCbCr)
		p.Alpha = pixel.Straight
		for y := range p.Size.Y {
			row := codec.Row(p.Frame, y)
			for x, a := range lossy.A[y*lossy.AStride:][:p.Size.X] {
				row[4*x+3] = a
			}
		}
	default:
		p.Frame, p.Coding.LosslessWebP = codec.FromImage(img), true
	}
	p.Frame = onCanvas(p.Frame, at, config)
	return p, nil
}

// readWebPChunks returns the metadata and, for an animation, the first frame.
func readWebPChunks(r io.Reader) (p *codec.Picture, frame []byte, err error) {
	p = &codec.Picture{}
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
			p.Blocks.Profile, p.ProfileErr = metadata.ReadBlock(data)
		case "EXIF":
			p.Blocks.EXIF, err = metadata.ReadBlock(data)
			p.Blocks.EXIF = bytes.TrimPrefix(p.Blocks.EXIF, []byte(exifPrefix))
		case "XMP ":
			p.Blocks.XMP, err = metadata.ReadBlock(data)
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
	p.UseEXIF()
	p.WarnIf(animated, codec.Animated)
	p.WarnIf(tooLong, codec.BlockTooLong)
	return p, frame, err
}

// webpFrameAsFile wraps an ANMF chunk's payload as a still, which is all that
// the decoder reads, and returns its place on the canvas.
func webpFrameAsFile(frame []byte, canvas image.Config) (io.Reader, image.Point, error) {
	const headerSize = 16
	if len(frame) < headerSize {
		return nil, image.Point{}, errors.New("a frame has no header")
	}
	field := func(i int) int { return int(le.Uint32(frame[3*i:]) & 0xffffff) }
	at, size := image.Pt(2*field(0), 2*field(1)), image.Pt(field(2)+1, field(3)+1)
	if at.X+size.X > canvas.Width || at.Y+size.Y > canvas.Height {
		return nil, image.Point{}, errors.New("a frame is larger than the canvas")
	}
	var flags byte
	if bytes.HasPrefix(frame[headerSize:], []byte("ALPH")) {
		flags = hasAlpha
	}
	return bytes.NewReader(extendedWebP(flags, size, frame[headerSize:])), at, nil
}
