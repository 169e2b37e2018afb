package imagefile

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"io"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/turbojpeg"
	"github.com/vkfx/vkfx/internal/pixel"
)

// These are values of codec.Coding.Chroma.
var (
	unknown, yuv444, yuv422 = image.Pt(0, 0), image.Pt(1, 1), image.Pt(2, 1)
	yuv420, yuv440, yuv411  = image.Pt(2, 2), image.Pt(1, 2), image.Pt(4, 1)
)

func needTurboJPEG(t *testing.T) {
	t.Helper()
	if turbojpeg.Load() == nil {
		t.Fatal(turbojpeg.InstallHint())
	}
}

func withoutTurboJPEG(t *testing.T) {
	t.Helper()
	loadTurboJPEG = func() *turbojpeg.Library { return nil }
	t.Cleanup(func() { loadTurboJPEG = turbojpeg.Load })
}

func TestJPEGChroma(t *testing.T) {
	needTurboJPEG(t)
	img := madeOpaque(noise(35, 19, pixel.RGBA8))
	for _, c := range []struct {
		quality  int
		in, want image.Point
	}{
		{94, unknown, yuv420}, {95, unknown, yuv444}, {50, yuv444, yuv444}, {100, yuv420, yuv420},
		{92, yuv422, yuv422}, {92, yuv440, yuv440}, {92, yuv411, yuv411},
		{92, image.Pt(4, 2), yuv420}, {92, image.Pt(1, 4), yuv440}, {92, image.Pt(3, 1), yuv444},
	} {
		file := encoded(t, JPEG, img, quality(c.quality), chroma(c.in))
		if got := decoded(t, file).Coding.Chroma; got != c.want {
			t.Errorf("%v at quality %d is written as %v, want %v", c.in, c.quality, got, c.want)
		}
	}
}

func TestChromaRotatesWithThePicture(t *testing.T) {
	needTurboJPEG(t)
	rotated := encoded(t, JPEG, flat(red), chroma(yuv422))
	rotated = withSegment(rotated, app1, append([]byte(exifPrefix), exifBlock(6)...))
	if got := decoded(t, rotated).Coding.Chroma; got != yuv440 {
		t.Errorf("4:2:2 on its side is %v", got)
	}
}

func TestWithoutTurboJPEGHalvedChromaIsAWarning(t *testing.T) {
	withoutTurboJPEG(t)
	grey := flat(color.NRGBA{99, 99, 99, 255})
	for _, c := range []struct {
		img     pixel.Frame
		quality int
		chroma  image.Point
		want    string
	}{
		{flat(red), 95, unknown, "chroma is halved"},
		{flat(red), 0, yuv422, "chroma is halved"},
		{flat(red), 0, unknown, ""},
		{flat(red), 100, yuv420, ""},
		{grey, 100, unknown, ""},
	} {
		_, warnings, err := encode(JPEG, c.img, quality(c.quality), chroma(c.chroma))
		check(t, err)
		wantWarning(t, warnings, c.want)
	}
}

func TestBothJPEGDecodersAgree(t *testing.T) {
	needTurboJPEG(t)
	img := madeOpaque(noise(35, 19, pixel.RGBA8))
	for _, sampling := range []image.Point{yuv444, yuv422, yuv420, yuv440, yuv411} {
		t.Run("", func(t *testing.T) {
			file := encoded(t, JPEG, img, chroma(sampling))
			turbo := decoded(t, file).Frame
			withoutTurboJPEG(t)
			// Each rounds its transform, its chroma and its matrix in its own way.
			if d := meanDifference(t, turbo, decoded(t, file).Frame); d > 0.5 {
				t.Errorf("%v differs by %.2f levels", sampling, d)
			}
		})
	}
}

func TestBrokenJPEGsAreRefusedByBothDecoders(t *testing.T) {
	needTurboJPEG(t)
	whole := encoded(t, JPEG, madeOpaque(noise(32, 32, pixel.RGBA8)))
	short := whole[:len(whole)-200]
	wantRefusals := func() {
		if _, _, err := decode(short, codec.Request{}); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("a file that is cut off gives %v", err)
		}
		closed := append(bytes.Clone(short), 0xff, endOfImage)
		if _, _, err := decode(closed, codec.Request{}); err == nil {
			t.Error("an end marker hides that a file is cut off")
		}
	}
	wantRefusals()
	withoutTurboJPEG(t)
	wantRefusals()
}

func TestStrayBytesInAJPEGAreHarmless(t *testing.T) {
	whole := encoded(t, JPEG, flat(red))
	stray := bytes.Replace(whole, []byte{0xff, startOfScan}, []byte{1, 2, 0xff, startOfScan}, 1)
	wantPixel(t, decoded(t, stray).Frame, 8, 8, red, 1)
}
