package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/files/ycbcr"
)

var (
	red   = color.NRGBA{255, 0, 0, 255}
	green = color.NRGBA{0, 255, 0, 255}
)

func gifFile(tb testing.TB, frames int) []byte {
	tb.Helper()
	frame := image.NewPaletted(image.Rect(2, 2, 6, 5), color.Palette{red, green})
	var file bytes.Buffer
	check(tb, gif.EncodeAll(&file, &gif.GIF{
		Image:  slices.Repeat([]*image.Paletted{frame}, frames),
		Delay:  slices.Repeat([]int{10}, frames),
		Config: image.Config{Width: 8, Height: 6},
	}))
	return file.Bytes()
}

// everyFormat returns an 8x6 file in each.
func everyFormat(tb testing.TB) map[Format][]byte {
	tb.Helper()
	files := map[Format][]byte{GIF: gifFile(tb, 1), WebP: extendedWebP(0, 8, 6, flatVP8L(8, 6, red))}
	for _, f := range []Format{PNG, JPEG, TIFF, BMP} {
		files[f] = encoded(tb, noise(8, 6, 1).image(), f, Options{})
	}
	return files
}

func TestFormatOf(t *testing.T) {
	for path, want := range map[string]Format{"a.PNG": PNG, "b.c/é.JpEg": JPEG, "a.tif": TIFF, "a.webp": WebP, "a.mp4": 0, "png": 0} {
		if got, ok := FormatOf(path); got != want || ok != (want != 0) {
			t.Errorf("FormatOf(%q) = %v, %v", path, got, ok)
		}
	}
}

