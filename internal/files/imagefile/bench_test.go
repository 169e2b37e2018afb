package imagefile

import (
	"io"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

// BenchmarkPhoto reads and writes a 1080p gradient with a camera's noise.
func BenchmarkPhoto(b *testing.B) {
	photo := noise(1920, 1080, pixel.RGBA8)
	pix, stride := codec.Pix(photo), photo.Planes[0].Stride
	for i, v := range pix {
		pix[i] = byte(i%stride/64+i/stride/16+i%4*20) + v&3 + v>>6
	}
	photo = madeOpaque(photo)
	for _, f := range []Format{PNG, JPEG, TIFF} {
		file := encoded(b, f, photo)
		b.Run(string(f), func(b *testing.B) {
			for b.Loop() {
				_, err := Encode(io.Discard, f, codec.Output{Frame: decoded(b, file).Frame})
				check(b, err)
			}
		})
	}
}
