package passes_test

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/passes"
)

// directives are separated by semicolons.
func directives(text string) string { return "//!" + strings.ReplaceAll(text, "; ", "\n//!") + "\n" }

func inHex[T float32 | uint32](values ...T) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return hex.EncodeToString(data) + "\n"
}

func codes(r, g, b float64) pixel { return pixel{r / 255, g / 255, b / 255, 1} }

// counting counts frames from 7, and the pixels of each. Only its last pass leads to the picture.
var counting = directives("BUFFER A; VAR uint pixels; VAR uint seen[2]; STORAGE") +
	directives("BUFFER B; VAR uint frames; STORAGE") + inHex[uint32](7) +
	directives("HOOK OUTPUT; BIND A; BIND B; SAVE none; WIDTH 1; HEIGHT 1; COMPUTE 1 1") +
	"void hook() { seen[1] = pixels; pixels = 0u; frames++; }\n" +
	hook("HOOK OUTPUT; BIND A; BIND none; SAVE unread", "vec4(atomicAdd(pixels, 1u + uint(none_texOff(0).r)))") +
	hook("HOOK OUTPUT; BIND B; BIND A", "vec4(frames, pixels, seen[1], 0) / 255.0")

func TestAHooksBuffersLastUntilAReset(t *testing.T) {
	text := glslChain(t, counting)
	for _, o := range []compute.Options{{}, {NoOptimize: true}} {
		r := newRig(t, text, bytes8, o)
		for range 2 {
			wantFlat(t, "the first frame", r.run(ramps(19, 3)), codes(8, 57, 0), 1e-9)
			wantFlat(t, "the second", r.run(ramps(19, 3)), codes(9, 57, 57), 1e-9)
			wantFlat(t, "at another size", r.run(ramps(5, 9)), codes(10, 45, 57), 1e-9)
			r.program.Reset()
		}
	}
	if got := parse(t, text).PreRoll().Frames; got != passes.WholeRun {
		t.Errorf("the lead-in is %d", got)
	}
}

func TestAHookWithStorageCoversItsOwnSize(t *testing.T) {
	text := glslChain(t, directives("BUFFER A; VAR uint pixels; VAR int width; STORAGE"),
		directives("HOOK MAIN; BIND A; SAVE none; WIDTH 9; COMPUTE 8 8"), "void hook() { width = imageSize(out_image).x; }\n",
		hook("HOOK MAIN; BIND A", "vec4(dFdx(gl_FragCoord.x) + float(atomicAdd(pixels, 1u)) * 1e-9)"),
		hook("HOOK OUTPUT; BIND HOOKED; BIND A", "vec4(pixels, width, HOOKED_texOff(0).r, 0) / 255.0"))
	wantFlat(t, "the result", apply(t, text+",crop=0/0/3/3", bytes8, ramps(18, 6)), codes(108, 9, 1), 1e-9)
}

func TestEachUseOfAHookHasItsOwnStorage(t *testing.T) {
	text := glslChain(t, directives("BUFFER A; VAR float sum; STORAGE"),
		directives(onMain+"; BIND A; COMPUTE 1 1"), "void hook() { sum += HOOKED_texOff(0).r; }\n",
		hook("HOOK MAIN; BIND A", "vec4(sum)"))
	r := plainRig(t, text+","+text, bytes8)
	for _, want := range []float64{10, 30, 60} {
		wantFlat(t, "the sum of sums", r.run(flat(1, 1, codes(10, 0, 0))), codes(want, want, want), 1e-9)
	}
}

func TestAHookReadsBuffersOfConstants(t *testing.T) {
	text := glslChain(t, directives("BUFFER first; VAR uint a"), inHex[uint32](0x7f800001),
		directives("BUFFER second; VAR float b[2]; VAR mat2 m"), inHex[float32](0, 0, 0, 0, 20, 0, 0, 0, 0, 0, 0, 0, 30, 0, 0, 0),
		hook("HOOK MAIN; BIND second; BIND first", "vec4(a - 0x7f800000u, b[1], m[1][0], 0) / 255.0"))
	wantFlat(t, "the result", apply(t, text, bytes8, ramps(2, 2)), codes(1, 20, 30), 1e-9)
	if got := parse(t, text).PreRoll().Frames; got != 0 {
		t.Errorf("the lead-in is %d", got)
	}
}

