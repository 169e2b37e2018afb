// Package png reads and writes PNG files with their metadata. It has a fast path
// for the kinds that photos and renders come in, and leaves the rest to image/png.
package png

import (
	"bufio"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

var be, le = binary.BigEndian, binary.LittleEndian

// A decoder gathers a file's chunks.
type decoder struct {
	*codec.Picture
	withText bool // whether text chunks are searched for metadata
	texts    int  // how many of them have been inflated

	cICP, calibration metadata.Color // the second is gAMA and cHRM
	sRGB              bool
	animated          bool
	tooLong           bool // whether a block was skipped for its length
	// textEXIF is the block that some editors put in a text chunk. Viewers ignore it, and so its orientation.
	textEXIF []byte
}

// header is the chunk IHDR.
type header struct {
	Width, Height                        uint32
	Bits, ColorType, _, _, InterlaceKind uint8
}

// channelsOf is by colour type. A palette has none.
var channelsOf = map[uint8]int{0: 1, 4: 2, 2: 3, 6: 4}

// Decode reads a file. Of an animation it reads the default image.
func Decode(src *codec.Source) (*codec.Picture, error) {
	// Deflate packs 1,032 bytes into one, and a byte holds up to 8 pixels.
	if _, err := src.CheckHeader(png.DecodeConfig, 8*1032); err != nil {
		return nil, err
	}
	d := decoder{Picture: &codec.Picture{}, withText: src.KeepMetadata}
	if err := d.readChunks(&chunkReader{r: src.From(int64(len(Signature)))}); err != nil {
		return nil, err
	}
	if codec.Pix(d.Frame) == nil {
		img, err := png.Decode(bufio.NewReaderSize(src.Rewind(), 64<<10))
		if err != nil {
			return nil, err
		}
		d.Frame, d.Gray = frameOf(img), img.ColorModel() == color.GrayModel || img.ColorModel() == color.Gray16Model
	}
	d.UseEXIF()
	if d.Blocks.EXIF == nil {
		d.Blocks.EXIF = d.textEXIF
	}
	if !d.UseColorTags(d.cICP, src.Request) && d.Blocks.Profile == nil && d.ProfileErr == nil && !d.sRGB {
		d.UseColorTags(metadata.Calibrated(d.calibration.Gamma, d.calibration.Chromaticities), src.Request)
	}
	d.WarnIf(d.animated, codec.Animated)
	d.WarnIf(d.tooLong && src.KeepMetadata, codec.BlockTooLong)
	return d.Picture, nil
}

// frameOf takes what image/png gives. Its 16-bit images have a PNG's own samples, which unpack converts fastest.
func frameOf(img image.Image) pixel.Frame {
	var pix []byte
	switch img := img.(type) {
	case *image.Gray16:
		pix = img.Pix
	case *image.RGBA64: // only if it is opaque
		pix = img.Pix
	case *image.NRGBA64:
		pix = img.Pix
	default:
		return codec.FromImage(img)
	}
	f := codec.NewFrame(img.Bounds().Size(), pixel.RGBA16, pixel.Straight)
	unpack(codec.Pix(f), pix, len(pix)/(2*f.Size.X*f.Size.Y), 2)
	return f
}

// readChunks leaves the frame zero if the pixels are not of a kind that the fast path reads.
func (d *decoder) readChunks(c *chunkReader) error {
	var h header
	fastPath := false
	err := c.next()
	for err == nil && c.name != "IEND" {
		switch {
		case c.name == "IHDR" && h.Width == 0:
			err = binary.Read(c, be, &h)
			fastPath = channelsOf[h.ColorType] > 0 && h.Bits >= 8 && h.InterlaceKind == 0
		case c.name == "tRNS":
			fastPath = false
		case c.name == "IDAT" && fastPath:
			fastPath, err = false, d.readPixels(pixelData{c}, h)
			if c.name != "IDAT" {
				continue // the next chunk is already started
			}
		default:
			d.readInfo(c)
		}
		if err == nil {
			err = c.next()
		}
	}
	if err != nil {
		return err
	}
	return c.finish()
}

func (d *decoder) readPixels(data io.Reader, h header) error {
	inflater, err := zlib.NewReader(bufio.NewReaderSize(data, 32<<10))
	if err != nil {
		return unexpected(err)
	}
	channels, sample, alpha := channelsOf[h.ColorType], codec.Sample(h.Bits/8), pixel.Straight
	if channels == 1 || channels == 3 {
		alpha = pixel.Opaque
	}
	d.Frame, d.Gray = codec.NewFrame(image.Pt(int(h.Width), int(h.Height)), sample.Format(), alpha), channels == 1
	pixelBytes := channels * int(sample)
	length := pixelBytes * d.Size.X
	stored, row, above := newLine(length), newLine(length), newLine(length)
	for y := range d.Size.Y {
		// Each row starts with its filter type.
		if _, err := io.ReadFull(inflater, stored[margin-1:][:1+length]); err != nil {
			return unexpected(err)
		}
		if err := filter(stored[margin-1]).undo(row, stored, above, pixelBytes); err != nil {
			return err
		}
		unpack(codec.Row(d.Frame, y), row[margin:], channels, sample)
		row, above = above, row
	}
	// The checksum is read with the end of the stream.
	n, err := io.Copy(io.Discard, io.LimitReader(inflater, 1))
	if err == nil && n > 0 {
		err = errors.New("it has more pixels than its size holds")
	}
	return err
}
