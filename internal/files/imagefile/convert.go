package imagefile

import (
	"image"
	"image/color"

	"github.com/kovidgoyal/imaging"

	"github.com/vkfx/vkfx/internal/files/ycbcr"
)

// rasterOf leaves img unchanged, but shares its pixels where the layout allows.
func rasterOf(img image.Image) raster {
	width, height := img.Bounds().Dx(), img.Bounds().Dy()
	switch m := img.(type) {
	case *image.NRGBA:
		return raster{m.Pix, m.Stride, width, height, 1}
	case *image.NRGBA64:
		return raster{m.Pix, m.Stride, width, height, 2}
	case *image.RGBA:
		return unpremultiplied(raster{m.Pix, m.Stride, width, height, 1})
	case *image.RGBA64:
		return unpremultiplied(raster{m.Pix, m.Stride, width, height, 2})
	case *image.Gray16:
		r := newRaster(width, height, 2)
		eachRow(height, func(y int) {
			src, dst := m.Pix[y*m.Stride:], r.row(y)
			for x := range width {
				hi, lo := src[2*x], src[2*x+1]
				*(*[8]byte)(dst[8*x:]) = [8]byte{hi, lo, hi, lo, hi, lo, 0xff, 0xff}
			}
		})
		return r
	case *image.YCbCr:
		if m.Rect.Min == (image.Point{}) {
			return fromYCbCr(m, ycbcr.FullRange)
		}
	}
	if model := img.ColorModel(); model == color.NRGBA64Model || model == color.RGBA64Model || model == color.Gray16Model {
		return fromAnyDeep(img)
	}
	return rasterOf(imaging.Clone(img))
}

// fromYCbCr converts an image whose bounds start at 0,0.
func fromYCbCr(src *image.YCbCr, m ycbcr.Matrix) raster {
	dst := image.NewNRGBA(src.Rect)
	inBands(src.Rect.Dy(), func(top, bottom int) { m.ToRGBA(dst, src, top, bottom) })
	return rasterOf(dst)
}

func fromAnyDeep(img image.Image) raster {
	b := img.Bounds()
	dst := image.NewNRGBA64(b)
	for y := b.Min.Y; y < b.Max.Y; y++ {
		for x := b.Min.X; x < b.Max.X; x++ {
			dst.Set(x, y, img.At(x, y))
		}
	}
	return rasterOf(dst)
}

func unpremultiplied(src raster) raster {
	if src.opaque() {
		return src
	}
	dst, full := newRaster(src.width, src.height, src.depth), src.full()
	eachRow(src.height, func(y int) {
		in, out := src.row(y), dst.row(y)
		for i := 0; i < 4*src.width; i += 4 {
			alpha := src.get(in, i+3)
			if alpha == 0 {
				continue
			}
			for c := i; c < i+3; c++ {
				dst.set(out, c, min((src.get(in, c)*full+alpha/2)/alpha, full))
			}
			dst.set(out, i+3, alpha)
		}
	})
	return dst
}

// narrowed rounds to 8 bits.
func narrowed(src raster) raster {
	if src.depth == 1 {
		return src
	}
	dst := newRaster(src.width, src.height, 1)
	eachRow(src.height, func(y int) {
		in, out := src.row(y), dst.row(y)
		for i := range out {
			out[i] = byte((src.get(in, i) + 128) / 257)
		}
	})
	return dst
}

// widened gives a raster 16 bits.
func widened(src raster) raster {
	if src.depth == 2 {
		return src
	}
	dst := newRaster(src.width, src.height, 2)
	eachRow(src.height, func(y int) {
		for i, v := range src.row(y) {
			dst.set(dst.row(y), i, 257*uint32(v))
		}
	})
	return dst
}

// overWhite blends the stored values, as a browser would. The raster is 8-bit.
func overWhite(src raster) raster {
	dst := newRaster(src.width, src.height, 1)
	eachRow(src.height, func(y int) {
		in, out := src.row(y), dst.row(y)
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

// grayImage keeps the red channel alone.
func grayImage(r raster) image.Image {
	stride := r.width * r.depth
	pix := make([]byte, stride*r.height)
	eachRow(r.height, func(y int) { r.pack(pix[y*stride:], y, 1) })
	if r.depth == 2 {
		return &image.Gray16{Pix: pix, Stride: stride, Rect: r.bounds()}
	}
	return &image.Gray{Pix: pix, Stride: stride, Rect: r.bounds()}
}

// onCanvas places an 8-bit frame that fits inside the canvas, leaving the rest
// transparent.
func onCanvas(frame image.Image, at image.Point, canvas image.Config) image.Image {
	if frame.Bounds().Size() == image.Pt(canvas.Width, canvas.Height) {
		return frame
	}
	src, dst := rasterOf(frame), newRaster(canvas.Width, canvas.Height, 1)
	for y := range src.height {
		copy(dst.row(at.Y + y)[4*at.X:], src.row(y))
	}
	return dst.image()
}
