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
		setAlpha(&p.Frame, lossy.A, lossy.AStride)
	default:
		p.Frame, p.Coding.LosslessWebP = codec.FromImage(img), true
	}
	p.Frame = onCanvas(p.Frame, at, config)
	return p, nil
}

// setAlpha copies a plane into an RGBA8 frame.
func setAlpha(f *pixel.Frame, plane []byte, stride int) {
	f.Alpha = pixel.Straight
	for y := range f.Size.Y {
		row := codec.Row(*f, y)
		for x, a := range plane[y*stride:][:f.Size.X] {
			row[4*x+3] = a
		}
	}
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
	const headerSize, hasAlpha = 16, 1 << 4
	if len(frame) < headerSize {
		return nil, image.Point{}, errors.New("a frame has no header")
	}
	field := func(i int) int { return int(le.Uint32(frame[3*i:]) & 0xffffff) }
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
	header := le.AppendUint32([]byte("RIFF"), uint32(len(body)))
	return io.MultiReader(bytes.NewReader(header), bytes.NewReader(body)), at, nil
}