func TestFormatIsToldByContent(t *testing.T) {
	for want, file := range everyFormat(t) {
		if p := decoded(t, file); p.Format != want || p.Image.Bounds() != image.Rect(0, 0, 8, 6) || p.Warnings != nil {
			t.Errorf("%v read as %v of %v, with warnings %q", want, p.Format, p.Image.Bounds(), p.Warnings)
		}
	}
	for _, text := range []string{"x", "<!DOCTYPE html>", "BMW parts, listed by number", "RIFF\x00\x00\x00\x00WAVEfmt "} {
		if _, err := Decode(strings.NewReader(text), Request{}); !errors.Is(err, ErrUnknownFormat) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestCutOffFiles(t *testing.T) {
	if _, err := Decode(strings.NewReader(""), Request{}); err == nil || err.Error() != "the file is empty" {
		t.Errorf("an empty file gave %v", err)
	}
	for format, file := range everyFormat(t) {
		whole := decoded(t, file)
		for size := 2; size < len(file); size++ {
			p, err := Decode(bytes.NewReader(file[:size]), Request{})
			if err == nil {
				// Only a trailer is missing.
				wantSame(t, p.Image, whole.Image)
			} else if !errors.Is(err, io.ErrUnexpectedEOF) || !strings.Contains(err.Error(), format.String()+" file is cut off") {
				t.Fatalf("%d of %d bytes of %v gave %v", size, len(file), format, err)
			}
		}
	}
}

type failingReader struct{ io.Seeker }

var errDisk = errors.New("disk fault")

func (failingReader) Read([]byte) (int, error) { return 0, errDisk }

func TestReadErrorIsKept(t *testing.T) {
	if _, err := Decode(failingReader{strings.NewReader("")}, Request{}); !errors.Is(err, errDisk) {
		t.Errorf("got %v", err)
	}
}

func TestLimits(t *testing.T) {
	for format, file := range everyFormat(t) {
		for lim, want := range map[Request]string{
			{MaxSide: 7}:                "the image is 8x6, over the limit of 7 pixels a side",
			{MaxPixels: 47}:             "the image is 8x6, over the limit of 47 pixels",
			{MaxSide: 8, MaxPixels: 48}: "<nil>",
		} {
			if _, err := Decode(bytes.NewReader(file), lim); fmt.Sprint(err) != want {
				t.Errorf("%v under %+v gave %v", format, lim, err)
			}
		}
	}
}

func TestHugeHeaderAllocatesNothing(t *testing.T) {
	for side, want := range map[uint32]string{60000: "60000x60000", 16000: "cut off"} {
		file := encoded(t, flat(red), BMP, Options{})
		le.PutUint32(file[18:], side)
		le.PutUint32(file[22:], side)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Decode(bytes.NewReader(file), Request{MaxSide: 16384})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !strings.Contains(fmt.Sprint(err), want) || used > 1<<20 {
			t.Errorf("got %v after allocating %d bytes", err, used)
		}
	}
}

// storedAs lays out an upright image as a camera would, going by EXIF's table of
// the sides on which the first row and first column belong.
func storedAs(upright raster, turn byte) raster {
	w, h, size := upright.width, upright.height, 4*upright.depth
	out := newRaster(w, h, upright.depth)
	if turn >= 5 {
		out = newRaster(h, w, upright.depth)
	}
	for y := range h {
		for x := range w {
			left, right, top, bottom := x, w-1-x, y, h-1-y
			at := [...]image.Point{
				1: {left, top}, {right, top}, {right, bottom}, {left, bottom},
				{top, left}, {top, right}, {bottom, right}, {bottom, left},
			}[turn]
			copy(out.row(at.Y)[size*at.X:][:size], upright.row(y)[size*x:])
		}
	}
	return out
}

func TestOrientation(t *testing.T) {
	deep := noise(67, 5, 2)
	marked := edited(newRaster(48, 32, 1), makeOpaque)
	for y := range 16 {
		copy(marked.row(y), rasterOf(flat(red)).row(y))
	}
	for turn := byte(1); turn <= 8; turn++ {
		t.Run(fmt.Sprint(turn), func(t *testing.T) {
			lying := storedAs(deep, turn).image()
			wantSame(t, decoded(t, withChunk(encoded(t, lying, PNG, Options{}), "eXIf", exifBlock(turn))).Image, deep.image())
			tiff := withTag(t, encoded(t, lying, TIFF, Options{}), entry{ifd.Orientation, 3, 1, [4]byte{turn}}, nil)
			wantSame(t, decoded(t, tiff).Image, deep.image())

			jpeg := encoded(t, storedAs(marked, turn).image(), JPEG, Options{})
			photo := decoded(t, withSegment(jpeg, 0xe1, append([]byte(exifPrefix), exifBlock(turn)...))).Image
			if photo.Bounds() != marked.bounds() {
				t.Fatalf("the JPEG is %v", photo.Bounds())
			}
			wantPixel(t, photo, 8, 8, red, 2)
			if bytes.Contains(encoded(t, photo, JPEG, Options{}), []byte(exifPrefix)) {
				t.Error("the output has EXIF, so a viewer could turn it again")
			}
		})
	}
}

func TestDamagedEXIFIsIgnored(t *testing.T) {
	plain := encoded(t, noise(8, 6, 1).image(), JPEG, Options{})
	for _, block := range [][]byte{nil, exifBlock(6)[:15], exifBlock(9), []byte("II*\x00\xff\xff\xff\xff")} {
		wantSame(t, decoded(t, withSegment(plain, 0xe1, append([]byte(exifPrefix), block...))).Image, decoded(t, plain).Image)
	}
}

func TestWebPMetadata(t *testing.T) {
	const profileAlphaAndEXIF = 0x38
	p := decoded(t, extendedWebP(profileAlphaAndEXIF, 8, 6, riffChunk("ICCP", displayP3),
		flatVP8L(8, 6, color.NRGBA{200, 100, 50, 9}), riffChunk("XMP ", []byte("odd")), riffChunk("EXIF", exifBlock(6))))
	if p.Image.Bounds() != image.Rect(0, 0, 6, 8) {
		t.Errorf("the image is %v", p.Image.Bounds())
	}
	wantPixel(t, inSRGB(p), 0, 0, color.NRGBA{215, 93, 31, 9}, 1)
}

func TestAnimationGivesFirstFrameAndWarns(t *testing.T) {
	frame := func(c color.NRGBA) []byte {
		return riffChunk("ANMF", []byte{1, 0, 0, 1, 0, 0, 3, 0, 0, 2, 0, 0, 100, 0, 0, 0}, flatVP8L(4, 3, c))
	}
	const alphaAndAnimation = 0x12
	webp := extendedWebP(alphaAndAnimation, 8, 6, riffChunk("ANIM", make([]byte, 6)), frame(red), frame(green))
	canvas := decoded(t, gifFile(t, 1)).Image
	apng := withChunk(encoded(t, canvas, PNG, Options{}), "acTL", []byte{0, 0, 0, 2, 0, 0, 0, 0})
	for _, file := range [][]byte{gifFile(t, 2), webp, apng} {
		p := decoded(t, file)
		wantWarning(t, p.Warnings, "animation")
		wantSame(t, p.Image, canvas)
	}
	wantPixel(t, canvas, 1, 1, color.NRGBA{}, 0)
	wantPixel(t, canvas, 5, 4, red, 0)
}

func TestTIFFOfAnUnreadKindIsRefusedByName(t *testing.T) {
	file := withTag(t, encoded(t, flat(red), TIFF, Options{}), entry{ifd.Compression, 3, 1, [4]byte{6}}, nil)
	if _, err := Decode(bytes.NewReader(file), Request{}); !strings.Contains(fmt.Sprint(err), "convert it to PNG: it has old-style JPEG compression") {
		t.Errorf("got %v", err)
	}
}

func TestFaxPolarity(t *testing.T) {
	// In Group 4, a 1 bit codes a row of zeros and 0x001001 ends the data.
	strip := &image.Gray{Pix: []byte{0x80, 0x08, 0x00, 0x80}, Stride: 4, Rect: image.Rect(0, 0, 4, 1)}
	fax := withTag(t, encoded(t, strip, TIFF, Options{Gray: true}), entry{ifd.Compression, 3, 1, [4]byte{4}}, nil)
	fax = withTag(t, fax, entry{ifd.BitsPerSample, 3, 1, [4]byte{1}}, nil)
	for photometric, v := range []byte{255, 0} {
		file := withTag(t, fax, entry{ifd.PhotometricInterpretation, 3, 1, [4]byte{byte(photometric)}}, nil)
		wantPixel(t, decoded(t, file).Image, 0, 0, color.NRGBA{v, v, v, 255}, 0)
	}
}

func TestPaletteKeepsColourUnderLowAlpha(t *testing.T) {
	faint := color.NRGBA{201, 99, 7, 1}
	var file bytes.Buffer
	check(t, png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 2, 2), color.Palette{faint})))
	wantPixel(t, decoded(t, file.Bytes()).Image, 1, 1, faint, 0)
}

