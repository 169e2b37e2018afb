package imagefile

// orientation is EXIF's number for how the stored pixels lie. Any value outside
// 2 to 8 means upright.
type orientation int

func (o orientation) sideways() bool { return o >= 5 && o <= 8 }

// apply returns the upright image, which may be src itself.
func (o orientation) apply(src raster) raster {
	if o < 2 || o > 8 {
		return src
	}
	// Byte offsets in src: the first upright pixel, and a step along each axis.
	size := 4 * src.depth
	origin, right, down := 0, size, src.stride
	if o == 2 || o == 3 || o == 7 || o == 8 {
		origin, right = origin+(src.width-1)*size, -right
	}
	if o == 3 || o == 4 || o == 6 || o == 7 {
		origin, down = origin+(src.height-1)*src.stride, -down
	}
	width, height := src.width, src.height
	if o.sideways() {
		width, height, right, down = height, width, down, right
	}

	// A quarter turn reads down columns; narrow strips keep those in the cache.
	const strip = 64
	dst := newRaster(width, height, src.depth)
	inBands(height, func(top, bottom int) {
		for left := 0; left < width; left += strip {
			for y := top; y < bottom; y++ {
				out := dst.row(y)
				for x := left; x < min(left+strip, width); x++ {
					if in := src.pix[origin+x*right+y*down:]; size == 4 {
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
