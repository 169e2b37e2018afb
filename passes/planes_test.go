package passes_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

var (
	master = compute.Layout{Size: image.Pt(64, 48), Format: compute.YUV422, YUV: compute.YUV{Bits: 10}}
	nv12   = compute.Layout{Size: image.Pt(64, 48), Format: compute.NV12}

	allOptions = []compute.Options{{Tuning: compute.CPU}, {Tuning: compute.GPU}, {NoOptimize: true}}
)

func randomVideo(l compute.Layout) compute.Frame {
	return conform.Samples(l, rand.New(rand.NewPCG(2, 3)))
}

// videoOf fills a frame with codes, where x counts the samples in a plane's row.
func videoOf(l compute.Layout, code func(plane, x, y int) int) compute.Frame {
	f := compute.NewFrame(l)
	eachSample(f, func(plane, x, y int, sample []byte) {
		copy(sample, binary.LittleEndian.AppendUint16(nil, uint16(code(plane, x, y))))
	})
	return f
}

func eachSample(f compute.Frame, visit func(plane, x, y int, sample []byte)) {
	width := (max(f.YUV.Bits, 8) + 7) / 8
	for n, p := range f.Planes {
		for at := 0; at < len(p.Pix); at += width {
			visit(n, at%p.Stride/width, at/p.Stride, p.Pix[at:at+width])
		}
	}
}

func codeAt(f compute.Frame, plane, x, y int) int {
	row := f.Planes[plane].Pix[y*f.Planes[plane].Stride:]
	if f.YUV.Bits > 8 {
		return int(binary.LittleEndian.Uint16(row[2*x:]))
	}
	return int(row[x])
}

func sameCodes(a, b compute.Frame) bool {
	return slices.EqualFunc(a.Planes[:], b.Planes[:], func(a, b compute.Plane) bool { return bytes.Equal(a.Pix, b.Pix) })
}

func TestSamplesAwayFromAChangeAreExact(t *testing.T) {
	src := randomVideo(master)
	for _, text := range []string{
		"blend=at=2/2", "blend=at=3/1:opacity=0.5,blend=at=0/0", "hue=90,within=rect=2/2/8/8", "gaussian=3,within=rect=2/2/8/8",
		"bloom,within=rect=0/0/4/4,edge,within=rect=5/5/4/4:feather=0.02", "flip,sharpen,within=rect=54/2/8/8,flip", "grain=0.5,within",
	} {
		for _, o := range allOptions {
			r := newRig(t, text, master, o).with(passes.MaskInput, spot(64, 48, inRect(2, 2, 10, 10), 1))
			r.inputs["overlay"] = conform.Frame(flat(8, 8, pixel{1, 0, 0, 0.9}), bytes8)
			got, near, far := r.convert(src, compute.Frames{}), 0, 0
			eachSample(got, func(plane, x, y int, _ []byte) {
				switch {
				case codeAt(got, plane, x, y) == codeAt(src, plane, x, y):
				case x<<min(plane, 1) < 13 && y < 11:
					near++
				default:
					far++
				}
			})
			if near < 32 || far > 0 {
				t.Errorf("%s, %+v: %d samples change in the corner, and %d elsewhere", text, o, near, far)
			}
		}
	}
}

func TestMovesLoseNothingInAnyFormat(t *testing.T) {
	const text = "flip,rotate=180,pad=72:height=64:color=red,crop=4/8/64/48,flip=vertical"
	for _, o := range allOptions {
		r := newRig(t, text, master, o)
		for _, l := range conform.Videos {
			l.Size = master.Size
			if src := randomVideo(l); !sameCodes(r.convert(src, compute.Frames{}), src) {
				t.Errorf("%v, %+v, %+v: samples change", l.Format, l.YUV, o)
			}
		}
	}
}

func TestDepthAndInterleavingChangeExactly(t *testing.T) {
	src, planar := randomVideo(nv12), compute.Layout{Format: compute.YUV420, YUV: compute.YUV{Bits: 10}}
	r := plainRig(t, "copy", nv12)
	wide := r.convert(src, compute.Frames{compute.Color: {Layout: planar}})
	want := videoOf(wide.Layout, func(plane, x, y int) int {
		if plane > 0 {
			return 4 * codeAt(src, 1, 2*x+plane-1, y)
		}
		return 4 * codeAt(src, 0, x, y)
	})
	if !sameCodes(wide, want) || !sameCodes(r.convert(wide, compute.Frames{compute.Color: {Layout: nv12}}), src) {
		t.Error("NV12 does not go to 10-bit planes and back exactly")
	}
}

