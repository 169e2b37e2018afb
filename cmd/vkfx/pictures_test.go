package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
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

// striped gives the first of every few columns a colour.
func striped(img *image.NRGBA, every int, rgb ...byte) *image.NRGBA {
	for pixels := range slices.Chunk(img.Pix, 4*every) {
		copy(pixels, rgb)
	}
	return img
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

// withStills moves the test to a folder with a smooth 84x60 picture: a.png, and alpha.png, which fades out.
func withStills(t *testing.T) (opaque, fading []byte) {
	t.Helper()
	inTempDir(t)
	a, b := image.NewNRGBA(image.Rect(0, 0, 84, 60)), image.NewNRGBA(image.Rect(0, 0, 84, 60))
	for y := range 60 {
		for x := range 84 {
			c := color.NRGBA{uint8(20 + 2*x), uint8(230 - 3*y), uint8(128 + 90*math.Sin(float64(x+y)/20)), 255}
			a.SetNRGBA(x, y, c)
			c.A = uint8(255 - 2*x)
			b.SetNRGBA(x, y, c)
		}
	}
	savePNG(t, "a.png", a)
	savePNG(t, "alpha.png", b)
	return a.Pix, b.Pix
}

// samplesOf returns a file's RGBA, from 0 to 1 if they are integers.
func samplesOf(t *testing.T, path string) (values []float64) {
	t.Helper()
	for _, p := range conform.Image(stillAt(t, path).Frame).Pix {
		values = append(values, p[:]...)
	}
	return values
}

// wantValues demands two files whose samples differ by at most a relative plus an absolute tolerance.
func wantValues(t *testing.T, what, got, want string, relative, absolute float64) {
	t.Helper()
	g, w := samplesOf(t, got), samplesOf(t, want)
	if len(g) != len(w) {
		t.Fatalf("%s: %s has %d samples, and %s %d", what, got, len(g), want, len(w))
	}
	for i := range g {
		if !near(g[i], w[i], relative*math.Abs(w[i])+absolute) {
			t.Errorf("%s: sample %d is %g, want %g", what, i, g[i], w[i])
			return
		}
	}
}

func meanDifference(a, b []byte) (mean float64) {
	for i := range a {
		mean += math.Abs(float64(a[i])-float64(b[i])) / float64(len(a))
	}
	return mean
}

func stillAt(t *testing.T, path string) media.Still {
	t.Helper()
	still, err := media.Stills{Warn: func(string) {}}.Read(path)
	check(t, err)
	return still
}

func writeFloats(t *testing.T, path string, pixel ...float32) {
	t.Helper()
	texel, err := binary.Append(nil, binary.LittleEndian, pixel)
	check(t, err)
	var file bytes.Buffer
	format, _ := imagefile.FormatOf(path)
	frame := compute.NewFrame(compute.Layout{Size: image.Pt(3, 3), Format: compute.RGBA32F})
	copy(codec.Pix(frame), bytes.Repeat(texel, 9))
	_, err = imagefile.Encode(&file, format, codec.Output{Frame: frame})
	check(t, err)
	writeFile(t, path, file.Bytes())
}
