package imagefile

import "image"

// ycbcrMatrix is BT.601 in 16.16 fixed point.
type ycbcrMatrix struct {
	black                    int32
	luma, rCr, gCb, gCr, bCb int32
}

var (
	fullRange    = ycbcrMatrix{0, 65536, 91881, 22553, 46802, 116130}
	limitedRange = ycbcrMatrix{16, 76309, 104597, 25675, 53279, 132201}
)

// fromYCbCr converts an image whose bounds start at 0,0. It interpolates halved
// chroma as libjpeg and libwebp do: image.YCbCr repeats it, which leaves steps on
// coloured edges.
func fromYCbCr(src *image.YCbCr, m ycbcrMatrix) raster {
	dst := newRaster(src.Rect.Dx(), src.Rect.Dy(), 1)
	across, down := subsampling(src.SubsampleRatio)
	inBands(dst.height, func(top, bottom int) {
		cb, cr := make([]int32, dst.width), make([]int32, dst.width)
		for y := top; y < bottom; y++ {
			near, far := chromaTaps(y, down, dst.height)
			upsample(cb, src.Cb[near*src.CStride:], src.Cb[far*src.CStride:], across)
			upsample(cr, src.Cr[near*src.CStride:], src.Cr[far*src.CStride:], across)
			out := dst.row(y)
			for x, luma := range src.Y[y*src.YStride:][:dst.width] {
				l, u, v := (int32(luma)-m.black)*m.luma+1<<15, cb[x]-128, cr[x]-128
				*(*[4]byte)(out[4*x:]) = [4]byte{
					fixedToByte(l + m.rCr*v), fixedToByte(l - m.gCb*u - m.gCr*v), fixedToByte(l + m.bCb*u), 0xff,
				}
			}
		}
	})
	return dst
}

func fixedToByte(v int32) byte { return byte(min(max(v>>16, 0), 255)) }

// subsampling returns the base 2 logarithms of the pixels per chroma sample.
func subsampling(ratio image.YCbCrSubsampleRatio) (across, down uint) {
	switch ratio {
	case image.YCbCrSubsampleRatio422:
		return 1, 0
	case image.YCbCrSubsampleRatio420:
		return 1, 1
	case image.YCbCrSubsampleRatio440:
		return 0, 1
	case image.YCbCrSubsampleRatio411:
		return 2, 0
	case image.YCbCrSubsampleRatio410:
		return 2, 1
	}
	return 0, 0
}

// chromaTaps returns the samples that weigh 3/4 and 1/4 at pixel i of size.
// They differ only where chroma is halved.
func chromaTaps(i int, shift uint, size int) (near, far int) {
	near = i >> shift
	if shift != 1 {
		return near, near
	}
	return near, min(max(near+2*(i&1)-1, 0), (size-1)>>1)
}

func upsample(dst []int32, nearRow, farRow []byte, shift uint) {
	for x := range dst {
		near, far := chromaTaps(x, shift, len(dst))
		dst[x] = (9*int32(nearRow[near]) + 3*(int32(nearRow[far])+int32(farRow[near])) + int32(farRow[far]) + 8) >> 4
	}
}
