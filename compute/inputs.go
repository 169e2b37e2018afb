package compute

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/colorstate"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/spirv"
)

// Content is what an input's values are. It decides which channels of a file are read, and how they are shown.
type Content = pixel.Content

// The kinds of content. All but the first are data, which is not colour-managed.
const (
	ColorContent  = pixel.ColorContent  // see [Graph.Input]
	DepthContent  = pixel.DepthContent  // see [Graph.Depth]
	MaskContent   = pixel.MaskContent   // see [Graph.Data]
	MotionContent = pixel.MotionContent // see [Graph.Motion]
	SignedContent = pixel.SignedContent // see [Graph.Signed]
)

// A MissingInputError says that a graph reads an input that it was not given.
type MissingInputError struct{ Name string }

func (e *MissingInputError) Error() string { return fmt.Sprintf("the input %q is missing", e.Name) }

type named[T Image | Buffer] struct {
	name  string
	value T
}

func lastNamed[T Image | Buffer](all []named[T], name string) (none T, found bool) {
	for _, n := range slices.Backward(all) {
		if n.name == name {
			return n.value, true
		}
	}
	return none, false
}

// Name makes img stand for the input of that name from here on, so that an effect
// that reads an auxiliary input can be joined to another branch. As data, a picture is
// read in the encoding of the input that it was made from. A caller can also ask for it as an output of that name.
func (g *Graph) Name(name string, img Image) {
	if g.owns(img.value, name) {
		g.named = append(g.named, named[Image]{name, img})
	}
}

// Has reports whether the graph has an input of that name.
func (g *Graph) Has(name string) bool {
	_, given := g.findInput(name)
	_, named := lastNamed(g.named, name)
	return given || named
}

// source returns an input as it is stored.
func (g *Graph) source(name string) (Image, exec.Port) {
	in, ok := g.findInput(name)
	if !ok {
		g.Fail(&MissingInputError{name})
	} else if err := pixel.Check(in.Layout); err != nil {
		g.Fail(fmt.Errorf("input %q: %w", name, err))
	}
	if g.err != nil {
		return failed, in
	}
	img := Image{size: in.Size, fields: in.YUV.Fields, stored: colorstate.SpaceOf(in.Layout), state: colorstate.Of(in.Layout)}
	img = img.WithPixelAspect(float64(in.PixelAspect))
	if at := g.frame.Find(plan.InputNode, name); at != 0 {
		img.value = value{g.build, at}
		return img, in
	}
	return g.addImage(plan.Head{Kind: plan.InputNode, Name: name, Port: in.Planned()}, img), in
}

// Input returns a colour input. The first one read sets the working space, and
// the default layout of the outputs. Later ones are [Graph.Matched] to it.
func (g *Graph) Input(name string) Image {
	if img, ok := lastNamed(g.named, name); ok {
		return img
	}
	img, in := g.source(name)
	if in.Format == Gray32F {
		g.Fail(fmt.Errorf("input %q: a %v frame can be depth or a mask, but not colour", name, in.Format))
	}
	if g.err != nil {
		return failed
	}
	if g.first == (Layout{}) {
		g.first, g.firstImage = in.Layout, img
	}
	if pixel.Bits(in.Layout) > 10 && in.Format != RGBA16F {
		g.frame.Shape.Wide = true
	}
	g.hasFloat32 = g.hasFloat32 || in.Format == RGBA32F
	if img.state.Alpha == DataAlpha {
		img.alphaFrom, img.holdsAlpha = img.node, true
	}
	img.state.Normalized = g.isNormalized(in)
	c := g.converting(img)
	c.DecodeInput(in.Layout)
	img = g.converted(img, c)
	if g.err != nil || g.at(g.firstImage.node).Name == name {
		return img
	}
	return g.Matched(img, g.firstImage)
}

// isNormalized reports whether an input is [Image.Normalized]. YUV is not, since its colours reach past white.
func (g *Graph) isNormalized(in exec.Port) bool {
	needsMore := func(p exec.Port) bool { return p.Bits() > 8 }
	isEncodedRGB := !pixel.Describe(in.Format).YUV && !pixel.IsLinear(in.Layout)
	return isEncodedRGB && !needsMore(in) && !slices.ContainsFunc(g.frame.Outputs, needsMore)
}

// dataSource returns an input to be read as data, and the port that it came from, if any.
func (g *Graph) dataSource(name string) (Image, exec.Port) {
	if img, ok := lastNamed(g.named, name); ok {
		return g.Premultiplied(img, img.stored), exec.Port{}
	}
	return g.source(name)
}

// red returns an image's first channel as data that stays within an effect's range.
func red(img Image) Image { return img.asData(spirv.R32F, false) }

// Data returns the red of an input that is not colour, such as a mask. It is
// clamped to 0..65504 and never converted.
func (g *Graph) Data(name string) Image {
	img, _ := g.dataSource(name)
	return g.clampToHalves(red(img))
}

// Depth returns an input as linear depth, where larger is farther. What is not
// finite and positive becomes 65504, the background.
func (g *Graph) Depth(name string) Image {
	img, in := g.dataSource(name)
	k := cmp.Or(in.Host.Linearize, mgl32.Vec4{cmp.Or(in.DepthScale, 1), 0, 0, 1})
	img = g.inline("to depth", "ops/depth").Set("numerator", float64(k[0]), float64(k[1])).
		Set("denominator", float64(k[2]), float64(k[3])).Map(red(img), KeepsAlpha)
	img.state.Role = colorstate.Depth
	return img
}

// Signed returns an input as data with all of its channels, such as motion vectors or
// normals. It is never clamped or converted. Integer samples are read as 0 to 1.
func (g *Graph) Signed(name string) Image { return g.signed(g.dataSource(name)) }

func (g *Graph) signed(img Image, in exec.Port) Image {
	if img.state.Signed || g.err != nil {
		return img
	}
	if info := pixel.Describe(in.Format); info.Float {
		return img.asData(info.Image(), true)
	}
	return g.narrow(img.asData(cmp.Or(img.state.Format, spirv.RGBA32F), true)) // so that any copy of it has 32 bits
}

// Motion returns an input as a velocity buffer. Its first two channels hold each pixel's previous position
// minus its current one, in img's pixels with y down. It has img's size,
// and has been through the same moves. What is not finite becomes 0.
func (g *Graph) Motion(name string, img Image) Image {
	source, in := g.dataSource(name)
	scale := cmp.Or(in.MotionScale, [2]float32{1, 1})
	motion := g.vectors(g.signed(source, in), mgl64.Mat2{float64(scale[0]), 0, 0, float64(scale[1])})
	motion.state.Role = colorstate.Motion
	motion = g.Follow(motion, img)
	if motion.size != img.size && g.err == nil {
		return g.resampleTo("motion.resize", motion, img.size)
	}
	return motion
}

// transformVectors points the vectors of motion, which has been moved, the way that they now go.
func (g *Graph) transformVectors(img Image, m Move) Image {
	if img.state.Role != colorstate.Motion {
		return img
	}
	return g.vectors(img, mgl64.Mat2FromCols(m.Right, m.Down).Inv())
}

func (g *Graph) vectors(img Image, matrix mgl64.Mat2) Image {
	return g.inline("to motion", "ops/vectors").Set("matrix", matrix[:]...).Map(img, KeepsAlpha)
}
