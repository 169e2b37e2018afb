package pixel

import "image"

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

// A FormatInfo is all that is known of a format.
type FormatInfo struct {
	Name     string
	Bits     int         // in a sample, unless it is YUV
	Channels int         // in a pixel
	Steps    [3]int      // samples a pixel in each plane
	Shift    image.Point // 1 along an axis where chroma is halved

	Float, YUV bool
	BlueFirst  bool
}

var formats = map[Format]FormatInfo{
	RGBA8:   {Name: "rgba8", Bits: 8, Channels: 4, Steps: [3]int{4}},
	BGRA8:   {Name: "bgra8", Bits: 8, Channels: 4, Steps: [3]int{4}, BlueFirst: true},
	RGB8:    {Name: "rgb8", Bits: 8, Channels: 3, Steps: [3]int{3}},
	RGBA16:  {Name: "rgba16", Bits: 16, Channels: 4, Steps: [3]int{4}},
	RGBA16F: {Name: "rgba16f", Bits: 16, Channels: 4, Steps: [3]int{4}, Float: true},
	RGBA32F: {Name: "rgba32f", Bits: 32, Channels: 4, Steps: [3]int{4}, Float: true},
	Gray32F: {Name: "gray32f", Bits: 32, Channels: 1, Steps: [3]int{1}, Float: true},
	Gray:    {Name: "gray", YUV: true, Channels: 1, Steps: [3]int{1}},
	YUV420:  {Name: "yuv420", YUV: true, Channels: 3, Steps: [3]int{1, 1, 1}, Shift: image.Pt(1, 1)},
	YUV422:  {Name: "yuv422", YUV: true, Channels: 3, Steps: [3]int{1, 1, 1}, Shift: image.Pt(1, 0)},
	YUV444:  {Name: "yuv444", YUV: true, Channels: 3, Steps: [3]int{1, 1, 1}},
	NV12:    {Name: "nv12", YUV: true, Channels: 3, Steps: [3]int{1, 2}, Shift: image.Pt(1, 1)},
}

// Describe returns a format's row of the table.
func Describe(f Format) FormatInfo {
	if info, ok := formats[f]; ok {
		return info
	}
	return FormatInfo{Name: "unknown"}
}

func (f Format) String() string { return Describe(f).Name }

// HasAlpha reports whether the format has a fourth channel.
func (i FormatInfo) HasAlpha() bool { return i.Channels == 4 }
