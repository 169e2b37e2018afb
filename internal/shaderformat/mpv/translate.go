package mpv

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/feature"
	"github.com/vkfx/vkfx/internal/shaderformat"
	"github.com/vkfx/vkfx/spirv"
)

// A kernel is a pass at one of its stages, as a compute shader.
type kernel struct {
	*pass
	shaderformat.Unit
	stage   name
	images  []boundImage
	volumes []*texture
	pushed  []int // parameters

	frame, random, transfers bool // whether it uses them
}

// A boundImage has the names by which its kernel knows it.
type boundImage struct {
	name
	sampler, size, pt, off, last, aligned string
}

// firstVolumeBinding follows those of the 2D images and the buffers.
const firstVolumeBinding = 20

// sampleAtOwnPos is a sample at the pixel's own position, which texOff can make without the filter.
var sampleAtOwnPos = regexp.MustCompile(`\b(\w+)_tex[ \t]*\([ \t]*(\w+)_pos[ \t]*\)`)

// translate puts all generated code before the pass's body, so that the body's macros cannot change it.
func (f *File) translate(p *pass, stage name, values []float64, offered feature.Set) *kernel {
	words := shaderformat.IdentifiersOf(f.defines + p.body.text)
	k := &kernel{pass: p, stage: stage, frame: words["frame"], random: words["random"],
		transfers: words.Any("linearize", "delinearize")}
	if !words["hook"] {
		k.Err = f.errorf(p.line, "the pass has no function called hook")
		return k
	}
	var block, images, params strings.Builder
	block.WriteString("vec2 vkfxunit, vkfxalignScale, vkfxalignShift, input_size, target_size, tex_offset; " +
		"int frame; float random, vkfxnumber;\n")
	spellings := map[string]bool{}
	for _, b := range p.binds {
		switch t := f.volume(b.name); {
		case f.region(b.name) != nil || slices.Contains(k.volumes, t):
		case t != nil:
			fmt.Fprintf(&images, "#line %d 0\nlayout(binding = %d) uniform sampler3D %s;\n",
				b.line, firstVolumeBinding+len(k.volumes), f.names[t.name])
			k.volumes = append(k.volumes, t)
		default:
			f.declareImage(k, b, spellings, &block, &images)
		}
	}
	regions := f.declareRegions(p, words)
	for i, q := range f.params {
		for value, choice := range q.Choices {
			if words[choice] {
				fmt.Fprintf(&params, "#line %d 0\n#define %s %d\n", q.line, choice, value)
			}
		}
		if words[q.Name] && q.mode == pushed {
			k.pushed = append(k.pushed, i)
			fmt.Fprintf(&block, "#line %d 0\n%s %s;\n", q.line, shaderformat.Scalars[q.Type].Name, q.Name)
		} else if words[q.Name] {
			fmt.Fprintf(&params, "#line %d 0\n%s\n", q.line, q.declaration(values[i]))
		}
	}
	params.WriteString(f.defines)
	text := sampleAtOwnPos.ReplaceAllStringFunc(shaderformat.Sanitize(p.body.text, offered), func(call string) string {
		found := sampleAtOwnPos.FindStringSubmatch(call)
		if !spellings[found[1]] || found[1] != found[2] {
			return call
		}
		return found[1] + "_texOff(0)"
	})
	k.Text = fmt.Sprintf("%slayout(push_constant) uniform vkfxParameters {\n%s};\n%s%s%s%s%s#line %d 0\n%s\n",
		shaderformat.Prelude(words, p.group), &block, k.common(), &images, regions, k.main(regions != ""), &params, p.body.line, text)
	return k
}

func (k *kernel) common() string {
	const coordinates = `vec2 vkfxmap(vec2 id) { return (id + 0.5) * vkfxunit; }
vec2 vkfxalignedMap(vec2 id) { return vkfxmap(id) * vkfxalignScale + vkfxalignShift; }
#define gl_FragCoord vec4(vec2(gl_GlobalInvocationID) + 0.5, 0, 1)
`
	if !k.transfers {
		return coordinates
	}
	return coordinates + spirv.Transfers() + `vec4 linearize(vec4 c) { return vec4(vkfxdecoded(c.rgb), c.a); }
vec4 delinearize(vec4 c) { return vec4(vkfxencoded(c.rgb), c.a); }
`
}

