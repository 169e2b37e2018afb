package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"testing"
)

// pixelsEXR writes a row of opaque pixels, each three numbers over a unit.
func pixelsEXR(t *testing.T, path string, unit float64, rgb ...float64) {
	t.Helper()
	file := fmt.Appendf(nil, "PF\n%d 1\n-1\n", len(rgb)/3)
	for _, v := range rgb {
		file = binary.LittleEndian.AppendUint32(file, math.Float32bits(float32(v/unit)))
	}
	writeFile(t, "row.pfm", file)
	applyLine(t, "row.pfm "+path).succeeds(t)
}

func greys(levels ...float64) (rgb []float64) {
	for _, v := range levels {
		rgb = append(rgb, v, v, v)
	}
	return rgb
}

// wantRGB checks a file's stored samples, times a unit.
func wantRGB(t *testing.T, what, path string, unit, slack float64, want ...float64) {
	t.Helper()
	got := samplesOf(t, path)
	for i, v := range want {
		if sample := unit * got[i/3*4+i%3]; !near(sample, v, slack) {
			t.Errorf("%s: sample %d is %.5g, want %g", what, i, sample, v)
		}
	}
}

func TestColorWorkedValues(t *testing.T) {
	inTempDir(t)
	nits := greys(1, 26, 100, 203, 400, 1000)
	for _, c := range []struct {
		args     string
		unit     float64
		in, want []float64
	}{
		{"--to sdr", 203, nits, greys(15, 100, 175, 212, 240, 255)},
		{"--to sdr --peak 4000", 203, nits, greys(15, 94, 149, 180, 207, 237)},
		{"-e tonemap=bt2390 --to sdr", 203, nits, greys(15, 100, 175, 212, 240, 255)},
		{"--to sdr --peak 150", 1, []float64{2, 1, 0}, []float64{255, 188, 0}},
		{"--to sdr --primaries bt2020", 203, []float64{600, 250, 50}, []float64{254, 136, 42}},
		{"--transfer hlg", 1, greys(.38, .75, .9), greys(101, 212, 247)},
		{"--transfer pq -e dither=0.001", 1, greys(.5807), greys(212)},
		{"-e tonemap=blender", 1, append(greys(.01, .18, 1, 4), 1, 0, 0, 8, 2, .5),
			append(greys(18.5, 117.6, 196.6, 233), 219, 57, 34, 254, 216, 199)},
	} {
		pixelsEXR(t, "in.exr", c.unit, c.in...)
		applyLine(t, c.args+" in.exr out.png").succeeds(t)
		wantRGB(t, c.args, "out.png", 255, 1, c.want...)
	}
	pixelsEXR(t, "in.exr", 1, .4, .3, .2)
	for primaries, want := range map[string][]float64{
		"p3": {.4225, .2958, .1882}, "bt2020": {.4733, .2884, .1863}, "acescg": {.4788, .2880, .1823}, "aces": {.5909, .2820, .1816},
	} {
		applyLine(t, "--primaries "+primaries+" in.exr named.exr").succeeds(t)
		wantRGB(t, "an EXR in "+primaries, "named.exr", 1, 1e-7, .4, .3, .2)
		applyLine(t, "named.exr out.pfm").succeeds(t)
		wantRGB(t, primaries, "out.pfm", 1, 1e-4, want...)
	}
	pixelsEXR(t, "in.exr", 1, .7, .5, .3)
	applyLine(t, "--transfer hlg in.exr out.exr").succeeds(t)
	wantRGB(t, "HLG", "out.exr", 203, 0.06, 133.1, 53.8, 19.4)
}

