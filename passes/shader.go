package passes

import (
	"cmp"
	"fmt"
	"image"

	"github.com/vkfx/vkfx/compute"
)

// Shader runs a user's own compute shader, or one for mpv or Shadertoy. See docs/shaders.md.
type Shader struct {
	Code *ShaderCode // from [ReadShader] or [ReadShaderWith]
	// Values set push constants, uniforms and specialization constants, by their names in lower case. The others
	// are supplied if they are time, frame or size, and else have their defaults.
	// For an mpv or Shadertoy shader they set each PARAM, and scale, width or height.
	Values map[string][]float64
	// Volumes have the table of each sampler3D, by its name in lower case.
	Volumes map[string]*Cube
	// SDR says that the shader has tone-mapped the picture. Its result is taken as Rec. 709 with white at 1, in the
	// space that the shader works in, and no output tone-maps it again.
	SDR bool
}

// sdrParam is the name of [Shader.SDR], unless the shader has taken that.
const sdrParam = "sdr"

// Declare implements [Declared].
func (e *Shader) Declare(d *Declaration) {
	d.Effect("shader", "Runs your own compute shader, or one for mpv or Shadertoy. Other parameters set its uniforms by name.",
		"shader=ripple.spv:amount=0.02")
	e.declareFile(d)
	if e.Code == nil || e.Code.source.Files == nil {
		d.Require(false, "name the file to use")
		e.declareDefines(d)
		e.declareSDR(d)
		return
	}
	d.Reads(e.Code.source.Files[1:]...)
	d.Warn(e.Code.source.Warnings...)
	d.LeadIn(e.Code.leadIn)
	e.declareFields(d)
	e.declareVolumes(d)
	e.declareDefines(d)
	if e.Code.field(sdrParam) == nil {
		e.declareSDR(d)
	}
	d.Require(e.sizing("scale") == 0 || e.sizing("width")+e.sizing("height") == 0,
		"give either scale, or a width and a height")
}

func (e *Shader) declareSDR(d *Declaration) {
	d.Toggle(&e.SDR, sdrParam, "the shader has made Rec. 709 SDR of HDR, so its result is not tone-mapped again")
}

// A shaderRun is one addition of a shader to a graph.
type shaderRun struct {
	*ShaderCode
	values  map[string][]float64
	g       *compute.Graph
	node    compute.Node
	picture compute.Image // as it came, in the shader's form
	plane   int           // that the picture is, or -1 if it is RGB
}

// A bindingHistory is the history behind a binding such as target_previous.
type bindingHistory struct {
	image  compute.History
	buffer compute.BufferHistory
	active bool
}

// Add implements [Effect].
func (e Shader) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	if e.Declare(&d); !d.OK(g) {
		return img
	} else if e.SDR {
		return e.addToneMapper(g, img)
	} else if e.Code.translated != nil {
		return e.addTranslated(g, img)
	}
	if planes, ok := e.Code.planesOf(g, img); ok {
		for i := range planes.Count {
			planes.Images[i] = e.run(g, planes.Images[i], i)
		}
		return g.FromPlanes(planes)
	}
	return e.run(g, img, -1)
}

// addToneMapper gives the shader RGB, since planes would keep the input's matrix.
func (e Shader) addToneMapper(g *compute.Graph, img compute.Image) compute.Image {
	if e.Code.translated != nil {
		return g.Straight(e.addTranslated(g, img), compute.Encoded).ToneMapped().As(compute.Encoded)
	}
	img = e.run(g, img, -1)
	if isLinear := img == img.As(compute.Linear); isLinear {
		return img.ToneMapped()
	}
	return img.ToneMapped().As(compute.Encoded)
}

// planesOf returns the picture's planes, if the shader takes those and they are in its space.
func (c *ShaderCode) planesOf(g *compute.Graph, img compute.Image) (compute.Planes, bool) {
	if !c.takesPlanes {
		return compute.Planes{}, false
	}
	if c.space != compute.Working {
		defer g.WorkIn(g.WorkIn(c.space))
	}
	return g.Planes(img)
}

