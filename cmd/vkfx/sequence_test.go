package main

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"testing"
)

// saveSpeckled writes count 16x16 frames from the number first, and returns their pixels.
func saveSpeckled(t *testing.T, pattern string, first, count int) (pixels []byte) {
	t.Helper()
	for n := first; n < first+count; n++ {
		img := speckled(byte(n), 16, 16)
		savePNG(t, fmt.Sprintf(pattern, n), img)
		pixels = append(pixels, img.Pix...)
	}
	return pixels
}

func loadSequence(t *testing.T, pattern string, first, count int) (pixels []byte) {
	t.Helper()
	for n := first; n < first+count; n++ {
		pixels = append(pixels, loadRGBA(t, fmt.Sprintf(pattern, n))...)
	}
	return pixels
}

func TestSequenceKeepsItsNumbers(t *testing.T) {
	inTempDir(t)
	want := saveSpeckled(t, "in/%d.png", 8, 4)
	applyLine(t, "in/%d.png out/f%03d.png").succeeds(t)
	wantFiles(t, "out", "f008.png", "f009.png", "f010.png", "f011.png")
	wantNear(t, "the copy", loadSequence(t, "out/f%03d.png", 8, 4), want, 0)

	check(t, os.Remove("in/9.png"))
	applyLine(t, "in/%d.png gap/%d.png").says(t, 0, "warning", "in/9.png")
	wantFiles(t, "gap", "8.png", "10.png", "11.png")

	savePNG(t, "in/9.png", speckled(1, 8, 8))
	applyLine(t, "in/%d.png out.mp4").says(t, 1, "in/9.png", "8x8", "scale=width=16:height=16")
	writeFile(t, "in/9.png", "no picture")
	applyLine(t, "in/%d.png bad/%d.png").says(t, 1, "in/9.png")
	wantFiles(t, "bad", "8.png")
	wantFiles(t, ".", "in", "out", "gap", "bad")
}

func TestSequenceToVideoAndBack(t *testing.T) {
	inTempDir(t)
	var want []byte
	for n := range 6 {
		img := plain(uint8(40*n), 200, 50)
		savePNG(t, fmt.Sprintf("in/%d.png", n), img)
		want = append(want, img.Pix...)
	}
	for _, video := range []string{"v.mp4", "v.y4m"} {
		applyToClip(t, "--fps 23.976 in/%d.png "+video).want(t, "v", "nb_read_frames=6 r_frame_rate=24000/1001 pix_fmt=yuv420p")
		vkfxApply(t, nil, video, video+".d/%d.png").succeeds(t)
		wantNear(t, video, loadSequence(t, video+".d/%d.png", 1, 6), want, 4)
	}
	wantNear(t, "what ffmpeg sees", decodeRGBA(t, "v.mp4"), want, 4)
}

func TestHistoryRunsAlongASequenceButNotAFolder(t *testing.T) {
	inTempDir(t)
	for n, level := range []uint8{200, 0, 0} {
		savePNG(t, fmt.Sprintf("in/%d.png", n), plain(level, 0, 0))
	}
	applyLine(t, "-e motionblur=0.5 in/%d.png sequence/%d.png").succeeds(t)
	fading := slices.Concat(plain(200, 0, 0).Pix, plain(100, 0, 0).Pix, plain(50, 0, 0).Pix)
	wantNear(t, "the sequence", loadSequence(t, "sequence/%d.png", 0, 3), fading, 1)
	applyLine(t, "-e motionblur=0.5 in folder").succeeds(t)
	wantNear(t, "the folder", loadSequence(t, "folder/%d.png", 0, 3), loadSequence(t, "in/%d.png", 0, 3), 0)
}

