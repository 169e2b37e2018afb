package compute

import (
	"image"

	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// An Image is a value in a graph: an input, or the result of a node. It never
// changes; nodes return new ones. It is a picture, or else data, which no
// conversion touches.
type Image struct {
	value
	state  colorstate.State
	size   image.Point
	aspect float32 // of its pixels, or 0 if they are square
	fields Fields
	stored Space // that of the input it was made from

	// These count from 1 among the graph's moves and checkpoints, and are 0 for none.
	lastMove, checkpoint int

	// Under DataAlpha, alphaFrom is the node whose fourth channel is the image's
	// alpha, and holdsAlpha is whether its own is the same.
	alphaFrom  plan.Ref
	holdsAlpha bool
}

// failed is the result of a call on a graph that has failed. It has a size, so that an
// effect need not check after each call before it divides by one.
var failed = Image{size: image.Pt(1, 1)}

// Size returns the image's width and height.
func (img Image) Size() image.Point { return img.size }

// Opaque reports whether the image's fourth channel is not coverage: it is 1, or data.
func (img Image) Opaque() bool { return img.state.IsOpaque() }

// Primaries returns those that the picture is in. They are its input's, until it is tone-mapped.
func (img Image) Primaries() Primaries { return img.state.Primaries }

// PixelAspect is the width of the picture's pixels over their height.
func (img Image) PixelAspect() float64 {
	if img.aspect == 0 {
		return 1
	}
	return float64(img.aspect)
}

// WithPixelAspect says that the pass that made img left its pixels of that shape.
func (img Image) WithPixelAspect(aspect float64) Image {
	if img.aspect = float32(aspect); img.aspect == 1 {
		img.aspect = 0
	}
	return img
}

// Fields says whether the picture's rows are two fields, and which is the earlier. It follows the rows through moves.
func (img Image) Fields() Fields { return img.fields }

// WithFields says that the pass that made img left its rows in that order, as deinterlacing leaves them progressive.
func (img Image) WithFields(f Fields) Image {
	img.fields = f
	return img
}

// Normalized reports whether the picture is known to lie from 0 to 1, with no need of more than 16 bits: it is
// 8-bit colour, or made from that by nodes that are [Node.Averages], and the outputs have 8 bits too.
func (img Image) Normalized() bool { return img.state.Normalized }

// As says that the shader that made img left its values [Encoded] or [Linear], whatever
// it was given. It converts nothing.
func (img Image) As(s Space) Image {
	if !img.state.IsData() && (s == Encoded || s == Linear) {
		img.state.Space = s
	}
	return img
}

// ToneMapped says that the shader that made img left an SDR picture, in [Linear] Rec. 709.
// Later effects see it as such, and no output tone-maps it again. It converts nothing.
func (img Image) ToneMapped() Image {
	img.state = img.state.ToneMapped()
	return img
}

// CancelUnpremultiply undoes a [Graph.Straight] that has not been carried out, which is so for a picture
// that came premultiplied. An effect that moves pixels in whatever state they have calls it first.
func (img Image) CancelUnpremultiply() Image {
	img.state = img.state.CancelUnpremultiply()
	return img
}

// asData returns the same texels as data.
func (img Image) asData(format spirv.ImageFormat, signed bool) Image {
	return Image{value: img.value, size: img.size, lastMove: img.lastMove, state: colorstate.OfData(format, signed)}
}

func (img Image) content() plan.Content {
	c := plan.Content{Size: img.size, Format: img.state.Format, Plane: img.state.Plane}
	switch {
	case c.Plane != 0:
		c.UnormBits = 16
	case img.state.Coarse && img.Opaque() && !img.holdsAlpha:
		c.UnormBits = 10
	}
	return c
}
