package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/samples"
)

// masterPicture is two frames of the least size that DNxHR has.
const masterPicture = "-f lavfi -i testsrc2=256x128:d=0.08,format=yuv444p "

func TestAMasterKeepsItsCodec(t *testing.T) {
	inTempDir(t)
	for i, c := range []struct {
		args, in, out string
		exact         bool
	}{
		{"-c:v prores_ks -profile:v hq -pix_fmt yuv422p10le", "mov", "mov", false},
		{"-c:v dnxhd -profile:v dnxhr_hqx -pix_fmt yuv422p10le", "mxf", "mxf", false},
		{"-c:v ffv1 -pix_fmt gbrp10le", "mkv", "mkv", true},
		{"-c:v libx265 -pix_fmt yuv420p -x265-params lossless=1:log-level=error", "mkv", "mov", true},
		{"-c:v prores_ks -profile:v lt -pix_fmt yuv422p10le -vf setfield=tff -flags +ildct", "mov", "mkv", false},
		// The rest are for the full run.
		{"-c:v rawvideo -pix_fmt rgb24", "mov", "mov", true},
		{"-c:v mpeg2video -pix_fmt yuv422p", "mov", "mov", false},
		{"-c:v vc2 -pix_fmt yuv422p10le", "mov", "mov", false},
		{"-c:v prores_ks -profile:v 4444xq", "mov", "mxf", false},
		{"-c:v dnxhd -profile:v dnxhr_444 -pix_fmt yuv444p10le", "mov", "mov", false},
		{"-c:v dnxhd -s 1280x720 -b:v 90M -pix_fmt yuv422p", "mov", "mxf", false},
		{"-c:v dnxhd -s 1920x1080 -b:v 120M -pix_fmt yuv422p -vf setfield=tff -flags +ildct", "mxf", "mxf", false},
		{"-c:v mpeg2video -pix_fmt yuv422p", "mxf", "mxf", false},
		{"-c:v libx264 -pix_fmt yuv422p10le -g 1", "mxf", "mxf", false},
		{"-c:v dvvideo -s 720x576 -pix_fmt yuv420p", "avi", "avi", false},
		{"-c:v cfhd -pix_fmt yuv422p10le", "mov", "mov", false},
		{"-c:v mjpeg -pix_fmt yuvj422p", "avi", "mov", false},
		{"-c:v hap -format hap_q", "mov", "mov", false},
		{"-c:v ffv1 -pix_fmt yuv444p16le", "nut", "avi", true},
		{"-c:v ffv1 -pix_fmt gray12le", "mkv", "nut", true},
		{"-c:v utvideo -pix_fmt gbrp", "avi", "mkv", true},
		{"-c:v huffyuv -pix_fmt yuv422p", "avi", "avi", true},
		{"-c:v v210", "mov", "mov", true},
		{"-c:v rawvideo -pix_fmt uyvy422", "mov", "mov", true},
		{"-c:v qtrle -pix_fmt argb", "mov", "mov", true},
		{"-c:v png -pix_fmt rgb48be", "mov", "mov", true},
		{"-c:v libx264 -qp 0", "mkv", "mkv", true},
		{"-c:v libvpx-vp9 -lossless 1 -pix_fmt yuv420p", "webm", "mkv", true},
	} {
		if testing.Short() && i > 4 {
			break
		}
		// Some builds lack the library that Hap needs.
		if strings.Contains(c.args, "hap") && !bytes.Contains(runFFmpeg(t, "-encoders"), []byte(" hap ")) {
			continue
		}
		in, out := "in."+c.in, "out."+c.out
		runFFmpeg(t, masterPicture+c.args+" "+in)
		before, after := probeClip(t, in).streams["v"], applyToClip(t, in+" "+out)
		after.name = c.args
		after.want(t, "v", fmt.Sprintf("nb_read_frames=2 codec_name=%s pix_fmt=%s", before["codec_name"], before["pix_fmt"]))
		wantEqual(t, c.args+": the profile", after.streams["v"]["profile"], before["profile"])
		if got := after.streams["v"]["codec_tag_string"]; c.in == c.out && got != before["codec_tag_string"] {
			t.Errorf("%s: the FourCC %s became %s", c.args, before["codec_tag_string"], got)
		}
		if strings.Contains(c.args, "tff") && !strings.HasPrefix(after.streams["v"]["field_order"], "t") {
			t.Errorf("%s: the field order is %s", c.args, after.streams["v"]["field_order"])
		}
		if c.exact && !bytes.Equal(rawFrames(t, out), rawFrames(t, in)) {
			t.Errorf("%s: the samples changed", c.args)
		}
	}
}

