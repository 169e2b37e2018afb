package main

import (
	"bytes"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
)

var (
	brick = []byte{192, 48, 32, 255}
	// Brick's samples in limited range.
	brick601, brick709 = "lum=93:cb=100:cr=192", "lum=82:cb=106:cr=192"
)

// flatVideo starts an ffmpeg command for three untagged frames of the same samples.
func flatVideo(size, samples string) string {
	return "-f lavfi -i nullsrc=" + size + ":d=0.12,format=yuv444p,geq=" + samples + " "
}

// centres returns each RGBA frame's middle pixel.
func centres(frames []byte, width, height int) (pixels []byte) {
	for frame := range slices.Chunk(frames, 4*width*height) {
		pixels = append(pixels, frame[4*(height/2*width+width/2):][:4]...)
	}
	return pixels
}

func TestEachFrameIsReadByItsOwnMatrix(t *testing.T) {
	inTempDir(t)
	const h264 = "-pix_fmt yuv420p -c:v libx264 "
	tagged := func(matrix string) string {
		return h264 + "-bsf:v h264_metadata=matrix_coefficients=" + matrix + " "
	}
	runFFmpeg(t, flatVideo("64x36", brick601)+tagged("6")+"601.ts")
	runFFmpeg(t, flatVideo("64x36", brick709)+tagged("1")+"709.ts")
	runFFmpeg(t, flatVideo("64x36", "lum=89:cb=96:cr=201")+tagged("6:video_full_range_flag=1")+"full.ts")
	runFFmpeg(t, flatVideo("64x360", brick601)+h264+"360.ts")
	runFFmpeg(t, flatVideo("128x720", brick709)+h264+"720.ts")
	for _, c := range []struct {
		first, second string
		width, height int
	}{
		{"601.ts", "709.ts", 64, 36}, {"709.ts", "full.ts", 64, 36}, {"full.ts", "601.ts", 64, 36},
		{"360.ts", "720.ts", 64, 360}, {"720.ts", "360.ts", 128, 720},
	} {
		join(t, c.first, c.second)
		applyLine(t, "in.ts out.mp4").succeeds(t)
		for _, path := range []string{"in.ts", "out.mp4"} {
			wantNear(t, c.first+" and "+c.second+" in "+path, centres(applyToRGBA(t, path), c.width, c.height), bytes.Repeat(brick, 6), 3)
		}
	}
}

func TestEveryYUVFormatFollowsTheMatrixRules(t *testing.T) {
	inTempDir(t)
	for name, options := range map[string]string{
		"prores.mov": "-c:v prores_ks -profile:v 4444 -pix_fmt yuva444p10le", "packed.nut": "-c:v rawvideo -pix_fmt uyvy422",
		"alpha.nut": "-c:v ffv1 -pix_fmt yuva420p", "dv.nut": "-c:v ffv1 -pix_fmt yuv411p",
		"big.nut": "-c:v rawvideo -pix_fmt yuv422p10be",
	} {
		runFFmpeg(t, flatVideo("16x720", brick709)+options+" "+name)
		wantNear(t, name, centres(applyToRGBA(t, name), 16, 720), bytes.Repeat(brick, 3), 2)
		runFFmpeg(t, flatVideo("16x48", brick709)+options+" "+name)
		wantNear(t, name+" under --matrix", centres(applyToRGBA(t, "--matrix", "bt709", name), 16, 48), bytes.Repeat(brick, 3), 2)
	}
}

func TestMatricesOfH273(t *testing.T) {
	inTempDir(t)
	encode := func(samples, tags string) {
		runFFmpeg(t, flatVideo("16x16", samples)+"-c:v libx264 -qp 0 -bsf:v h264_metadata=video_full_range_flag=1:"+tags+" in.mkv")
	}
	weighted := func(kr, kb float64) string {
		y := kr*192 + (1-kr-kb)*48 + kb*32
		return fmt.Sprintf("lum=%.0f:cb=%.0f:cr=%.0f", y, 128+(32-y)/2/(1-kb), 128+(192-y)/2/(1-kr))
	}
	for tags, samples := range map[string]string{
		"matrix_coefficients=4": weighted(0.30, 0.11), "matrix_coefficients=7": weighted(0.212, 0.087),
		"matrix_coefficients=9":                      weighted(0.2627, 0.0593),
		"matrix_coefficients=12:colour_primaries=12": weighted(0.2290, 0.0793), "matrix_coefficients=8": "lum=80:cb=96:cr=208",
	} {
		encode(samples, tags)
		applyLine(t, "--encoder-args '-qp 0' in.mkv out.mp4").succeeds(t)
		applyLine(t, "in.mkv out.y4m").succeeds(t)
		wantNear(t, tags, centres(applyToRGBA(t, "in.mkv"), 16, 16), bytes.Repeat(brick, 3), 1)
		wantNear(t, tags+" as video", centres(applyToRGBA(t, "out.mp4"), 16, 16), bytes.Repeat(brick, 3), 2)
	}
	for code, name := range map[string]string{"10": "bt2020c", "14": "ictcp"} {
		encode(weighted(0.2126, 0.0722), "matrix_coefficients="+code)
		applyLine(t, "in.mkv refused.mp4").says(t, 1, "in.mkv", name, "--matrix")
		wantNear(t, name, centres(applyToRGBA(t, "--matrix", "709", "in.mkv"), 16, 16), bytes.Repeat(brick, 3), 1)
	}
}

