package mpv

import (
	"cmp"
	"embed"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/feature"
	"github.com/vkfx/vkfx/internal/glslang"
	"github.com/vkfx/vkfx/internal/shaderformat"
	"github.com/vkfx/vkfx/spirv"
)

// A Scaler resizes data, reading it at an offset of shift texels.
type Scaler func(g *compute.Graph, img compute.Image, to compute.Result, shift [2]float64) compute.Image

// A shader is a file, compiled.
type shader struct {
	*File
	scale  Scaler
	tested feature.Set // the optional features that its passes ask about

	// The kernels between the passes. Those that the file cannot need have no module.
	convert                               *shaderformat.Converter
	planes, merge, matrix, transfer, fill shaderformat.Unit
	initialize, blank                     shaderformat.Unit

	storageName  string // differs from file to file, so that no shader inherits another's contents
	uniformTable *compute.Table

	usesYUV, usesRGB, usesNative, usesScaledChroma, isLinear bool
	noWriteWarning                                           string // the warning where no pass was skipped

	lock    sync.Mutex
	kernels map[string][]*kernel // by the features and values that were compiled in
	runs    sync.Pool
}

//go:embed glsl
var helpers embed.FS

// Read parses a file's text, and compiles it with its parameters' defaults, and with some macros before each pass.
func Read(path, text string, defines glslang.Defines, scale Scaler) (shaderformat.Shader, error) {
	f, err := Parse(path, text)
	if err != nil {
		return nil, err
	}
	f.defines = defines.Directives()
	s := &shader{
		tested: shaderformat.TestedFeatures(text),
		File:   f, scale: scale, convert: shaderformat.NewConverter(), kernels: map[string][]*kernel{},
		usesYUV: f.mentions(luma, chroma, chromaScaled), usesRGB: f.mentions(rgb), usesNative: f.mentions(native),
		usesScaledChroma: f.mentions(chromaScaled), isLinear: f.hooks(linear),
		noWriteWarning: path + ": the shader did nothing, since no pass that ran writes the picture",
		storageName:    fmt.Sprintf("storage %08x", crc32.ChecksumIEEE([]byte(f.defines+text))), uniformTable: tableOf(f.uniforms),
	}
	units := []*shaderformat.Unit{&s.convert.Unit}
	need := func(needed bool, u *shaderformat.Unit, name string) {
		if needed {
			text, _ := helpers.ReadFile("glsl/" + name + ".comp") // it is embedded
			u.Name, u.Text = name, strings.Replace(string(text), "#pragma transfers", spirv.Transfers(), 1)
			units = append(units, u)
		}
	}
	need(s.usesYUV || s.usesNative, &s.planes, "planes")
	need(s.usesYUV || s.usesNative, &s.merge, "merge")
	need(true, &s.matrix, "matrix")
	need(s.isLinear, &s.transfer, "transfer")
	need(len(f.textures) > 0, &s.fill, "fill")
	need(slices.ContainsFunc(f.regions, func(r region) bool { return r.initial != nil }), &s.initialize, "initialize")
	need(slices.ContainsFunc(f.passes, func(p *pass) bool { return p.block.X > 0 && p.save != hooked }), &s.blank, "blank")
	kernels := s.compiled(f.defaults(), feature.All, units...)
	// A pass with several stages may be sound at only some, and never meet the others.
	for _, k := range kernels {
		if !slices.ContainsFunc(kernels, func(other *kernel) bool { return other.pass == k.pass && other.Err == nil }) {
			return nil, k.Err
		}
	}
	return s, cmp.Or(s.convert.Err, s.planes.Err, s.merge.Err, s.matrix.Err, s.transfer.Err, s.fill.Err,
		s.initialize.Err, s.blank.Err)
}

// maxVariants bounds the sets of kernels that a shader keeps.
const maxVariants = 32

// compiled returns the kernels for these values of the parameters and these features, in the file's order.
func (s *shader) compiled(values []float64, offered feature.Set, units ...*shaderformat.Unit) []*kernel {
	var buffer [8 * (1 + maxParams)]byte
	key := binary.LittleEndian.AppendUint64(buffer[:0], uint64(offered&s.tested))
	for i := range s.params {
		if s.params[i].mode != pushed {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(values[i]))
		}
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	kernels, known := s.kernels[string(key)]
	if known {
		return kernels
	}
	for _, p := range s.passes {
		for _, stage := range p.stages {
			k := s.translate(p, stage, values, offered)
			kernels = append(kernels, k)
			if k.Err == nil {
				units = append(units, &k.Unit)
			}
		}
	}
	shaderformat.Compile(s.path, units...)
	for _, k := range kernels {
		k.Err = s.withLine(k.Err, k.line)
	}
	// The next frame may find the compiler installed, or room on the disk.
	if slices.ContainsFunc(kernels, func(k *kernel) bool { return glslang.IsTransient(k.Err) }) {
		return kernels
	}
	if len(s.kernels) == maxVariants {
		clear(s.kernels)
	}
	s.kernels[string(key)] = kernels
	return kernels
}

// withLine adds a line number to a compiler's error that has none.
func (s *shader) withLine(err error, line int) error {
	if err == nil || glslang.IsTransient(err) {
		return err
	} else if cause, bare := strings.CutPrefix(err.Error(), s.path+": "); bare {
		return s.errorf(line, "%s", cause)
	}
	return err
}

func (s *shader) Warnings() []string { return s.warnings }

func (s *shader) Params() (all []shaderformat.Param) {
	for _, p := range s.params {
		all = append(all, p.Param)
	}
	return all
}

func (s *shader) Add(g *compute.Graph, c shaderformat.Call) (compute.Image, bool) {
	r, ok := s.runs.Get().(*run)
	if !ok {
		r = &run{images: make([]stageImage, len(s.names)), values: make([]float64, len(s.params))}
	}
	defer s.runs.Put(r)
	clear(r.images)
	*r = run{shader: s, Call: c, g: g, images: r.images, values: r.values, inputSize: c.Picture.Size()}
	r.samples = g.Samples(c.Picture)
	r.resolveParams()
	r.kernels = s.compiled(r.values, g.Features())
	result := r.all()
	if !r.wrote && !g.AnySize() {
		g.Warn(cmp.Or(r.skipped, s.noWriteWarning))
	}
	return result, r.wrote
}
