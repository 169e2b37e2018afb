package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

func TestLosslessRoundTrip(t *testing.T) {
	for _, f := range []Format{PNG, TIFF, BMP} {
		for _, format := range []pixel.Format{pixel.RGBA8, pixel.RGBA16} {
			for name, r := range map[string]pixel.Frame{
				"alpha":  noise(19, 7, format),
				"opaque": madeOpaque(noise(19, 7, format)),
				"grey":   madeGray(noise(19, 7, format)),
				"1x1":    noise(1, 1, format),
			} {
				t.Run(fmt.Sprintf("%v/%v/%s", f, format, name), func(t *testing.T) {
					p := decoded(t, encoded(t, f, r, keepGray))
					if f == BMP {
						r = rescaled(r, 1)
					} else if p.Gray != (name == "grey") {
						t.Errorf("Gray is %v", p.Gray)
					}
					wantSame(t, p.Frame, r)
					if (p.Alpha == pixel.Opaque) != (name == "opaque" || name == "grey") {
						t.Errorf("alpha is %v", p.Alpha)
					}
				})
			}
		}
	}
}

func TestPNGBandsJoin(t *testing.T) {
	const width = 256
	const rowsPerBand = 1 << 20 / (4 * width)
	for _, height := range []int{rowsPerBand, 2*rowsPerBand + 1} {
		img := noise(width, height, pixel.RGBA8)
		wantSame(t, decoded(t, encoded(t, PNG, img)).Frame, img)
	}
}

func TestEvery16BitGrayValue(t *testing.T) {
	ramp := image.NewGray16(image.Rect(0, 0, 256, 256))
	for v := range 1 << 16 {
		be.PutUint16(ramp.Pix[2*v:], uint16(v))
	}
	for _, f := range []Format{PNG, TIFF} {
		got, err := decoded(t, encoded(t, f, codec.FromImage(ramp), keepGray)).Image()
		check(t, err)
		for v := range 1 << 16 {
			if c, g := got.At(v%256, v/256), uint16(v); c != (color.NRGBA64{g, g, g, 0xffff}) {
				t.Fatalf("%v: %d became %v", f, v, c)
			}
		}
	}
}

func TestPaddingChangesNothing(t *testing.T) {
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.RGBA16} {
		padded, tight := noise(40, 30, format), codec.NewFrame(image.Pt(19, 13), format, pixel.Straight)
		padded.Size = tight.Size
		check(t, tight.CopyFrom(padded))
		for _, f := range []Format{PNG, JPEG, TIFF, BMP} {
			if !bytes.Equal(encoded(t, f, padded), encoded(t, f, tight)) {
				t.Errorf("padded %v differs as %v", format, f)
			}
		}
	}
}

func TestGoImagesBecomeStraightFrames(t *testing.T) {
	img := &image.RGBA{Pix: []byte{9, 9, 9, 9, 128, 64, 0, 128}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	f := codec.FromImage(img.SubImage(image.Rect(1, 0, 2, 1)))
	wantWhole(t, f, 1)
	wantPixel(t, f, 0, 0, color.NRGBA{255, 128, 0, 128}, 0)
}

func TestJPEGLaysTransparencyOverWhite(t *testing.T) {
	halfBlue := color.NRGBA{0, 0, 255, 128}
	img := flat(halfBlue)
	file, warnings, err := encode(JPEG, img)
	check(t, err)
	wantWarning(t, warnings, "over white")
	wantPixel(t, decoded(t, file).Frame, 8, 8, color.NRGBA{127, 127, 255, 255}, 2)
	wantSame(t, img, flat(halfBlue))
}

func TestJPEGOptions(t *testing.T) {
	img := madeGray(noise(32, 32, pixel.RGBA8))
	low, usual := encoded(t, JPEG, img, quality(20)), encoded(t, JPEG, img)
	if len(low) >= len(usual) {
		t.Errorf("quality 20 takes %d bytes and the default %d", len(low), len(usual))
	}
	if decoded(t, usual).Gray || !decoded(t, encoded(t, JPEG, img, keepGray)).Gray {
		t.Error("the input's Gray doesn't decide the channels")
	}
}

func TestEncodeRefuses(t *testing.T) {
	floats := noise(7, 5, pixel.RGBA32F)
	for _, c := range []struct {
		frame   pixel.Frame
		format  Format
		quality int
		want    string
	}{
		{flat(red), GIF, 0, "GIF can't be written"},
		{flat(red), "", 0, "can't be written"},
		{flat(red), JPEG, 101, "quality 101"},
		{flat(red), EXR, 0, "can't hold a frame of rgba8"},
		{floats, PNG, 0, "can't hold a frame of rgba32f"},
		{pixel.Frame{Layout: floats.Layout}, EXR, 0, "too few for 5 rows"},
		{pixel.Frame{}, PNG, 0, "is empty"},
		{noise(1<<14, 1, pixel.RGBA8), WebP, 0, "too large for WebP"},
	} {
		if _, _, err := encode(c.format, c.frame, quality(c.quality)); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, errDisk }

func TestWriteErrorIsKept(t *testing.T) {
	for _, row := range formats {
		format := pixel.RGBA8
		if row.floatOnly {
			format = pixel.RGBA32F
		}
		// The small frame fails only when the buffer is flushed.
		for _, side := range []int{7, 300} {
			_, err := Encode(failingWriter{}, row.name, codec.Output{Frame: noise(side, side, format)})
			if row.name.Writable() && !errors.Is(err, errDisk) {
				t.Errorf("%v gave %v", row.name, err)
			}
		}
	}
}

func TestOneTransparentPixelIsFound(t *testing.T) {
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA16F, pixel.RGBA32F} {
		for x := range 3 {
			f := madeOpaque(noise(3, 1, format))
			before := codec.IsOpaque(f)
			codec.Pix(f)[(x+1)*codec.PixelBytes(f)-1]--
			if !before || codec.IsOpaque(f) {
				t.Errorf("pixel %d of %v is misjudged", x, format)
			}
		}
	}
}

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
