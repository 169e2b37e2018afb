package compute

import (
	"cmp"
	"fmt"
	"image"

	"github.com/vkfx/vkfx/device"
)

// A Layout says how a frame's pixels lie in memory, and what they mean.
type Layout struct {
	Size     image.Point
	Format   Format
	Alpha    Alpha
	Transfer Transfer

	// DepthScale multiplies a frame that is read as depth. Zero means 1.
	DepthScale float32

	// YUV describes the formats from [Gray] on, and is otherwise ignored.
	YUV YUV

	host hostForm
}

// Layouts are the layouts of a graph's inputs or outputs, by name.
type Layouts map[string]Layout

// Format is the arrangement of a frame's samples. Those wider than a byte are
// little-endian.
type Format uint8

// The formats. All but Gray32F can be colour; any can be depth or a mask, which
// are read from red.
const (
	RGBA8 Format = iota
	BGRA8
	RGB8
	RGBA16
	RGBA16F
	RGBA32F
	Gray32F
	Gray   // a luma plane alone
	YUV420 // three planes, with chroma halved on both axes
	YUV422 // three planes, with chroma halved across
	YUV444
	NV12 // as YUV420, with U and V interleaved in one plane
)

// Alpha says what a frame's fourth channel means.
type Alpha uint8

// The meanings of alpha.
const (
	Straight      Alpha = iota // coverage, which colour is not multiplied by
	Premultiplied              // coverage, which colour is multiplied by
	DataAlpha                  // a value of its own, which passes through; colour is opaque
	Opaque                     // known to be 1 everywhere, which saves work
)

// Transfer says how a frame's values relate to light.
type Transfer uint8

// The transfer functions.
const (
	ByFormat    Transfer = iota // LinearLight for the float formats, and SRGB for the others
	SRGB                        // encoded by the sRGB curve
	LinearLight                 // in proportion to light
	HDRVideo                    // PQ or HLG, which passes through but is never converted
)

type formatInfo struct {
	name     string
	bytes    int           // in a sample; 0 where YUV.Bits says
	channels int           // in a pixel
	steps    [3]int        // samples per pixel in each plane
	shift    image.Point   // 1 along an axis where chroma is halved
	image    device.Format // of an image that holds the same bytes, if there is one
}

var formats = [...]formatInfo{
	RGBA8:   {name: "rgba8", bytes: 1, channels: 4, steps: [3]int{4}, image: device.RGBA8},
	BGRA8:   {name: "bgra8", bytes: 1, channels: 4, steps: [3]int{4}, image: device.RGBA8},
	RGB8:    {name: "rgb8", bytes: 1, channels: 3, steps: [3]int{3}},
	RGBA16:  {name: "rgba16", bytes: 2, channels: 4, steps: [3]int{4}, image: device.RGBA16},
	RGBA16F: {name: "rgba16f", bytes: 2, channels: 4, steps: [3]int{4}, image: device.RGBA16F},
	RGBA32F: {name: "rgba32f", bytes: 4, channels: 4, steps: [3]int{4}, image: device.RGBA32F},
	Gray32F: {name: "gray32f", bytes: 4, channels: 1, steps: [3]int{1}, image: device.R32F},
	Gray:    {name: "gray", channels: 1, steps: [3]int{1}},
	YUV420:  {name: "yuv420", channels: 3, steps: [3]int{1, 1, 1}, shift: image.Pt(1, 1)},
	YUV422:  {name: "yuv422", channels: 3, steps: [3]int{1, 1, 1}, shift: image.Pt(1, 0)},
	YUV444:  {name: "yuv444", channels: 3, steps: [3]int{1, 1, 1}},
	NV12:    {name: "nv12", channels: 3, steps: [3]int{1, 2}, shift: image.Pt(1, 1)},
}

func (f Format) info() formatInfo {
	if int(f) >= len(formats) {
		return formatInfo{name: "unknown"}
	}
	return formats[f]
}

func (f Format) String() string { return f.info().name }

func (f Format) isYUV() bool    { return f >= Gray }
func (f Format) isFloat() bool  { return f >= RGBA16F && f <= Gray32F }
func (f Format) hasAlpha() bool { return f.info().channels == 4 }

// MaxSide is the longest side of an image, which keeps the kernels' integers safe. A
// device's own limit is usually lower.
const MaxSide = 32768

func checkSize(size image.Point) error {
	if min(size.X, size.Y) < 1 {
		return fmt.Errorf("the size %dx%d is empty", size.X, size.Y)
	}
	if max(size.X, size.Y) > MaxSide {
		return fmt.Errorf("the size %dx%d is past the limit of %d pixels a side", size.X, size.Y, MaxSide)
	}
	return nil
}

func (l Layout) check() error {
	switch {
	case l.Format > NV12 || l.Alpha > Opaque || l.Transfer > HDRVideo || l.YUV.Matrix > BT2020 || l.YUV.Siting > TopLeft:
		return fmt.Errorf("the layout %+v holds an unknown constant", l)
	case l.bits() < 8 || l.Format.isYUV() && l.bits() > 16:
		return fmt.Errorf("YUV has 8 to 16 bits, not %d", l.YUV.Bits)
	}
	return checkSize(l.Size)
}

// bits is the precision of a sample.
func (l Layout) bits() int {
	if l.Format.isYUV() {
		return cmp.Or(l.YUV.Bits, 8)
	}
	return 8 * l.Format.info().bytes
}

func (l Layout) sampleBytes() int { return (l.bits() + 7) / 8 }

func (l Layout) space() Space {
	if l.Transfer == LinearLight || l.Transfer == ByFormat && l.Format.isFloat() {
		return Linear
	}
	return Encoded
}

// A planeShape is where a plane lies in one buffer. All but rows are in bytes.
type planeShape struct{ offset, stride, width, rows int }

// packBlock is the pixels that one invocation of pack.comp writes.
const packBlock = 8

// planes lays the frame out with rows padded to a multiple of block pixels, and
// returns its length.
func (l Layout) planes(block int) (shapes [3]planeShape, length int) {
	info := l.Format.info()
	for i, step := range info.steps {
		if step == 0 {
			break
		}
		size, padded := l.Size, ceilDiv(l.Size.X, block)*block
		if i > 0 {
			size = image.Pt(ceilDiv(size.X, 1<<info.shift.X), ceilDiv(size.Y, 1<<info.shift.Y))
			padded = ceilDiv(padded, 1<<info.shift.X)
		}
		pixel := step * l.sampleBytes()
		shapes[i] = planeShape{offset: length, stride: padded * pixel, width: size.X * pixel, rows: size.Y}
		length += padded * pixel * size.Y
	}
	return shapes, length
}

// Bytes is the length of a frame with no padding, as in a raw video file.
func (l Layout) Bytes() int {
	_, length := l.planes(1)
	return length
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
