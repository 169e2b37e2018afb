// Package ycbcr turns what JPEG and WebP decoders give into RGB.
package ycbcr

import (
	"encoding/binary"
	"image"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A Matrix is BT.601 in 16.16 fixed point.
type Matrix struct {
	black                    int32
	luma, rCr, gCb, gCr, bCb int32
}

// JPEG is full range, and lossy WebP is limited range.
var (
	FullRange    = Matrix{0, 65536, 91881, 22553, 46802, 116130}
	LimitedRange = Matrix{16, 76309, 104597, 25675, 53279, 132201}
)

// Frame converts an image whose bounds start at 0,0 to opaque RGBA8. It interpolates halved chroma as
// libjpeg and libwebp do. image.YCbCr repeats it, which leaves steps on coloured edges.
func (m Matrix) Frame(src *image.YCbCr) pixel.Frame {
	dst := codec.NewFrame(src.Rect.Size(), pixel.RGBA8, pixel.Opaque)
	width, height := src.Rect.Dx(), src.Rect.Dy()
	across, down := subsampling[src.SubsampleRatio][0], subsampling[src.SubsampleRatio][1]
	stored := (width-1)>>across + 1
	codec.InBands(height, func(top, bottom int) {
		cb, cr := make([]byte, stored<<across), make([]byte, stored<<across)
		for y := top; y < bottom; y++ {
			near, far := chromaTaps(y, down, height)
			upsample(cb, src.Cb[near*src.CStride:][:stored], src.Cb[far*src.CStride:], across)
			upsample(cr, src.Cr[near*src.CStride:][:stored], src.Cr[far*src.CStride:], across)
			m.row(codec.Row(dst, y), src.Y[y*src.YStride:][:width], cb, cr)
		}
	})
	return dst
}

func (m Matrix) row(out, lumas, cb, cr []byte) {
	cb, cr = cb[:len(lumas)], cr[:len(lumas)]
	for x, luma := range lumas {
		l, u, v := (int32(luma)-m.black)*m.luma+1<<15, int32(cb[x])-128, int32(cr[x])-128
		r, g, b := (l+m.rCr*v)>>16, (l-m.gCb*u-m.gCr*v)>>16, (l+m.bCb*u)>>16
		if uint32(r|g|b) > 0xff {
			r, g, b = min(max(r, 0), 0xff), min(max(g, 0), 0xff), min(max(b, 0), 0xff)
		}
		binary.LittleEndian.PutUint32(out[4*x:4*x+4], uint32(r|g<<8|b<<16)|0xff<<24)
	}
}

// subsampling has the base 2 logarithms of the pixels per chroma sample, across and down.
var subsampling = map[image.YCbCrSubsampleRatio][2]uint{
	image.YCbCrSubsampleRatio422: {1, 0},
	image.YCbCrSubsampleRatio420: {1, 1},
	image.YCbCrSubsampleRatio440: {0, 1},
	image.YCbCrSubsampleRatio411: {2, 0},
	image.YCbCrSubsampleRatio410: {2, 1},
}

// chromaTaps returns the rows that weigh 3/4 and 1/4 at row y of height.
// They differ only where chroma is halved.
func chromaTaps(y int, shift uint, height int) (near, far int) {
	near = y >> shift
	if shift != 1 {
		return near, near
	}
	return near, min(max(near+2*(y&1)-1, 0), (height-1)>>1)
}

// upsample gives each stored sample 1<<shift pixels of dst.
func upsample(dst, near, far []byte, shift uint) {
	far = far[:len(near)]
	column := func(i int) uint32 { return 3*uint32(near[i]) + uint32(far[i]) }
	if shift != 1 {
		for x := range dst {
			dst[x] = byte((column(x>>(shift&3)) + 2) >> 2)
		}
		return
	}
	// Between two samples lie two pixels, and beyond the outer ones one each.
	left := column(0)
	dst[0] = byte((left + 2) >> 2)
	for i := 1; i < len(near); i++ {
		right, pair := column(i), dst[2*i-1:2*i+1]
		pair[0], pair[1] = byte((3*left+right+8)>>4), byte((left+3*right+8)>>4)
		left = right
	}
	dst[len(dst)-1] = byte((left + 2) >> 2)
}
