package compute

import (
	"image"

	"github.com/vkfx/vkfx/internal/pixel"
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
