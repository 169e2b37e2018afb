package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/samples"
)

// withRender adds to withStills f.exr, which has alpha and reaches 4.
func withRender(t *testing.T) {
	t.Helper()
	withStills(t)
	sh(t, "oiiotool alpha.png --colorconvert sRGB linear --mulc 4,4,4,1 "+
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
	writeFile(t, "in.hdr", []byte("#?RADIANCE\nEXPOSURE=4\nEXPOSURE=0\nEXPOSURE= 5e-1\n"+primaries+pixels))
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
