package imagefile

import (
	"image"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

// upright applies the orientation. It may return the picture's own frame.
func upright(p *codec.Picture) pixel.Frame {
	o, src := p.Orientation, p.Frame
	if o < 2 || o > 8 {
		return src
	}
	// These are byte offsets in src: the first upright pixel, and a step along each axis.
	pix, size := codec.Pix(src), codec.PixelBytes(src)
	origin, right, down := 0, size, src.Planes[0].Stride
	if o == 2 || o == 3 || o == 7 || o == 8 {
		origin, right = origin+(src.Size.X-1)*size, -right
	}
	if o == 3 || o == 4 || o == 6 || o == 7 {
		origin, down = origin+(src.Size.Y-1)*down, -down
	}
	l := src.Layout
	if p.IsTransposed() {
		l.Size, right, down = image.Pt(l.Size.Y, l.Size.X), down, right
	}

	// A 90° rotation reads down columns, and narrow strips keep those in the cache.
	const strip = 64
	dst, width := pixel.FrameIn(make([]byte, len(pix)), l, 1), l.Size.X
	codec.InBands(l.Size.Y, func(top, bottom int) {
		for left := 0; left < width; left += strip {
			for y := top; y < bottom; y++ {
				out := codec.Row(dst, y)
				for x := left; x < min(left+strip, width); x++ {
					in := pix[origin+x*right+y*down:]
					if size == 4 {
						*(*[4]byte)(out[4*x:]) = [4]byte(in)
					} else {
						copy(out[size*x:][:size], in)
					}
				}
			}
		}
	})
	return dst
}
