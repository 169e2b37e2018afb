package compute

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/device"
)

// The holders of packing.glsl.
const (
	inSampler = iota
	inStorage
	inWords
	inSamples
)

// imageFormat is the format of an image that holds a frame's bytes as they are,
// or 0 if the frame must stay in a buffer.
func (t traits) imageFormat(l Layout) device.Format {
	if l.host.image != 0 {
		return l.host.image
	}
	if l.Format == RGBA16 && !t.rgba16 {
		return 0
	}
	return l.Format.info().image
}

// block is the multiple of pixels that a mapped frame's rows are padded to.
func (t traits) block(l Layout) int {
	if t.imageFormat(l) == 0 {
		return packBlock
	}
	return 1
}

func (r Resource) inBuffer() bool { return (r.Role == Input || r.Role == Output) && r.image == 0 }

// inSamples reports whether r is a buffer with anything but a word to a pixel.
func (r Resource) inSamples() bool {
	return r.inBuffer() && r.layout.Format.info().image != device.RGBA8
}

// sameSamples reports whether the same bytes are the same picture in both layouts.
func (l Layout) sameSamples(other Layout) bool {
	for _, p := range []*Layout{&l, &other} {
		p.YUV.Bits, p.YUV.Matrix = p.bits(), p.Matrix()
	}
	return l.Size == other.Size && l.Format == other.Format && (l.YUV == other.YUV || !l.Format.isYUV())
}

// packing returns the constant that packing.glsl takes apart.
func (r Resource) packing(imageHolder uint32) uint32 {
	l, info := r.layout, r.layout.Format.info()
	switch swap := flag(l.Format == BGRA8) << 2; {
	case !r.inBuffer():
		return imageHolder | swap
	case !r.inSamples():
		return inWords | swap
	}
	chromaStep := info.steps[1]
	if chromaStep == 0 {
		chromaStep = info.steps[0]
	}
	return inSamples | flag(l.sampleBytes() == 2)<<3 |
		uint32(info.channels<<4|info.steps[0]<<7|chromaStep<<10|info.shift.X<<13|info.shift.Y<<14) |
		flag(info.shift.X == 1 && l.YUV.Siting != Center)<<15 | flag(info.shift.Y == 1 && l.YUV.Siting == TopLeft)<<16
}

// appendPacking appends the Packing struct of numbers.glsl.
func (r Resource) appendPacking(numbers []float32) []float32 {
	var offset, stride [4]int
	var matrix mgl64.Mat4
	var bias mgl64.Vec4
	switch l := r.layout; {
	case r.inSamples():
		shapes, _ := l.planes(packBlock)
		channel := 0
		for plane, step := range l.Format.info().steps {
			for i := range step {
				offset[channel], stride[channel] = shapes[plane].offset/l.sampleBytes()+i, shapes[plane].stride/l.sampleBytes()
				channel++
			}
		}
		if matrix, bias = l.toSamples(); r.Role == Input {
			matrix, bias = l.fromSamples()
		}
	case r.inBuffer():
		stride[0] = l.Size.X
	}
	numbers = appendInts(appendInts(numbers, offset[:]...), stride[:]...)
	for _, v := range append(matrix[:], bias[:]...) {
		numbers = append(numbers, float32(v))
	}
	return numbers
}

func appendInts(numbers []float32, ints ...int) []float32 {
	for _, v := range ints {
		numbers = append(numbers, math.Float32frombits(uint32(v)))
	}
	return numbers
}

func flag(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}