func TestChromaIsInterpolated(t *testing.T) {
	m := image.NewYCbCr(image.Rect(0, 0, 4, 1), image.YCbCrSubsampleRatio420)
	m.Y, m.Cb, m.Cr = []byte{100, 100, 100, 100}, []byte{128, 168}, []byte{128, 128}
	for x, cb := range []byte{128, 138, 158, 168} {
		r, g, b := color.YCbCrToRGB(100, cb, 128)
		wantPixel(t, fromYCbCr(m, ycbcr.FullRange).image(), x, 0, color.NRGBA{r, g, b, 255}, 1)
	}
}

func TestLimitedRange(t *testing.T) {
	m := image.NewYCbCr(image.Rect(0, 0, 3, 1), image.YCbCrSubsampleRatio444)
	m.Y, m.Cb, m.Cr = []byte{16, 235, 81}, []byte{128, 128, 90}, []byte{128, 128, 240}
	for x, want := range []color.NRGBA{{0, 0, 0, 255}, {255, 255, 255, 255}, red} {
		wantPixel(t, fromYCbCr(m, ycbcr.LimitedRange).image(), x, 0, want, 1)
	}
}

func FuzzDecode(f *testing.F) {
	for _, file := range everyFormat(f) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		p, err := Decode(bytes.NewReader(file), Request{MaxSide: 64, KeepMetadata: true})
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Errorf("the error has several lines: %q", err)
			}
			return
		}
		if p.Floats != nil {
			return
		}
		if r := rasterOf(p.Image); p.Image.Bounds() != r.bounds() || max(r.width, r.height) > 64 || r.stride != len(r.row(0)) {
			t.Errorf("got bounds %v and stride %d", p.Image.Bounds(), r.stride)
		}
	})
}