// run adds the shader's node for a picture, or for one of its planes.
func (e Shader) run(g *compute.Graph, img compute.Image, plane int) compute.Image {
	m := e.Code.source.Module
	r := shaderRun{e.Code, e.Values, g, g.Node(m.Name, m), e.Code.form(g, img), plane}
	var histories [compute.MaxReads + compute.MaxBuffers]bindingHistory // beside the reads
	size, remembered := r.sizeOf(r.target), true
	grid := cmp.Or(r.grid, r.sizeOf(cmp.Or(r.gridOf, r.target)))
	for i, b := range r.reads {
		h := &histories[i]
		read := r.read(b, h)
		if b == r.gridOf && !b.buffer {
			grid = read.Size()
		}
		remembered = remembered && (!h.active || h.image.Valid || h.buffer.Valid)
	}
	for i := range r.fields {
		e.set(r, &r.fields[i], remembered)
	}
	e.bindVolumes(g, r.node)
	if r.fusable {
		return r.finish(r.target, r.node.Map(r.picture, r.coverage()), histories[:])
	}

	r.node.Grid(grid)
	if r.canSkipOutside && grid == size {
		r.node.Constant(skipsOutside, 1)
	}
	for _, b := range r.writes {
		if b.buffer {
			r.finishBuffer(b, r.node.WriteBuffer(b.Name, r.bytesOf(b)), histories[:])
			continue
		}
		written := r.finish(b, r.node.Write(b.Name, r.resultOf(b)), histories[:])
		if b == r.target {
			img = written
		}
	}
	return img
}

func (c *ShaderCode) form(g *compute.Graph, img compute.Image) compute.Image {
	switch {
	case c.signed && c.premultiplied && c.space == compute.Working:
		return g.PremultipliedSigned(img)
	case c.premultiplied:
		return g.Premultiplied(img, c.space)
	}
	return g.Straight(img, c.space)
}

func (c *ShaderCode) coverage() compute.Coverage {
	if c.premultiplied {
		return compute.Uncovers
	}
	return compute.UncoversStraight
}

// sizeOf returns the size of what is written to a binding, which may be nil for the picture.
func (r shaderRun) sizeOf(b *shaderBinding) image.Point {
	if b == nil {
		return r.picture.Size()
	}
	return cmp.Or(b.size, ceilDiv(r.picture.Size(), b.divisor))
}

func (r shaderRun) resultOf(b *shaderBinding) compute.Result {
	result := compute.Result{Like: r.picture, Size: r.sizeOf(b), Alpha: r.coverage()}
	if b.data {
		result.Data = b.Format
	}
	return result
}

func (r shaderRun) bytesOf(b *shaderBinding) int {
	return max(b.Size, r.specializedSize(b)) + b.Stride*r.sizeOf(b).X*r.sizeOf(b).Y
}

// read gives the node what a binding names, and returns that if it is an image.
func (r shaderRun) read(b *shaderBinding, h *bindingHistory) (img compute.Image) {
	if b.buffer {
		r.node.ReadBuffer(b.Name, r.buffer(b, h))
		return img
	}
	switch g, of := r.g, b.previousOf; {
	case of == nil || g.Has(b.name):
		img = r.input(b)
	case of.Writes:
		h.image, h.active = g.HistoryOf(b.history, r.resultOf(of)), true
		img = r.form(g, h.image.Previous)
	default:
		now := r.input(of)
		h.image, h.active = g.History(b.history, now), true
		g.Remember(h.image, now)
		img = r.form(g, h.image.Previous)
	}
	r.node.Read(b.Name, img)
	return img
}

func (r shaderRun) input(b *shaderBinding) compute.Image {
	switch in := AuxInputNamed(b.name); {
	case b.name == "":
		return r.picture
	case b.data && !in.IsData():
		return r.g.Signed(b.name)
	case b.data && in.Content != compute.MotionContent:
		return r.g.Follow(r.g.Signed(b.name), r.picture)
	case in.IsData():
		return in.Read(r.g, r.picture)
	default:
		return r.form(r.g, in.Read(r.g, r.picture))
	}
}

func (r shaderRun) buffer(b *shaderBinding, h *bindingHistory) compute.Buffer {
	named, found := r.g.Buffer(b.name)
	if of := b.previousOf; !found && of != nil {
		h.buffer, h.active = r.g.BufferHistory(b.history, r.bytesOf(of)), true
		return h.buffer.Previous
	} else if !found {
		r.g.Fail(fmt.Errorf("%s: no earlier effect writes a buffer named %q", r.path, b.Name))
	}
	return named
}

// finish remembers an image that the shader wrote, and names it for later effects.
func (r shaderRun) finish(b *shaderBinding, img compute.Image, histories []bindingHistory) compute.Image {
	for i, read := range r.reads {
		if histories[i].active && read.previousOf == b {
			img = r.g.Remember(histories[i].image, img)
		}
	}
	if b != r.target {
		r.g.Name(b.name, img)
	}
	return img
}

func (r shaderRun) finishBuffer(b *shaderBinding, buffer compute.Buffer, histories []bindingHistory) {
	for i, read := range r.reads {
		if histories[i].active && read.previousOf == b {
			r.g.RememberBuffer(histories[i].buffer, buffer)
		}
	}
	r.g.NameBuffer(b.name, buffer)
}
