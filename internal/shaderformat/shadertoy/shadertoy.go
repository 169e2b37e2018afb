// Package shadertoy runs single-pass Shadertoy shaders. Such a shader has y pointing up, so its
// images are flipped as they are read, and its result as it is stored.
package shadertoy

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/glslang"
	"github.com/vkfx/vkfx/internal/shaderformat"
	"github.com/vkfx/vkfx/spirv"
)

// Is reports whether a file's text is a Shadertoy shader.
func Is(text string) bool {
	if !strings.Contains(text, "mainImage") {
		return false
	}
	words := shaderformat.IdentifiersOf(text)
	return words["mainImage"] && !words["main"] && !strings.Contains(glslang.WithoutComments(text), "vkfx.glsl")
}

type shader struct {
	name       string
	module     *spirv.Module
	convert    *shaderformat.Converter
	readsClock bool
	readsSizes bool // of the channels
	warnings   []string
}

var (
	//go:embed before.glsl
	before string
	//go:embed after.glsl
	after string
)

// firstLine comes between vkfx's own code and the user's.
const firstLine = "#line 1 0\n"

// Read compiles a file's text after some macros. As in WebGL, it is offered no optional feature.
func Read(path, text string, defines glslang.Defines) (shaderformat.Shader, error) {
	words := shaderformat.IdentifiersOf(defines.Directives() + text)
	text = strings.TrimRight(shaderformat.Sanitize(text, 0), " \t\r\n")
	// An error in the call of mainImage is reported at the last line that names that.
	line := 1 + strings.Count(text[:max(strings.LastIndex(text, "mainImage"), 0)], "\n")
	text = fmt.Sprintf("%s%s%s%s\n\n#line %d 0\n%s", shaderformat.Prelude(words, image.Point{}),
		before+defines.Directives(), firstLine, text, line, after)
	s := &shader{
		name: filepath.Base(path), readsSizes: words["iChannelResolution"],
		readsClock: words.Any("iTime", "iGlobalTime", "iChannelTime", "iFrame", "iFrameRate", "iTimeDelta"),
	}
	err := s.compileWithZeroes(path, text)
	if err != nil && !glslang.IsTransient(err) {
		// The text as it was written gives the better error, and should run even if the zeroes broke it.
		s.warnings = []string{fmt.Sprintf("%s: its variables could not be set to 0, so give each a first value (%v)",
			path, err)}
		err = s.compile(path, text)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// compileWithZeroes preprocesses the text first, since macros may hide or make a declaration.
func (s *shader) compileWithZeroes(path, text string) error {
	expanded, err := glslang.Preprocess(text)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	// On Windows the compiler ends its lines with CRLF.
	own, users, found := strings.Cut(strings.ReplaceAll(expanded, "\r", ""), firstLine)
	if !found {
		return errors.New("the preprocessor dropped a #line")
	}
	return s.compile(path, own+firstLine+withZeroes(users))
}

func (s *shader) compile(path, text string) error {
	unit := &shaderformat.Unit{Text: text}
	s.convert = shaderformat.NewConverter()
	shaderformat.Compile(path, unit, &s.convert.Unit)
	s.module = unit.Module
	return cmp.Or(unit.Err, s.convert.Err)
}

func (*shader) Params() []shaderformat.Param { return nil }
func (s *shader) Warnings() []string         { return s.warnings }

var channels = [...]struct{ binding, size, input string }{
	{"iChannel0", "vkfxsize0", ""}, {"iChannel1", "vkfxsize1", "ichannel1"},
	{"iChannel2", "vkfxsize2", "ichannel2"}, {"iChannel3", "vkfxsize3", "ichannel3"},
}

func (s *shader) Add(g *compute.Graph, c shaderformat.Call) (compute.Image, bool) {
	n, format := g.Node(s.name, s.module), g.Filterable(4, g.Wide())
	shaderformat.ChooseDerivatives(g, n, s.module, image.Point{}, image.Point{})
	for i, channel := range channels {
		read := slices.ContainsFunc(s.module.Bindings, func(b spirv.Binding) bool { return b.Name == channel.binding })
		img, sampling := c.Picture, device.Sampling(0)
		if i > 0 {
			name := channel.input
			if g.Has(channel.binding) {
				name = channel.binding
			}
			if measured := s.readsSizes && g.Has(name); !read && !measured {
				continue
			}
			img, sampling = g.Matched(g.Input(name), c.Picture), device.Repeat
		}
		shaderformat.SetSize(n, channel.size, img.Size())
		if read {
			to := shaderformat.Conversion{Name: channel.binding, Matrix: mgl64.Ident4(),
				Format: format, KeepsAlpha: i > 0, UpsideDown: true}
			n.Sample(channel.binding, s.convert.Add(g, img, to), sampling)
		}
	}
	if s.readsClock {
		clock := g.Clock()
		n.Set("iTime", clock.Seconds).Set("iFrame", float64(clock.Frame)).
			Set("iTimeDelta", clock.Interval()).Set("iFrameRate", 1/clock.Interval())
	}
	n.Set("iResolution", float64(c.Size.X), float64(c.Size.Y), 1)
	return n.Write(shaderformat.Result, compute.Result{Size: c.Size, Data: format}), true
}
