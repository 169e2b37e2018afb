package pixel

import "image"

// A PlaneShape is where a plane lies in one buffer. All but Rows are in bytes.
type PlaneShape struct{ Offset, Stride, Width, Rows int }

// Planes lays a frame out with rows padded to a multiple of block pixels, and returns
// its length.
func Planes(l Layout, block int) (planes [3]PlaneShape, length int) {
	info := Describe(l.Format)
	for i, step := range info.Steps {
		if step == 0 {
			break
		}
		size, padded := l.Size, (l.Size.X+block-1)/block*block
		if i > 0 {
			size, padded = image.Pt(halved(size.X, info.Shift.X), halved(size.Y, info.Shift.Y)), halved(padded, info.Shift.X)
		}
		pixel := step * SampleBytes(l)
		planes[i] = PlaneShape{Offset: length, Stride: padded * pixel, Width: size.X * pixel, Rows: size.Y}
		length += padded * pixel * size.Y
	}
	return planes, length
}

// halved rounds up. shift is 0 or 1.
func halved(length, shift int) int { return (length + shift) >> shift }

// Bytes is the length of a frame with no padding, as in a raw video file.
func (l Layout) Bytes() int {
	_, length := Planes(l, 1)
	return length
}

// Channels returns where each channel starts among a frame's samples, and the samples
// from one of its rows to the next.
func Channels(l Layout, block int) (offsets, strides [4]int) {
	planes, _ := Planes(l, block)
	channel := 0
	for plane, step := range Describe(l.Format).Steps {
		for i := range step {
			offsets[channel], strides[channel] = planes[plane].Offset/SampleBytes(l)+i, planes[plane].Stride/SampleBytes(l)
			channel++
		}
	}
	return offsets, strides
}
