package codec

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"runtime"
	"slices"
	"sync/atomic"

	parallel "github.com/kovidgoyal/go-parallel"
	"github.com/kovidgoyal/imaging"
	"golang.org/x/sync/errgroup"

	"github.com/vkfx/vkfx/internal/pixel"
)

var le = binary.LittleEndian

// NewFrame returns a frame of zeros.
func NewFrame(size image.Point, format pixel.Format, alpha pixel.Alpha) pixel.Frame {
	return pixel.NewFrame(pixel.Layout{Size: size, Format: format, Alpha: alpha})
}

// Pix returns all of a frame's bytes, or nil for the zero frame.
func Pix(f pixel.Frame) []byte { return f.Planes[0].Pix }

// Row returns the bytes of row y.
func Row(f pixel.Frame, y int) []byte {
	return f.Planes[0].Pix[y*f.Planes[0].Stride:][:f.Planes[0].Stride]
}

// PixelBytes is the size of one pixel.
func PixelBytes(f pixel.Frame) int { return f.Planes[0].Stride / f.Size.X }

// Unpadded takes a valid interleaved frame. It copies the pixels only if their rows are padded.
func Unpadded(f pixel.Frame) pixel.Frame {
	rowBytes := f.Bytes() / f.Size.Y
	if f.Planes[0].Stride == rowBytes {
		return pixel.FrameIn(Pix(f), f.Layout, 1)
	}
	tight := pixel.NewFrame(f.Layout)
	pixel.CopyRows(tight.Planes[0], f.Planes[0], rowBytes, f.Size.Y)
	return tight
}

// FromImage returns what one of Go's decoders gave as RGBA8 or RGBA16 with straight alpha.
// It may share the image's pixels, and change them.
func FromImage(img image.Image) pixel.Frame {
	switch img.ColorModel() {
	case color.NRGBAModel, color.RGBAModel, color.NRGBA64Model, color.RGBA64Model, color.Gray16Model:
	default:
		img = imaging.Clone(img) // unlike image/draw, it keeps a palette's colours exact under low alpha
	}
	f, err := pixel.FrameOf(img)
	if err != nil {
		return pixel.Frame{} // a GIF's frame can be empty
	}
	f = Unpadded(f)
	if f.Alpha == pixel.Premultiplied {
		Unpremultiply(f, 3, f)
		f.Alpha = pixel.Straight
	}
	return f
}

// A Sample is the size in bytes of a frame's integer samples: 1 or 2.
type Sample int

// SampleOf returns a frame's sample size. It is too slow to call for each pixel.
func SampleOf(f pixel.Frame) Sample { return Sample(pixel.SampleBytes(f.Layout)) }

// Format is the RGBA format with such samples.
func (s Sample) Format() pixel.Format { return [...]pixel.Format{1: pixel.RGBA8, 2: pixel.RGBA16}[s] }

// Max is the largest value.
func (s Sample) Max() uint32 { return 1<<(8*s) - 1 }

// Get returns the ith sample of a row.
func (s Sample) Get(row []byte, i int) uint32 {
	if s == 2 {
		return uint32(le.Uint16(row[2*i:]))
	}
	return uint32(row[i])
}

// Set changes the ith sample of a row.
func (s Sample) Set(row []byte, i int, v uint32) {
	if s == 2 {
		le.PutUint16(row[2*i:], uint16(v))
	} else {
		row[i] = byte(v)
	}
}

// Unpremultiply divides the first channels of f by the alpha of a frame like it, which is usually f itself.
func Unpremultiply(f pixel.Frame, channels int, alphas pixel.Frame) {
	s := SampleOf(f)
	full := s.Max()
	EachRow(f.Size.Y, func(y int) {
		row, alphaRow := Row(f, y), Row(alphas, y)
		for i := 0; i < 4*f.Size.X; i += 4 {
			alpha := s.Get(alphaRow, i+3)
			for c := i; c < i+channels && alpha < full; c++ {
				var v uint32
				if alpha > 0 {
					v = min((s.Get(row, c)*full+alpha/2)/alpha, full)
				}
				s.Set(row, c, v)
			}
		}
	})
}

// alphaBits has where alpha lies in the last 32 bits of a pixel, and those bits when it is 1.
var alphaBits = map[pixel.Format]struct{ mask, one uint32 }{
	pixel.RGBA8:   {0xff000000, 0xff000000},
	pixel.BGRA8:   {0xff000000, 0xff000000},
	pixel.RGBA16:  {0xffff0000, 0xffff0000},
	pixel.RGBA16F: {0xffff0000, 0x3c000000},
	pixel.RGBA32F: {0xffffffff, 0x3f800000},
}

// IsOpaque reports whether every alpha of an RGBA frame is 1, whatever its layout says.
func IsOpaque(f pixel.Frame) bool {
	pix, step, alpha := Pix(f), PixelBytes(f), alphaBits[f.Format]
	mask, one := uint64(alpha.mask)<<32, uint64(alpha.one)<<32
	if step == 4 { // RGBA8 is read two pixels at a time
		step, mask, one = 8, mask|mask>>32, one|one>>32
	}
	for ; len(pix) >= step; pix = pix[step:] {
		if le.Uint64(pix[step-8:step])&mask != one {
			return false
		}
	}
	return len(pix) == 0 || pix[3] == 0xff
}

// FillAlpha sets every alpha of an RGBA frame to 1.
func FillAlpha(f pixel.Frame) {
	pix, step, alpha := Pix(f), PixelBytes(f), alphaBits[f.Format]
	for end := step; end <= len(pix); end += step {
		word := pix[end-4 : end]
		le.PutUint32(word, le.Uint32(word)&^alpha.mask|alpha.one)
	}
}

// IsGray reports whether red, green and blue are equal in every pixel of an RGBA frame.
func IsGray(f pixel.Frame) bool {
	size := PixelBytes(f) / 4
	for p := range slices.Chunk(Pix(f), 4*size) {
		if !bytes.Equal(p[:2*size], p[size:3*size]) {
			return false
		}
	}
	return true
}

// ForEach runs a job for every index below count, on at most so many goroutines, and stops at an error.
func ForEach(count, workers int, job func(index int) error) error {
	var group errgroup.Group
	var next atomic.Int64
	for range min(count, workers, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			for i := next.Add(1) - 1; i < int64(count); i = next.Add(1) - 1 {
				if err := job(int(i)); err != nil {
					next.Store(int64(count))
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// InBands shares rows 0 to height among the processors. A panic in work is
// raised again on the caller's goroutine, where it can be recovered.
func InBands(height int, work func(top, bottom int)) {
	if err := parallel.Run_in_parallel_over_range(0, work, 0, height); err != nil {
		panic(err)
	}
}

// EachRow is InBands a row at a time.
func EachRow(height int, work func(y int)) {
	InBands(height, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			work(y)
		}
	})
}