func TestMastersKeepChromaAndDepthAndDeliveryDoesNot(t *testing.T) {
	withVideo(t, masterPicture+"-c:v libx264 -pix_fmt yuv422p10le camera.mp4")
	runFFmpeg(t, masterPicture+"-c:v ffv1 -pix_fmt yuv422p10le archive.mkv")
	runFFmpeg(t, masterPicture+"-c:v prores_ks -profile:v hq -pix_fmt yuv422p10le prores.mov")
	runFFmpeg(t, masterPicture+"full.y4m")
	for _, c := range []struct{ args, files, want string }{
		{"", "camera.mp4 out.mov", "pix_fmt=yuv422p10le"},
		{"", "camera.mp4 out.avi", "pix_fmt=yuv422p10le"},
		{"", "camera.mp4 out.mxf", "pix_fmt=yuv422p10le codec_name=dnxhd"},
		{"", "full.y4m out.mkv", "pix_fmt=yuv444p codec_name=h264"},
		{"", "--bits 16 full.y4m out.mkv", "pix_fmt=yuv444p16le codec_name=ffv1"},
		{"", "--to sdr prores.mov out.mov", "codec_name=prores profile=HQ"},
		{"", "archive.mkv out.mp4", "pix_fmt=yuv420p10le"},
		{"-c:v libx264", "full.y4m out.mp4", "pix_fmt=yuv420p"},
		{"-crf 30", "prores.mov out.mov", "codec_name=hevc pix_fmt=yuv422p10le"},
		{"-profile:v lt", "prores.mov out.mov", "codec_name=prores profile=LT"},
		{"-profile:v high", "prores.mov out.mov", "codec_name=h264 pix_fmt=yuv420p"},
		{"-pix_fmt yuva444p10le", "prores.mov out.mov", "profile=4444 pix_fmt=yuva444p12le"},
		{"-b:v 5M", "prores.mov out.mxf", "codec_name=h264 pix_fmt=yuv422p10le"},
		{"-c:v rawvideo", "full.y4m out.mov", "codec_name=rawvideo pix_fmt=rgb24"},
		{"-f mpegts", "prores.mov out.mkv", "codec_name=hevc pix_fmt=yuv420p10le"},
		{"-f matroska", "prores.mov out.part", "codec_name=prores profile=HQ"},
		{"-pix_fmt yuv420p", "prores.mov out.mov", "codec_name=h264 pix_fmt=yuv420p"},
	} {
		applyToClip(t, "--encoder-args '"+c.args+"' "+c.files).want(t, "v", c.want)
	}
}

func TestACodecThatCannotHoldTheResultIsNamed(t *testing.T) {
	withVideo(t, masterPicture+"-c:v dnxhd -profile:v dnxhr_hqx -pix_fmt yuv422p10le in.mov")
	applyLine(t, "-e scale=64 in.mov out.mov").says(t, 0, "64x32", "dnxhd", "prores")
	probeClip(t, "out.mov").want(t, "v", "codec_name=prores pix_fmt=yuv422p10le")
}

func TestLosslessRGBKeepsItsThinLines(t *testing.T) {
	inTempDir(t)
	lines := striped(filled(32, 32, 32, 255), 4, 255, 32, 32)
	savePNG(t, "lines.png", lines)
	runFFmpeg(t, "-i lines.png -c:v libx264rgb -qp 0 in.mkv")
	applyLine(t, "in.mkv out.mkv").succeeds(t)
	wantNear(t, "the lines", decodeRGBA(t, "out.mkv"), lines.Pix, 0)

	for args, want := range map[string]string{
		"-c:v prores_ks -profile:v 4444": "profile=4444", "-c:v dnxhd -profile:v dnxhr_444": "codec_name=dnxhd",
	} {
		applyToClip(t, "-e pad=256:height=128:anchor=top-left --encoder-args '"+args+"' lines.png out.mov").want(t, "v", want)
		wantNear(t, args, decodeRGBA(t, "out.mov")[:64], lines.Pix[:64], 8)
	}
}

// alphaOf returns the alpha of each pixel of each frame.
func alphaOf(t *testing.T, path string) []byte {
	t.Helper()
	decoder := ""
	if filepath.Ext(path) == ".webm" {
		decoder = "-c:v libvpx-vp9 "
	}
	return runFFmpeg(t, decoder+"-i "+path+" -vf format=rgba,alphaextract -f rawvideo -")
}

