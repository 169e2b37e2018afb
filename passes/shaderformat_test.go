package passes_test

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// hook is a pass, with its directives separated by semicolons, that returns an expression.
func hook(directives, result string) string {
	return "//!" + strings.ReplaceAll(directives, "; ", "\n//!") + "\nvec4 hook() { return " + result + "; }\n"
}

const onMain = "HOOK MAIN; BIND HOOKED"

// glslChain returns chain text that runs a file of these parts.
func glslChain(t *testing.T, parts ...string) string {
	t.Helper()
	return "shader=" + write(t, ownCache(t), "s.glsl", strings.Join(parts, ""))
}

// ramps has another colour in every pixel, each exact in a byte.
func ramps(w, h int) *picture {
	return draw(w, h, func(x, y int) pixel {
		return pixel{float64(40+9*x) / 255, float64(200-11*y) / 255, float64(60+(x*y*17)%120) / 255, 1}
	})
}

const oneStep = 1.01 / 255

func TestHookPassesRunByStageWithSignedImages(t *testing.T) {
	img := ramps(19, 11)
	text := glslChain(t, "any text\n",
		hook("HOOK OUTPUT; BIND HOOKED; BIND MAINPRESUB", "HOOKED_texOff(0) * 0.5 + MAIN_tex(MAIN_pos) * 0.25"),
		hook(onMain+"; SAVE less", "MAIN_texOff(vec2(1, -1)) - 2.0"),
		hook("HOOK MAIN; BIND absent", "vec4(1)"),
		hook(onMain+"; WHEN absent.w", "vec4(1)"),
		hook("HOOK MAINPRESUB; BIND less; SAVE less; COMPONENTS 2", "less_texOff(vec2(0.5, 0))"),
		hook(onMain+"; BIND less", "vec4(less_texOff(0).rg + 2.0, HOOKED_gather(HOOKED_pos + HOOKED_pt * 0.5, 2).y, 0.3)"))
	want := draw(img.W, img.H, func(x, y int) pixel {
		a, b := img.At(x+1, y-1), img.At(x+2, y-1)
		return pixel{.375 * (a[0] + b[0]), .375 * (a[1] + b[1]), .75 * img.At(x+1, y+1)[2], 1}
	})
	for _, o := range []compute.Options{{Tuning: compute.CPU}, {Tuning: compute.GPU}, {NoOptimize: true}, {Linear: true}} {
		wantSame(t, "the result", newRig(t, text, bytes8, o).run(img), want, oneStep)
	}
}

func TestAHookSeesEncodedStraightColourAndLeavesAlpha(t *testing.T) {
	text := glslChain(t, hook(onMain, "vec4(HOOKED_texOff(0).r / 2.0, HOOKED_texOff(0).a, linearize(vec4(0.5)).b, 0)"))
	wantFlat(t, "bytes", apply(t, text+":scale=2", bytes8, flat(3, 3, pixel{.8, 0, 0, .4})), pixel{.4, 1, .214, .4}, oneStep)
	light := reference.Decode(.8)
	wantFlat(t, "floats", apply(t, text, floats, flat(3, 3, pixel{light / 2, 0, 0, .5})),
		pixel{reference.Decode(.4) / 2, .5, reference.Decode(.214) / 2, .5}, 1e-3)

	text = glslChain(t, hook("HOOK LINEAR; BIND HOOKED", "HOOKED_texOff(0) / 2.0"),
		hook("HOOK SCALED; BIND HOOKED", "HOOKED_texOff(0) / 2.0"),
		hook("HOOK PREOUTPUT; BIND HOOKED", "HOOKED_texOff(0) / 2.0"))
	wantFlat(t, "linear", apply(t, text, bytes8, flat(3, 3, grey(1))), grey(.5371/2), oneStep)
}

