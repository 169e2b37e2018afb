package imagefile

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"io"
	"testing"

	"github.com/vkfx/vkfx/internal/files/turbojpeg"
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
	img := edited(noise(35, 19, 1), makeOpaque).image()
	for _, c := range []struct {
		quality  int
		in, want Chroma
	}{
		{94, Chroma{}, Chroma{2, 2}}, {95, Chroma{}, Chroma{1, 1}},
		{50, Chroma{1, 1}, Chroma{1, 1}}, {100, Chroma{2, 2}, Chroma{2, 2}},
		{92, Chroma{2, 1}, Chroma{2, 1}}, {92, Chroma{1, 2}, Chroma{1, 2}}, {92, Chroma{4, 1}, Chroma{4, 1}},
		{92, Chroma{4, 2}, Chroma{2, 2}}, {92, Chroma{1, 4}, Chroma{1, 2}}, {92, Chroma{3, 1}, Chroma{1, 1}},
	} {
		file := encoded(t, img, JPEG, Options{Quality: c.quality, Source: Coding{Chroma: c.in}})
		if got := decoded(t, file).Coding.Chroma; got != c.want {
			t.Errorf("%v at quality %d is written as %v, want %v", c.in, c.quality, got, c.want)
		}
	}
}

func TestChromaTurnsWithThePicture(t *testing.T) {
	needTurboJPEG(t)
	lying := encoded(t, flat(red), JPEG, Options{Source: Coding{Chroma: Chroma{2, 1}}})
	lying = withSegment(lying, app1, append([]byte(exifPrefix), exifBlock(6)...))
	if got := decoded(t, lying).Coding.Chroma; got != (Chroma{1, 2}) {
		t.Errorf("4:2:2 on its side is %v", got)
	}
}

func TestWithoutTurboJPEGHalvedChromaIsAWarning(t *testing.T) {
	withoutTurboJPEG(t)
	grey := flat(color.NRGBA{99, 99, 99, 255})
	for _, c := range []struct {
		img     image.Image
		options Options
		warns   bool
	}{
		{flat(red), Options{Quality: 95}, true},
		{flat(red), Options{Source: Coding{Chroma: Chroma{2, 1}}}, true},
		{flat(red), Options{}, false},
		{flat(red), Options{Quality: 100, Source: Coding{Chroma: Chroma{2, 2}}}, false},
		{grey, Options{Quality: 100}, false},
	} {
		warnings, err := Encode(io.Discard, c.img, JPEG, c.options)
		check(t, err)
		if c.warns {
			wantWarning(t, warnings, "chroma is halved")
		} else if warnings != nil {
			t.Errorf("%+v warns %q", c.options, warnings)
		}
	}
}

func TestBothJPEGDecodersAgree(t *testing.T) {
	needTurboJPEG(t)
	img := edited(noise(35, 19, 1), makeOpaque).image()
	for _, chroma := range []Chroma{{1, 1}, {2, 1}, {2, 2}, {1, 2}, {4, 1}} {
		t.Run("", func(t *testing.T) {
			file := encoded(t, img, JPEG, Options{Source: Coding{Chroma: chroma}})
			turbo := decoded(t, file).Image
			withoutTurboJPEG(t)
			// Each rounds its transform, its chroma and its matrix in its own way.
			if d := meanDifference(t, turbo, decoded(t, file).Image); d > 0.5 {
				t.Errorf("%v differs by %.2f levels", chroma, d)
			}
		})
	}
}

func TestBrokenJPEGsAreRefusedByBothDecoders(t *testing.T) {
	needTurboJPEG(t)
	whole := encoded(t, edited(noise(32, 32, 1), makeOpaque).image(), JPEG, Options{})
	short := whole[:len(whole)-200]
	wantRefusals := func() {
		if _, err := Decode(bytes.NewReader(short), Request{}); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("a file that is cut off gives %v", err)
		}
		closed := append(bytes.Clone(short), 0xff, endOfImage)
		if _, err := Decode(bytes.NewReader(closed), Request{}); err == nil {
			t.Error("an end marker hides that a file is cut off")
		}
	}
	wantRefusals()
	withoutTurboJPEG(t)
	wantRefusals()
}

func TestStrayBytesInAJPEGAreHarmless(t *testing.T) {
	whole := encoded(t, flat(red), JPEG, Options{})
	stray := bytes.Replace(whole, []byte{0xff, startOfScan}, []byte{1, 2, 0xff, startOfScan}, 1)
	wantPixel(t, decoded(t, stray).Image, 8, 8, red, 1)
}
