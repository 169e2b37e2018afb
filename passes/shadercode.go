package passes

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/textfile"
	"github.com/vkfx/vkfx/internal/shaderformat"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/spirv"
)

// ShaderCode is a compiled shader. It never changes.
type ShaderCode struct {
	files   fs.FS // that it was read from, or nil for the disk
	path    string
	defines string // a line each
	source  spirv.Source
	fields  []shaderField
	// translated is an mpv or Shadertoy shader, which has none of the fields that follow.
	translated shaderformat.Shader

	reads, writes []*shaderBinding
	volumes       []*shaderBinding // each sampler3D
	target        *shaderBinding   // of the writes, the picture; nil if that passes through
	grid          image.Point
	gridOf        *shaderBinding

	space               compute.Space
	premultiplied       bool
	signed, takesPlanes bool
	fusable             bool
	remembers           bool
	leadIn              int

	canSkipOutside bool // whether the shader's effect() is to be skipped past the result's edge
}

// A shaderBinding is a binding, with what the shader states about it.
type shaderBinding struct {
	spirv.Binding
	name         string // in lower case; empty for the picture that comes in
	buffer, data bool
	size         image.Point
	divisor      int

	previousOf *shaderBinding // whose last frame it holds
	history    string
}

// previousSuffix ends the name of a binding that holds another's last frame.
const previousSuffix = "_previous"

// skipsOutside is the constant of vkfx.glsl that keeps effect within the result.
const skipsOutside = "vkfxSkipsOutside"

// Path returns the name that the shader was read from.
func (c *ShaderCode) Path() string { return c.path }

// ReadShader reads a shader for mpv or Shadertoy, or else ready SPIR-V or GLSL as [spirv.Load]
// does, and checks that it can be an effect.
func ReadShader(path string) (*ShaderCode, error) { return ReadShaderWith(path) }

// ReadShaderWith is [ReadShader] with macros, which are as for [spirv.LoadWith].
func ReadShaderWith(path string, defines ...string) (*ShaderCode, error) {
	return ReadShaderFS(nil, path, defines...)
}

// ReadShaderFS is [ReadShaderWith] in a file system of your own. With nil, it reads the disk.
func ReadShaderFS(files fs.FS, path string, defines ...string) (*ShaderCode, error) {
	macros, err := checkDefines(defines)
	if err != nil {
		return nil, err
	}
	file, err := textfile.OpenRaw(files, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, spirv.MaxSize+1))
	if err != nil {
		return nil, err
	} else if len(raw) > spirv.MaxSize {
		return nil, fmt.Errorf("%s: the file is past the limit of %d MiB", path, spirv.MaxSize>>20)
	}
	text := textfile.Decode(raw)
	if s, err := readTranslated(path, text, macros); err != nil {
		return nil, err
	} else if s != nil {
		c := translatedCode(path, s)
		c.files = files
		c.defines, c.source.Warnings = strings.Join(defines, "\n"), slices.Concat(c.source.Warnings, macros.Warnings(path, text))
		return c, nil
	}
	source, err := spirv.LoadFS(files, path, raw, defines...)
	if err != nil {
		return nil, err
	}
	c := &ShaderCode{files: files, path: path, defines: strings.Join(defines, "\n"), source: *source}
	c.signed, c.takesPlanes = c.stated("vkfxSigned") != 0, c.stated("vkfxPlanes") != 0
	if err := cmp.Or(c.reflectBindings(), c.reflectFields()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c.reflectConstants()
	c.space = map[int]compute.Space{1: compute.Encoded, 2: compute.Linear}[c.stated("vkfxSpace")]
	c.premultiplied = c.stated("vkfxPremultiplied") != 0
	if _, stated := source.Module.Constant("vkfxLeadIn"); stated {
		c.leadIn = c.stated("vkfxLeadIn")
	}
	return c, nil
}

// stated returns what a macro of vkfx.glsl has left in a constant, or 0.
func (c *ShaderCode) stated(name string) int {
	constant, _ := c.source.Module.Constant(name)
	return int(int32(constant.Value))
}

func (c *ShaderCode) binding(b spirv.Binding) (*shaderBinding, error) {
	n := strconv.Itoa(int(b.Number))
	own := &shaderBinding{
		Binding: b, name: strings.ToLower(b.Name), buffer: b.Kind == spirv.StorageBuffer, data: c.stated("vkfxData"+n) != 0,
		size: image.Pt(c.stated("vkfxWidth"+n), c.stated("vkfxHeight"+n)), divisor: cmp.Or(c.stated("vkfxShrink"+n), 1),
	}
	if own.divisor < 1 || own.size != (image.Point{}) && min(own.size.X, own.size.Y) < 1 {
		return nil, fmt.Errorf("the size of %q must be positive", b.Name)
	}
	return own, nil
}

