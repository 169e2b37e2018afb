package turbojpeg

import (
	"errors"
	"image"
	"unsafe"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

// Decode reads a grey, RGB or YCbCr file whose size the caller has read and accepted. It fails at the
// library's first warning, since the library would go on and fill what is damaged or missing with grey.
func (l *Library) Decode(file []byte, size image.Point) (f pixel.Frame, err error) {
	data, length := unsafe.SliceData(file), cULong(len(file))
	err = l.with(l.newDecompressor, func(h handle) bool {
		var width, height, subsampling, colorSpace int32
		if l.header(h, data, length, &width, &height, &subsampling, &colorSpace) != 0 {
			return false
		}
		if image.Pt(int(width), int(height)) != size {
			return true
		}
		f = codec.NewFrame(size, pixel.RGBA8, pixel.Opaque)
		const strict = accurateDCT | stopOnWarning | limitScans
		return l.decompress(h, data, length, &codec.Pix(f)[0], width, 4*width, height, rgba, strict) == 0
	})
	if err == nil && f.Size != size {
		err = errors.New("TurboJPEG finds another size in the header")
	}
	return f, err
}