func TestAMatteIsKept(t *testing.T) {
	withVideo(t, "-f lavfi -i color=0xc03020:256x32:d=0.08,format=rgba,geq=r=192:g=48:b=32:a=X "+
		"-c:v prores_ks -profile:v 4444 in.mov")
	for _, out := range []string{"out.mov", "out.mkv", "out.webm"} {
		applyLine(t, "-e flip,flip in.mov "+out).succeeds(t)
		wantNear(t, out+"'s matte", alphaOf(t, out), alphaOf(t, "in.mov"), map[bool]int{true: 4}[out == "out.webm"])
		wantNear(t, out+"'s colour", centres(applyToRGBA(t, out), 256, 32)[:3], brick[:3], 2)
	}
	wantSameFields(t, "in.mov", "out.mov", "stream=codec_name,profile,pix_fmt,field_order")
	applyLine(t, "in.mov out.mp4").says(t, 0, "out.mp4", "no alpha")

	// A lossless copy changes no sample.
	runFFmpeg(t, "-f lavfi -i nullsrc=256x4:d=0.04,format=yuva444p10le,geq=lum=200+2*X:cb=500:cr=530:a=4*X+Y -c:v ffv1 in.mkv")
	applyLine(t, "in.mkv out.mkv").succeeds(t)
	wantNear(t, "10-bit YUVA", rawFrames(t, "out.mkv"), rawFrames(t, "in.mkv"), 0)
}

func TestRealFootageAsProRes4444KeepsItsStreams(t *testing.T) {
	footage := samples.Path(t, "video", "flower.webm")
	withVideo(t, "-i "+footage+" -t 0.1 -c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le "+
		"-c:a pcm_s24le -timecode 10:00:00;00 in.mov")
	applyLine(t, "-e color=saturation=1.3 in.mov out.mov").succeeds(t)
	const entries = "stream=codec_name,profile,codec_tag_string,width,height,pix_fmt,color_range,color_space," +
		"color_primaries,color_transfer,field_order,sample_aspect_ratio,r_frame_rate,duration,sample_rate,channel_layout" +
		":stream_tags=timecode,language:stream_disposition"
	wantSameFields(t, "in.mov", "out.mov", entries)
}

func TestTransparencyThatTheChainAddsIsKept(t *testing.T) {
	withVideo(t, "-f lavfi -i color=gray:64x32:d=0.12 in.mp4")
	const bars, proRes = "pad=128:color=#00000000", "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le"
	for _, c := range []struct{ chain, args, out string }{
		{bars, "", "out.webm"}, {bars, proRes, "out.mov"}, {bars, "", "out.mov"}, {bars, "", "out.mkv"},
		{"pad=128:color=black@1..black@2..transparent@3", "", "out.mov"},
	} {
		applyLine(t, "-e "+c.chain+" --encoder-args '"+c.args+"' in.mp4 "+c.out).succeeds(t)
		last := alphaOf(t, c.out)[2*128*32:]
		wantNear(t, fmt.Sprint(c), []byte{last[0], last[64]}, []byte{0, 255}, 1)
	}
	probeClip(t, "out.webm").want(t, "v", "color_range=tv")
	applyLine(t, "-e "+bars+" in.mp4 out.mp4").says(t, 0, "no alpha")

	// A shader could add transparency, but this one is no reason for another codec or for a warning.
	writeFile(t, "same.comp", "#version 450\n#include \"vkfx.glsl\"\n"+
		"vec4 effect(ivec2 p) { return vec4(0.5, 0.5, 0.5, 1); }\n")
	applyToClip(t, "-e shader=same.comp in.mp4 out.mov").want(t, "v", "codec_name=h264 pix_fmt=yuv420p")
	applyToClip(t, "-e shader=same.comp --encoder-args '-c:v ffv1' in.mp4 out.mkv").want(t, "v", "pix_fmt=yuv420p")

	// The first frame of a pipe is looked at, and still written.
	vkfxApply(t, []byte{1, 2, 3, 4, 5, 6, 7, 8}, "--raw", "rgba", "--size", "1x1", "-", "out.mkv").succeeds(t)
	wantNear(t, "from a pipe", decodeRGBA(t, "out.mkv"), []byte{1, 2, 3, 4, 5, 6, 7, 8}, 0)
}