func (c *ShaderCode) reflectBindings() error {
	m := c.source.Module
	_, included := m.Constant("vkfxSpace")
	_, gridStated := m.Constant("vkfxGridOf")
	for _, declared := range m.Bindings {
		b, err := c.binding(declared)
		switch {
		case err != nil:
			return err
		case b.Kind == spirv.UniformBuffer:
			continue
		case b.Kind == spirv.StorageImage && !b.Writes:
			return fmt.Errorf("the binding %q is neither a sampler2D, a writeonly image2D nor a buffer block", b.Name)
		case b.Volume && slices.Contains([]string{"", fileParam, defineParam, sdrParam}, b.name):
			return fmt.Errorf("the sampler3D %q needs another name, since a chain could not tell it apart", b.Name)
		case b.Volume:
			c.volumes = append(c.volumes, b)
			continue
		case b.Writes:
			c.writes = append(c.writes, b)
		default:
			c.reads = append(c.reads, b)
		}
		if gridStated && int(b.Number) == c.stated("vkfxGridOf") {
			c.gridOf = b
		}
	}
	// Without the include, the picture comes in the first sampler that is not data, and goes out in the first image.
	picture := firstImage(c.reads, source, func(b *shaderBinding) bool { return !included && !AuxInputNamed(b.name).IsData() })
	c.target = firstImage(c.writes, target, func(*shaderBinding) bool { return !included })
	c.findHistories()
	if picture != nil {
		picture.name = ""
	}
	for _, b := range c.writes {
		isNarrow := slices.Contains([]spirv.ImageFormat{spirv.R16F, spirv.RG16F, spirv.R32F, spirv.RG32F}, b.Format)
		b.data = b.data || b != c.target && isNarrow
	}
	c.grid = image.Pt(c.stated("vkfxGridWidth"), c.stated("vkfxGridHeight"))
	t := c.target
	c.fusable = m.PerPixel && t != nil && !t.data && t.size == image.Point{} &&
		t.divisor == 1 && c.grid == image.Point{} && !gridStated
	// Invocations past the edge would add to a shader's own writes, but a barrier needs them to run.
	_, hasEffect := m.Constant(skipsOutside)
	c.canSkipOutside = hasEffect && len(c.writes) > 1 && !spv.Of(m).Cooperates
	if gridStated && c.gridOf == nil {
		return errors.New("VKFX_GRID_OF names a binding that the shader does not use")
	}
	return c.checkLimits()
}

// firstImage returns the image of that name, or else the first that suits.
func firstImage(among []*shaderBinding, name string, suits func(*shaderBinding) bool) (first *shaderBinding) {
	for _, b := range slices.Backward(among) {
		if !b.buffer && b.name == name {
			return b
		} else if !b.buffer && suits(b) {
			first = b
		}
	}
	return first
}

func (c *ShaderCode) findHistories() {
	// The picture has a last frame even where the shader does not read this one.
	all := slices.Concat(c.writes, c.reads, []*shaderBinding{{}})
	for _, b := range c.reads {
		base, ok := strings.CutSuffix(b.name, previousSuffix)
		at := slices.IndexFunc(all, func(of *shaderBinding) bool {
			return cmp.Or(of.name, source) == base && of.buffer == b.buffer &&
				(of.Writes || !of.buffer && !strings.HasSuffix(base, previousSuffix))
		})
		if !ok || at < 0 {
			continue
		}
		b.previousOf, b.history, c.remembers = all[at], c.source.Module.Name+":"+base, true
		c.leadIn = max(c.leadIn, 1)
		if b.previousOf.Writes {
			c.leadIn = WholeRun
		}
	}
}

func (c *ShaderCode) checkLimits() error {
	count := map[spirv.BindingKind]int{}
	for _, b := range c.source.Module.Bindings {
		count[b.Kind]++
	}
	switch {
	case count[spirv.SampledImage] > compute.MaxReads:
		return fmt.Errorf("it reads %d images, past the limit of %d", count[spirv.SampledImage], compute.MaxReads)
	case count[spirv.StorageImage] > compute.MaxWrites:
		return fmt.Errorf("it writes %d images, past the limit of %d", count[spirv.StorageImage], compute.MaxWrites)
	case count[spirv.StorageBuffer] > compute.MaxBuffers:
		return fmt.Errorf("it has %d buffers, past the limit of %d", count[spirv.StorageBuffer], compute.MaxBuffers)
	case len(c.writes) == 0:
		return errors.New("it writes nothing: call store, or declare a writeonly image2D or a buffer")
	}
	return nil
}
