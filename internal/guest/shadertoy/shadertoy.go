// Package shadertoy runs single-pass Shadertoy shaders. Such a shader has y pointing up, so its
// images are turned over as they are read, and its result as it is stored.
package shadertoy

import (
	_ "embed"
	"fmt"
	"image"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/glslang"
	"github.com/vkfx/vkfx/internal/guest"
	"github.com/vkfx/vkfx/spirv"
)

// Is reports whether a file's text is a Shadertoy shader.
func Is(text string) bool {
	if !strings.Contains(text, "mainImage") {
		return false
	}
	words := guest.WordsOf(text)
	return words["mainImage"] && !words["main"] && !strings.Contains(glslang.WithoutComments(text), "vkfx.glsl")
}

type shader struct {
	name    string
	module  *spirv.Module
	convert *guest.Converter
	ticks   bool // whether it reads the clock
	sizes   bool // whether it reads those of the channels
}

var (
	//go:embed before.glsl
	before string
	//go:embed after.glsl
	after string

	// WebGL starts the result at 0, and short shaders add to it at once.
	resultQualifier = regexp.MustCompile(`(\bmainImage\s*\(\s*)out\b`)
)

// Read compiles a file's text.
func Read(path, text string) (guest.Shader, error) {
	words := guest.WordsOf(text)
	text = strings.TrimRight(resultQualifier.ReplaceAllString(guest.Adapted(text), "${1}inout"), " \t\r\n")
	// An error in the call of mainImage is reported at the last line that names that.
	line := 1 + strings.Count(text[:max(strings.LastIndex(text, "mainImage"), 0)], "\n")
	own := &guest.Unit{Text: fmt.Sprintf("%s%s#line 1 0\n%s\n\n#line %d 0\n%s", guest.Prelude(words, image.Point{}), before, text, line, after)}
	convert := guest.NewConverter()
	guest.Compile(path, own, &convert.Unit)
	if err := guest.FirstError(own, &convert.Unit); err != nil {
		return nil, err
	}
	return &shader{
		name: filepath.Base(path), module: own.Module, convert: convert, sizes: words["iChannelResolution"],
		ticks: words.Any("iTime", "iGlobalTime", "iChannelTime", "iFrame", "iFrameRate", "iTimeDelta"),
	}, nil
}

func (*shader) Params() []guest.Param { return nil }
func (*shader) Warnings() []string    { return nil }

var channels = [...]struct{ binding, size, input string }{
	{"iChannel0", "vkfxsize0", ""}, {"iChannel1", "vkfxsize1", "ichannel1"}, {"iChannel2", "vkfxsize2", "ichannel2"}, {"iChannel3", "vkfxsize3", "ichannel3"},
}

func (s *shader) Add(g *compute.Graph, c guest.Call) (compute.Image, bool) {
	n, format := g.Node(s.name, s.module), g.Filterable(4, g.Wide())
	for i, channel := range channels {
		read := slices.ContainsFunc(s.module.Bindings, func(b spirv.Binding) bool { return b.Name == channel.binding })
		img, sampling := c.Picture, device.Sampling(0)
		if i > 0 {
			name := channel.input
			if g.Has(channel.binding) {
				name = channel.binding
			}
			if measured := s.sizes && g.Has(name); !read && !measured {
				continue
			}
			img, sampling = g.Matched(g.Input(name), c.Picture), device.Repeat
		}
		if guest.SetSize(n, channel.size, img.Size()); read {
			to := guest.Conversion{Name: channel.binding, Matrix: mgl64.Ident4(), Format: format, KeepsAlpha: i > 0, UpsideDown: true}
			n.Sample(channel.binding, s.convert.Add(g, img, to), sampling)
		}
	}
	if s.ticks {
		clock := g.Clock()
		n.Set("iTime", clock.Seconds).Set("iFrame", float64(clock.Frame)).Set("iTimeDelta", clock.Interval()).Set("iFrameRate", 1/clock.Interval())
	}
	n.Set("iResolution", float64(c.Size.X), float64(c.Size.Y), 1)
	return n.Write(guest.Result, compute.Result{Size: c.Size, Data: format}), true
}