func TestTransparentStillsAreKeptOrNamed(t *testing.T) {
	inTempDir(t)
	for i, alpha := range []uint8{255, 128} {
		savePNG(t, fmt.Sprintf("%d.png", i), filled(192, 48, 32, alpha))
	}
	for _, out := range []string{"out.mp4", "out.y4m", "--raw yuv420p out.raw"} {
		applyLine(t, "%d.png "+out).says(t, 0, "no alpha")
		applyLine(t, "1.png "+out).says(t, 0, "no alpha")
		applyLine(t, "0.png "+out).succeeds(t)
	}
	for _, out := range []string{"out.mov", "out.mkv"} {
		applyLine(t, "%d.png "+out).succeeds(t)
		wantNear(t, out, centres(applyToRGBA(t, out), 32, 32), []byte{192, 48, 32, 255, 192, 48, 32, 128}, 2)
		applyToClip(t, "0.png "+out).want(t, "v", "codec_name=h264 pix_fmt=yuv420p")
	}
	vkfxApply(t, []byte{1, 2, 3, 255, 1, 2, 3, 254}, "--raw", "rgba", "--size", "1x1", "-", "out.y4m").says(t, 0, "no alpha")
}

func TestColourAddedToMonochromeIsKeptOrNamed(t *testing.T) {
	inTempDir(t)
	grey := y4mStream("W16 H16 F25:1 Cmono", randomBytes(1, 256))
	wantNear(t, "a copy", vkfxApply(t, grey, "-", "-").succeeds(t), grey, 0)
	vkfxApply(t, grey, "-e", "pad=32:color=red", "-", "out.y4m").says(t, 0, "monochrome", "colour")
	writeFile(t, "in.y4m", grey)
	runFFmpeg(t, "-i in.y4m -c:v ffv1 in.mkv")
	applyLine(t, "-e pad=32:color=red in.mkv out.mkv").succeeds(t)
	wantNear(t, "the bar", applyToRGBA(t, "out.mkv")[:3], []byte{255, 0, 0}, 2)
}

// withFFmpegScript puts a shell script before ffmpeg. It finds the real one in $FFMPEG.
func withFFmpegScript(t *testing.T, script string) {
	t.Helper()
	installed, err := exec.LookPath("ffmpeg")
	check(t, err)
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "ffmpeg"), []byte("#!/bin/sh\n"+script+"\nexec \"$FFMPEG\" \"$@\"\n"), 0o777))
	t.Setenv("FFMPEG", installed)
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
}

func TestAHardwareEncoderGetsAConstantQuality(t *testing.T) {
	withVideo(t, masterPicture+"-c:v prores_ks -profile:v hq in.mov")
	withFFmpegScript(t, `case "$*" in *pipe:0*) echo "$* " >args.txt; exec cat >/dev/null;; esac`)
	for _, c := range []struct{ args, has, lacks string }{
		{"-c:v hevc_nvenc", "-rc vbr -cq 21 -b:v 0 ", "444"},
		{"-c:v hevc_nvenc -b:v 8M", "-b:v 8M ", "-cq"},
		{"-c:v hevc_nvenc -cq 30", "-cq 30 ", "-cq 21"},
	} {
		applyLine(t, "--encoder-args '"+c.args+"' in.mov out.mp4").succeeds(t)
		if given := string(readFile(t, "args.txt")); !strings.Contains(given, c.has) || strings.Contains(given, c.lacks) {
			t.Errorf("for %s, ffmpeg was given %s", c.args, given)
		}
	}
}

func TestDolbyVisionNeedsABaseLayer(t *testing.T) {
	withVideo(t, testPicture+"-frames 2 plain.mp4")
	// A record has a version, then the profile, the level and three flags, and then the base layer's standard.
	record := func(profile, baseLayer byte) []byte {
		return append([]byte{1, 0, profile << 1, 1<<3 | 0b101, baseLayer << 4}, make([]byte, 19)...)
	}
	writeFile(t, "five.mp4", withBox(readFile(t, "plain.mp4"), "dvcC", record(5, 0)))
	writeFile(t, "eight.mp4", withBox(readFile(t, "plain.mp4"), "dvvC", record(8, 4)))
	applyLine(t, "five.mp4 none.mp4").says(t, 1, "five.mp4", "Dolby Vision profile 5")
	applyLine(t, "eight.mp4 out.mp4").says(t, 0, "warning", "Dolby Vision")
	wantFiles(t, ".", "plain.mp4", "five.mp4", "eight.mp4", "out.mp4")
}

func TestAnEXRSequenceGivesItsRateAndTimecode(t *testing.T) {
	inTempDir(t)
	sh(t, "oiiotool --create 16x16 3 -d half --attrib:type=rational FramesPerSecond 24/1 "+
		`$(for n in 0 1 2; do echo --attrib:type=timecode smpte:TimeCode 10:00:00:0$n -o 100$((n+1)).exr; done)`)
	for args, want := range map[string]string{
		"":             "r_frame_rate=24/1 tag:timecode=10:00:00:00",
		"--start 0.08": "nb_read_frames=1 tag:timecode=10:00:00:02",
		"--fps 48":     "r_frame_rate=48/1",
	} {
		applyToClip(t, args+" %d.exr out.mov").want(t, "v", want)
	}
}

