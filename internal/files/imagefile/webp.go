package imagefile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"image"
	"io"
	"slices"

	libwebp "github.com/gen2brain/webp"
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

const losslessQuality = 100

// The flags of a VP8X chunk.
const hasProfile, hasAlpha, hasEXIF, hasXMP = 1 << 5, 1 << 4, 1 << 3, 1 << 2

func encodeWebP(w *codec.Writer, o *codec.Output) error {
	var file bytes.Buffer
	options := libwebp.Options{Quality: cmp.Or(o.Quality, DefaultQuality), Method: libwebp.DefaultMethod}
	if o.Quality == losslessQuality || o.Quality == 0 && o.Coding.LosslessWebP {
		// Quality is then the effort, of which the last quarter buys almost nothing.
		options.Lossless, options.Exact, options.Quality = true, true, libwebp.DefaultQuality
	}
	if err := libwebp.Encode(&file, asNRGBA(o.Frame), options); err != nil {
		return err
	}
	w.Put(withWebPBlocks(file.Bytes(), o))
	return w.Err
}

// withWebPBlocks puts the picture's chunks in the extended layout, if there is metadata.
func withWebPBlocks(file []byte, o *codec.Output) []byte {
	const fileHeader, extension = 12, 18
	var flags byte
	optional := func(flag byte, name string, block []byte) []byte {
		if len(block) == 0 {
			return nil
		}
		flags |= flag
		return riffChunk(name, block)
	}
	profile := optional(hasProfile, "ICCP", o.Blocks.Profile)
	exif, xmp := optional(hasEXIF, "EXIF", o.Blocks.EXIF), optional(hasXMP, "XMP ", o.Blocks.XMP)
	if flags == 0 {
		return file
	}
	picture := file[fileHeader:]
	if bytes.HasPrefix(picture, []byte("VP8X")) {
		picture = picture[extension:]
	}
	if o.Channels == 4 {
		flags |= hasAlpha
	}
	return extendedWebP(flags, o.Size, profile, picture, exif, xmp)
}

// extendedWebP returns a file that starts with a VP8X chunk.
func extendedWebP(flags byte, size image.Point, chunks ...[]byte) []byte {
	canvas := le.AppendUint64(nil, uint64(size.X-1)|uint64(size.Y-1)<<24)[:6]
	head := [][]byte{[]byte("WEBP"), riffChunk("VP8X", []byte{flags, 0, 0, 0}, canvas)}
	return riffChunk("RIFF", append(head, chunks...)...)
}

func riffChunk(name string, parts ...[]byte) []byte {
	data := slices.Concat(parts...)
	return slices.Concat(le.AppendUint32([]byte(name), uint32(len(data))), data, make([]byte, len(data)%2))
}