func TestDepthAndMaskRunInStep(t *testing.T) {
	inTempDir(t)
	const count, frame = 6, 16 * 16 * 4
	in := saveSpeckled(t, "in/%d.png", 1, count)
	writeFile(t, "in.raw", in)
	sss := func(depth, mask, rest string) result {
		return vkfxApply(t, nil, strings.Fields(fmt.Sprintf("-e sss=60 --input depth=%s --input mask=%s %s", depth, mask, rest))...)
	}
	var want []byte
	for n := 1; n <= count; n++ {
		depth, mask := fmt.Sprintf("depth/%d.png", 100+n), fmt.Sprintf("mask/%d.png", n)
		savePNG(t, depth, plain(uint8(30*n), 0, 0))
		savePNG(t, mask, plain(uint8(n%3*127), 0, 0))
		want = append(want, sss(depth, mask, fmt.Sprintf("--raw rgba in/%d.png -", n)).succeeds(t)...)
	}
	if bytes.Equal(want[:frame], in[:frame]) {
		t.Fatal("the effect changes nothing, so the inputs' order would not show")
	}
	const raw = "--raw rgba --size 16x16 in.raw -"
	runFFmpeg(t, "-start_number 101 -i depth/%d.png -c:v ffv1 depth.mkv")
	for i, depth := range []string{"depth/%d.png", "depth.mkv"} {
		wantNear(t, "a stream with "+depth, sss(depth, "mask/%d.png", raw).succeeds(t), want, 1)
		out := fmt.Sprintf("out%d/%%d.png", i)
		sss(depth, "mask/%d.png", "--shard 2/2 in/%d.png "+out).succeeds(t)
		sss(depth, "mask/%d.png", "--skip-existing in/%d.png "+out).succeeds(t)
		wantNear(t, "a sequence with "+depth, loadSequence(t, out, 1, count), want, 1)
	}
	// More frames than are in flight get the one still.
	got := sss("depth/105.png", "mask/5.png", raw).succeeds(t)
	wantNear(t, "a stream with stills", got[4*frame:5*frame], want[4*frame:5*frame], 1)

	savePNG(t, "mask/7.png", plain(0, 0, 0))
	sss("depth.mkv", "mask/%d.png", raw).says(t, 1, "mask/%d.png has more frames than the 6")
	sss("depth.mkv", "mask/%d.png", "in/%d.png long/%d.png").says(t, 1, "mask/%d.png has 7 frames")
	check(t, os.Remove("depth/106.png"))
	sss("depth/%d.png", "mask/1.png", raw).says(t, 1, "depth/%d.png ends after 5 frames")
}

func TestShardsThroughGNUParallel(t *testing.T) {
	inTempDir(t)
	// The last shard starts after more frames than the pre-roll.
	const count = 40
	saveSpeckled(t, "in/%02d.png", 1, count)
	applyLine(t, "-e motionblur=0.6 in/%02d.png whole/%02d.png").succeeds(t)
	want := loadSequence(t, "whole/%02d.png", 1, count)
	runShell(t, `PARALLEL_HOME=$PWD parallel -q "$VKFX" apply --validate -e motionblur=0.6 --shard {}/3 \
		in/%02d.png split/%02d.png ::: 1 2 3`).succeeds(t)
	wantNear(t, "the shards", loadSequence(t, "split/%02d.png", 1, count), want, 1)

	kept := image.NewGray(image.Rect(0, 0, 1, 1))
	savePNG(t, "split/01.png", kept)
	for _, n := range []int{3, 38, 40} {
		check(t, os.Remove(fmt.Sprintf("split/%02d.png", n)))
	}
	applyLine(t, "-e motionblur=0.6 --skip-existing in/%02d.png split/%02d.png").succeeds(t)
	wantNear(t, "the file that existed", readFile(t, "split/01.png"), encodePNG(t, kept), 0)
	wantNear(t, "the resumed run", loadSequence(t, "split/%02d.png", 2, count-1), want[len(want)/count:], 1)
}

func TestSequenceHasNegativeFrames(t *testing.T) {
	inTempDir(t)
	want := saveSpeckled(t, "printf/s.%04d.png", -2, 4)
	saveSpeckled(t, "blender/s.%05d.png", -2, 2)
	saveSpeckled(t, "blender/s.%04d.png", 0, 2)
	for _, folder := range []string{"printf", "blender"} {
		vkfxApply(t, nil, folder+"/s.%04d.png", folder+"/out/%04d.png").succeeds(t)
		wantFiles(t, folder+"/out", "-002.png", "-001.png", "0000.png", "0001.png")
		wantNear(t, folder, loadSequence(t, folder+"/out/%04d.png", -2, 4), want, 0)
		wantNear(t, folder+" in order", applyToRGBA(t, folder+"/s.%04d.png"), want, 0)
	}
	saveSpeckled(t, "take-%d.png", 1, 2)
	applyLine(t, "take%d.png out.y4m").says(t, 1, "take-%d.png")
}

func TestFramesThatArePassedOverAreNamed(t *testing.T) {
	inTempDir(t)
	saveSpeckled(t, "a/s_%04d.png", 995, 10)
	saveSpeckled(t, "b/s_%d.png", 98, 7)
	applyLine(t, "a/s_%d.png out.y4m").says(t, 0, "a/s_0995.png", "4 more", "a/s_%04d.png")
	applyLine(t, "b/s_%03d.png out.y4m").says(t, 0, "b/s_98.png", "b/s_%d.png")
	applyLine(t, "a/s_%05d.png out.y4m").says(t, 1, "no file matches", "a/s_%04d.png")
}

func TestAPercentInOnePicturesNameIsText(t *testing.T) {
	inTempDir(t)
	savePNG(t, "in.png", plain(1, 2, 3))
	for _, out := range []string{"75%done.png", "o%d.png", "o_%04d.png"} {
		applyLine(t, "in.png "+out).succeeds(t)
	}
	wantFiles(t, ".", "in.png", "75%done.png", "o1.png", "o_0001.png")
	applyLine(t, "75%done.png 75%done.png").says(t, 2, "both an input")
}
