package imagefile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"github.com/jsummers/gobmp"
	"golang.org/x/image/bmp"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/metadata"
	"github.com/vkfx/vkfx/internal/pixel"
)

var be, le = binary.BigEndian, binary.LittleEndian

// Offsets in a BMP. The oldest header, of 12 bytes, ends before them.
const bmpInfoSizeAt, bmpCompressionAt, bmpResolutionAt, bmpResolutionEnd = 14, 30, 38, 46

func decodeBMP(src *codec.Source) (*codec.Picture, error) {
	p, head, pixelsPerByte := &codec.Picture{}, make([]byte, bmpResolutionEnd), int64(8)
	if _, err := io.ReadFull(src, head); err == nil && head[bmpInfoSizeAt] >= bmpResolutionEnd-bmpInfoSizeAt {
		p.Resolution = metadata.PerMetre(le.Uint32(head[bmpResolutionAt:]), le.Uint32(head[bmpResolutionAt+4:]))
		if kind := le.Uint32(head[bmpCompressionAt:]); kind == 1 || kind == 2 {
			pixelsPerByte = max(128, codec.FreePixels/src.Length) // RLE, which may also skip pixels
		}
	}
	// The first decoder is the faster, and finds the alpha that some writers leave unmarked.
	header, decode := bmp.DecodeConfig, bmp.Decode
	if _, err := header(src.Rewind()); errors.Is(err, bmp.ErrUnsupported) {
		header, decode = gobmp.DecodeConfig, gobmp.Decode
	}
	if _, err := src.CheckHeader(header, pixelsPerByte); err != nil {
		return nil, err
	}
	img, err := decode(bufio.NewReader(src))
	if err != nil || src.HitEOF {
		return nil, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	p.Frame = codec.FromImage(img)
	p.Blocks.Profile, p.ProfileErr = readBMPProfile(src)
	return p, nil
}

// readBMPProfile returns the profile that a header of version 5 can embed.
func readBMPProfile(src *codec.Source) ([]byte, error) {
	const infoSize, colorSpaceAt, profileAt, embedded = 124, 56, 112, 0x4d424544
	info, err := io.ReadAll(io.NewSectionReader(src, bmpInfoSizeAt, min(infoSize, src.Length-bmpInfoSizeAt)))
	if len(info) < infoSize || le.Uint32(info) < infoSize || le.Uint32(info[colorSpaceAt:]) != embedded {
		return nil, err
	}
	start, length := int64(le.Uint32(info[profileAt:])), int64(le.Uint32(info[profileAt+4:]))
	return metadata.ReadBlock(io.NewSectionReader(src, bmpInfoSizeAt+start, length))
}

func encodeBMP(w *codec.Writer, o *codec.Output) (err error) {
	const maxBytes = 1<<32 - 1<<12 // a page is left for headers
	if 4*codec.Area(o.Size) > maxBytes {
		return errors.New("the picture is too large for BMP, which holds 4 GiB: use PNG")
	}
	var file bytes.Buffer
	switch o.Channels {
	case 1:
		err = bmp.Encode(&file, asGray(o.Frame))
	case 3:
		err = bmp.Encode(&file, asNRGBA(o.Frame))
	default:
		writeAlphaBMP(&file, o.Frame)
	}
	if err != nil {
		return err
	}
	x, y, _ := o.Resolution.InMetres()
	le.PutUint64(file.Bytes()[bmpResolutionAt:], uint64(x)|uint64(y)<<32)
	w.Put(file.Bytes())
	return w.Err
}

// bmpHeader is BITMAPFILEHEADER followed by BITMAPV4HEADER.
type bmpHeader struct {
	Magic                    [2]byte
	FileSize, _, PixelOffset uint32
	InfoSize, Width, Height  uint32
	Planes, BitsPerPixel     uint16
	Compression, PixelBytes  uint32
	_                        [4]uint32 // resolution and palette
	Masks                    [4]uint32
	ColorSpace               uint32
	_                        [12]uint32 // primaries and gammas, unused with sRGB
}

// writeAlphaBMP exists because bmp.Encode writes the old header, under which
// readers take the fourth byte for padding.
func writeAlphaBMP(file *bytes.Buffer, f pixel.Frame) {
	const fileHeaderSize, infoSize, bitFields, sRGB = 14, 108, 3, 0x73524742
	pixelBytes := uint32(4 * f.Size.X * f.Size.Y)
	_ = binary.Write(file, le, bmpHeader{ // it has a fixed size, and a Buffer takes everything
		Magic:    [2]byte{'B', 'M'},
		FileSize: fileHeaderSize + infoSize + pixelBytes, PixelOffset: fileHeaderSize + infoSize,
		InfoSize: infoSize, Width: uint32(f.Size.X), Height: uint32(f.Size.Y),
		Planes: 1, BitsPerPixel: 32,
		Compression: bitFields, PixelBytes: pixelBytes,
		Masks:      [4]uint32{0xff0000, 0xff00, 0xff, 0xff000000},
		ColorSpace: sRGB,
	})
	row := make([]byte, 4*f.Size.X)
	for y := f.Size.Y - 1; y >= 0; y-- {
		copy(row, codec.Row(f, y))
		for i := 0; i < len(row); i += 4 {
			row[i], row[i+2] = row[i+2], row[i]
		}
		file.Write(row)
	}
}