func TestAPaletteKeepsItsColoursUncompressed(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=64x48:d=0.08 -c:v rawvideo -pix_fmt pal8 in.avi")
	applyLine(t, "in.avi out.avi").succeeds(t)
	wantNear(t, "the colours", decodeRGBA(t, "out.avi"), decodeRGBA(t, "in.avi"), 0)
}

func TestHapGetsATextureWithAlpha(t *testing.T) {
	inTempDir(t)
	if !bytes.Contains(runFFmpeg(t, "-encoders"), []byte(" hap ")) {
		t.Skip("this ffmpeg has no Hap encoder")
	}
	runFFmpeg(t, masterPicture+"-c:v hap in.mov")
	for _, args := range []string{"", "-c:v hap"} {
		applyToClip(t, "-e pad=272:color=transparent --encoder-args '"+args+"' in.mov out.mov").want(t, "v", "codec_tag_string=Hap5")
	}
}

func TestColoursSurviveAnOutputThatCannotTagThem(t *testing.T) {
	const orange = "-f lavfi -i color=#f06010:256x128:d=0.08,format=rgb24,"
	withVideo(t, orange+"scale=out_range=pc:out_color_matrix=bt709 "+
		"-color_range pc -colorspace bt709 -c:v ffv1 -pix_fmt yuv422p full.mkv")
	runFFmpeg(t, orange+"format=yuv422p -c:v ffv1 sd.mkv")
	for _, c := range []struct{ args, in, out, warning string }{
		{"", "full.mkv", "out.mov", "converted"},
		{"", "full.mkv", "out.avi", "converted"},
		{"-c:v prores_ks", "full.mkv", "out.mov", ""},
		{"", "full.mkv", "out.mpg", ""},
		{"-c:v mjpeg", "full.mkv", "out.avi", ""},
		{"-c:v dnxhd -profile:v dnxhr_hq", "sd.mkv", "out.mov", ""},
	} {
		r := vkfxApply(t, nil, "--encoder-args", c.args, c.in, c.out)
		if c.warning != "" {
			r.says(t, 0, c.warning)
		} else {
			r.succeeds(t)
		}
		wantNear(t, c.args+" "+c.in+" "+c.out, decodeRGBA(t, c.out)[:3], decodeRGBA(t, c.in)[:3], 4)
	}
}

func TestAnHDRMasterKeepsItsTagsOrNamesThem(t *testing.T) {
	withVideo(t, masterPicture+"-vf "+hdr10Tags+"-pix_fmt yuv422p10le -c:v dnxhd -profile:v dnxhr_hqx in.mov")
	applyLine(t, "in.mov out.mov").succeeds(t)
	wantText(t, "the tags", probeFields(t, "out.mov", "stream=color_space,color_transfer"), "bt2020nc|color_transfer=smpte2084")
	applyLine(t, "in.mov out.nut").says(t, 0, "HDR")
}

func TestShardsChooseOneCodec(t *testing.T) {
	withVideo(t, "-f lavfi -i color=gray:32x32:d=0.08 in.mp4")
	out := applyToClip(t, "--shard 1/2 -e pad=64:color=black@1..transparent@2 in.mp4 opaque.mov")
	out.want(t, "v", "profile=4444 nb_read_frames=1")
}

// The real ffmpeg runs without the encoder, and may add no conversion of its own.
func TestAHardwareEncoderGetsInterleavedChroma(t *testing.T) {
	inTempDir(t)
	withFFmpegScript(t, `case "$*" in *pipe:0*) echo "$*" >args.txt; exec "$FFMPEG" -v error -y -noauto_conversion_filters `+
		`$(echo "$*" | sed 's/ -i pipe:0 .*-filter:v:0 \([^ ]*\) .*/ -i pipe:0 -vf \1/') -f rawvideo given.raw;; esac`)
	for planar, interleaved := range map[string]string{"yuv420p": "nv12", "yuv420p10le": "p010le"} {
		runFFmpeg(t, testPicture+"-frames 2 -c:v ffv1 -pix_fmt "+planar+" in.mkv")
		applyLine(t, "--encoder-args '-c:v hevc_nvenc' in.mkv out.mp4").succeeds(t)
		wantNear(t, interleaved, readFile(t, "given.raw"), runFFmpeg(t, "-i in.mkv -f rawvideo -pix_fmt "+interleaved+" -"), 0)
		wantEqual(t, "swscale for "+interleaved, strings.Contains(string(readFile(t, "args.txt")), "scale="), interleaved != "nv12")
	}
}
