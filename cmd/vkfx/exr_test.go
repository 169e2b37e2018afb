package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/testkit/samples"
)

// withRender adds to withStills f.exr, which has alpha and reaches 4.
func withRender(t *testing.T) {
	t.Helper()
	withStills(t)
	shOnce(t, "oiiotool alpha.png --colorconvert sRGB linear --mulc 4,4,4,1 "+
		"--noise:type=uniform:min=0:max=0.02:nchannels=3 -d float -o f.exr")
}

func TestEveryEXRCodecReadsAsOpenEXRDoes(t *testing.T) {
	withRender(t)
	tolerances := map[string]float64{"dwaa": 0.005, "dwab": 0.005, "pxr24": 0, "b44": 0, "b44a": 0, "piz": 0}
	for i, options := range []string{"-d half", "-d float", "-d half --tile 32 16", "--crop 41x35+3+7 -d half -d A=float"} {
		if testing.Short() && i < 2 {
			continue
		}
		// oiiotool is slow to start, so each run handles every codec.
		encode, decode := "oiiotool f.exr "+options, "oiiotool -d float --scanline --compression none"
		for codec := range tolerances {
			encode += fmt.Sprintf(" --compression %s -o %[1]s.exr", codec)
			decode += fmt.Sprintf(" %s.exr --croptofull -o want-%[1]s.exr", codec)
		}
		sh(t, encode+"; "+decode)
		for codec, relative := range tolerances {
			applyLine(t, codec+".exr out.exr").succeeds(t)
			wantValues(t, codec+" "+options, "out.exr", "want-"+codec+".exr", relative, relative/10)
		}
	}
}

func TestAPartForEachPass(t *testing.T) {
	withRender(t)
	sh(t, `oiiotool f.exr --ch R,G,B -o rgb.exr --mulc 0.5 -o emit.exr --ch Z=G --mulc 9 -o z.exr
oiiotool emit.exr --chnames L.Emit.R,L.Emit.G,L.Emit.B --attrib compression piz \
	rgb.exr --chnames L.Combined.R,L.Combined.G,L.Combined.B z.exr --chnames L.Depth.Z --siappendall -o x.exr
oiiotool rgb.exr --attrib oiio:subimagename beauty \
	emit.exr --crop 40x30+5+6 --attrib oiio:subimagename glow --siappendall -o named.exr
oiiotool emit.exr --crop 40x30+5+6 -o part.exr`)
	for got, want := range map[string]string{
		"x.exr": "rgb.exr", "--layer L.Emit x.exr": "emit.exr", "-e dof=focus=3 x.exr": "-e dof=focus=3 --input depth=z.exr rgb.exr",
		"named.exr": "rgb.exr", "--layer glow named.exr": "part.exr", "-e blend --input overlay=x.exr#L.Emit rgb.exr": "emit.exr",
	} {
		applyLine(t, "--keep-channels=false "+got+" got.exr").succeeds(t)
		applyLine(t, want+" want.exr").succeeds(t)
		wantValues(t, got, "got.exr", "want.exr", 1e-6, 0)
	}
}

func TestLuminanceAndChroma(t *testing.T) {
	withStills(t)
	sh(t, "convert a.png -define exr:color-type=YC -sampling-factor 2x2 x.exr; convert a.png want.exr; grep -q RY x.exr")
	applyLine(t, "x.exr out.exr").succeeds(t)
	wantValues(t, "YC", "out.exr", "want.exr", 0.05, 0.03)
}

func TestEXRAttributes(t *testing.T) {
	withRender(t)
	sh(t, "oiiotool f.exr --attrib:type=float PixelAspectRatio 2 --attrib shot sh010 -o x.exr")
	for flag, kept := range map[string]bool{"": false, "--keep-metadata": true} {
		applyLine(t, flag+" -e gaussian=1,scale=42 x.exr out.exr").succeeds(t)
		info := sh(t, "oiiotool --info -v out.exr")
		if !strings.Contains(info, "PixelAspectRatio: 2\n") || strings.Contains(info, "sh010") != kept {
			t.Errorf("%q gives %s", flag, info)
		}
	}
}

