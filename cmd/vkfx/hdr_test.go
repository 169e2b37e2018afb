package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/imagefile"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/testkit/samples"
)

func writeFloats(t *testing.T, path string, pixel ...float32) {
	t.Helper()
	texel, err := binary.Append(nil, binary.LittleEndian, pixel)
	check(t, err)
	var file bytes.Buffer
	format, _ := imagefile.FormatOf(path)
	frame := compute.NewFrame(compute.Layout{Size: image.Pt(3, 3), Format: compute.RGBA32F})
	copy(codec.Pix(frame), bytes.Repeat(texel, 9))
	_, err = imagefile.Encode(&file, format, codec.Output{Frame: frame})
	check(t, err)
	writeFile(t, path, file.Bytes())
}

func stillAt(t *testing.T, path string) media.Still {
	t.Helper()
	still, err := media.Stills{Warn: func(string) {}}.Read(path)
	check(t, err)
	return still
}

func TestFloatFilesKeepTheirRangeAndAlpha(t *testing.T) {
	inTempDir(t)
	writeFloats(t, "bright.exr", 8, 2, 0.5, 1)
	for _, out := range []string{"a.exr", "a.pfm", "a.hdr"} {
		vkfxApply(t, nil, "-e", "color=2", "bright.exr", out).succeeds(t)
		var got [4]float32
		_, err := binary.Decode(stillAt(t, out).Planes[0].Pix, binary.LittleEndian, &got)
		check(t, err)
		if got != [4]float32{16, 4, 1, 1} {
			t.Errorf("%s holds %v", out, got)
		}
	}

	// An EXR is premultiplied and linear, and a PNG straight and encoded.
	writeFloats(t, "glass.exr", 0.2, 0.2*0.2159, 0, 0.2)
	for _, files := range [][2]string{{"glass.exr", "b.png"}, {"b.png", "b.exr"}, {"b.exr", "c.png"}} {
		vkfxApply(t, nil, files[0], files[1]).succeeds(t)
	}
	for _, name := range []string{"b.png", "c.png"} {
		wantNear(t, name, stillAt(t, name).Planes[0].Pix[:4], []byte{255, 128, 0, 51}, 0)
	}
	if format := stillAt(t, "b.exr").Format; format != compute.RGBA16F {
		t.Errorf("8 bits are saved as %v", format)
	}
}

func TestDepthNeverComesFromColour(t *testing.T) {
	inTempDir(t)
	writeFloats(t, "in.exr", 0.2, 0.4, 0.6, 1)
	writeFile(t, "show.comp", []byte("#include \"vkfx.glsl\"\nlayout(binding = 2) uniform sampler2D depth;\n"+
		"vec4 effect(ivec2 p) { return vec4(pixel(depth, p).rrr, 1); }"))
	show := func(args ...string) result {
		return vkfxApply(t, nil, append(args, "-e", "shader=show.comp", "in.exr", "out.pfm")...)
	}
	show().says(t, 2, "--input depth=")
	show("--input", "depth=in.exr").says(t, 1, "no depth channel", "FILE#")
	show("--input", "depth=in.exr#Q").says(t, 1, "Q")
	show("--layer", "none", "--input", "depth=in.exr#G").says(t, 1, "none")
	show("--input", "depth=in.exr#G", "--depth-scale", "10").succeeds(t)
	if got := stillAt(t, "out.pfm").Planes[0].Pix[:4]; !bytes.Equal(got, []byte{0, 0, 0x80, 0x40}) {
		t.Errorf("the depth is the float %x, want 4", got)
	}
}

func TestARendersOwnDepthRunsAlongASequence(t *testing.T) {
	render := readFile(t, samples.Path(t, "hdr", "v1.7.test.1.exr"))
	inTempDir(t)
	for n := 1001; n <= 1002; n++ {
		writeFile(t, fmt.Sprintf("shot.%d.exr", n), render)
	}
	const chain = "dof=focus=9.5,tonemap"
	vkfxApply(t, nil, "-e", chain, "shot.%04d.exr", "out.%04d.png").succeeds(t)
	vkfxApply(t, nil, "-e", chain, "--input", "depth=shot.1002.exr", "shot.1002.exr", "named.png").succeeds(t)
	vkfxApply(t, nil, "-e", "tonemap", "shot.1002.exr", "sharp.png").succeeds(t)
	got := readFile(t, "out.1002.png")
	if !bytes.Equal(got, readFile(t, "named.png")) || bytes.Equal(got, readFile(t, "sharp.png")) {
		t.Error("the sequence did not use its own Z")
	}
}

func TestEveryRealHDRFileGoesThrough(t *testing.T) {
	in, out := samples.Path(t, "hdr"), t.TempDir()
	if r := vkfxApply(t, nil, "-e", "tonemap=reinhard", in, out); r.status != 0 {
		t.Fatal(r.stderr)
	}
	files, err := os.ReadDir(in)
	check(t, err)
	for _, file := range files {
		got, want := stillAt(t, filepath.Join(out, file.Name())), stillAt(t, filepath.Join(in, file.Name()))
		if got.Layout != want.Layout {
			t.Errorf("%s goes from %+v to %+v", file.Name(), want.Layout, got.Layout)
		}
	}
}

func TestPresetsFromTheCommandLine(t *testing.T) {
	inTempDir(t)
	writeFile(t, "looks/dark.toml", []byte("[[pass]]\neffects = 'lut=half.cube'"))
	writeFile(t, "looks/half.cube", []byte("LUT_1D_SIZE 2\n0 0 0\n.5 .5 .5"))
	raw := []string{"--raw", "rgba", "--size", "1x1", "-", "-"}
	got := vkfxApply(t, []byte{200, 100, 50, 255}, append(raw, "-p", "looks/dark.toml")...).succeeds(t)
	wantNear(t, "the pixel", got, []byte{100, 50, 25, 255}, 0)
	vkfx(t, nil, "graph", "-p", "cinematic").succeeds(t)
	vkfx(t, nil, "graph", "-p", "cinema").says(t, 2, "cinematic")
	vkfx(t, nil, "graph", "-p", "toon", "-e", "edge").succeeds(t)
}

func TestGrainIsTheSameInAShard(t *testing.T) {
	inTempDir(t)
	for n := range 4 {
		writeFloats(t, fmt.Sprintf("in%d.exr", n), 0.5, 0.5, 0.5, 1)
	}
	vkfxApply(t, nil, "-e", "grain=1", "in%d.exr", "whole%d.png").succeeds(t)
	vkfxApply(t, nil, "-e", "grain=1", "--shard", "2/2", "in%d.exr", "part%d.png").succeeds(t)
	last := readFile(t, "whole3.png")
	if !bytes.Equal(last, readFile(t, "part3.png")) || bytes.Equal(last, readFile(t, "whole2.png")) {
		t.Error("grain does not follow the frame's number")
	}
}