func TestSDRGoesToHDRAndBack(t *testing.T) {
	opaque, _ := withStills(t)
	applyLine(t, "--to hdr10 a.png hdr.png").succeeds(t)
	wantNear(t, "a PNG", applyToRGBA(t, "--to", "sdr", "hdr.png"), opaque, 0)
	vkfxApply(t, nil, "--to", "hdr10", "--encoder-args",
		"-pix_fmt yuv444p12le -x265-params lossless=1", "a.png", "hdr.mkv").succeeds(t)
	wantNear(t, "a video", applyToRGBA(t, "--to", "sdr", "hdr.mkv"), opaque, 2)
	savePNG(t, "red.png", filled(255, 0, 0, 255))
	savePNG(t, "white.png", filled(255, 255, 255, 255))
	for args, want := range map[string][3]int{
		"hdr10 red.png": {392, 438, 608}, "hdr10 white.png": {573, 512, 512}, "hlg white.png": {721, 512, 512},
	} {
		samples := applyLine(t, "--raw yuv444p10le --to "+args+" -").succeeds(t)
		for i, code := range want {
			if got := int(binary.LittleEndian.Uint16(samples[i*len(samples)/3:])); max(got-code, code-got) > 1 {
				t.Errorf("%s: plane %d has %d, want %d", args, i, got, code)
			}
		}
	}
	for _, args := range []string{
		"hdr10 a.png out.jpg", "hlg a.png out.exr", "hdr10 --bits 8 a.png out.mp4",
		"hdr10 --raw rgba a.png -", "sdr --peak 50 a.png out.png",
	} {
		applyLine(t, "--to "+args).says(t, 2, "--")
	}
}

// hdr10Tags ends a filter chain, and tags the output in the two ways that versions of ffmpeg heed.
const hdr10Tags = "setparams=range=tv:color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc " +
	"-color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc "

// sideData is what ffprobe says of a file's stream and its first frame.
func sideData(t *testing.T, path string) string {
	t.Helper()
	return string(runTool(t, "ffprobe", "-show_streams", "-show_frames", "-read_intervals", "%+#1", path))
}

func TestHDRVideoKeepsOrChangesItsTags(t *testing.T) {
	withVideo(t, "-f lavfi -i nullsrc=64x64:d=0.12,format=yuv420p10le,geq=lum=573:cb=512:cr=512,"+hdr10Tags+
		"-c:v libx265 -x265-params log-level=error:max-cll=4000,400:"+
		"master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(50000000,50) in.mp4")
	const pq = "pix_fmt=yuv420p10le color_transfer=smpte2084 color_primaries=bt2020 color_space=bt2020nc"
	for _, out := range []string{"out.mp4", "out.webm", "out.ts"} {
		applyToClip(t, "--linear -e gaussian=1 in.mp4 "+out).want(t, "v", pq)
		wantText(t, out, sideData(t, out), "max_content=4000", "max_luminance=5000")
		wantNear(t, out, centres(applyToRGBA(t, "--to", "sdr", out), 64, 64)[:4], []byte{180, 180, 180, 255}, 1)
	}
	applyLine(t, "in.mp4 out.y4m").says(t, 0, "mastering display")
	for _, args := range []string{"--to sdr", "-e tonemap=bt2390"} {
		out := applyToClip(t, args+" in.mp4 out.mp4")
		out.want(t, "v", "pix_fmt=yuv420p color_transfer=bt709 color_primaries=bt709 color_space=bt709")
		wantNear(t, args, centres(decodeRGBA(t, "out.mp4"), 64, 64)[:4], []byte{180, 180, 180, 255}, 1)
		if strings.Contains(sideData(t, "out.mp4"), "max_luminance") {
			t.Errorf("%s keeps HDR's metadata", args)
		}
	}
	applyToClip(t, "--to hlg in.mp4 out.mp4").want(t, "v", "pix_fmt=yuv420p10le color_transfer=arib-std-b67 "+
		"color_primaries=bt2020 color_space=bt2020nc")

	// White, as an overlay or as a parameter, is 203 nits, and after a curve it is SDR's.
	savePNG(t, "white.png", filled(255, 255, 255, 255))
	for chain, want := range map[string]byte{
		"blend --input overlay=white.png": 180, "edge=only=1": 180,
		"tonemap,blend --input overlay=white.png": 255, "tonemap,edge=only=1": 255,
	} {
		applyLine(t, "-e "+chain+" in.mp4 %d.png").succeeds(t)
		wantNear(t, chain, applyToRGBA(t, "1.png")[:3], []byte{want, want, want}, 1)
	}
}