func TestHeadroomAndFootroomSurvive(t *testing.T) {
	src := videoOf(master, func(plane, x, _ int) int { return [][2]int{{30, 1000}, {1000, 1000}, {30, 30}}[plane][x/32] })
	delivery := master
	delivery.Size, delivery.Format = image.Point{}, compute.YUV420
	for _, text := range []string{"scale=40", "scale=100:filter=lanczos", "scale=8:filter=bilinear", "gaussian=2", "boxblur=3",
		"motionblur", "crop=1/1/60/40", "copy"} {
		for _, dst := range []compute.Frames{{}, {compute.Color: {Layout: delivery}}} {
			got := plainRig(t, text, master).convert(src, dst)
			codes := []int{codeAt(got, 0, 0, 1), codeAt(got, 0, got.Size.X-1, 1), codeAt(got, 1, 1, 1), codeAt(got, 2, 1, 1)}
			if !slices.Equal(codes, []int{30, 1000, 1000, 30}) {
				t.Errorf("%s to %v gives %v", text, got.Format, codes)
			}
		}
	}
}

func TestAnRGBOutputLosesNoChromaToThePlanes(t *testing.T) {
	src, rgb := randomVideo(nv12), compute.Layout{Format: compute.RGBA32F, Transfer: compute.SRGB}
	asRGB := func(text string, src compute.Frame) compute.Frame {
		r := plainRig(t, text, nv12)
		r.inputs["overlay"] = conform.Frame(columnsOfRedAndBlue(), bytes8)
		return r.convert(src, compute.Frames{compute.Color: {Layout: rgb}})
	}
	for _, text := range []string{"scale=20:filter=bilinear", "blend=at=1/1,gaussian=0.3"} {
		wantSame(t, text, conform.Image(asRGB(text, src)), conform.Image(asRGB(text, asRGB("copy", src))), 1.0/255)
	}
}

func columnsOfRedAndBlue() *picture {
	return twoTone(8, 8, func(x, _ int) bool { return x%2 == 0 }, pixel{1, 0, 0, 1}, pixel{0, 0, 1, 1})
}

func TestNegativeLightSurvivesMovesAndBlurs(t *testing.T) {
	want := pixel{-0.1, 0.25, 2, 1}
	for _, text := range []string{
		"scale=9", "scale=40:filter=lanczos", "scale=9:filter=bilinear", "scale=9:filter=nearest", "gaussian=2", "gaussian=12",
		"boxblur=20", "spreadblur", "pyramidblur", "motionblur", "flip,gaussian,crop=2/2/9/9", "rotate=5,crop=8/8/6/6",
		"color=2,within=rect=-9/-9/1/1", "blend=at=99/99",
	} {
		for _, l := range []compute.Layout{floats, {Format: compute.RGBA16F}} {
			r := plainRig(t, text, l)
			r.inputs["overlay"] = conform.Frame(flat(2, 2, grey(1)), bytes8)
			wantFlat(t, fmt.Sprint(text, " on ", l.Format), r.run(flat(24, 20, want)), want, 0.003)
		}
	}
	wantFlat(t, "NaN", apply(t, "gaussian", floats, flat(4, 4, pixel{math.NaN(), math.Inf(-1), -1, 1})), pixel{0, 0, -1, 1}, 1e-6)
	wantFlat(t, "a later effect", apply(t, "gaussian,color=2", floats, flat(4, 4, want)), pixel{0, 0.5, 4, 1}, 1e-5)
}

func TestNeutralEffectsAreExactWithoutOptimizing(t *testing.T) {
	want, video := pixel{-0.5, 0.25, 2, 1}, randomVideo(master)
	for _, text := range []string{"gaussian=0", "vignette=0", "color", "dither=0", "hue=0", "bloom=intensity=0", "scale=64"} {
		for _, o := range allOptions {
			r := newRig(t, text, floats, o)
			wantFlat(t, fmt.Sprintf("%s, %+v", text, o), r.run(flat(64, 4, want)), want, 0)
			if !sameCodes(r.convert(video, compute.Frames{}), video) {
				t.Errorf("%s, %+v: a video's samples change", text, o)
			}
		}
	}
	wantFlat(t, "dither", newRig(t, "dither", floats, compute.Options{NoOptimize: true}).run(flat(4, 4, want)), want, 0)
}

