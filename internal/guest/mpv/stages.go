package mpv

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/guest"
	"github.com/vkfx/vkfx/spirv"
)

// A surface is an image, and where the picture lies in it. The place u of the picture, from 0
// to 1, is at u·(1 − spare)·size + offset texels. Its zero value is no image.
type surface struct {
	compute.Image
	offset   [2]float64
	spare    [2]float64 // the chroma of an odd size reaches past the picture
	sampling device.Sampling
}

func (s *surface) exists() bool { return s.Size() != image.Point{} }

// span is the texels that the picture takes along an axis.
func (s *surface) span(axis int) float64 { return (1 - s.spare[axis]) * sidesOf(s.Size())[axis] }

func sidesOf(size image.Point) [2]float64 { return [2]float64{float64(size.X), float64(size.Y)} }

// A run is one addition of a shader to a graph.
type run struct {
	*shader
	guest.Call
	g        *compute.Graph
	kernels  []*kernel
	surfaces []surface // by name

	stage       name
	inputSize   image.Point
	inputOffset [2]float64

	wrote   bool   // whether a pass has replaced its stage's image
	skipped string // why the first pass that was skipped was
}

// all takes the picture through the stages.
func (r *run) all() compute.Image {
	for i := range r.textures {
		t := &r.textures[i]
		r.surfaces[t.name] = surface{Image: t.add(r.g, r.names[t.name], r.fill.Module), sampling: t.sampling}
	}
	s := r.through(mainStage, r.toMain())
	if r.isLinear {
		s = r.through(linear, r.transferred(s, "linearize"))
	}
	s = r.through(preKernel, s)
	s = r.through(postKernel, surface{Image: r.scale(r.g, s.Image, compute.Result{Size: r.Size, Data: r.format(4)}, s.offset)})
	s = r.through(scaled, s)
	if r.isLinear {
		s = r.transferred(s, "delinearize")
	}
	return r.through(output, r.through(preOutput, s)).Image
}

// through runs a stage's passes on an image, and returns what they make of it.
func (r *run) through(stage name, s surface) surface {
	r.stage, r.surfaces[stage] = stage, s
	for _, k := range r.kernels {
		if k.stage == stage && r.g.Err() == nil && r.wanted(k) {
			r.add(k)
		}
	}
	return r.surfaces[stage]
}

// throughNative is where the picture's size and offset become those that the planes' passes left.
func (r *run) throughNative(s surface) surface {
	r.inputSize, r.inputOffset = s.Size(), s.offset
	return r.through(native, s)
}

func (r *run) format(channels int) spirv.ImageFormat { return r.g.Filterable(channels, r.g.Wide()) }

// toMain runs the stages before MAIN, and returns RGB.
func (r *run) toMain() surface {
	plain := r.converted("RGB", mgl64.Ident4(), r.format(4))
	samples := r.g.Samples(r.Picture)
	if yuv := r.namesYUV && !r.namesRGB || samples.YUV && r.namesYUV == r.namesRGB; !yuv {
		return r.throughNative(r.through(rgb, plain))
	} else if !r.namesYUV && !r.namesNative {
		return plain
	}
	y, c := r.split(&samples)
	y = r.through(luma, y)
	c = r.through(chroma, c)
	if r.namesScaled {
		c = r.through(chromaScaled, r.mapped("CHROMA_SCALED", r.merged(y, c), chromaOf))
	}
	merged := r.throughNative(r.merged(y, c))
	if !r.wrote {
		return plain
	}
	return r.mapped("to RGB", merged, samples.FromRGB.Inv())
}

// These take (Y, Cb, Cr, 1) to a plane.
var (
	lumaOf   = mgl64.Mat4FromRows(mgl64.Vec4{0: 1}, mgl64.Vec4{}, mgl64.Vec4{}, mgl64.Vec4{3: 1})
	chromaOf = mgl64.Mat4FromRows(mgl64.Vec4{1: 1}, mgl64.Vec4{2: 1}, mgl64.Vec4{}, mgl64.Vec4{3: 1})
)

// split returns luma and chroma. They are exact where the device can filter that, since shaders
// sort their gradients into classes, and a half's rounding moves some across.
func (r *run) split(s *compute.Samples) (y, c surface) {
	if !s.Stored {
		return r.converted("LUMA", lumaOf.Mul4(s.FromRGB), r.g.Filterable(1, true)), r.converted("CHROMA", chromaOf.Mul4(s.FromRGB), r.g.Filterable(2, true))
	}
	plane := func(label string, first, count int, size image.Point) compute.Image {
		last := first + count - 1
		return r.g.Node(label, r.planes.Module).ReadBuffer("Samples", s.Buffer).Constant("BITS", float64(s.Bits)).
			Set("offsets", float64(s.Offsets[first]), float64(s.Offsets[last])).Set("steps", float64(s.Steps[first]), float64(s.Strides[first])).
			Write("target", compute.Result{Size: size, Data: r.g.Filterable(count, true)})
	}
	size := r.Picture.Size()
	y.Image, c.Image = plane("LUMA", 0, 1, size), plane("CHROMA", 1, 2, image.Pt((size.X+s.Halved.X)>>s.Halved.X, (size.Y+s.Halved.Y)>>s.Halved.Y))
	for axis, halved := range sidesOf(s.Halved) {
		c.offset[axis] = 0.25 * halved * sidesOf(s.Cosited)[axis]
		c.spare[axis] = 1 - sidesOf(size)[axis]/(1+halved)/sidesOf(c.Size())[axis]
	}
	return y, c
}

func (r *run) converted(label string, m mgl64.Mat4, format spirv.ImageFormat) surface {
	return surface{Image: r.convert.Add(r.g, r.Picture, guest.Conversion{Name: label, Matrix: m, Format: format})}
}

// merged returns (Y, Cb, Cr, 1) on luma's grid.
func (r *run) merged(y, c surface) surface {
	var scale, shift [2]float64
	for axis, side := range sidesOf(c.Size()) {
		ratio := c.span(axis) / y.span(axis)
		scale[axis], shift[axis] = ratio/side, ((0.5-y.offset[axis])*ratio+c.offset[axis])/side
	}
	y.Image = r.g.Node("NATIVE", r.merge.Module).Read("source", y.Image).Sample("chroma", c.Image, 0).Set("scale", scale[:]...).Set("shift", shift[:]...).
		Write("target", compute.Result{Size: y.Size(), Data: r.format(4)})
	return y
}

func (r *run) mapped(label string, s surface, m mgl64.Mat4) surface {
	s.Image = r.g.Node(label, r.matrix.Module).Inline().Set("matrix", m[:]...).Map(s.Image, compute.KeepsAlpha)
	return s
}

func (r *run) transferred(s surface, label string) surface {
	s.Image = r.g.Node(label, r.transfer.Module).Inline().Transfer(r.Picture).Constant("DECODES", guest.Truth(r.stage == mainStage)).Map(s.Image, compute.KeepsAlpha)
	return s
}