func TestWebMKeepsItsAlpha(t *testing.T) {
	inTempDir(t)
	// Only its later frames show that the sequence is transparent.
	var want []byte
	for i, alpha := range []uint8{255, 128, 40} {
		savePNG(t, fmt.Sprintf("%d.png", i), filled(192, 48, 32, alpha))
		want = append(want, 192, 48, 32, alpha)
	}
	runFFmpeg(t, "-i %d.png -c:v libvpx-vp9 -pix_fmt yuva420p vp9.webm")
	runFFmpeg(t, "-i %d.png -c:v libvpx -auto-alt-ref 0 -pix_fmt yuva420p vp8.webm")
	for _, in := range []string{"vp9.webm", "vp8.webm", "%d.png"} {
		if in != "%d.png" {
			wantNear(t, in, centres(applyToRGBA(t, in), 32, 32), want, 3)
		}
		applyLine(t, in+" out.webm").succeeds(t)
		wantNear(t, in+" as WebM", centres(runFFmpeg(t, "-c:v libvpx-vp9 -i out.webm -f rawvideo -pix_fmt rgba -"), 32, 32), want, 5)
	}
	applyLine(t, "--encoder-args '-c:v prores_ks -profile:v 4444' %d.png out.mov").succeeds(t)
	wantNear(t, "ProRes", centres(applyToRGBA(t, "out.mov"), 32, 32), want, 2)

	runFFmpeg(t, "-f lavfi -i color=white:32x32:d=0.12 white.y4m")
	wantNear(t, "an overlay", centres(applyToRGBA(t, "-e", "blend", "--input", "overlay=vp9.webm", "white.y4m"), 32, 32),
		[]byte{192, 48, 32, 255, 223, 151, 143, 255, 245, 223, 220, 255}, 3)

	saveSpeckled(t, "opaque%d.png", 1, 2)
	applyToClip(t, "opaque%d.png out.webm").want(t, "v", "tag:alpha_mode= tag:ALPHA_MODE=")
}

func TestVideoWithNoAlphaIsLaidOverBlack(t *testing.T) {
	inTempDir(t)
	writeFloats(t, "half1.exr", 0.5, 0.5, 0.5, 0.5)
	writeFloats(t, "glow1.exr", 0.2, 0.1, 0.05, 0)
	savePNG(t, "white1.png", filled(255, 255, 255, 128))
	for in, want := range map[string][]byte{
		"half%d.exr": {188, 188, 188, 255}, "glow%d.exr": {124, 89, 63, 255}, "white%d.png": {128, 128, 128, 255},
	} {
		for _, out := range [][]string{
			{"out.y4m"}, {"out.mp4"}, {"rgb.mkv", "--encoder-args", "-c:v libx264rgb"},
			{"deep.mkv", "--encoder-args", "-c:v ffv1 -pix_fmt gbrp12le"},
		} {
			vkfxApply(t, nil, append([]string{"-e", "scale=16:filter=nearest", in}, out...)...).says(t, 0, "no alpha")
			wantNear(t, in+" in "+out[0], centres(decodeRGBA(t, out[0]), 16, 16), want, 2)
		}
	}
}

