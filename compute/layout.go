package compute

import (
	"image"

	"github.com/vkfx/vkfx/internal/pixel"
)

// A Layout says how a frame's pixels lie in memory, and what they mean:
//
//	Size       image.Point
//	Format     Format
//	Alpha      Alpha
//	Transfer   Transfer
//	DepthScale float32 // multiplies a frame that is read as depth; zero means 1
//	YUV        YUV     // describes Gray and the YUV formats
//	PixelAspect float32 // a pixel's width over its height; zero means 1
//	Primaries  Primaries // zero means Rec2020 for PQ and HLG, and else Rec709
//	Gamma      float32 // the exponent of the transfer of that name
//	VideoRange bool    // integer RGB has black at 16 and white at 235
//	Nits       Nits
//	MotionScale [2]float32 // multiplies the x and y of motion, to give pixels; zero means 1 and 1
//
// Its method Bytes is the length of a frame with no padding, as in a raw video file,
// and Matrix the YUV matrix with [ByHeight] resolved.
type Layout = pixel.Layout

// Layouts are the layouts of a graph's inputs or outputs, as a map from a name to a [Layout].
type Layouts = pixel.Layouts

// Format is the arrangement of a frame's samples. Those wider than a byte are
// little-endian.
type Format = pixel.Format

// The formats. All but Gray32F can be colour; any can be depth or a mask, which
// are read from red.
const (
	RGBA8   = pixel.RGBA8
	BGRA8   = pixel.BGRA8
	RGB8    = pixel.RGB8
	RGBA16  = pixel.RGBA16
	RGBA16F = pixel.RGBA16F
	RGBA32F = pixel.RGBA32F
	Gray32F = pixel.Gray32F
	Gray    = pixel.Gray   // a luma plane alone
	YUV420  = pixel.YUV420 // three planes, with chroma halved on both axes
	YUV422  = pixel.YUV422 // three planes, with chroma halved across
	YUV444  = pixel.YUV444
	NV12    = pixel.NV12 // as YUV420, with U and V interleaved in one plane
	P010    = pixel.P010 // as NV12, with each sample in the high bits of 16
)

// Alpha says what a frame's fourth channel means.
type Alpha = pixel.Alpha

// The meanings of alpha.
const (
	Straight      = pixel.Straight      // coverage, which colour is not multiplied by
	Premultiplied = pixel.Premultiplied // coverage, which colour is multiplied by
	DataAlpha     = pixel.DataAlpha     // a value of its own, which passes through; colour is opaque
	Opaque        = pixel.Opaque        // known to be 1 everywhere, which saves work
	OverBlack     = pixel.OverBlack     // an output is laid over black, in the working space, and so is opaque
)

// Transfer says how a frame's values relate to light.
type Transfer = pixel.Transfer

// The transfer functions.
const (
	ByFormat    = pixel.ByFormat    // LinearLight for the float formats, and SRGB for the others
	SRGB        = pixel.SRGB        // encoded by the sRGB curve
	LinearLight = pixel.LinearLight // in proportion to light
	PQ          = pixel.PQ          // SMPTE ST 2084, as in HDR10
	HLG         = pixel.HLG         // BT.2100's, as a display of 1,000 nits shows it
	ScRGB       = pixel.ScRGB       // linear Rec. 709 in floats, where 1 is 80 nits and wide colours are negative
	Gamma       = pixel.Gamma       // light is the value to the power of Layout.Gamma
)

// Primaries are the CIE x and y of a picture's Red, Green, Blue and White, each a [2]float32.
// Effects work in those of the first input.
type Primaries = pixel.Primaries

// The primaries that have names.
var (
	Rec709    = pixel.Rec709
	Rec2020   = pixel.Rec2020
	DisplayP3 = pixel.DisplayP3
	ACEScg    = pixel.ACEScg // AP1
	ACES      = pixel.ACES   // AP0
)

