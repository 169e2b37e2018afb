package passes

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/glslang"
	"github.com/vkfx/vkfx/internal/shaderformat"
	"github.com/vkfx/vkfx/internal/shaderformat/mpv"
	"github.com/vkfx/vkfx/internal/shaderformat/shadertoy"
	"github.com/vkfx/vkfx/spirv"
)

// This file runs mpv and Shadertoy shaders in a chain.

// readTranslated returns nil for text in neither format.
func readTranslated(path, text string, defines glslang.Defines) (shaderformat.Shader, error) {
	switch {
	case mpv.Is(text):
		return mpv.Read(path, defines.Override(text), defines, scaleData)
	case shadertoy.Is(text):
		return shadertoy.Read(path, defines.Override(text), defines)
	}
	return nil, nil
}

// sizeParams give the result's size, unless the shader has taken their names.
var sizeParams = []shaderformat.Param{
	{Name: "scale", Help: "the result's size over the picture's", Default: 1, Min: 0.01, Max: 64},
	{Name: "width", Help: "the result's, in pixels", Type: spirv.Int, Min: 1, Max: shaderformat.MaxSide},
	{Name: "height", Help: "the result's, in pixels", Type: spirv.Int, Min: 1, Max: shaderformat.MaxSide},
}

func translatedCode(path string, s shaderformat.Shader) *ShaderCode {
	c := &ShaderCode{path: path, translated: s, source: spirv.Source{Files: []string{path}, Warnings: s.Warnings()}}
	if stateful, ok := s.(interface{ Remembers() bool }); ok && stateful.Remembers() {
		c.leadIn = WholeRun
	}
	own := s.Params()
	for i, p := range slices.Concat(own, sizeParams) {
		f := shaderField{Field: spirv.Field{Name: p.Name, Type: p.Type, Count: 1}}
		f.supplied, f.sizes = p.Supplied, i >= len(own)
		f.parameter = parameter{
			name: strings.ToLower(p.Name), help: cmp.Or(p.Help, "a parameter of the shader"),
			low: p.Min, high: p.Max, choices: p.Choices, def: valueOf(p.Default),
		}
		if c.field(f.name) == nil {
			c.addField(f)
		}
	}
	return c
}

// sizing returns the value of one of the sizeParams, or 0.
func (e *Shader) sizing(name string) float64 {
	if f, values := e.Code.field(name), e.Values[name]; f != nil && f.sizes && len(values) > 0 {
		return values[0]
	}
	return 0
}

func (e *Shader) resultSize(img compute.Image) image.Point {
	width, height := int(e.sizing("width")), int(e.sizing("height"))
	if width+height > 0 {
		scale := Scale{Width: Opt[int]{value: width, set: width > 0}, Height: Opt[int]{value: height, set: height > 0}}
		return scale.sizeFor(img, wholeOf(img))
	}
	by := cmp.Or(e.sizing("scale"), 1)
	return image.Pt(roundSize(by*float64(img.Size().X)), roundSize(by*float64(img.Size().Y)))
}

func (e *Shader) addTranslated(g *compute.Graph, img compute.Image) compute.Image {
	size, resized := e.resultSize(img), img
	if size != img.Size() {
		resized = resize{"scale", Bicubic, wholeOf(img), size}.add(g, img).WithPixelAspect(Scale{}.aspectFor(img, size))
	}
	if result, made := e.Code.translated.Add(g, shaderformat.Call{Picture: img, Size: size, Values: e.Values}); made {
		return g.Picture(result, g.Straight(resized, compute.Encoded))
	}
	return resized
}

// scaleData is an [mpv.Scaler] with the filter of [Scale].
func scaleData(g *compute.Graph, img compute.Image, to compute.Result, shift [2]float64) compute.Image {
	size := to.Size
	for a, name := range [...]string{axisX: "scale.x", axisY: "scale.y"} {
		to.Size = size
		if axis(a) == axisX {
			to.Size.Y = img.Size().Y
		}
		if to.Size != img.Size() || math.Abs(shift[a]) > 1e-6 {
			l := stretched(shift[a], float64(axis(a).of(img.Size())), axis(a).of(to.Size))
			img = resizeNode(g, name, img, axis(a), Bicubic, l).Set("gain", 1).Write(target, to)
		}
	}
	return img
}