func TestFieldsStayApart(t *testing.T) {
	inTempDir(t)
	rows := func(level byte) *image.NRGBA {
		img, blue := filled(level, 0, 0, 255), filled(0, 0, level, 255)
		for y := 1; y < 32; y += 2 {
			copy(img.Pix[y*img.Stride:], blue.Pix[:blue.Stride])
		}
		return img
	}
	bright, dimmed := rows(255), rows(204)
	const decode = " -fps_mode passthrough -vf scale=interl=1:flags=accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -"
	savePNG(t, "rows.png", bright)
	for _, c := range [][2]string{{"tff", "It"}, {"bff", "Ib"}} {
		order, mark := c[0], c[1]
		encode := "-i rows.png -vf scale=interl=1,format=yuv420p,setfield=" + order
		runFFmpeg(t, encode+" -flags +ildct+ilme -crf 5 in.mp4")
		runFFmpeg(t, encode+" in.y4m")
		for _, in := range []string{"in.mp4", "in.y4m"} {
			wantNear(t, in, applyToRGBA(t, in), bright.Pix, 6)
			for _, out := range []string{"out.mp4", "out.mpg", "out.y4m"} {
				applyLine(t, "-e color=brightness=0.8 "+in+" "+out).succeeds(t)
				wantNear(t, in+" to "+out, runFFmpeg(t, "-i "+out+decode), dimmed.Pix, 12)
				if header := strings.Fields(string(runFFmpeg(t, "-i "+out+" -f yuv4mpegpipe -")[:60])); !slices.Contains(header, mark) {
					t.Errorf("%s to %s gives %q, want %s", in, out, header[:6], mark)
				}
			}
		}
	}
	// The clips are now bottom field first, with red in the top field. A flip makes that the bottom one, and still the later.
	for _, files := range []string{"in.mp4 out.mp4", "in.y4m out.y4m", "in.mp4 out.y4m"} {
		applyLine(t, "-e flip=vertical,scale=16 "+files).succeeds(t)
		out := strings.Fields(files)[1]
		header := strings.Fields(string(runFFmpeg(t, "-i "+out+" -f yuv4mpegpipe -")[:60]))
		if rgba := runFFmpeg(t, "-i "+out+decode); !slices.Contains(header, "It") || rgba[2] < 240 || rgba[0] > 15 || rgba[16*4] < 240 {
			t.Errorf("%s, flipped and scaled: %q, with the rows %v and %v", files, header[:6], rgba[:4], rgba[16*4:17*4])
		}
	}
	applyLine(t, "in.mp4 out.webm").says(t, 0, "no fields", "bwdif")
	applyToClip(t, "--encoder-args '-vf bwdif' in.mp4 whole.mp4").want(t, "v", "field_order=progressive")
	applyLine(t, "-e scale=30 in.mp4 out.mp4").says(t, 0, "30x32")
}

func TestBitsOfVideo(t *testing.T) {
	withVideo(t, flatVideo("64x64", brick601)+"-pix_fmt yuv420p in.y4m")
	for out, format := range map[string]string{"10.mp4": "yuv420p10le", "12.y4m": "yuv420p12le"} {
		applyToClip(t, "--bits "+out[:2]+" in.y4m "+out).want(t, "v", "pix_fmt="+format)
		applyToClip(t, "--bits 8 "+out+" 8.mp4").want(t, "v", "pix_fmt=yuv420p")
		wantNear(t, out, centres(applyToRGBA(t, "8.mp4"), 64, 64), bytes.Repeat(brick, 3), 2)
	}
	applyLine(t, "--bits 16 in.y4m out.mp4").says(t, 2, "--bits", "out.mp4")
	applyLine(t, "--bits 10 in.y4m out.flv").says(t, 2, "--bits", "out.flv")
	applyLine(t, "--bits 32 in.y4m out.y4m").says(t, 2, "--bits", "Y4M")
}

func TestAnAnimatedAVIFKeepsItsFramesAndAlpha(t *testing.T) {
	withVideo(t, flatVideo("64x64", brick709)+"-f lavfi -i nullsrc=64x64:d=0.12,format=gray,geq=lum=40+100*N -map 0 -map 1 "+
		"-bsf:v:0 av1_metadata=matrix_coefficients=1:color_primaries=1:transfer_characteristics=13 "+
		"-c:v libaom-av1 -cpu-used 8 -crf 0 in.avif")
	want := []byte{192, 48, 32, 40, 192, 48, 32, 140, 192, 48, 32, 240}
	wantNear(t, "in.avif", centres(applyToRGBA(t, "in.avif"), 64, 64), want, 2)
}

func TestShardsMeasureThePeakAsTheWholeRunDoes(t *testing.T) {
	withVideo(t, "-f lavfi -i nullsrc=64x48:d=4,format=yuv420p10le,geq=lum=300+X*(4+2*sin(N/9)):cb=512:cr=512,"+
		"setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084 "+
		"-colorspace bt2020nc -color_primaries bt2020 -color_trc smpte2084 -c:v ffv1 in.mkv")
	frames := func(flags string) []byte {
		return applyLine(t, flags+" --to sdr --raw rgba in.mkv -").succeeds(t)
	}
	whole := frames("--peak auto")
	wantNear(t, "the shards", append(frames("--peak auto --shard 1/2"), frames("--peak auto --shard 2/2")...), whole, 0)
	if meanDifference(whole, frames("")) < 1 {
		t.Error("--peak auto changes nothing")
	}
}
