package hdrfile

import (
	"errors"
	"image"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/hdrfile/raster"
)

// noise has every kind of value, NaN included, and does not compress.
func noise(size image.Point, samples Samples) Raster {
	img, random := raster.New(size, samples), rand.New(rand.NewPCG(1, 2))
	for i := range img.Pix {
		img.Pix[i] = byte(random.Uint32())
	}
	img.Opaque = samples == GrayFloat
	return *img
}

func TestEXRKeepsEveryBit(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {33, 16}, {50, 67}} {
		for _, samples := range []Samples{RGBAHalf, RGBAFloat} {
			for _, img := range []Raster{noise(size, samples), rasterOf(size, samples, pattern), rasterOf(size, samples, opaquePattern)} {
				got := decoded(t, encoded(t, EXR, img), everything)
				wantRaster(t, got.Color, img)
				if slices.Contains(got.Channels, "A") == img.Opaque {
					t.Errorf("Opaque is %v and the channels are %q", img.Opaque, got.Channels)
				}
			}
		}
		gray := noise(size, GrayFloat)
		wantRaster(t, decoded(t, encoded(t, EXR, gray), Request{Channel: "Y"}).Data, gray)
	}
}

func TestAlphaOfOneIsFoundOpaque(t *testing.T) {
	for _, samples := range []Samples{RGBAHalf, RGBAFloat} {
		want := rasterOf(smallSize, samples, opaquePattern)
		withAlpha := want
		withAlpha.Opaque = false
		wantRaster(t, decoded(t, encoded(t, EXR, withAlpha), everything).Color, want)
	}
}

func TestBlackEXRIsWithinTheBestRatio(t *testing.T) {
	img := raster.New(image.Pt(raster.MaxSide, 16), GrayFloat)
	wantRaster(t, decoded(t, encoded(t, EXR, *img), Request{Channel: "Y"}).Data, *img)
}

func TestFormatsWithoutAlphaKeepColor(t *testing.T) {
	size := image.Pt(20, 9)
	for _, f := range []Format{Radiance, PFM} {
		for _, samples := range []Samples{RGBAHalf, RGBAFloat} {
			got := decoded(t, encoded(t, f, rasterOf(size, samples, pattern)), everything)
			wantRaster(t, got.Color, rasterOf(size, RGBAFloat, opaquePattern))
		}
	}
	gray := noise(size, GrayFloat)
	wantRaster(t, decoded(t, encoded(t, PFM, gray), everything).Data, gray)
}

func TestEncodeWarnings(t *testing.T) {
	translucent, opaque := rasterOf(smallSize, RGBAHalf, pattern), rasterOf(smallSize, RGBAHalf, opaquePattern)
	negative := rasterOf(smallSize, GrayFloat, plane(-1))
	negative.Opaque = false
	for _, c := range []struct {
		format Format
		img    Raster
		want   string
	}{
		{EXR, translucent, ""},
		{Radiance, opaque, ""},
		{PFM, opaque, ""},
		{PFM, negative, ""},
		{Radiance, translucent, "Radiance has no alpha"},
		{PFM, translucent, "PFM has no alpha"},
		{Radiance, negative, "clamped"},
	} {
		warnings, err := Encode(io.Discard, c.format, c.img, Options{})
		if err != nil || len(warnings) != min(len(c.want), 1) || !strings.Contains(strings.Join(warnings, ""), c.want) {
			t.Errorf("%v gives %q and %v, want %q", c.format, warnings, err, c.want)
		}
	}
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, errDisk }

func TestEncodeErrors(t *testing.T) {
	small := noise(smallSize, GrayFloat)
	for _, f := range []Format{EXR, Radiance, PFM} {
		for _, img := range []Raster{small, noise(image.Pt(300, 200), GrayFloat)} {
			if _, err := Encode(failingWriter{}, f, img, Options{}); !errors.Is(err, errDisk) {
				t.Errorf("%v gives %v", f, err)
			}
		}
	}
	for want, img := range map[string]Raster{
		"no pixels":      {},
		"instead of 280": {Size: smallSize, Pix: small.Pix},
		"layout 9":       {Size: smallSize, Samples: 9},
	} {
		if _, err := Encode(io.Discard, EXR, img, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Encode(io.Discard, 0, small, Options{}); err == nil {
		t.Error("the zero Format was written")
	}
}
