package codec

import (
	"image"
	"math"
	"slices"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/internal/pixel"
)

// An RGBTarget fills a Picture from a format of RGB or grey floats: Radiance or PFM.
type RGBTarget struct {
	*Picture
	wantColor bool
	dataFrom  int // the component that goes to Data, or -1
}

// NewRGBTarget finds the channels that a request asks for. A grey file's one channel, Y, is also its
// depth and each of R, G and B.
func NewRGBTarget(q Request, gray bool) (*RGBTarget, error) {
	t := &RGBTarget{Picture: &Picture{ChannelNames: []string{"R", "G", "B"}}, wantColor: q.Color || q.Motion}
	t.dataFrom = slices.Index(t.ChannelNames, q.Channel)
	if gray {
		t.ChannelNames = []string{"Y"}
		if q.Channel == "Y" || q.Channel == "" && q.Depth {
			t.dataFrom = 0
		}
	}
	if q.Channel != "" && t.dataFrom < 0 {
		return t, NoSuchChannel(q.Channel, t.ChannelNames)
	}
	return t, nil
}

// WantsPixels is false if the header is enough.
func (t *RGBTarget) WantsPixels() bool { return t.wantColor || t.dataFrom >= 0 }

// Allocate makes the frames that were asked for.
func (t *RGBTarget) Allocate(size image.Point) {
	if t.wantColor {
		t.Frame = NewFrame(size, pixel.RGBA32F, pixel.Opaque)
	}
	if t.dataFrom >= 0 {
		t.Data = NewFrame(size, pixel.Gray32F, pixel.Opaque)
	}
}

// Set stores the bits of three floats at pixel i, counted along the rows.
func (t *RGBTarget) Set(i int, rgb [3]uint32) {
	if t.wantColor {
		texel := t.Planes[0].Pix[16*i:][:16]
		le.PutUint32(texel, rgb[0])
		le.PutUint32(texel[4:], rgb[1])
		le.PutUint32(texel[8:], rgb[2])
		le.PutUint32(texel[12:], math.Float32bits(1))
	}
	if t.dataFrom >= 0 {
		le.PutUint32(t.Data.Planes[0].Pix[4*i:], rgb[t.dataFrom])
	}
}

// RGBAt returns the colour of pixel x in a row of floats.
func RGBAt(row []byte, x int, format pixel.Format) (rgb [3]float32) {
	for c := range rgb {
		switch format {
		case pixel.RGBA16F:
			rgb[c] = float16.Frombits(le.Uint16(row[8*x+2*c:])).Float32()
		case pixel.RGBA32F:
			rgb[c] = math.Float32frombits(le.Uint32(row[16*x+4*c:]))
		default:
			rgb[c] = math.Float32frombits(le.Uint32(row[4*x:]))
		}
	}
	return rgb
}