func TestHookSizesAndOffsets(t *testing.T) {
	img := ramps(16, 12)
	same := glslChain(t, hook(onMain, "HOOKED_tex(HOOKED_pos)"))
	for settings, scale := range map[string]string{"scale=1.5": "24", "width=8": "8",
		"height=18": "24", "width=9:height=30": "9:height=30"} {
		wantSame(t, settings, apply(t, same+":"+settings, bytes8, img), apply(t, "scale="+scale, bytes8, img), oneStep)
	}

	// The first moves the picture by one pixel, which the doubling makes two, and the last by one more.
	moved := glslChain(t, hook(onMain+"; OFFSET 1 0", "HOOKED_texOff(vec2(-1, 0))"),
		hook(onMain+"; WIDTH HOOKED.w 2 *", "texelFetch(HOOKED_raw, ivec2(gl_FragCoord.x / 2.0, gl_FragCoord.y), 0)"),
		hook(onMain+"; OFFSET 1 -1", "HOOKED_texOff(vec2(-1, 1))"))
	wantSame(t, "offsets", apply(t, moved+":width=32:height=12,crop=0/1/28/11", bytes8, img),
		apply(t, "scale=32:height=12:filter=nearest,crop=0/1/28/11", bytes8, img), oneStep)

	sizes := glslChain(t,
		hook("HOOK LUMA; WIDTH NATIVE_CROPPED.w 0.5 +; HEIGHT OUTPUT.height 5 % 1 2 < ! +; OFFSET 0.5 0", "vec4(0)"),
		hook("HOOK OUTPUT; BIND NATIVE", "vec4(input_size.x + tex_offset.x * 2.0, NATIVE_size.y, target_size.x, 0) / 255.0"))
	wantFlat(t, "sizes", apply(t, sizes+":scale=2", bytes8, img), pixel{18. / 255, 4. / 255, 32. / 255, 1}, 1e-9)
}

func TestAComputeHookHasItsOwnGroups(t *testing.T) {
	text := glslChain(t, `//!HOOK MAIN
//!BIND HOOKED
//!COMPUTE 8 2 4 2
shared vec4 row[2][8];
void hook() {
	ivec2 own = ivec2(gl_LocalInvocationID), corner = ivec2(gl_WorkGroupID) * ivec2(8, 2);
	for (int x = own.x; x < 8; x += 4) row[own.y][x] = HOOKED_tex(HOOKED_map(corner + ivec2(x, own.y)));
	barrier();
	for (int x = own.x; x < 8; x += 4) imageStore(out_image, corner + ivec2(x, own.y), row[own.y][7 - x]);
}`)
	img := ramps(13, 5)
	wantSame(t, "mirrored blocks", apply(t, text, bytes8, img),
		draw(img.W, img.H, func(x, y int) pixel { return img.At(x^7, y) }), 1e-9)
	wantDispatches(t, text+",color=1.2,vignette", small, 2)
}

func TestHookPlanesAreTheStoredSamples(t *testing.T) {
	size := image.Pt(7, 5)
	show := func(l compute.Layout, text string) *picture {
		l.Size = size
		src := compute.NewFrame(l)
		for p, base := range []int{100, 60, 150} {
			for i := range src.Planes[p].Pix {
				src.Planes[p].Pix[i] = byte(base + 8*(i%src.Planes[p].Stride))
			}
		}
		dst := compute.Frames{compute.Color: compute.NewFrame(compute.Layout{Size: size})}
		return conform.Image(plainRig(t, text, l).convert(src, dst))
	}
	want := func(chromaAt func(x float64) float64) *picture {
		return draw(size.X, size.Y, func(x, _ int) pixel {
			at := 8 * max(chromaAt(float64(x)), 0)
			return pixel{float64(100+8*x) / 255, (60 + at) / 255, (150 + at) / 255, 1}
		})
	}
	native := glslChain(t, hook("HOOK OUTPUT; BIND NATIVE", "NATIVE_texOff(0)"))
	aligned := glslChain(t,
		hook("HOOK CHROMA; BIND HOOKED; WIDTH LUMA.w; HEIGHT LUMA.h; OFFSET ALIGN", "CHROMA_tex(CHROMA_pos)"),
		hook("HOOK OUTPUT; BIND LUMA; BIND CHROMA_SCALED", "vec4(LUMA_texOff(0).r, CHROMA_SCALED_texOff(0).rg, 1)"))
	for _, text := range []string{native, aligned} {
		left := compute.Layout{Format: compute.YUV420, YUV: compute.YUV{Siting: compute.Left}}
		centre := compute.Layout{Format: compute.YUV420, YUV: compute.YUV{Siting: compute.Center}}
		wantSame(t, "co-sited", show(left, text), want(func(x float64) float64 { return x / 2 }), 1e-9)
		wantSame(t, "centred", show(centre, text), want(func(x float64) float64 { return x/2 - .25 }), 1e-9)
		wantSame(t, "whole", show(compute.Layout{Format: compute.YUV444}, text), want(func(x float64) float64 { return x }), 1e-9)
	}
	// From RGB, planes are BT.709 in full range, and a pass on both kinds runs once.
	wantFlat(t, "from RGB", apply(t, glslChain(t, hook("HOOK OUTPUT; BIND LUMA", "LUMA_texOff(0)")),
		bytes8, flat(2, 2, pixel{0, 1, 0, 1})), pixel{.7152, 0, 0, 1}, oneStep)
	halving := hook("HOOK LUMA; HOOK RGB; BIND HOOKED", "HOOKED_texOff(0) / 2.0")
	wantFlat(t, "once", apply(t, glslChain(t, halving), bytes8, flat(2, 2, pixel{.8, .4, 0, 1})),
		pixel{.4, .2, 0, 1}, oneStep)
}

