package main

import (
	"fmt"
	"math"
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/samples"
)

func psnr(t *testing.T, got, want []byte) float64 {
	t.Helper()
	wantEqual(t, "the bytes", len(got), len(want))
	sum := 0.0
	for i := range min(len(got), len(want)) {
		sum += math.Pow(float64(got[i])-float64(want[i]), 2)
	}
	return 10 * math.Log10(255*255*float64(len(want))/sum)
}

// wantAsGoodAsYadif interlaces fields.mkv both ways, and compares each result with the first fields' whole frames.
func wantAsGoodAsYadif(t *testing.T) {
	t.Helper()
	for _, first := range []string{"top", "bottom"} {
		runFFmpeg(t, fmt.Sprintf("-i fields.mkv -vf tinterlace=interleave_%s,setfield=%.1sff -c:v ffv1 in.mkv", first, first))
		applyToClip(t, "-e deinterlace in.mkv out.mkv").want(t, "v", "field_order=progressive")
		frames := func(args string) []byte { return runFFmpeg(t, "-i "+args+" -fps_mode passthrough -f rawvideo -") }
		want := frames("fields.mkv -vf framestep=2")
		own, yadif := psnr(t, frames("out.mkv"), want), psnr(t, frames("in.mkv -vf yadif"), want)
		if t.Logf("%s first: %.2f dB, and yadif %.2f", first, own, yadif); !(own >= yadif-0.3) {
			t.Errorf("with the %s field first, the PSNR is %.2f dB, and yadif's %.2f", first, own, yadif)
		}
	}
}

func TestDeinterlacingAMovingPatch(t *testing.T) {
	withVideo(t, "-f lavfi -i mandelbrot=160x96,trim=end_frame=1,loop=39:1,setpts=N/25/TB -f lavfi -i testsrc2=48x40:d=1.6 "+
		"-filter_complex overlay=x=2*n:y=n:shortest=1,format=yuv420p -c:v ffv1 fields.mkv")
	wantAsGoodAsYadif(t)

	applyLine(t, "-e deinterlace fields.mkv same.mkv").succeeds(t)
	wantNear(t, "progressive frames", rawFrames(t, "same.mkv"), rawFrames(t, "fields.mkv"), 0)
	applyToClip(t, "-e rotate=20 in.mkv turned.mkv").want(t, "v", "field_order=progressive")
	applyLine(t, "-e deinterlace,rotate=20 in.mkv want.mkv").succeeds(t)
	wantNear(t, "a turn", rawFrames(t, "turned.mkv"), rawFrames(t, "want.mkv"), 0)
}

func TestDeinterlacingRealVideo(t *testing.T) {
	withVideo(t, "-i "+samples.Path(t, "video", "flower.webm")+" -an -vf framestep=3,scale=320:180 -c:v ffv1 fields.mkv")
	wantAsGoodAsYadif(t)
}
