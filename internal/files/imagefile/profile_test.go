package imagefile

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/pixel"
)

var p3Orange = color.NRGBA{200, 100, 50, 255}

// inSRGB converts a picture as the device would.
func inSRGB(p *Picture) image.Image {
	toRec709 := pixel.Conversion(pixel.PrimariesOf(p.Color), pixel.Rec709)
	return converted(rasterOf(p.Image), func(rgb mgl64.Vec3) (samples [3]uint16) {
		for c, v := range rgb {
			rgb[c] = pixel.DecodeSRGB(v)
			if p.Color.Transfer == pixel.Gamma {
				rgb[c] = math.Pow(v, float64(p.Color.Gamma))
			}
		}
		for c, light := range toRec709.Mul3x1(rgb) {
			samples[c] = uint16(quantize(pixel.EncodeSRGB(light), 0xffff))
		}
		return samples
	}).image()
}

func TestDisplayP3(t *testing.T) {
	deep := fromAnyDeep(flat(p3Orange)).image()
	for name, file := range map[string][]byte{
		"PNG":         tagged(t, flat(p3Orange), PNG, displayP3),
		"JPEG":        tagged(t, flat(p3Orange), JPEG, displayP3),
		"TIFF":        tagged(t, flat(p3Orange), TIFF, displayP3),
		"16-bit TIFF": tagged(t, deep, TIFF, displayP3),
	} {
		t.Run(name, func(t *testing.T) {
			p := decoded(t, file)
			wantPixel(t, p.Image, 3, 3, p3Orange, 1)
			if p.Color != (pixel.Layout{Primaries: pixel.DisplayP3}) || !bytes.Equal(p.Profile.Data, displayP3) {
				t.Errorf("the colour is %+v, or the profile has changed", p.Color)
			}
			data, err := Decode(bytes.NewReader(file), Request{Data: true})
			check(t, err)
			if data.Color != (pixel.Layout{}) || data.Profile != nil {
				t.Errorf("data has the colour %+v", data.Color)
			}
		})
	}
}

func TestWhiteStaysWhite(t *testing.T) {
	white := color.NRGBA{255, 255, 255, 255}
	wantPixel(t, inSRGB(decoded(t, tagged(t, flat(white), PNG, displayP3))), 0, 0, white, 0)
}

func TestSRGBProfilesChangeNothing(t *testing.T) {
	for _, profile := range [][]byte{plainSRGB, roundSRGB} {
		for _, img := range []image.Image{noise(32, 32, 1).image(), noise(32, 32, 2).image()} {
			p := decoded(t, tagged(t, img, PNG, profile))
			wantSame(t, p.Image, img)
			if p.Warnings != nil || p.Color != (pixel.Layout{}) {
				t.Errorf("the colour is %+v, with warnings %q", p.Color, p.Warnings)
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