func TestHookTextures(t *testing.T) {
	asFloats, _ := binary.Append(nil, binary.LittleEndian, []float32{.25, .75})
	for format, data := range map[string]string{"r8": "40bf", "r16": "004000c0", "r16hf": "0034003a",
		"r16f": hex.EncodeToString(asFloats), "r32f": hex.EncodeToString(asFloats)} {
		text := glslChain(t,
			hook("HOOK MAIN; BIND lut", "vec4(texture(lut, vec2(0.45, 0.5)).r, lut_tex(vec2(1.25, 0.5)).r, 0, 1)"),
			"//!TEXTURE lut\n//!SIZE 2 1\n//!FORMAT "+format+"\n"+data)
		wantFlat(t, format, apply(t, text, bytes8, flat(2, 1, grey(0))), pixel{.25, .75, 0, 1}, oneStep)
	}
	for border, want := range map[string]pixel{"CLAMP": {.5, 1, 1, 1}, "REPEAT": {.5, 0, 1, 1}, "MIRROR": {.5, 1, 0, 1}} {
		text := glslChain(t,
			"//!TEXTURE lut\n//!SIZE 2 1\n//!FORMAT rg8\n//!FILTER LINEAR\n//!BORDER "+border+"\n000000ff\n",
			hook("HOOK MAIN; BIND lut",
				"vec4(texture(lut, vec2(0.5)).g, texture(lut, vec2(1.25)).g, texture(lut, vec2(1.75)).g, 1)"))
		wantFlat(t, border, apply(t, text, bytes8, flat(2, 1, grey(0))), want, oneStep)
	}
}

var withParams = hook(onMain+"; WHEN mode off = !",
	"vec4(STR * gain, float(mode == high) / 2.0 + float(steps) / 10.0, BLUE, 1)") + `
//!PARAM STR
//!TYPE DYNAMIC float
//!MINIMUM 0
//!MAXIMUM 1
0.2
//!PARAM gain
//!TYPE CONSTANT float
1 // a comment
//!PARAM steps
//!TYPE uint
2
//!PARAM BLUE
//!TYPE DEFINE
0
//!PARAM mode
//!TYPE ENUM int
low
high
off
`

func TestHookParameters(t *testing.T) {
	text, img := glslChain(t, withParams), flat(2, 2, grey(.6))
	for settings, want := range map[string]pixel{
		"": {.2, .2, 0, 1}, ":STR=0.4:gain=2:mode=HIGH:blue=1:steps=1": {.8, .6, 1, 1},
		":mode=off": grey(.6), ":str=0.6@0..1@2": {.8, .2, 0, 1},
	} {
		wantFlat(t, settings, apply(t, text+settings, bytes8, img), want, oneStep)
	}
	for settings, want := range map[string]string{
		":str=2": "str must be a number from 0 to 1", ":mode=loud": "one of low, high, off",
		":steps=-1": "whole number", ":strr=1": "has no parameter",
		":scale=2:width=9": "either scale", ":width=99999": "from 1 to 16384",
	} {
		wantInvalid(t, text+settings, want)
	}
	if chain := parse(t, text+":mode=1"); !strings.HasSuffix(chain.String(), ":mode=high") {
		t.Errorf("as text it is %s", chain)
	}
}

func TestAHookReadsTheClock(t *testing.T) {
	text := glslChain(t, "//!PARAM PTS\n//!TYPE float\n0\n", hook("HOOK MAIN", "vec4(frame / 10.0, PTS, random, 1)"))
	r := plainRig(t, text, bytes8)
	var randoms []float64
	for _, frame := range []int{2, 4, 2} {
		r.program.SetClock(compute.Clock{Frame: frame, Seconds: .6})
		p := r.run(flat(1, 1, grey(0))).At(0, 0)
		randoms = append(randoms, p[2])
		if !near(p[0], float64(frame)/10, oneStep) || !near(p[1], .6, oneStep) {
			t.Errorf("frame %d gives %v", frame, p)
		}
	}
	if randoms[0] == randoms[1] || randoms[0] != randoms[2] {
		t.Errorf("random was %v", randoms)
	}
}