func TestAStorageTextureHoldsTheLastFrame(t *testing.T) {
	text := glslChain(t, directives("TEXTURE last; SIZE 4 3; FORMAT rgba8; STORAGE"),
		directives(onMain+"; BIND last; COMPUTE 8 8"), `void hook() {
	ivec2 p = ivec2(gl_GlobalInvocationID);
	imageStore(out_image, p, imageLoad(last, p));
	imageStore(last, p, HOOKED_texOff(0));
}`)
	r, img := plainRig(t, text, bytes8), ramps(6, 5)
	wantFlat(t, "at first", r.run(img), grey(0), 0)
	wantSame(t, "then", r.run(flat(6, 5, grey(1))), draw(6, 5, func(x, y int) pixel {
		if x >= 4 || y >= 3 {
			return grey(0)
		}
		return img.At(x, y)
	}), 1e-9)
}

func TestAStorageTextureStartsWithItsDataInEveryFormat(t *testing.T) {
	floats := inHex[float32](0, 0, 0, .25, .5, .125)
	for format, data := range map[string]string{
		"rgb8": "000000408020\n", "rgb16": "000000000000004000800020\n", "rgb16hf": "000000000000003400380030\n",
		"rgb16f": floats, "rgb32f": floats,
	} {
		r := plainRig(t, glslChain(t, directives("TEXTURE t; SIZE 1 2; STORAGE; FORMAT "+format), data,
			directives("HOOK MAIN; BIND t"), `vec4 hook() {
	vec4 c = imageLoad(t, imageSize(t) - 1);
	imageStore(t, ivec2(0, 1), c.gbra / 2.0);
	return c * c.a;
}`), bytes8)
		wantFlat(t, format, r.run(ramps(1, 1)), codes(64, 128, 32), oneStep)
		wantFlat(t, format, r.run(ramps(1, 1)), codes(64, 16, 32), oneStep)
	}
}

func TestAHookIsSuppliedWithTheVideosMetadata(t *testing.T) {
	var params string
	for name, kind := range map[string]string{"min_luma": "float", "max_luma": "float", "max_cll": "CONSTANT int",
		"max_fall": "uint", "scene_avg": "float", "chroma_offset_x": "float", "chroma_offset_y": "float"} {
		params += directives("PARAM "+name+"; TYPE "+kind) + "77\n"
	}
	const all = "float[](min_luma, max_luma, max_cll, max_fall, scene_avg, chroma_offset_x, chroma_offset_y)"
	stated := compute.Nits{Peak: 900, MasteringMin: .5, MasteringMax: 4000, MaxCLL: 900, MaxFALL: 300}
	for _, c := range []struct {
		compute.Layout
		before, settings, want string
	}{
		{compute.Layout{Transfer: compute.PQ, Nits: stated}, "", "", ".5, 4000, 900, 300, 0, 0, 0"},
		{compute.Layout{Transfer: compute.PQ, Nits: stated}, "", ":max_cll=5:scene_avg=6", ".5, 4000, 5, 300, 6, 0, 0"},
		{compute.Layout{Transfer: compute.PQ, Nits: stated}, "tonemap,", "", "0, 0, 0, 0, 0, 0, 0"},
		{compute.Layout{Transfer: compute.PQ}, "", "", "1e-6, 10000, 0, 0, 0, 0, 0"},
		{compute.Layout{Transfer: compute.HLG}, "", "", "1e-6, 1000, 0, 0, 0, 0, 0"},
		{compute.Layout{Format: compute.YUV420, YUV: compute.YUV{Siting: compute.Left}}, "", "", "0, 0, 0, 0, 0, -.5, 0"},
	} {
		text := glslChain(t, params, hook("HOOK OUTPUT", fmt.Sprintf("vec4(%s == float[](%s))", all, c.want)))
		c.Size = image.Pt(2, 2)
		dst := compute.Frames{compute.Color: compute.NewFrame(compute.Layout{Size: c.Size})}
		got := conform.Image(plainRig(t, c.before+text+c.settings, c.Layout).convert(compute.NewFrame(c.Layout), dst))
		if got.At(0, 0)[0] < .9 {
			t.Errorf("%s%s on %+v was not given %s", c.before, c.settings, c.Layout, c.want)
		}
	}
}

func TestOneHookFileLeavesTheNextItsNumbersUnclamped(t *testing.T) {
	down := glslChain(t, hook(onMain, "HOOKED_texOff(0) - 1.0"))
	up := glslChain(t, hook(onMain, "HOOKED_texOff(0) + HOOKED_texOff(0).a"))
	img := ramps(5, 3)
	wantSame(t, "the result", apply(t, down+","+up, bytes8, img), img, 1e-9)
	wantFlat(t, "with alpha", apply(t, down+","+up, bytes8, flat(2, 2, pixel{.2, .4, .6, .4})), pixel{.2, .4, .6, .4}, 1e-9)
	wantDispatches(t, down+","+up, small, 3)
	wantFlat(t, "with an effect between", apply(t, down+",color=0.5,"+up, bytes8, img), grey(1), 1e-9)
}