func TestKeepChannels(t *testing.T) {
	withRender(t)
	sh(t, `oiiotool f.exr --ch R,G,B,Z=G,N.x=R -d half -d Z=float -o one.exr
oiiotool f.exr --ch L.Depth.Z=G f.exr --chnames L.Combined.R,L.Combined.G,L.Combined.B,L.Combined.A --siappendall -o two.exr`)
	const darken = "-e color=brightness=0.5 "
	for in, others := range map[string]string{"one.exr": "--ch Z,N.x", "two.exr": "--subimage 0"} {
		applyLine(t, darken+"--bits 32 "+in+" out.exr").succeeds(t)
		applyLine(t, darken+"--bits 32 --keep-channels=false "+in+" want.exr").succeeds(t)
		wantValues(t, in, "out.exr", "want.exr", 0, 0)
		sh(t, "oiiotool out.exr "+others+" "+in+" "+others+" --fail 0 --diff")
		applyLine(t, darken+"--keep-channels "+in+" out.exr").succeeds(t)
		const channels = "oiiotool -a --info -v $f | grep 'channel list'"
		got, want := sh(t, "f=out.exr;"+channels), sh(t, "f="+in+";"+channels)
		if got != want || strings.Contains(sh(t, "f=want.exr;"+channels), "Z") {
			t.Errorf("%s gives %s, want %s", in, got, want)
		}
	}
	applyLine(t, "--keep-channels one.exr out.png").says(t, 2, "--keep-channels")
}

func TestBlendersDWAARenderHasItsDepth(t *testing.T) {
	lossy, lossless := samples.Path(t, "render", "sharp_dwaa.exr"), samples.Path(t, "render", "sharp.exr")
	inTempDir(t)
	got, want := applyToRGBA(t, "-e", "dof=focus=5,tonemap", lossy), applyToRGBA(t, "-e", "dof=focus=5,tonemap", lossless)
	off, sharp := meanDifference(got, want), meanDifference(got, applyToRGBA(t, "-e", "tonemap", lossless))
	if off > 0.5 || sharp < 2*off {
		t.Errorf("it is off by a mean of %g, and by %g from the sharp picture", off, sharp)
	}
}

func TestRadianceKeepsItsPrimariesAndExposure(t *testing.T) {
	inTempDir(t)
	const primaries, pixels = "PRIMARIES=0.708 0.292 0.17 0.797 0.131 0.046 0.3127 0.329\n", "\n-Y 1 +X 1\n\x80\x00\x00\x81"
	writeFile(t, "in.hdr", "#?RADIANCE\nEXPOSURE=4\nEXPOSURE=0\nEXPOSURE= 5e-1\n"+primaries+pixels)
	applyLine(t, "in.hdr out.hdr").succeeds(t)
	if got := string(readFile(t, "out.hdr")); !strings.Contains(got, "EXPOSURE=2\n"+primaries) || !strings.HasSuffix(got, pixels) {
		t.Errorf("the copy is %q", got)
	}
	applyLine(t, "-e tonemap in.hdr out.hdr").succeeds(t)
	if got := string(readFile(t, "out.hdr")); strings.Contains(got, "EXPOSURE") || strings.Contains(got, "PRIMARIES") {
		t.Errorf("the tone-mapped file is %q", got)
	}
	// This is what Rec. 2020's red comes to in Rec. 709.
	applyLine(t, "in.hdr out.pfm").says(t, 0, "warning", "EXPOSURE")
	if red := channelOf(t, "out.pfm", "R")[0]; math.Abs(float64(red)-1.6605) > 0.001 {
		t.Errorf("got the red %g", red)
	}
}