// withChunks adds chunks, each a name and its data, to a PNG.
func withChunks(file []byte, chunks ...string) []byte {
	const afterHeader = 33
	be := binary.BigEndian
	for _, chunk := range chunks {
		whole := append(be.AppendUint32(nil, uint32(len(chunk)-4)), chunk...)
		file = slices.Insert(file, afterHeader, be.AppendUint32(whole, crc32.ChecksumIEEE([]byte(chunk)))...)
	}
	return file
}

func TestPNGColorChunks(t *testing.T) {
	inTempDir(t)
	with := func(grey byte, chunks ...string) {
		writeFile(t, "in.png", withChunks(encodePNG(t, filled(grey, grey, grey, 255)), chunks...))
	}
	const linear, gamma18, nearSRGB = "gAMA\x00\x01\x86\xa0", "gAMA\x00\x00\xd9\x04", "gAMA\x00\x00\xb1\x8f"
	for _, c := range []struct {
		chunks       []string
		stored, want byte
		kept         bool
	}{
		{[]string{linear}, 128, 188, true}, {[]string{gamma18}, 128, 146, true}, {[]string{nearSRGB}, 128, 128, false},
		{[]string{linear, "sRGB\x00"}, 128, 128, false}, {[]string{"cICP\x09\x10\x00\x01", linear}, 148, 212, true},
		{[]string{"cICP\x09\x12\x00\x00"}, 180, 212, true}, {[]string{"cICP\x01\x0d\x00\x00"}, 250, 255, true},
	} {
		with(c.stored, c.chunks...)
		applyLine(t, "in.png out.bmp").succeeds(t)
		wantNear(t, fmt.Sprintf("%q", c.chunks), applyToRGBA(t, "out.bmp")[:1], []byte{c.want}, 1)
		applyLine(t, "in.png out.png").succeeds(t)
		if got := loadRGBA(t, "out.png")[0]; got != c.stored || bytes.Contains(readFile(t, "out.png"), []byte(c.chunks[0])) != c.kept {
			t.Errorf("%q: a copy has %d, or the wrong chunks", c.chunks, got)
		}
	}
	with(0, "cICP\x01\x63\x00\x01")
	applyLine(t, "in.png out.png").says(t, 0, "unknown code 99")
}

func TestGlowGetsCoverageInStraightFiles(t *testing.T) {
	inTempDir(t)
	writeFloats(t, "glow.exr", .2, .1, .05, 0)
	for out, want := range map[string][]byte{
		"out.png": {255, 188, 137, 124}, "out.tif": {255, 188, 137, 124}, "out.jpg": {255, 222, 198, 255},
	} {
		runShell(t, "$VKFX apply glow.exr "+out)
		wantNear(t, out, applyToRGBA(t, out)[:4], want, 2)
	}
}

func TestJPEGHeedsWhatAlphaMeans(t *testing.T) {
	inTempDir(t)
	for alpha, want := range map[string]byte{"straight": 177, "premultiplied": 227, "data": 100} {
		r := vkfxApply(t, []byte{100, 100, 100, 128}, "--alpha", alpha, "--raw", "rgba", "--size", "1x1", "-", "out.jpg")
		if r.status != 0 || (r.stderr == "") != (alpha == "data") {
			t.Errorf("%s: %+v", alpha, r)
		}
		wantNear(t, alpha, stillAt(t, "out.jpg").Planes[0].Pix, []byte{want, want, want, 255}, 1)
	}
}
