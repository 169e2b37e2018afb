package turbojpeg

import (
	"errors"
	"image"
	"unsafe"
)

// Decode reads a grey, RGB or YCbCr file whose size the caller has read and accepted. It fails at the
// library's first warning, since the library would go on and fill what is damaged or missing with grey.
func (l *Library) Decode(file []byte, size image.Point) (*image.NRGBA, error) {
	var img *image.NRGBA
	data, length := unsafe.SliceData(file), cULong(len(file))
	err := l.with(l.newDecompressor, func(h handle) bool {
		var width, height, subsampling, colorSpace int32
		if l.header(h, data, length, &width, &height, &subsampling, &colorSpace) != 0 {
			return false
		}
		if image.Pt(int(width), int(height)) != size {
			return true
		}
		img = image.NewNRGBA(image.Rectangle{Max: size})
		const strict = accurateDCT | stopOnWarning | limitScans
		return l.decompress(h, data, length, &img.Pix[0], width, int32(img.Stride), height, rgba, strict) == 0
	})
	switch {
	case err != nil:
		return nil, err
	case img == nil:
		return nil, errors.New("TurboJPEG finds another size in the header")
	}
	return img, nil
}
