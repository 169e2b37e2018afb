package imagefile

import (
	"bytes"
	"image"
	"image/color"
	"testing"
)

var p3Orange, sRGBOrange = color.NRGBA{200, 100, 50, 255}, color.NRGBA{215, 93, 31, 255}

func TestDisplayP3(t *testing.T) {
	deep := fromAnyDeep(flat(p3Orange)).image()
	for name, file := range map[string][]byte{
		"PNG":         tagged(t, flat(p3Orange), PNG, displayP3),
		"JPEG":        tagged(t, flat(p3Orange), JPEG, displayP3),
		"TIFF":        tagged(t, flat(p3Orange), TIFF, displayP3),
		"16-bit TIFF": tagged(t, deep, TIFF, displayP3),
	} {
		t.Run(name, func(t *testing.T) {
			wantPixel(t, decoded(t, file).Image, 3, 3, sRGBOrange, 1)
			data, err := Decode(bytes.NewReader(file), Request{Data: true})
			check(t, err)
			wantPixel(t, data.Image, 3, 3, p3Orange, 1)
		})
	}
}

func TestWhiteStaysWhite(t *testing.T) {
	white := color.NRGBA{255, 255, 255, 255}
	wantPixel(t, decoded(t, tagged(t, flat(white), PNG, displayP3)).Image, 0, 0, white, 0)
}

func TestSRGBProfilesChangeNothing(t *testing.T) {
	for _, profile := range [][]byte{plainSRGB, roundSRGB} {
		for _, img := range []image.Image{noise(32, 32, 1).image(), noise(32, 32, 2).image()} {
			p := decoded(t, tagged(t, img, PNG, profile))
			wantSame(t, p.Image, img)
			if p.Warnings != nil {
				t.Errorf("warnings: %q", p.Warnings)
			}
		}
	}
}

func TestGrayProfile(t *testing.T) {
	p := decoded(t, tagged(t, flat(color.NRGBA{128, 128, 128, 255}), PNG, linearGray))
	wantPixel(t, p.Image, 0, 0, color.NRGBA{188, 188, 188, 255}, 0)
	if !p.Gray {
		t.Error("Gray is not set")
	}
}

func TestUnusableProfileWarns(t *testing.T) {
	for _, profile := range [][]byte{[]byte("not a profile"), displayP3[:200], linearGray} {
		p := decoded(t, tagged(t, flat(p3Orange), PNG, profile))
		wantWarning(t, p.Warnings, "sRGB is assumed")
		wantSame(t, p.Image, flat(p3Orange))
	}
}
