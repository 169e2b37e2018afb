package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"
	"strings"
	"testing"
)

func TestLosslessRoundTrip(t *testing.T) {
	for _, f := range []Format{PNG, TIFF, BMP} {
		for depth := 1; depth <= 2; depth++ {
			for name, r := range map[string]raster{
				"alpha":  noise(19, 7, depth),
				"opaque": edited(noise(19, 7, depth), makeOpaque),
				"grey":   edited(noise(19, 7, depth), makeGray),
				"1x1":    noise(1, 1, depth),
			} {
				t.Run(fmt.Sprintf("%v/%d/%s", f, 8*depth, name), func(t *testing.T) {
					p := decoded(t, encoded(t, r.image(), f, Options{Gray: true}))
					if f == BMP {
						r = narrowed(r)
					} else if p.Gray != (name == "grey") {
						t.Errorf("Gray is %v", p.Gray)
					}
					wantSame(t, p.Image, r.image())
					if p.Opaque != (name == "opaque" || name == "grey") {
						t.Errorf("Opaque is %v", p.Opaque)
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
		img := noise(width, height, 1).image()
		wantSame(t, decoded(t, encoded(t, img, PNG, Options{})).Image, img)
	}
}

func TestEvery16BitGrayValue(t *testing.T) {
	ramp := image.NewGray16(image.Rect(0, 0, 256, 256))
	for v := range 1 << 16 {
		be.PutUint16(ramp.Pix[2*v:], uint16(v))
	}
	for _, f := range []Format{PNG, TIFF} {
		got := decoded(t, encoded(t, ramp, f, Options{Gray: true})).Image
		for v := range 1 << 16 {
			if c, g := got.At(v%256, v/256), uint16(v); c != (color.NRGBA64{g, g, g, 0xffff}) {
				t.Fatalf("%v: %d became %v", f, v, c)
			}
		}
	}
}

func TestSubImageIsTheSameAsItsCopy(t *testing.T) {
	type croppable interface {
		draw.Image
		SubImage(image.Rectangle) image.Image
	}
	whole, crop := noise(40, 30, 2), image.Rect(7, 5, 26, 18)
	for _, create := range []func(image.Rectangle) croppable{
		func(r image.Rectangle) croppable { return image.NewNRGBA(r) },
		func(r image.Rectangle) croppable { return image.NewNRGBA64(r) },
		func(r image.Rectangle) croppable { return image.NewRGBA(r) },
		func(r image.Rectangle) croppable { return image.NewGray(r) },
		func(r image.Rectangle) croppable { return image.NewGray16(r) },
	} {
		src, copied := create(whole.bounds()), create(crop.Sub(crop.Min))
		draw.Draw(src, src.Bounds(), whole.image(), image.Point{}, draw.Src)
		for y := range crop.Dy() {
			for x := range crop.Dx() {
				copied.Set(x, y, src.At(crop.Min.X+x, crop.Min.Y+y))
			}
		}
		for _, f := range []Format{PNG, JPEG, TIFF, BMP} {
			if !bytes.Equal(encoded(t, src.SubImage(crop), f, Options{}), encoded(t, copied, f, Options{})) {
				t.Errorf("a %T differs as %v", src, f)
			}
		}
	}
}

func TestPremultipliedInput(t *testing.T) {
	img := &image.RGBA{Pix: []byte{128, 64, 0, 128}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	wantPixel(t, decoded(t, encoded(t, img, PNG, Options{})).Image, 0, 0, color.NRGBA{255, 128, 0, 128}, 0)
}

func TestJPEGLaysTransparencyOverWhite(t *testing.T) {
	halfBlue := color.NRGBA{0, 0, 255, 128}
	img := flat(halfBlue)
	var file bytes.Buffer
	warnings, err := Encode(&file, img, JPEG, Options{})
	check(t, err)
	wantWarning(t, warnings, "over white")
	wantPixel(t, decoded(t, file.Bytes()).Image, 8, 8, color.NRGBA{127, 127, 255, 255}, 2)
	wantSame(t, img, flat(halfBlue))
}

func TestJPEGOptions(t *testing.T) {
	img := edited(noise(32, 32, 1), makeGray).image()
	low, usual := encoded(t, img, JPEG, Options{Quality: 20}), encoded(t, img, JPEG, Options{})
	if len(low) >= len(usual) {
		t.Errorf("quality 20 takes %d bytes and the default %d", len(low), len(usual))
	}
	if decoded(t, usual).Gray || !decoded(t, encoded(t, img, JPEG, Options{Gray: true})).Gray {
		t.Error("Options.Gray doesn't decide the channels")
	}
}

func TestEncodeRefuses(t *testing.T) {
	for _, c := range []struct {
		img     image.Image
		format  Format
		quality int
		want    string
	}{
		{flat(red), GIF, 0, "GIF can't be written"},
		{flat(red), JPEG, 101, "quality 101"},
		{&image.NRGBA{}, PNG, 0, "no pixels"},
		{newRaster(1<<16, 1, 1).image(), WebP, 0, "too large for WebP"},
	} {
		if _, err := Encode(io.Discard, c.img, c.format, Options{Quality: c.quality}); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, errDisk }

func TestWriteErrorIsKept(t *testing.T) {
	for _, f := range []Format{PNG, JPEG, TIFF, BMP, WebP} {
		if _, err := Encode(failingWriter{}, noise(200, 200, 1).image(), f, Options{}); !errors.Is(err, errDisk) {
			t.Errorf("%v gave %v", f, err)
		}
	}
}
