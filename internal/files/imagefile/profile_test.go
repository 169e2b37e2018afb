package imagefile

import (
	"bytes"
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/pixel"
)

var p3Orange = color.NRGBA{200, 100, 50, 255}

func colorOf(p *codec.Picture) pixel.Layout { return pixel.WithColor(pixel.Layout{}, p.Layout) }

// inSRGB converts a picture as the device would.
func inSRGB(p *codec.Picture) pixel.Frame {
	toRec709 := pixel.Conversion(pixel.PrimariesOf(p.Layout), pixel.Rec709)
	return converted(p.Frame, func(rgb mgl64.Vec3) (samples [3]uint16) {
		for c, v := range rgb {
			rgb[c] = pixel.DecodeSRGB(v)
			if p.Transfer == pixel.Gamma {
				rgb[c] = math.Pow(v, float64(p.Gamma))
			}
		}
		for c, light := range toRec709.Mul3x1(rgb) {
			samples[c] = uint16(quantize(pixel.EncodeSRGB(light), 0xffff))
		}
		return samples
	})
}

func TestDisplayP3(t *testing.T) {
	deep := rescaled(flat(p3Orange), 2)
	for name, file := range map[string][]byte{
		"PNG":         tagged(t, flat(p3Orange), PNG, displayP3),
		"JPEG":        tagged(t, flat(p3Orange), JPEG, displayP3),
		"TIFF":        tagged(t, flat(p3Orange), TIFF, displayP3),
		"16-bit TIFF": tagged(t, deep, TIFF, displayP3),
	} {
		t.Run(name, func(t *testing.T) {
			p := decoded(t, file)
			wantPixel(t, p.Frame, 3, 3, p3Orange, 1)
			if colorOf(p) != (pixel.Layout{Primaries: pixel.DisplayP3}) || !bytes.Equal(p.Profile.Data, displayP3) {
				t.Errorf("the colour is %+v, or the profile has changed", colorOf(p))
			}
			data := decodedWith(t, file, codec.Request{Data: true})
			if colorOf(data) != (pixel.Layout{}) || data.Profile != nil {
				t.Errorf("data has the colour %+v", colorOf(data))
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
		for _, img := range []pixel.Frame{noise(32, 32, pixel.RGBA8), noise(32, 32, pixel.RGBA16)} {
			p := decoded(t, tagged(t, img, PNG, profile))
			wantSame(t, p.Frame, img)
			if p.Warnings != nil || colorOf(p) != (pixel.Layout{}) {
				t.Errorf("the colour is %+v, with warnings %q", colorOf(p), p.Warnings)
			}
		}
	}
}

func TestGrayProfile(t *testing.T) {
	p := decoded(t, tagged(t, flat(color.NRGBA{128, 128, 128, 255}), PNG, linearGray))
	wantPixel(t, p.Frame, 0, 0, color.NRGBA{188, 188, 188, 255}, 0)
	if !p.Gray {
		t.Error("Gray is not set")
	}
}

func TestAProfilesCustomCurvesAreUndoneAndRedone(t *testing.T) {
	// A measured monitor has a gamma for each channel.
	monitor := rgbProfile(sRGBToXYZ, parametric(0, 2.4), parametric(0, 2.2), parametric(0, 2))
	orange := decoded(t, tagged(t, rescaled(flat(p3Orange), 2), PNG, monitor))
	wantPixel(t, inSRGB(orange), 0, 0, color.NRGBA{197, 100, 55, 255}, 0)

	img := noise(64, 64, pixel.RGBA8)
	p := decoded(t, tagged(t, img, PNG, monitor))
	if !p.Widened || p.Profile.Kind != iccprofile.CustomCurves {
		t.Fatalf("Widened is %v, and the kind %d", p.Widened, p.Profile.Kind)
	}
	file := encoded(t, PNG, p.Frame, func(o *codec.Output) { o.Profile, o.Narrow = p.Profile, true })
	samples := decodedWith(t, file, codec.Request{Data: true})
	wantSame(t, samples.Frame, img)
}

// lookUpTable is a lut16Type of 2x2x2 colours, which is linear light in Display P3 but for its yellow.
func lookUpTable(yellow float64) []byte {
	table := fixedPoint("mft2\x00\x00\x00\x00\x03\x03\x02\x00", 1, 0, 0, 0, 1, 0, 0, 0, 1)
	straight := bytes.Repeat([]byte{0, 0, 0xff, 0xff}, 3)
	table = append(append(table, 0, 2, 0, 2), straight...)
	toXYZ := mgl64.Mat3{0.51512, 0.24120, 0, 0.29198, 0.69225, 0.04189, 0.15710, 0.06657, 0.78302}
	for corner := range 8 {
		rgb := mgl64.Vec3{float64(corner >> 2), float64(corner >> 1 & 1), float64(corner & 1)}
		if corner == 0b110 {
			rgb = rgb.Mul(yellow)
		}
		for _, v := range toXYZ.Mul3x1(rgb) {
			table = be.AppendUint16(table, uint16(v*(1<<15)+0.5))
		}
	}
	return iccProfile("RGB ", profileTag{"A2B0", append(table, straight...)})
}

func TestALookUpTableIsKeptOrConvertedWithoutClipping(t *testing.T) {
	yellow, profile := color.NRGBA{255, 255, 0, 255}, lookUpTable(0.5)
	file := tagged(t, flat(yellow), PNG, profile)
	kept := decodedWith(t, file, codec.Request{KeepLookUpTable: true})
	wantSame(t, kept.Frame, flat(yellow))
	if kept.Profile.Kind != iccprofile.LookUpTable || !bytes.Equal(kept.Profile.Data, profile) {
		t.Errorf("the profile has changed, or has the kind %d", kept.Profile.Kind)
	}
	p := decoded(t, file)
	wantPixel(t, p.Frame, 0, 0, color.NRGBA{188, 188, 0, 255}, 3) // the table cannot hold red's negative Z
	if p.Profile != nil || p.Primaries != pixel.DisplayP3 {
		t.Errorf("converted pixels have the primaries %v, or still the profile", p.Primaries)
	}
}

func TestAProfileOfPQIsHDR(t *testing.T) {
	profile := iccProfile("RGB ", profileTag{"cicp", []byte("cicp\x00\x00\x00\x00\x09\x10\x00\x01")})
	p := decoded(t, tagged(t, flat(p3Orange), TIFF, profile))
	if colorOf(p) != (pixel.Layout{Primaries: pixel.Rec2020, Transfer: pixel.PQ}) {
		t.Errorf("the colour is %+v", colorOf(p))
	}
}

func TestUnusableProfileWarns(t *testing.T) {
	for _, profile := range [][]byte{[]byte("not a profile"), displayP3[:200], linearGray} {
		p := decoded(t, tagged(t, flat(p3Orange), PNG, profile))
		wantWarning(t, p.Warnings, "sRGB is assumed")
		wantSame(t, p.Frame, flat(p3Orange))
	}
}
