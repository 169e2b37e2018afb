package mpv

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/shaderformat"
	"github.com/vkfx/vkfx/spirv"
)

// A stageImage is an image, and where the picture lies in it. The coordinate u of the picture,
// from 0 to 1, is at u·(1 − overhang)·size + offset texels. Its zero value is not an image.
type stageImage struct {
	compute.Image
	offset   [2]float64
	overhang [2]float64 // the chroma of an odd size reaches past the picture
	sampling device.Sampling
}

func (s *stageImage) exists() bool { return s.Size() != image.Point{} }

// span is the texels that the picture takes along an axis.
func (s *stageImage) span(axis int) float64 {
	return (1 - s.overhang[axis]) * floatSize(s.Size())[axis]
}

func floatSize(size image.Point) [2]float64 { return [2]float64{float64(size.X), float64(size.Y)} }

// A run is one addition of a shader to a graph.
type run struct {
	*shader
	shaderformat.Call
	g       *compute.Graph
	kernels []*kernel
	images  []stageImage // by name
	values  []float64    // by parameter
	samples compute.Samples
	storage compute.Storage

	stage       name
	inputSize   image.Point
	inputOffset [2]float64

	wrote   bool   // whether a pass has replaced its stage's image
	skipped string // the warning for the first pass that was skipped
}

// all takes the picture through the stages.
func (r *run) all() compute.Image {
	for i := range r.textures {
		if t := &r.textures[i]; t.volume == nil {
			r.images[t.name] = stageImage{Image: t.add(r.g, r.names[t.name], r.fill.Module), sampling: t.sampling}
		}
	}
	r.openStorage()
	s := r.runStage(mainStage, r.toMain())
	if r.isLinear {
		s = r.runStage(linear, r.convertTransfer(s, "linearize"))
	}
	s = r.runStage(preKernel, s)
	resized := r.scale(r.g, s.Image, compute.Result{Size: r.Size, Data: r.format(4)}, s.offset)
	s = r.runStage(postKernel, stageImage{Image: resized})
	s = r.runStage(scaled, s)
	if r.isLinear {
		s = r.convertTransfer(s, "delinearize")
	}
	return r.runStage(output, r.runStage(preOutput, s)).Image
}

// runStage runs a stage's passes on an image, and returns what they make of it.
func (r *run) runStage(stage name, s stageImage) stageImage {
	r.stage, r.images[stage] = stage, s
	for _, k := range r.kernels {
		if k.stage == stage && r.g.Err() == nil && r.shouldRun(k) {
			r.add(k)
		}
	}
	return r.images[stage]
}

// runNative first takes the picture's size and offset from what the planes' passes left.
func (r *run) runNative(s stageImage) stageImage {
	r.inputSize, r.inputOffset = s.Size(), s.offset
	return r.runStage(native, s)
}

func (r *run) format(channels int) spirv.ImageFormat { return r.g.Filterable(channels, r.g.Wide()) }

// toMain runs the stages before MAIN, and returns RGB.
func (r *run) toMain() stageImage {
	plain, samples := r.plainRGB(), &r.samples
	if yuv := r.usesYUV && !r.usesRGB || samples.YUV && r.usesYUV == r.usesRGB; !yuv {
		return r.runNative(r.runStage(rgb, plain))
	} else if !r.usesYUV && !r.usesNative {
		return plain
	}
	y, c := r.split(samples)
	y = r.runStage(luma, y)
	c = r.runStage(chroma, c)
	if r.usesScaledChroma {
		c = r.runStage(chromaScaled, r.mapped("CHROMA_SCALED", r.merged(y, c), chromaOf))
	}
	merged := r.runNative(r.merged(y, c))
	if !r.wrote {
		return plain
	}
	return r.mapped("to RGB", merged, samples.FromRGB.Inv())
}

