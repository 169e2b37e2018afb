package imagefile

import (
	"bytes"
	"io"
	"testing"
)

// BenchmarkPhoto reads and writes a 1080p gradient with a camera's noise.
func BenchmarkPhoto(b *testing.B) {
	photo := noise(1920, 1080, 1)
	for i, v := range photo.pix {
		photo.pix[i] = byte(i%photo.stride/64+i/photo.stride/16+i%4*20) + v&3 + v>>6
	}
	photo = edited(photo, makeOpaque)
	for _, f := range []Format{PNG, JPEG, TIFF} {
		file := encoded(b, photo.image(), f, Options{})
		b.Run(f.String(), func(b *testing.B) {
			for b.Loop() {
				p, err := Decode(bytes.NewReader(file), Request{})
				check(b, err)
				_, err = Encode(io.Discard, p.Image, f, Options{})
				check(b, err)
			}
		})
	}
}