// Each field is flat, so the order of fields says which must be the earlier, darker one.
func TestFieldsStayApartAndInOrder(t *testing.T) {
	for _, l := range []compute.Layout{nv12, master} {
		l.YUV.Fields = compute.TopFirst
		unit := 1 << max(l.YUV.Bits-8, 0)
		src := videoOf(l, func(plane, _, y int) int { return unit * [][2]int{{80, 160}, {120, 136}, {120, 136}}[plane][y%2] })
		for text, want := range map[string]compute.Fields{
			"flip": compute.TopFirst, "flip=vertical": compute.BottomFirst, "rotate=180": compute.BottomFirst,
			"crop=0/1/64/40": compute.BottomFirst, "crop=0/2/64/40": compute.TopFirst, "crop=0/0/64/46,flip=vertical": compute.BottomFirst,
			"pad=height=54": compute.BottomFirst, "color=1.001,flip=vertical": compute.BottomFirst,
			"crop=0/1/64/40@1..0/8/64/40@9": compute.TopFirst, "scale=40:height=28": compute.TopFirst,
			"scale=90:height=100:filter=bilinear": compute.TopFirst, "scale=12:height=12:filter=nearest": compute.TopFirst,
			"color=1.001,scale=40:height=28": compute.TopFirst, "color=1.001,scale=40:height=28:filter=bilinear": compute.TopFirst,
			"flip=vertical,scale=80:height=20:fit=cover": compute.BottomFirst,
		} {
			got := plainRig(t, text, l).convert(src, compute.Frames{compute.Color: {Layout: l}})
			early := int(want - compute.TopFirst)
			codes := []int{codeAt(got, 0, 4, 8+early), codeAt(got, 0, 4, 9-early), codeAt(got, 1, 4, 4+early), codeAt(got, 1, 4, 5-early)}
			right := slices.EqualFunc(codes, []int{80, 160, 120, 136}, func(code, want int) bool {
				return near(float64(code), float64(unit*want), 1)
			})
			if got.YUV.Fields != want || !right {
				t.Errorf("%s on %v: the order is %d and the fields hold %v; want the order %d", text, l.Format, got.YUV.Fields, codes, want)
			}
		}
	}
}

func TestASlowZoomIsSteady(t *testing.T) {
	const x, y, frames = 150.0, 80.0, 45
	light := func(i, j int) float64 {
		return math.Exp(-(math.Pow(float64(i)+0.5-x, 2) + math.Pow(float64(j)+0.5-y, 2)) / 50)
	}
	l := compute.Layout{Size: image.Pt(320, 180), Format: compute.YUV420, YUV: compute.YUV{Bits: 10, FullRange: true}}
	src := videoOf(l, func(plane, i, j int) int { return [3]int{int(1000 * light(i, j)), 512, 512}[plane] })
	for _, between := range []string{"", "color=0.9,", "flip,flip,"} {
		r := plainRig(t, "crop=0/0/320/180@1..80/45/160/90@136,"+between+"scale=320", l)
		for n := range frames {
			got, total, centre := r.convert(src, compute.Frames{}), 0.0, [2]float64{}
			eachSample(got, func(plane, i, j int, _ []byte) {
				if code := float64(codeAt(got, plane, i, j)); plane == 0 {
					total, centre = total+code, [2]float64{centre[0] + code*(float64(i)+0.5), centre[1] + code*(float64(j)+0.5)}
				}
			})
			progress := float64(n) / 135
			zoom := 1 / (1 - progress/2)
			off := math.Hypot(centre[0]/total-(x-80*progress)*zoom, centre[1]/total-(y-45*progress)*zoom)
			if off > 0.02 || got.Size != l.Size {
				t.Fatalf("%q, frame %d of %v: the spot is %.3f pixels off", between, n, got.Size, off)
			}
		}
	}
}

func TestAMaskFollowsAZoomAndACover(t *testing.T) {
	img := spot(80, 40, inRect(30, 12, 50, 28), 1)
	for _, move := range []string{
		"scale=60:height=60:fit=cover:filter=bilinear", "crop=0/0/80/40@0..21/11/41/21@2,scale=80:filter=bilinear",
	} {
		want := apply(t, move, floats, img)
		r := plainRig(t, "color=contrast=0,"+move+",color=2,within", floats).with(passes.MaskInput, img)
		got := r.run(flat(80, 40, grey(0)))
		wantSame(t, move, got, want, 0.01)
	}
}

