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
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/ifd"
	"github.com/vkfx/vkfx/internal/files/ycbcr"
	"github.com/vkfx/vkfx/internal/pixel"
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
	files := map[Format][]byte{GIF: gifFile(tb, 1), WebP: extendedWebP(0, image.Pt(8, 6), flatVP8L(8, 6, red))}
	for _, f := range []Format{PNG, JPEG, TIFF, BMP} {
		files[f] = encoded(tb, f, noise(8, 6, pixel.RGBA8))
	}
	for _, f := range []Format{EXR, Radiance, PFM} {
		files[f] = encoded(tb, f, floatFrame(image.Pt(8, 6), pixel.RGBA16F, pattern))
	}
	return files
}

func TestFormatOf(t *testing.T) {
	for path, want := range map[string]Format{
		"a.PNG": PNG, "b.c/é.JpEg": JPEG, "a.tif": TIFF, "a.webp": WebP, "a.mp4": "", "png": "",
		"a.EXR": EXR, "b.c.hdr": Radiance, "d.Rgbe": Radiance, "e.pfm": PFM,
	} {
		if got, ok := FormatOf(path); got != want || ok != (want != "") {
			t.Errorf("FormatOf(%q) = %v, %v", path, got, ok)
		}
	}
}

func TestFormatIsToldByContent(t *testing.T) {
	for want, file := range everyFormat(t) {
		p, format, err := decode(file, everything)
		check(t, err)
		if format != want || p.Size != image.Pt(8, 6) || p.Warnings != nil {
			t.Errorf("%v read as %v of %v, with warnings %q", want, format, p.Size, p.Warnings)
		}
	}
	for _, text := range []string{
		"x", "<!DOCTYPE html>", "BMW parts, listed by number", "RIFF\x00\x00\x00\x00WAVEfmt ", "P6\n1 1\n", "PFX", "# text",
	} {
		if _, _, err := decode([]byte(text), everything); !errors.Is(err, ErrUnknownFormat) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestCutOffFiles(t *testing.T) {
	wantRefusal(t, nil, everything, "the file is empty")
	for _, file := range slices.AppendSeq(smallFiles(t), maps.Values(everyFormat(t))) {
		whole, format, err := decode(file, everything)
		check(t, err)
		message := string(format) + " file is cut off"
		for size := 2; size < len(file); size++ {
			if inPixels := format.FloatOnly() && size > 1000 && size < len(file)-50; inPixels && size%37 != 0 {
				continue
			}
			p, _, err := decode(file[:size], everything)
			if err == nil && !format.FloatOnly() {
				// Only a trailer is missing.
				wantSame(t, p.Frame, whole.Frame)
			} else if !errors.Is(err, io.ErrUnexpectedEOF) || !strings.Contains(err.Error(), message) {
				t.Fatalf("%d of %d bytes of %v gave %v", size, len(file), format, err)
			}
		}
	}
}

var errDisk = errors.New("disk fault")

// failingReader fails any read that would reach its last byte.
type failingReader struct{ *bytes.Reader }

func (r failingReader) Read(p []byte) (int, error) {
	if len(p) >= r.Len() {
		return 0, errDisk
	}
	return r.Reader.Read(p)
}

func TestReadErrorIsNotBlamedOnTheFile(t *testing.T) {
	files := everyFormat(t)
	files["a short file"] = []byte("GIF")
	for format, file := range files {
		if _, _, err := Decode(failingReader{bytes.NewReader(file)}, everything); !errors.Is(err, errDisk) {
			t.Errorf("%v gives %v", format, err)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, file := range everyFormat(t) {
		wantRefusal(t, file, codec.Request{MaxSide: 7}, "the image is 8x6, over the limit of 7 pixels a side")
		decodedWith(t, file, codec.Request{MaxSide: 8, Color: true})
	}
}

// storedAs lays out an upright image as a camera would, going by EXIF's table of
// the sides on which the first row and first column belong.
func storedAs(upright pixel.Frame, orientation byte) pixel.Frame {
	w, h, size := upright.Size.X, upright.Size.Y, codec.PixelBytes(upright)
	out := pixel.NewFrame(upright.Layout)
	if orientation >= 5 {
		out = codec.NewFrame(image.Pt(h, w), upright.Format, upright.Alpha)
	}
	for y := range h {
		for x := range w {
			left, right, top, bottom := x, w-1-x, y, h-1-y
			at := [...]image.Point{
				1: {left, top}, {right, top}, {right, bottom}, {left, bottom},
				{top, left}, {top, right}, {bottom, right}, {bottom, left},
			}[orientation]
			copy(codec.Row(out, at.Y)[size*at.X:][:size], codec.Row(upright, y)[size*x:])
		}
	}
	return out
}

func TestOrientation(t *testing.T) {
	deep := noise(67, 5, pixel.RGBA16)
	marked := madeOpaque(codec.NewFrame(image.Pt(48, 32), pixel.RGBA8, pixel.Straight))
	for y := range 16 {
		copy(codec.Row(marked, y), codec.Row(flat(red), y))
	}
	for orientation := byte(1); orientation <= 8; orientation++ {
		t.Run(fmt.Sprint(orientation), func(t *testing.T) {
			stored := storedAs(deep, orientation)
			wantSame(t, decoded(t, withChunk(encoded(t, PNG, stored), "eXIf", exifBlock(orientation))).Frame, deep)
			tiff := withTag(t, encoded(t, TIFF, stored), entry{ifd.Orientation, 3, 1, [4]byte{orientation}}, nil)
			wantSame(t, decoded(t, tiff).Frame, deep)

			jpeg := encoded(t, JPEG, storedAs(marked, orientation))
			photo := decoded(t, withSegment(jpeg, 0xe1, append([]byte(exifPrefix), exifBlock(orientation)...))).Frame
			if photo.Size != marked.Size {
				t.Fatalf("the JPEG is %v", photo.Size)
			}
			wantPixel(t, photo, 8, 8, red, 2)
			if bytes.Contains(encoded(t, JPEG, photo), []byte(exifPrefix)) {
				t.Error("the output has EXIF, so a viewer could rotate it again")
			}
		})
	}
}

func TestDamagedEXIFIsIgnored(t *testing.T) {
	plain := encoded(t, JPEG, noise(8, 6, pixel.RGBA8))
	for _, block := range [][]byte{nil, exifBlock(6)[:15], exifBlock(9), []byte("II*\x00\xff\xff\xff\xff")} {
		damaged := withSegment(plain, app1, append([]byte(exifPrefix), block...))
		wantSame(t, decoded(t, damaged).Frame, decoded(t, plain).Frame)
	}
}

func TestWebPMetadata(t *testing.T) {
	const profileAlphaAndEXIF = 0x38
	p := decoded(t, extendedWebP(profileAlphaAndEXIF, image.Pt(8, 6), riffChunk("ICCP", displayP3),
		flatVP8L(8, 6, color.NRGBA{200, 100, 50, 9}), riffChunk("XMP ", []byte("odd")), riffChunk("EXIF", exifBlock(6))))
	if p.Size != image.Pt(6, 8) {
		t.Errorf("the image is %v", p.Size)
	}
	wantPixel(t, inSRGB(p), 0, 0, color.NRGBA{215, 93, 31, 9}, 1)
}

func TestGIFProfile(t *testing.T) {
	plain := gifFile(t, 1)
	extension := []byte("\x21\xff\x0bICCRGBG1012")
	for block := range slices.Chunk(displayP3, 255) {
		extension = append(append(extension, byte(len(block))), block...)
	}
	for _, at := range []int{13, len(plain) - 1} { // before the frame, and after it
		p := decoded(t, slices.Concat(plain[:at], extension, []byte{0}, plain[at:]))
		if p.Primaries != pixel.DisplayP3 {
			t.Errorf("a profile at byte %d gives the primaries %v", at, p.Primaries)
		}
	}
}

func TestAnimationGivesFirstFrameAndWarns(t *testing.T) {
	frame := func(c color.NRGBA) []byte {
		return riffChunk("ANMF", []byte{1, 0, 0, 1, 0, 0, 3, 0, 0, 2, 0, 0, 100, 0, 0, 0}, flatVP8L(4, 3, c))
	}
	const alphaAndAnimation = 0x12
	webp := extendedWebP(alphaAndAnimation, image.Pt(8, 6), riffChunk("ANIM", make([]byte, 6)), frame(red), frame(green))
	canvas := decoded(t, gifFile(t, 1)).Frame
	apng := withChunk(encoded(t, PNG, canvas), "acTL", []byte{0, 0, 0, 2, 0, 0, 0, 0})
	for _, file := range [][]byte{gifFile(t, 2), webp, apng} {
		p := decoded(t, file)
		wantWarning(t, p.Warnings, "animation")
		wantSame(t, p.Frame, canvas)
	}
	wantPixel(t, canvas, 1, 1, color.NRGBA{}, 0)
	wantPixel(t, canvas, 5, 4, red, 0)
}

func TestTIFFOfAnUnreadKindIsRefusedByName(t *testing.T) {
	file := withTag(t, encoded(t, TIFF, flat(red)), entry{ifd.Compression, 3, 1, [4]byte{6}}, nil)
	wantRefusal(t, file, everything, "convert it to PNG: it has old-style JPEG compression")
}

func TestFaxPolarity(t *testing.T) {
	// In Group 4, a 1 bit codes a row of zeros and 0x001001 ends the data.
	strip := codec.FromImage(&image.Gray{Pix: []byte{0x80, 0x08, 0x00, 0x80}, Stride: 4, Rect: image.Rect(0, 0, 4, 1)})
	fax := withTag(t, encoded(t, TIFF, strip, keepGray), entry{ifd.Compression, 3, 1, [4]byte{4}}, nil)
	fax = withTag(t, fax, entry{ifd.BitsPerSample, 3, 1, [4]byte{1}}, nil)
	for photometric, v := range []byte{255, 0} {
		file := withTag(t, fax, entry{ifd.PhotometricInterpretation, 3, 1, [4]byte{byte(photometric)}}, nil)
		wantPixel(t, decoded(t, file).Frame, 0, 0, color.NRGBA{v, v, v, 255}, 0)
	}
}

func TestPaletteKeepsColourUnderLowAlpha(t *testing.T) {
	faint := color.NRGBA{201, 99, 7, 1}
	var file bytes.Buffer
	check(t, png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 2, 2), color.Palette{faint})))
	wantPixel(t, decoded(t, file.Bytes()).Frame, 1, 1, faint, 0)
}

func TestChromaIsInterpolated(t *testing.T) {
	m := image.NewYCbCr(image.Rect(0, 0, 4, 1), image.YCbCrSubsampleRatio420)
	m.Y, m.Cb, m.Cr = []byte{100, 100, 100, 100}, []byte{128, 168}, []byte{128, 128}
	for x, cb := range []byte{128, 138, 158, 168} {
		r, g, b := color.YCbCrToRGB(100, cb, 128)
		wantPixel(t, ycbcr.FullRange.Frame(m), x, 0, color.NRGBA{r, g, b, 255}, 1)
	}
}

func TestLimitedRange(t *testing.T) {
	m := image.NewYCbCr(image.Rect(0, 0, 3, 1), image.YCbCrSubsampleRatio444)
	m.Y, m.Cb, m.Cr = []byte{16, 235, 81}, []byte{128, 128, 90}, []byte{128, 128, 240}
	for x, want := range []color.NRGBA{{0, 0, 0, 255}, {255, 255, 255, 255}, red} {
		wantPixel(t, ycbcr.LimitedRange.Frame(m), x, 0, want, 1)
	}
}

func FuzzDecode(f *testing.F) {
	for _, file := range everyFormat(f) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		p, _, err := decode(file, codec.Request{MaxSide: 64, Color: true, KeepMetadata: true})
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Errorf("the error has several lines: %q", err)
			}
			return
		}
		wantWhole(t, p.Frame, 64)
	})
}
