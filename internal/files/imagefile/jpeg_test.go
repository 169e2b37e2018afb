package imagefile

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"io"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/ifd"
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

// multiPictureIndex lists a main picture and one of some type.
func multiPictureIndex(kind uint32) []byte {
	entries := make([]byte, 32)
	be.PutUint32(entries, 0x030000)
	be.PutUint32(entries[16:], kind)
	table := ifd.NewTable(be)
	table.Set(ifd.Field{Tag: 0xb002, Type: ifd.Undefined, Data: entries})
	return append([]byte(multiPicturePrefix), ifd.Tree{Root: table}.Head()...)
}

func TestWhatFollowsAJPEGIsOneWarning(t *testing.T) {
	plain := encoded(t, JPEG, flat(red))
	withXMP := func(text string) []byte { return withSegment(plain, app1, []byte(xmpPrefix+text)) }
	indexed := func(kind uint32) []byte { return withSegment(plain, app2, multiPictureIndex(kind)) }
	ultraHDR, apple := withXMP("http://ns.adobe.com/hdr-gain-map/1.0/"), withXMP("http://ns.apple.com/HDRGainMap/1.0/")
	iso := withSegment(plain, app2, []byte("urn:iso:std:iso:ts:21496:-1\x00\x00\x00\x00\x00"))
	depth, clip := withXMP("http://ns.apple.com/depthData/1.0/"), []byte("\x00\x00\x00\x18ftypmp42")
	for name, c := range map[string]struct {
		parts [][]byte
		want  string
	}{
		"Ultra HDR":   {[][]byte{ultraHDR, plain}, "its HDR gain map is dropped"},
		"ISO 21496-1": {[][]byte{iso, iso}, "its HDR gain map is dropped"},
		"Apple":       {[][]byte{indexed(0), apple}, "its HDR gain map is dropped"},
		"index alone": {[][]byte{indexed(0x050000), plain}, "its HDR gain map is dropped"},
		"portrait":    {[][]byte{indexed(0), apple, depth, clip}, "its HDR gain map, depth map and video clip are dropped"},
		"stereo":      {[][]byte{indexed(0x020002), plain}, "its second picture is dropped"},
		"preview":     {[][]byte{indexed(0x010002), plain}, ""},
		"stale XMP":   {[][]byte{ultraHDR}, ""},
	} {
		file := slices.Concat(c.parts...)
		got := decoded(t, file).Warnings
		if c.want == "" && got != nil || c.want != "" && !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s warns %q, want %q", name, got, c.want)
		}
		wantWarning(t, decodedWith(t, file, codec.Request{Data: true}).Warnings, "")
	}
}