// main keeps the invocations outside the result away from any buffer, as a fragment shader has none there.
// Those that complete a quad must run if the pass takes derivatives.
func (k *kernel) main(hasBuffers bool) string {
	if k.block != (image.Point{}) {
		return "void hook();\nvoid main() { hook(); }\n"
	}
	guard := ""
	if hasBuffers {
		guard = `#ifdef vkfxQUAD_GROUP
    if (any(greaterThanEqual(ivec2(gl_GlobalInvocationID) & ~1, vkfx_gridSize()))) return;
#else
    if (any(greaterThanEqual(ivec2(gl_GlobalInvocationID), vkfx_gridSize()))) return;
#endif
`
	}
	return "vec4 hook();\nvoid main() {\n" + guard + "vkfx_store(ivec2(gl_GlobalInvocationID), hook());\n}\n"
}

// imageText declares an image, whose number is @ and whose coordinates come from the function $MAP.
// A whole offset in an image that lies on the result's own grid needs one texel, not four.
const imageText = `layout(binding = 2 + @) uniform sampler2D $RAW;
layout(constant_id = 2 + @) const bool vkfxaligned@ = false;
vec4 vkfxat@(vec2 by) {
    if (vkfxaligned@ && by == floor(by))
        return texelFetch($RAW, clamp(ivec2(gl_GlobalInvocationID) + ivec2(by), ivec2(0), vkfxlast@), 0);
    return textureLod($RAW, $MAP(vec2(gl_GlobalInvocationID)) + by * vkfxpt@, 0.0);
}
`

// macroText gives the image a spelling, $NAME.
const macroText = `#define $NAME_raw $RAW
#define $NAME_pos $MAP(vec2(gl_GlobalInvocationID))
#define $NAME_map(id) $MAP(vec2(id))
#define $NAME_size vkfxsize@
#define $NAME_pt vkfxpt@
#define $NAME_off vkfxoff@
#define $NAME_rot mat2(1)
#define $NAME_mul 1.0
#define $NAME_tex(vkfxuv) textureLod($RAW, vkfxuv, 0.0)
#define $NAME_texOff(vkfxby) vkfxat@(vec2(vkfxby))
#define $NAME_gather(vkfxuv, vkfxchannel) textureGather($RAW, vkfxuv, vkfxchannel)
`

// declareImage adds a bound image, unless the pass has bound it by another name, and its macros.
func (f *File) declareImage(k *kernel, b bind, spellings map[string]bool, block, text *strings.Builder) {
	n, place := b.at(k.stage), "vkfxmap"
	at := slices.IndexFunc(k.images, func(img boundImage) bool { return img.name == n })
	isNew := at < 0
	if isNew {
		at = len(k.images)
		i := strconv.Itoa(at)
		k.images = append(k.images,
			boundImage{n, "vkfxraw" + i, "vkfxsize" + i, "vkfxpt" + i, "vkfxoff" + i, "vkfxlast" + i, "vkfxaligned" + i})
		fmt.Fprintf(block, "vec2 vkfxsize%d, vkfxpt%[1]d, vkfxoff%[1]d; ivec2 vkfxlast%[1]d;\n", at)
	}
	if k.aligns && n == k.stage {
		place = "vkfxalignedMap"
	}
	if f.texture(n) != nil {
		k.images[at].sampler = f.names[n]
	}
	write := func(template, spelling string) {
		fmt.Fprintf(text, "#line %d 0\n", b.line)
		text.WriteString(strings.NewReplacer("@", strconv.Itoa(at), "$RAW", k.images[at].sampler,
			"$MAP", place, "$NAME", spelling).Replace(template))
	}
	if isNew {
		write(imageText, "")
	}
	all := []string{f.names[b.name], f.names[n]}
	if n == mainStage {
		all = append(all, mainAlias)
	}
	for _, spelling := range all {
		if !spellings[spelling] {
			spellings[spelling] = true
			write(macroText, spelling)
		}
	}
}

// bindTo gives the node a bound image, if its code reads that.
func (b *boundImage) bindTo(n compute.Node, m *spirv.Module, s *stageImage, aligned bool) {
	size := s.Size()
	shaderformat.SetSize(n, b.size, size)
	shaderformat.SetSize(n, b.last, size.Sub(image.Pt(1, 1)))
	n.Set(b.pt, 1/float64(size.X), 1/float64(size.Y)).Set(b.off, s.offset[:]...)
	if _, ok := m.Constant(b.aligned); ok {
		n.Constant(b.aligned, shaderformat.OneIf(aligned && s.sampling == 0))
	}
	if uses(m, b.sampler) {
		n.Sample(b.sampler, s.Image, s.sampling)
	}
}

// uses reports whether a module's code reaches a binding.
func uses(m *spirv.Module, binding string) bool {
	return slices.ContainsFunc(m.Bindings, func(b spirv.Binding) bool { return b.Name == binding })
}
