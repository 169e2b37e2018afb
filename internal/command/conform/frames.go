package conform

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
)

// A codec reads and writes one sample of an RGB or Gray32F frame.
type codec struct {
	bytes    int
	channels []int
	read     func([]byte) float64
	write    func([]byte, float64)
}

var rgba = []int{0, 1, 2, 3}

var le = binary.LittleEndian

func quantize(v, largest float64) float64 { return math.Round(min(max(v, 0), 1) * largest) }

func readByte(b []byte) float64     { return float64(b[0]) / 255 }
func writeByte(b []byte, v float64) { b[0] = byte(quantize(v, 255)) }

func readFloat(b []byte) float64     { return float64(math.Float32frombits(le.Uint32(b))) }
func writeFloat(b []byte, v float64) { le.PutUint32(b, math.Float32bits(float32(v))) }

var codecs = map[compute.Format]codec{
	compute.RGBA8: {1, rgba, readByte, writeByte},
	compute.BGRA8: {1, []int{2, 1, 0, 3}, readByte, writeByte},
	compute.RGB8:  {1, rgba[:3], readByte, writeByte},
	compute.RGBA16: {2, rgba,
		func(b []byte) float64 { return float64(le.Uint16(b)) / 65535 },
		func(b []byte, v float64) { le.PutUint16(b, uint16(quantize(v, 65535))) }},
	compute.RGBA16F: {2, rgba,
		func(b []byte) float64 { return float64(float16.Frombits(le.Uint16(b)).Float32()) },
		func(b []byte, v float64) { le.PutUint16(b, float16.Fromfloat32(float32(v)).Bits()) }},
	compute.RGBA32F: {4, rgba, readFloat, writeFloat},
	compute.Gray32F: {4, rgba[:1], readFloat, writeFloat},
}

func (c codec) each(f compute.Frame, visit func(pixel, channel int, sample []byte)) {
	for y := range f.Size.Y {
		row := f.Planes[0].Pix[y*f.Planes[0].Stride:]
		for i := range f.Size.X * len(c.channels) {
			visit(y*f.Size.X+i/len(c.channels), c.channels[i%len(c.channels)], row[i*c.bytes:])
		}
	}
}

// Frame stores img in an RGB or Gray32F layout, whose size is ignored.
func Frame(img *reference.Image, l compute.Layout) compute.Frame {
	l.Size.X, l.Size.Y = img.W, img.H
	f, c := compute.NewFrame(l), codecs[l.Format]
	c.each(f, func(pixel, channel int, sample []byte) { c.write(sample, img.Pix[pixel][channel]) })
	return f
}

// Image is the reverse of [Frame].
func Image(f compute.Frame) *reference.Image {
	img, c := reference.New(f.Size.X, f.Size.Y), codecs[f.Format]
	if f.Format == compute.RGB8 {
		img = img.Map(func(reference.Pixel) reference.Pixel { return reference.Pixel{3: 1} })
	}
	c.each(f, func(pixel, channel int, sample []byte) { img.Pix[pixel][channel] = c.read(sample) })
	return img
}

func isFloat(l compute.Layout) bool {
	return l.Format == compute.RGBA16F || l.Format == compute.RGBA32F
}

func isYUV(l compute.Layout) bool { return codecs[l.Format].bytes == 0 }