// Nits tie a picture to a display's brightness. A change of value builds no pipeline.
//
//	White float32 // what linear 1 and SDR's white stand for; zero means 203, or for an output the picture's
//	Peak  float32
//	Auto  bool    // of an input: tone curves follow each scene's measured peak, up to Peak
//
//	MasteringMin, MasteringMax, MaxCLL, MaxFALL float32 // of an input: its HDR static metadata, for [Graph.Nits]
//
// An input's Peak is its brightest light: by default White for SDR, and else 1,000. An
// output's is its display's, which the picture is tone-mapped to by BT.2390's curve. HDR is
// always tone-mapped to an SDR output, and linear light only if that states a Peak.
type Nits = pixel.Nits

// MaxSide is the longest side of an image, which keeps the kernels' integers safe. A
// device's own limit is usually lower.
const MaxSide = pixel.MaxSide

// YUV describes a frame of luma and chroma. The zero value is ordinary 8-bit video.
//
//	Bits      int // 8 to 16, in the low bits of a sample; zero means 8. P010 has the high bits, and 10
//	Matrix    Matrix
//	FullRange bool // black is 0 and white the largest value, not 16 and 235
//	Siting    Siting
//	Fields    Fields
type YUV = pixel.YUV

// Matrix names the weights that make luma from red, green and blue.
type Matrix = pixel.Matrix

// The matrices.
const (
	ByHeight = pixel.ByHeight // BT601 up to 576 lines, and BT709 above; BT2020 for PQ and HLG
	BT601    = pixel.BT601
	BT709    = pixel.BT709
	BT2020   = pixel.BT2020 // non-constant luminance

	FCC       = pixel.FCC
	SMPTE240M = pixel.SMPTE240M
	YCgCo     = pixel.YCgCo
)

// Fields says whether a frame's even and odd rows were taken at different times, and which
// first. In 4:2:0, chroma is then enlarged and reduced within each field, sited as in MPEG-2.
// Resizing keeps the fields apart, and an interlaced output gets the order that [Image.Fields] has by then.
type Fields = pixel.Fields

// The orders of fields.
const (
	Progressive = pixel.Progressive
	TopFirst    = pixel.TopFirst
	BottomFirst = pixel.BottomFirst
)

// Siting is where a chroma sample lies among the pixels that share it.
type Siting = pixel.Siting

// The sitings.
const (
	Left    = pixel.Left    // on the left column and between the rows, as in H.264
	Center  = pixel.Center  // between both, as in JPEG
	TopLeft = pixel.TopLeft // on the first pixel
)

// A Frame is a picture in the CPU's memory. Copying it shares the pixels.
//
//	Layout          // embedded
//	Planes [3]Plane // as many as the format has
//
// It has these methods:
//
//	ReadFull(io.Reader) (int, error)  // fills it from unpadded bytes; io.EOF means that none were read
//	WriteTo(io.Writer) (int64, error) // writes it without padding
//	CopyFrom(Frame) error             // copies the pixels of a frame of the same size and format
//	Image() (image.Image, error)      // an RGBA8 frame, which shares its pixels, or a copy of an RGBA16 one
type Frame = pixel.Frame

// A Plane is rows of samples, from the top.
//
//	Pix    []byte
//	Stride int // bytes from one row to the next
type Plane = pixel.Plane

// Frames are a graph's inputs or outputs: a map from a name to a [Frame].
type Frames = pixel.Frames

// Color is the name of the input and the output that [Program.Process] uses.
const Color = pixel.Color

// NewFrame returns a frame of zeroes with no padding. A wrong layout gives a
// frame with no pixels, which is refused where it is used.
func NewFrame(l Layout) Frame { return pixel.NewFrame(l) }

// FrameOf returns a Go image as a frame: [RGBA16] if it has 16 bits a channel,
// and else [RGBA8]. An [image.NRGBA] or [image.RGBA] shares its pixels. A wrong
// image gives a frame that is refused where it is used.
func FrameOf(img image.Image) Frame {
	f, _ := pixel.FrameOf(img)
	return f
}
