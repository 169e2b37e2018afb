package main

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"testing"
)

// randomBytes are the same for a seed.
func randomBytes(seed byte, n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(b) // it never fails
	return b
}

// speckled is an opaque picture of noise.
func speckled(seed byte, width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	img.Pix = randomBytes(seed, len(img.Pix))
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
	return img
}

// plain is a 16x16 picture of one colour.
func plain(r, g, b uint8) *image.NRGBA { return uniform(16, r, g, b, 255) }

// filled is a 32x32 picture of one colour.
func filled(r, g, b, alpha uint8) *image.NRGBA { return uniform(32, r, g, b, alpha) }

func uniform(side int, pixel ...byte) *image.NRGBA {
	return &image.NRGBA{Pix: bytes.Repeat(pixel, side*side), Stride: 4 * side, Rect: image.Rect(0, 0, side, side)}
}

func encodePNG(t *testing.T, img image.Image) []byte {
	t.Helper()
	var b bytes.Buffer
	check(t, png.Encode(&b, img))
	return b.Bytes()
}

func savePNG(t *testing.T, path string, img image.Image) {
	t.Helper()
	writeFile(t, path, encodePNG(t, img))
}

func loadPicture(t *testing.T, path string) image.Image {
	t.Helper()
	img, _, err := image.Decode(bytes.NewReader(readFile(t, path)))
	check(t, err)
	return img
}

// loadRGBA returns an opaque picture's pixels as 8-bit RGBA.
func loadRGBA(t *testing.T, path string) []byte {
	t.Helper()
	img := loadPicture(t, path)
	out := image.NewNRGBA(img.Bounds())
	draw.Draw(out, out.Rect, img, image.Point{}, draw.Src)
	return out.Pix
}
