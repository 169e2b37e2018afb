package imagefile

import (
	"bufio"
	"encoding/binary"
	"image"
	"io"

	"golang.org/x/image/bmp"
)

func readBMP(src *source, _ image.Config) (stored, error) {
	img, err := bmp.Decode(bufio.NewReader(src))
	return stored{image: img}, err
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
// readers take the fourth byte for padding. The raster is 8-bit.
func writeAlphaBMP(w io.Writer, r raster) error {
	const fileHeaderSize, infoSize, bitFields, sRGB = 14, 108, 3, 0x73524742
	pixelBytes := uint32(4 * r.width * r.height)
	err := binary.Write(w, binary.LittleEndian, bmpHeader{
		Magic:    [2]byte{'B', 'M'},
		FileSize: fileHeaderSize + infoSize + pixelBytes, PixelOffset: fileHeaderSize + infoSize,
		InfoSize: infoSize, Width: uint32(r.width), Height: uint32(r.height),
		Planes: 1, BitsPerPixel: 32,
		Compression: bitFields, PixelBytes: pixelBytes,
		Masks:      [4]uint32{0xff0000, 0xff00, 0xff, 0xff000000},
		ColorSpace: sRGB,
	})
	row := make([]byte, 4*r.width)
	for y := r.height - 1; y >= 0 && err == nil; y-- {
		copy(row, r.row(y))
		for i := 0; i < len(row); i += 4 {
			row[i], row[i+2] = row[i+2], row[i]
		}
		_, err = w.Write(row)
	}
	return err
}
