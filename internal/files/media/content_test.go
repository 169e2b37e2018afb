package media

import (
	"image"
	"testing"

	"github.com/vkfx/vkfx/internal/pixel"
)

func TestOneChangedAlphaMakesAPlainFrameTransparent(t *testing.T) {
	const pixels = 3 // an odd number, since bytes are read two pixels at a time
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.BGRA8, pixel.RGBA16, pixel.RGBA16F, pixel.RGBA32F} {
		l := pixel.Layout{Size: image.Pt(pixels, 1), Format: format, Alpha: pixel.Straight}
		if IsTransparent(PlainFrame(l)) {
			t.Errorf("%v: a plain frame is transparent", format)
		}
		for x := range pixels {
			f := PlainFrame(l)
			f.Planes[0].Pix[(x+1)*l.Bytes()/pixels-1]--
			if !IsTransparent(f) {
				t.Errorf("%v: the alpha of pixel %d is missed", format, x)
			}
		}
	}
}