func TestAResizeKeepsItsIntermediatesSmall(t *testing.T) {
	for text, size := range map[string]image.Point{
		"scale=1080:height=1920:fit=cover": {2000, 200}, "scale=1920:height=108:fit=cover": {200, 2000},
		"scale=16384:height=1": {1, 16384}, "scale=1:height=16384": {16384, 1},
	} {
		for _, l := range []compute.Layout{bytes8, nv12} {
			l.Size = size
			plan, err := planview.Suppose(parse(t, text).Build, l, compute.Options{})
			check(t, err)
			out := plan.Layouts(compute.Output)[compute.Color].Size
			for _, r := range plan.Resources {
				if r.Role == compute.Transient && r.Size.X*r.Size.Y > out.X*out.Y {
					t.Errorf("%s on %v has an intermediate of %v", text, l.Format, r.Size)
				}
			}
			// The oracle of RGB crops a whole resized picture.
			if onPlanes := l.Format == compute.NV12; onPlanes || size.X*size.Y == 16384 {
				try(t, conform.Trial{Effect: text, Layout: l, OnPlanes: onPlanes})
			}
		}
	}
}

func TestATrailOutlivesAChangeBetweenPlanesAndRGB(t *testing.T) {
	for _, l := range []compute.Layout{nv12, {Size: nv12.Size, Format: compute.RGB8}} {
		r := plainRig(t, "color=saturation=1@1..0.5@2..1@3,motionblur=0.5", l)
		for n, want := range []int{200, 120, 80, 60} {
			level := []int{200, 40, 40, 40}[n]
			src := videoOf(l, func(plane, _, _ int) int { return []int{level, 128}[plane] })
			if got := codeAt(r.convert(src, compute.Frames{}), 0, 5, 5); got != want {
				t.Errorf("%v, frame %d: got %d, want %d", l.Format, n+1, got, want)
			}
		}
	}
}

func TestATrailOfIntegersEnds(t *testing.T) {
	r := plainRig(t, "motionblur=0.99,color=16,color=16", bytes8)
	got := r.run(flat(3, 3, grey(1)))
	for range 1200 {
		got = r.run(flat(3, 3, grey(0)))
	}
	wantFlat(t, "the trail", got, grey(0), 0)
}

func TestAnimatedVideoAllocatesNothing(t *testing.T) {
	gputest.SkipUnderRace(t)
	const text = "crop=0/0/32/24@1..31/23/32/24@60,scale=64:height=48,gaussian=1@1..2@60,hue=9," +
		"within=rect=1/1/9/9@1..30/9/9/9@60,motionblur,blend=at=0/0@1..40/9@60"
	r, dst, src := plainRig(t, text, nv12), compute.Frames{}, randomVideo(nv12)
	r.inputs["overlay"] = conform.Frame(flat(8, 8, grey(1)), bytes8)
	for range 12 {
		r.convert(src, dst)
	}
	if made := testing.AllocsPerRun(40, func() { _ = r.program.Run(t.Context(), dst, r.inputs) }); made > 0 {
		t.Errorf("a frame makes %g allocations", made)
	}
}

func TestAShaderCanTakePlanes(t *testing.T) {
	path := write(t, t.TempDir(), "shift.comp", `#define VKFX_PLANES
#include "vkfx.glsl"
layout(push_constant) uniform Parameters { int plane; };
vec4 effect(ivec2 p) { return plane > 0 ? pixel(p) : pixel(p + ivec2(1, 0)); }
`)
	for _, l := range []compute.Layout{nv12, master} {
		src := randomVideo(l)
		want := videoOf(l, func(plane, x, y int) int { return codeAt(src, plane, []int{min(x+1, 63), x, x}[plane], y) })
		if !sameCodes(plainRig(t, "shader="+path, l).convert(src, compute.Frames{}), want) {
			t.Errorf("%v: luma should move, and chroma stay", l.Format)
		}
	}
	wantColumns(t, "RGB", apply(t, "shader="+path, bytes8, columns(0, 0.2, 0.4)), 1, 0, 0.2, 0.4, 0.4)
}