func TestFloatFilesKeepTheirRangeAndAlpha(t *testing.T) {
	inTempDir(t)
	writeFloats(t, "bright.exr", 8, 2, 0.5, 1)
	for _, out := range []string{"a.exr", "a.pfm", "a.hdr"} {
		applyLine(t, "-e color=2 bright.exr "+out).succeeds(t)
		var got [4]float32
		_, err := binary.Decode(stillAt(t, out).Planes[0].Pix, binary.LittleEndian, &got)
		check(t, err)
		wantEqual(t, out, got, [4]float32{16, 4, 1, 1})
	}

	// An EXR is premultiplied and linear, and a PNG straight and encoded.
	writeFloats(t, "glass.exr", 0.2, 0.2*0.2159, 0, 0.2)
	for _, files := range [][2]string{{"glass.exr", "b.png"}, {"b.png", "b.exr"}, {"b.exr", "c.png"}} {
		applyLine(t, files[0]+" "+files[1]).succeeds(t)
	}
	for _, name := range []string{"b.png", "c.png"} {
		wantNear(t, name, stillAt(t, name).Planes[0].Pix[:4], []byte{255, 128, 0, 51}, 0)
	}
	wantEqual(t, "an EXR from 8 bits", stillAt(t, "b.exr").Format, compute.RGBA16F)
}

func TestDepthNeverComesFromColour(t *testing.T) {
	inTempDir(t)
	writeFloats(t, "in.exr", 0.2, 0.4, 0.6, 1)
	writeFile(t, "show.comp", "#include \"vkfx.glsl\"\nlayout(binding = 2) uniform sampler2D depth;\n"+
		"vec4 effect(ivec2 p) { return vec4(pixel(depth, p).rrr, 1); }")
	show := func(args ...string) result {
		return vkfxApply(t, nil, append(args, "-e", "shader=show.comp", "in.exr", "out.pfm")...)
	}
	show().says(t, 2, "--input depth=")
	show("--input", "depth=in.exr").says(t, 1, "no depth channel", "FILE#")
	show("--input", "depth=in.exr#Q").says(t, 1, "Q")
	show("--layer", "none", "--input", "depth=in.exr#G").says(t, 1, "none")
	show("--input", "depth=in.exr#G", "--depth-scale", "10").succeeds(t)
	wantEqual(t, "the depth", channelOf(t, "out.pfm", "R")[0], 4)
}

func TestARendersOwnDepthRunsAlongASequence(t *testing.T) {
	render := readFile(t, samples.Path(t, "hdr", "v1.7.test.1.exr"))
	inTempDir(t)
	for n := 1001; n <= 1002; n++ {
		writeFile(t, fmt.Sprintf("shot.%d.exr", n), render)
	}
	const chain = "dof=focus=9.5,tonemap"
	applyLine(t, "-e "+chain+" shot.%04d.exr out.%04d.png").succeeds(t)
	applyLine(t, "-e "+chain+" --input depth=shot.1002.exr shot.1002.exr named.png").succeeds(t)
	applyLine(t, "-e tonemap shot.1002.exr sharp.png").succeeds(t)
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
		wantEqual(t, file.Name(), got.Layout, want.Layout)
	}
}

func TestMotionComesFromARenderOrAFile(t *testing.T) {
	withRender(t)
	size := strings.TrimSpace(sh(t, "identify -format %wx%h alpha.png"))
	sh(t, "oiiotool --pattern constant:color=9,-5 "+size+" 2 -d float --chnames X,Y -o xy.exr --ch R=X,G=Y,B=0 -o rg.exr -o rg.tif;"+
		"oiiotool f.exr --chnames L.Combined.R,L.Combined.G,L.Combined.B,L.Combined.A --pattern constant:color=9,5,70,70 "+size+
		" 4 --chnames L.Vector.X,L.Vector.Y,L.Vector.Z,L.Vector.W --chappend -o render.exr")
	applyLine(t, "-e vectorblur=2 render.exr want.exr").succeeds(t)
	for _, motion := range []string{"xy.exr", "rg.exr", "rg.tif", "render.exr"} {
		applyLine(t, "-e vectorblur=2 --input motion="+motion+" f.exr got.exr").succeeds(t)
		wantValues(t, motion, "got.exr", "want.exr", 0, 0)
	}
	if meanDifference(applyToRGBA(t, "want.exr"), applyToRGBA(t, "f.exr")) < 1 {
		t.Error("nothing was blurred")
	}
	applyLine(t, "-e taa f.exr got.exr").says(t, 2, "motion")
	applyLine(t, "-e ao render.exr got.exr").says(t, 2, "depth")
}