func TestDerivativesAreOverBlocksOfFour(t *testing.T) {
	img := ramps(11, 6)
	want := func(up float64) *picture {
		return draw(img.W, img.H, func(x, y int) pixel {
			across, down := img.At(x|1, y)[2]-img.At(x&^1, y)[2], img.At(x, y|1)[2]-img.At(x, y&^1)[2]
			return pixel{.5 + across, .5 + up*down, math.Abs(across) + math.Abs(down), 1}
		})
	}
	const body = "vec4(0.5 + dFdx(V.b), 0.5 + dFdy(V).b, fwidth(V.gb).y, 1)"
	wantSame(t, "mpv", apply(t, glslChain(t, hook(onMain, strings.ReplaceAll(body, "V", "HOOKED_texOff(0)"))),
		bytes8, img), want(1), oneStep)
	toy := "void mainImage(out vec4 c, in vec2 p) { vec4 V = texture(iChannel0, p / iResolution.xy); c = " + body + "; }"
	wantSame(t, "Shadertoy", apply(t, glslChain(t, toy), bytes8, img), want(-1), oneStep)
}

func TestAHookMayUseHalvesAndOwnsOtherNames(t *testing.T) {
	text := glslChain(t, `//!HOOK MAIN
//!BIND HOOKED
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : enable
#ifdef GL_EXT_shader_explicit_arithmetic_types_float16
#define V f16vec4
#else
#define V vec4
#endif
#define p 0.2
const float source = 0.4, target = 0.6;
V pixel(float frame) { float input_size = frame; return V(input_size, source, target, 1); }
vec4 hook() { return vec4(pixel(p)); }`)
	wantFlat(t, "the result", apply(t, text, bytes8, flat(1, 1, grey(0))), pixel{.2, .4, .6, 1}, oneStep)
}

func TestAHookFileMeansTheSameHoweverItWasSaved(t *testing.T) {
	first := hook(onMain, "HOOKED_texOff(0) / 2.0") + "//!PARAM more\n//!TYPE float\n0.2"
	second := "// Licence\n" + hook(onMain, "HOOKED_texOff(0) + more")
	clean, wide := first+"\n"+second, []byte{0xff, 0xfe}
	for _, c := range []byte(clean) {
		wide = append(wide, c, 0)
	}
	for how, text := range map[string]string{
		"clean": clean, "CRLF and spaces": strings.ReplaceAll(clean, "\n", " \t\r\n"),
		"joined": "\ufeff" + first + "\ufeff" + second, "UTF-16": string(wide),
		"indented": "  " + strings.ReplaceAll(clean, "\n", "\n  "), "spaced": strings.ReplaceAll(clean, "\n", "\n\n"),
		"repeated": clean + "//!PARAM more\n//!TYPE float\n0.2",
	} {
		wantFlat(t, how, apply(t, glslChain(t, text), bytes8, flat(1, 1, grey(.8))), grey(.6), oneStep)
	}
}

func planOfText(text string) (*compute.Plan, error) {
	chain, err := passes.Parse(text)
	if err != nil {
		return nil, err
	}
	return compile(chain)
}

func TestAWrongShaderNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"\n" + hook(onMain, "vec4(0)") + hook(onMain, "nothing"):       "s.glsl:7: 'nothing'",
		"//!HOOK MAIN\nvoid other() {}":                                "s.glsl:1: the pass has no function called hook",
		"//!HOOK MAIN\n\n#include \"x\"\nvec4 hook() {}":               "s.glsl:3: ",
		hook("HOOK MAIN; WIDTH 99999", "vec4(0)"):                      "s.glsl:2: WIDTH must be from 1 to 16384, not 99999",
		hook("HOOK MAIN; HEIGHT 0 0 /", "vec4(0)"):                     "s.glsl:2: HEIGHT must be",
		hook("HOOK MAIN; WIDTH other.w", "vec4(0)"):                    "s.glsl:2: WIDTH reads the size of other",
		hook("HOOK SCALED; HEIGHT 3", "vec4(0)"):                       "s.glsl:2: HEIGHT cannot change the size of the stage SCALED",
		hook("HOOK OUTPUT; OFFSET 1 0", "vec4(0)"):                     "s.glsl:2: OFFSET cannot move the stage OUTPUT",
		hook("HOOK LUMA; HOOK RGB; BIND HOOKED", "LUMA_texOff(0)"):     "s.glsl:4: 'LUMA_texOff'",
		"void mainImage(out vec4 c, vec2 p) {\r\n c = iKeyboard;\r\n}": "s.glsl:2: 'iKeyboard'",
		"\nvoid mainImage(vec2 p) {}\n\n":                              "s.glsl:2: 'mainImage'",

		// A lone CR ends a line, in every kind of shader.
		"#include \"vkfx.glsl\"\r// a note\rvec4 effect(ivec2 p) { return nothing; }": "s.glsl:3: 'nothing'",
		"//!HOOK MAIN\r// a note\rvec4 hook() { return nothing; }":                    "s.glsl:3: 'nothing'",
		"// a note\r\rvoid mainImage(out vec4 c, vec2 p) { c = nothing; }":            "s.glsl:3: 'nothing'",
	} {
		_, err := planOfText(glslChain(t, text))
		wantError(t, err, want)
		if errors.Is(err, passes.ErrInvalid) {
			t.Errorf("%v is taken for a mistake in the chain", err)
		}
	}
}

func TestAHookThatDidNothingSaysWhyOnce(t *testing.T) {
	for text, want := range map[string]string{
		hook(onMain+"; WHEN OUTPUT.w MAIN.w >", "vec4(0)"): "s.glsl:3: the shader did nothing, since WHEN is false. " +
			"That reads the size of OUTPUT, so try :scale=2",
		hook("HOOK MAIN; BIND HOKED", "vec4(0)"):  "s.glsl:2: the shader did nothing, since BIND HOKED",
		hook("HOOK MAIN; SAVE unused", "vec4(0)"): "s.glsl: the shader did nothing, since no pass that ran writes",
	} {
		var told []string
		r := plainRig(t, glslChain(t, text), bytes8)
		r.program.WarnTo(func(message string) { told = append(told, message) })
		for _, img := range []*picture{ramps(3, 3), ramps(5, 2)} {
			wantSame(t, "the picture", r.run(img), img, 1e-9)
		}
		if len(told) != 1 || !strings.Contains(told[0], want) {
			t.Errorf("told %q, want %q", told, want)
		}
	}
}

func TestHookPassesAreNamedAndCompiledOnce(t *testing.T) {
	var parts []string
	for i := range 17 {
		parts = append(parts,
			hook(fmt.Sprintf("DESC layer %d; HOOK LUMA; BIND HOOKED", i), fmt.Sprintf("HOOKED_texOff(%d)", i)))
	}
	text := glslChain(t, parts...)
	for range 2 {
		plan, err := planOfText(text)
		check(t, err)
		if !slices.ContainsFunc(plan.Steps, func(s compute.Step) bool { return s.Name == "layer 16" }) ||
			len(plan.Resources) > 7 || plan.Warnings() != nil {
			t.Errorf("the plan has the steps %v and %d images", plan.Steps, len(plan.Resources))
		}
		t.Setenv("PATH", "")
	}
}

func TestShadertoyHasYUpAndChannelsThatRepeat(t *testing.T) {
	img, tile := ramps(6, 5), ramps(2, 3)
	text := glslChain(t, `precision highp float; // no main here
void mainImage(out vec4 c, in vec2 p) {
	float buffer = texelFetch(iChannel0, ivec2(p.x, gl_FragCoord.y + 1.0) % ivec2(iResolution), 0).g;
	c += vec4(buffer, texture(iChannel1, p / iChannelResolution[1].xy, 1.0).g,
		p.y / 10.0 + float(iFrame) * iTimeDelta - iTime + iMouse.x, 0);
}`)
	r := plainRig(t, text, bytes8)
	r.inputs["ichannel1"] = conform.Frame(tile, bytes8)
	r.program.SetClock(compute.Clock{Frame: 5, Seconds: .2, Rate: 25})
	wantSame(t, "the result", r.run(img), draw(img.W, img.H, func(_, y int) pixel {
		return pixel{img.At(0, (y+4)%5)[1], tile.At(0, (y+1)%3)[1], (4.5 - float64(y)) / 10, 1}
	}), oneStep)
	_, err := planOfText(text)
	wantError(t, err, "ichannel1")
}
