package turbojpeg

import (
	"bytes"
	"image"
	"unsafe"
)

// Subsampling is how a file stores chroma. Its values are those of enum TJSAMP.
type Subsampling int32

// The kinds that every version writes.
const (
	YCbCr444 Subsampling = iota
	YCbCr422
	YCbCr420
	Gray
	YCbCr440
	YCbCr411
)

// Encode returns a baseline file, which starts with a JFIF segment. It ignores alpha.
func (l *Library) Encode(img *image.NRGBA, subsampling Subsampling, quality int) ([]byte, error) {
	var file *byte // the library allocates it, and may do so even if it fails
	var length cULong
	defer func() { l.free(file) }()
	width, height := int32(img.Rect.Dx()), int32(img.Rect.Dy())
	err := l.with(l.newCompressor, func(h handle) bool {
		status := l.compress(h, &img.Pix[0], width, int32(img.Stride), height, rgba,
			&file, &length, subsampling, int32(quality), accurateDCT)
		return status == 0
	})
	if err != nil {
		return nil, err
	}
	return bytes.Clone(unsafe.Slice(file, length)), nil
}