// plainRGB returns the picture as data. Straight after another shader it is that one's result before any clamp, as in mpv,
// where one file may leave linear light for the next.
func (r *run) plainRGB() stageImage {
	if data, ok := r.g.Unclamped(r.Picture, compute.Encoded); ok {
		same := mgl64.Ident4()
		n := r.g.Node("RGB", r.matrix.Module).Inline().Set("matrix", same[:]...).Constant("OPAQUE", 1)
		return stageImage{Image: n.Map(data, compute.KeepsAlpha)}
	}
	return r.converted("RGB", mgl64.Ident4(), r.format(4))
}

// These take (Y, Cb, Cr, 1) to a plane.
var (
	lumaOf   = mgl64.Mat4FromRows(mgl64.Vec4{0: 1}, mgl64.Vec4{}, mgl64.Vec4{}, mgl64.Vec4{3: 1})
	chromaOf = mgl64.Mat4FromRows(mgl64.Vec4{1: 1}, mgl64.Vec4{2: 1}, mgl64.Vec4{}, mgl64.Vec4{3: 1})
)

// split returns luma and chroma. They are exact where the device can filter that, since shaders
// sort their gradients into classes, and rounding to half floats changes some classes.
func (r *run) split(s *compute.Samples) (y, c stageImage) {
	if !s.Stored {
		return r.converted("LUMA", lumaOf.Mul4(s.FromRGB), r.g.Filterable(1, true)),
			r.converted("CHROMA", chromaOf.Mul4(s.FromRGB), r.g.Filterable(2, true))
	}
	plane := func(label string, first, count int, size image.Point) compute.Image {
		last := first + count - 1
		return r.g.Node(label, r.planes.Module).ReadBuffer("Samples", s.Buffer).
			Constant("BITS", float64(s.Bits)).Constant("PADDING", float64(s.Padding)).
			Set("offsets", float64(s.Offsets[first]), float64(s.Offsets[last])).
			Set("steps", float64(s.Steps[first]), float64(s.Strides[first])).
			Write("target", compute.Result{Size: size, Data: r.g.Filterable(count, true)})
	}
	size := r.Picture.Size()
	y.Image = plane("LUMA", 0, 1, size)
	c.Image = plane("CHROMA", 1, 2, image.Pt((size.X+s.Halved.X)>>s.Halved.X, (size.Y+s.Halved.Y)>>s.Halved.Y))
	for axis, halved := range floatSize(s.Halved) {
		c.offset[axis] = 0.25 * halved * floatSize(s.Cosited)[axis]
		c.overhang[axis] = 1 - floatSize(size)[axis]/(1+halved)/floatSize(c.Size())[axis]
	}
	return y, c
}

func (r *run) converted(label string, m mgl64.Mat4, format spirv.ImageFormat) stageImage {
	return stageImage{Image: r.convert.Add(r.g, r.Picture, shaderformat.Conversion{Name: label, Matrix: m, Format: format})}
}

// merged returns (Y, Cb, Cr, 1) on luma's grid.
func (r *run) merged(y, c stageImage) stageImage {
	var scale, shift [2]float64
	for axis, side := range floatSize(c.Size()) {
		ratio := c.span(axis) / y.span(axis)
		scale[axis], shift[axis] = ratio/side, ((0.5-y.offset[axis])*ratio+c.offset[axis])/side
	}
	y.Image = r.g.Node("NATIVE", r.merge.Module).Read("source", y.Image).Sample("chroma", c.Image, 0).
		Set("scale", scale[:]...).Set("shift", shift[:]...).
		Write("target", compute.Result{Size: y.Size(), Data: r.format(4)})
	return y
}

func (r *run) mapped(label string, s stageImage, m mgl64.Mat4) stageImage {
	s.Image = r.g.Node(label, r.matrix.Module).Inline().Set("matrix", m[:]...).Map(s.Image, compute.KeepsAlpha)
	return s
}

func (r *run) convertTransfer(s stageImage, label string) stageImage {
	s.Image = r.g.Node(label, r.transfer.Module).Inline().Transfer(r.Picture).
		Constant("DECODES", shaderformat.OneIf(r.stage == mainStage)).Map(s.Image, compute.KeepsAlpha)
	return s
}
