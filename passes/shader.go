package passes

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// Shader runs a user's own compute shader. docs/shaders.md says how to write one.
type Shader struct {
	Code *ShaderCode // from [ReadShader]
	// Values set push constants, by their names in lower case. The others are
	// supplied if they are time, frame or size, and else have their defaults.
	Values map[string][]float64
}

// ShaderCode is a compiled shader. It never changes.
type ShaderCode struct {
	path   string
	source spirv.Source
	fields []shaderField
	inputs []string // for each sampler; "" is the picture

	space         compute.Space
	premultiplied bool
}

type shaderField struct {
	spirv.Field
	name string // in lower case
}

// Path returns the name that the shader was read from.
func (c *ShaderCode) Path() string { return c.path }

// ReadShader reads ready SPIR-V, or GLSL, as [spirv.Load] does, and checks that it
// can be an effect.
func ReadShader(path string) (*ShaderCode, error) {
	source, err := spirv.Load(path)
	if err != nil {
		return nil, err
	}
	c := &ShaderCode{path: path, source: *source}
	if err := c.reflect(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c *ShaderCode) reflect() error {
	m := c.source.Module
	for _, f := range m.Push {
		name := strings.ToLower(f.Name)
		if f.Count == 0 {
			return fmt.Errorf("the push constant %q must be a float, int or uint, or a vector of them", f.Name)
		} else if name == "file" || name != "" && slices.ContainsFunc(c.fields, func(other shaderField) bool { return other.name == name }) {
			return fmt.Errorf("the push constant %q needs another name, since a chain could not tell it apart", f.Name)
		}
		c.fields = append(c.fields, shaderField{f, name})
	}
	for _, b := range m.Bindings {
		if b.Kind == spirv.SampledImage {
			c.inputs = append(c.inputs, strings.ToLower(b.Name))
		}
	}
	if len(c.inputs) > len(compute.Pass{}.Reads) {
		return fmt.Errorf("it reads %d images, past the limit of %d", len(c.inputs), len(compute.Pass{}.Reads))
	}
	// Without the include, the picture is the first sampler that is no data.
	picture := slices.Index(c.inputs, "source")
	space, included := m.Constant("vkfxSpace")
	if picture < 0 && !included {
		picture = slices.IndexFunc(c.inputs, func(name string) bool { return name != DepthInput && name != MaskInput })
	}
	if picture >= 0 {
		c.inputs[picture] = ""
	}
	premultiplied, _ := m.Constant("vkfxPremultiplied")
	c.space, c.premultiplied = map[uint32]compute.Space{1: compute.Encoded, 2: compute.Linear}[space.Value], premultiplied.Value != 0
	return nil
}

func (e *Shader) declare(d *declaration) {
	d.effect("shader", "Runs your own compute shader. Further parameters set its push constants by name.", "shader=ripple.spv:amount=0.02")
	file(d, &e.Code, ReadShader, "GLSL, which needs glslangValidator, or SPIR-V")
	if e.Code == nil || e.Code.source.Module == nil {
		d.require(false, "name the file to use")
		return
	}
	known := 0
	for _, f := range e.Code.fields {
		if d.key == f.name && f.name != "" {
			e.assign(d, f)
		}
		values, set := e.Values[f.name]
		if known += int(flag(set)); set && !f.takes(values) && d.err == nil {
			d.err = invalidf("shader: %s takes %s", f.name, f.expects())
		}
		if d.info != nil && f.name != "" {
			d.info.Params = append(d.info.Params, f.describe(e.Code.source.Defaults[f.Name], values))
		}
	}
	d.require(known == len(e.Values), "a value names no push constant; names are in lower case")
}

func (e *Shader) assign(d *declaration, f shaderField) {
	var values []float64
	if c, ok := parseColor(d.text); ok && f.Count >= 3 {
		for _, v := range c[:f.Count] {
			values = append(values, float64(v))
		}
	} else if on, err := strconv.ParseBool(d.text); err == nil {
		values = []float64{float64(flag(on))}
	} else {
		for part := range strings.SplitSeq(d.text, "/") {
			v, ok := parseNumber(part)
			if !ok {
				v = math.NaN()
			}
			values = append(values, v)
		}
	}
	if d.assigned = true; e.Values == nil {
		e.Values = map[string][]float64{}
	}
	e.Values[f.name] = values
}

func (f shaderField) bounds() (low, high float64) {
	switch f.Type {
	case spirv.Int:
		return math.MinInt32, math.MaxInt32
	case spirv.Uint:
		return 0, math.MaxUint32
	default:
		return -math.MaxFloat32, math.MaxFloat32
	}
}

// takes reports whether the values suit the field. One value fills a whole vector.
func (f shaderField) takes(values []float64) bool {
	low, high := f.bounds()
	wrong := func(v float64) bool { return !(v >= low && v <= high) || f.Type != spirv.Float && v != math.Trunc(v) }
	return (len(values) == f.Count || len(values) == 1) && !slices.ContainsFunc(values, wrong)
}

func (f shaderField) expects() string {
	kind := [...]string{spirv.Float: "number", spirv.Int: "whole number", spirv.Uint: "whole number from 0"}[f.Type]
	if f.Count == 1 {
		return "a " + kind
	}
	return fmt.Sprintf("%d values parted by /, each a %s", f.Count, kind)
}

func (f shaderField) describe(defaults, values []float64) Param {
	join := func(values []float64) string {
		parts := make([]string, len(values))
		for i, v := range values {
			parts[i] = numberType.format(v)
		}
		return strings.Join(parts, "/")
	}
	p := Param{Name: f.name, Kind: Numbers, Default: cmp.Or(join(defaults), "0"), Value: join(values), Help: "a push constant"}
	if p.Min, p.Max = f.bounds(); f.Count == 1 {
		p.Kind = [...]Kind{spirv.Float: Number, spirv.Int: Integer, spirv.Uint: Integer}[f.Type]
	}
	if f.name == "time" || f.name == "frame" || f.name == "size" && f.Count == 2 {
		p.Default = "supplied"
	}
	return p
}

// Add implements [Effect].
func (e Shader) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d declaration
	if e.declare(&d); !d.ok(g) {
		return img
	}
	c := e.Code
	img = c.form(g, img)
	pass := compute.Pass{
		Name: c.source.Module.Name, Kernel: c.source.Module, Reads: [4]compute.Image{img}, Like: img, Size: img.Size(),
		Translucent: true, Unmultiplied: !c.premultiplied,
	}
	for i, name := range c.inputs {
		switch name {
		case "":
			pass.Reads[i] = img
		case DepthInput:
			pass.Reads[i] = g.Depth(name)
		case MaskInput:
			pass.Reads[i] = g.Data(name)
		default:
			pass.Reads[i] = c.form(g, g.Input(name))
		}
	}
	var words []float32
	pass.Args, words = g.Reserve((c.source.Module.PushSize + 3) / 4)
	for _, f := range c.fields {
		f.write(words, e.valuesOf(g, f, img.Size()))
	}
	return g.Dispatch(pass)
}

func (c *ShaderCode) form(g *compute.Graph, img compute.Image) compute.Image {
	if c.premultiplied {
		return g.Premultiplied(img, c.space)
	}
	return g.Straight(img, c.space)
}

func (e Shader) valuesOf(g *compute.Graph, f shaderField, size image.Point) (all [4]float64) {
	values, set := e.Values[f.name]
	switch {
	case set:
	case f.name == "time":
		return [4]float64{g.Clock().Seconds}
	case f.name == "frame":
		return [4]float64{float64(g.Clock().Frame)}
	case f.name == "size" && f.Count == 2:
		return [4]float64{float64(size.X), float64(size.Y)}
	default:
		values = e.Code.source.Defaults[f.Name]
	}
	for i := 0; i < len(all) && len(values) > 0; i++ {
		all[i] = values[min(i, len(values)-1)]
	}
	return all
}

func (f shaderField) write(words []float32, values [4]float64) {
	for i, v := range values[:f.Count] {
		if words[f.Offset/4+i] = float32(v); f.Type != spirv.Float {
			words[f.Offset/4+i] = math.Float32frombits(uint32(int64(v)))
		}
	}
}
