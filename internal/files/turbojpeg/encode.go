package turbojpeg

import (
	"bytes"
	"unsafe"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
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

// Encode returns RGBA8 as a baseline file, which starts with a JFIF segment. It ignores alpha.
func (l *Library) Encode(f pixel.Frame, subsampling Subsampling, quality int) ([]byte, error) {
	var file *byte // the library allocates it, and may do so even if it fails
	var length cULong
	defer func() { l.free(file) }()
	width, height := int32(f.Size.X), int32(f.Size.Y)
	err := l.with(l.newCompressor, func(h handle) bool {
		status := l.compress(h, &codec.Pix(f)[0], width, 4*width, height, rgba,
			&file, &length, subsampling, int32(quality), accurateDCT)
		return status == 0
	})
	if err != nil {
		return nil, err
	}
	return bytes.Clone(unsafe.Slice(file, length)), nil
}
