package ffmpeg

import (
	"context"
	"encoding/binary"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// An alphaSplitter makes planar YUV and a plane of alpha from RGBA. The colour is converted on the device, since
// ffmpeg's scaler brightens 16-bit RGB by 0.4% on the way.
type alphaSplitter struct {
	converter media.Converter
	layout    pixel.Layout // of the YUV, with no size

	yuv   pixel.Frame
	alpha []byte
}

// split returns planes that are valid until the next call. f has straight alpha.
func (a *alphaSplitter) split(ctx context.Context, f pixel.Frame) (yuv pixel.Frame, alpha []byte, err error) {
	l := a.layout
	l.Size, l.PixelAspect = f.Size, f.PixelAspect
	keep(&a.yuv, l)
	f.Alpha = pixel.DataAlpha // or it would be laid over black
	if err := a.converter.Convert(ctx, a.yuv, f); err != nil {
		return yuv, nil, err
	}

	a.alpha = a.alpha[:0]
	most := uint32(1)<<pixel.Bits(l) - 1
	for y := range f.Size.Y {
		row := f.Planes[0].Pix[y*f.Planes[0].Stride:]
		for x := range f.Size.X {
			if f.Format == pixel.RGBA8 {
				a.alpha = append(a.alpha, row[4*x+3])
			} else {
				full := uint32(binary.LittleEndian.Uint16(row[8*x+6:]))
				a.alpha = binary.LittleEndian.AppendUint16(a.alpha, uint16((full*most+0x7fff)/0xffff))
			}
		}
	}
	return a.yuv, a.alpha, nil
}
