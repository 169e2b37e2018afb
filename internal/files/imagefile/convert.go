package imagefile

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/iccprofile"
	"github.com/vkfx/vkfx/internal/pixel"
)

// rescaled returns a frame of integers with another depth, rounded to the nearest.
func rescaled(src pixel.Frame, to codec.Sample) pixel.Frame {
	from := codec.SampleOf(src)
	if from == to {
		return src
	}
	dst := codec.NewFrame(src.Size, to.Format(), src.Alpha)
	codec.EachRow(src.Size.Y, func(y int) {
		in, out := codec.Row(src, y), codec.Row(dst, y)
		for i := range 4 * src.Size.X {
			if to == 1 {
				out[i] = byte((from.Get(in, i) + 128) / 257)
			} else {
				to.Set(out, i, 257*uint32(in[i]))
			}
		}
	})
	return dst
}

// recolored returns src at a depth, with the same alpha. fill sets the colours of a row.
func recolored(src pixel.Frame, to codec.Sample, fill func(out, in []byte)) pixel.Frame {
	dst, from := codec.NewFrame(src.Size, to.Format(), src.Alpha), codec.SampleOf(src)
	codec.EachRow(src.Size.Y, func(y int) {
		in, out := codec.Row(src, y), codec.Row(dst, y)
		fill(out, in)
		for i := 3; i < 4*src.Size.X; i += 4 {
			to.Set(out, i, (from.Get(in, i)*to.Max()+from.Max()/2)/from.Max())
		}
	})
	return dst
}

// mapped returns a frame of a depth, whose colours are looked up in tables.
func mapped(src pixel.Frame, tables iccprofile.Tables, to codec.Sample) pixel.Frame {
	from := codec.SampleOf(src)
	return recolored(src, to, func(out, in []byte) {
		for i := 0; i < 4*src.Size.X; i += 4 {
			for c, table := range tables {
				to.Set(out, i+c, uint32(table[from.Get(in, i+c)]))
			}
		}
	})
}

// converted returns a frame of 16 bits. convert takes values from 0 to 1.
func converted(src pixel.Frame, convert func(mgl64.Vec3) [3]uint16) pixel.Frame {
	from, to := codec.SampleOf(src), codec.Sample(2)
	return recolored(src, to, func(out, in []byte) {
		for i := 0; i < 4*src.Size.X; i += 4 {
			var rgb mgl64.Vec3
			for c := range rgb {
				rgb[c] = float64(from.Get(in, i+c)) / float64(from.Max())
			}
			for c, sample := range convert(rgb) {
				to.Set(out, i+c, uint32(sample))
			}
		}
	})
}

// overWhite composites an RGBA8 frame's stored values, as a browser would.
func overWhite(src pixel.Frame) pixel.Frame {
	dst := codec.NewFrame(src.Size, pixel.RGBA8, pixel.Opaque)
	codec.EachRow(src.Size.Y, func(y int) {
		in, out := codec.Row(src, y), codec.Row(dst, y)
		for i := 0; i < len(in); i += 4 {
			alpha := uint32(in[i+3])
			for c := i; c < i+3; c++ {
				out[c] = byte((uint32(in[c])*alpha + 255*(255-alpha) + 127) / 255)
			}
			out[i+3] = 0xff
		}
	})
	return dst
}

// asNRGBA shares an RGBA8 frame's pixels, whatever its alpha means.
func asNRGBA(f pixel.Frame) *image.NRGBA {
	return &image.NRGBA{Pix: codec.Pix(f), Stride: 4 * f.Size.X, Rect: image.Rectangle{Max: f.Size}}
}

// asGray copies an RGBA8 frame's red channel.
func asGray(f pixel.Frame) *image.Gray {
	gray, pix := image.NewGray(image.Rectangle{Max: f.Size}), codec.Pix(f)
	for i := range gray.Pix {
		gray.Pix[i] = pix[4*i]
	}
	return gray
}

// onCanvas places an animation's RGBA8 frame that fits inside the canvas, and leaves the rest transparent.
func onCanvas(frame pixel.Frame, at image.Point, canvas image.Config) pixel.Frame {
	size := image.Pt(canvas.Width, canvas.Height)
	if frame.Size == size {
		return frame
	}
	dst := codec.NewFrame(size, pixel.RGBA8, pixel.Straight)
	for y := range frame.Size.Y {
		copy(codec.Row(dst, at.Y+y)[4*at.X:], codec.Row(frame, y))
	}
	return dst
}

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
