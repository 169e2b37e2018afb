package mpv

import (
	"cmp"
	"embed"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/glslang"
	"github.com/vkfx/vkfx/internal/guest"
	"github.com/vkfx/vkfx/spirv"
)

// A Scaler resizes data, reading so many of its texels further on.
type Scaler func(g *compute.Graph, img compute.Image, to compute.Result, shift [2]float64) compute.Image

// A shader is a file, compiled.
type shader struct {
	*File
	scale Scaler

	// The kernels between the passes. Those that the file cannot need have no module.
	convert                               *guest.Converter
	planes, merge, matrix, transfer, fill guest.Unit

	namesYUV, namesRGB, namesNative, namesScaled, isLinear bool
	unwritten                                              string // the warning where no pass was skipped

	lock    sync.Mutex
	kernels map[string][]*kernel // by the values that were compiled in
	runs    sync.Pool
}

//go:embed glsl
var helpers embed.FS

// Read parses a file's text, and compiles it with its parameters' defaults.
func Read(path, text string, scale Scaler) (guest.Shader, error) {
	f, err := Parse(path, text)
	if err != nil {
		return nil, err
	}
	s := &shader{
		File: f, scale: scale, convert: guest.NewConverter(), kernels: map[string][]*kernel{},
		namesYUV: f.mentions(luma, chroma, chromaScaled), namesRGB: f.mentions(rgb), namesNative: f.mentions(native),
		namesScaled: f.mentions(chromaScaled), isLinear: f.hooks(linear),
		unwritten: path + ": the shader did nothing, since no pass that ran writes the picture",
	}
	units := []*guest.Unit{&s.convert.Unit}
	need := func(needed bool, u *guest.Unit, name string) {
		if text, _ := helpers.ReadFile("glsl/" + name + ".comp"); needed {
			*u = guest.Unit{Name: name, Text: strings.Replace(string(text), "#pragma transfers", spirv.Transfers(), 1)}
			units = append(units, u)
		}
	}
	need(s.namesYUV || s.namesNative, &s.planes, "planes")
	need(s.namesYUV || s.namesNative, &s.merge, "merge")
	need(s.namesYUV || s.namesNative, &s.matrix, "matrix")
	need(s.isLinear, &s.transfer, "transfer")
	need(len(f.textures) > 0, &s.fill, "fill")
	kernels := s.compiled(nil, units...)
	// A pass with several stages may be sound at only some, and never meet the others.
	for _, k := range kernels {
		if !slices.ContainsFunc(kernels, func(other *kernel) bool { return other.pass == k.pass && other.Err == nil }) {
			return nil, k.Err
		}
	}
	return s, guest.FirstError(units...)
}

// mostCompiled bounds the sets of kernels that a shader keeps.
const mostCompiled = 32

// compiled returns the kernels for these values of the parameters, in the file's order.
func (s *shader) compiled(values map[string][]float64, units ...*guest.Unit) []*kernel {
	var room [8 * maxParams]byte
	key := room[:0]
	for i := range s.params {
		if p := &s.params[i]; p.mode != pushed {
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(p.value(values)))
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
			k := s.translate(p, stage, values)
			kernels = append(kernels, k)
			if k.Err == nil {
				units = append(units, &k.Unit)
			}
		}
	}
	guest.Compile(s.path, units...)
	for _, k := range kernels {
		k.Err = s.placed(k.Err, k.line)
	}
	// The next frame may find the compiler installed, or room on the disk.
	if slices.ContainsFunc(kernels, func(k *kernel) bool { return glslang.IsTransient(k.Err) }) {
		return kernels
	}
	if len(s.kernels) == mostCompiled {
		clear(s.kernels)
	}
	s.kernels[string(key)] = kernels
	return kernels
}

// placed gives a line to a compiler's error that has none.
func (s *shader) placed(err error, line int) error {
	if err == nil || glslang.IsTransient(err) {
		return err
	} else if cause, bare := strings.CutPrefix(err.Error(), s.path+": "); bare {
		return s.errorf(line, "%s", cause)
	}
	return err
}

func (s *shader) Warnings() []string { return s.warnings }

func (s *shader) Params() (all []guest.Param) {
	for _, p := range s.params {
		all = append(all, p.Param)
	}
	return all
}

func (s *shader) Add(g *compute.Graph, c guest.Call) (compute.Image, bool) {
	r, ok := s.runs.Get().(*run)
	if !ok {
		r = &run{surfaces: make([]surface, len(s.names))}
	}
	defer s.runs.Put(r)
	clear(r.surfaces)
	*r = run{shader: s, Call: c, g: g, kernels: s.compiled(c.Values), surfaces: r.surfaces, inputSize: c.Picture.Size()}
	result := r.all()
	if !r.wrote && !g.AnySize() {
		g.Warn(cmp.Or(r.skipped, s.unwritten))
	}
	return result, r.wrote
}
