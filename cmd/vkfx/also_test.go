package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

const lossless = "--encoder-args '-c:v ffv1' "

func TestEachOutputHasThePixelsOfItsOwnRun(t *testing.T) {
	withVideo(t, testPicture+testSound+"in.mp4")
	outputs := []struct{ flags, name string }{
		{lossless, "main.mkv"},
		{"-e scale=32 " + lossless, "small.mkv"},
		{"-e flip,color=saturation=0.5 --bits 10 ", "deep.y4m"},
		{"-e scale=16 --fps 10 --raw rgba ", "few.raw"},
		{"-e crop=8/8/32/24 --fps 2 ", "thumbs/%d.png"},
	}
	const main = "-e denoise,motionblur=0.5 "
	var together []string
	for _, o := range outputs {
		together = append(together, o.flags+"together/"+o.name)
		check(t, os.MkdirAll("together", 0o777))
		check(t, os.MkdirAll("alone", 0o777))
		applyLine(t, main+"in.mp4 "+o.flags+"alone/"+o.name).succeeds(t)
	}
	applyLine(t, main+"in.mp4 "+strings.Join(together, " --also ")).succeeds(t)
	for _, name := range []string{"main.mkv", "small.mkv", "thumbs/1.png"} {
		wantNear(t, name, rawFrames(t, "together/"+name), rawFrames(t, "alone/"+name), 1)
	}
	wantValues := func(path string) []byte {
		return runFFmpeg(t, "-i "+path+" -sws_dither none -pix_fmt yuv420p -f rawvideo -")
	}
	wantNear(t, "deep.y4m", wantValues("together/deep.y4m"), wantValues("alone/deep.y4m"), 1)
	wantNear(t, "few.raw", readFile(t, "together/few.raw"), readFile(t, "alone/few.raw"), 1)
	wantFiles(t, "together/thumbs", "1.png")
	probeClip(t, "together/small.mkv").want(t, "a", "codec_name=aac")
}

func TestSeveralOutputsTakeOneUpload(t *testing.T) {
	withVideo(t, testPicture+"in.mp4")
	last := lastProgress(t, applyLine(t, "--json in.mp4 a.mp4 --also -e scale=32 b.webm --also -e flip c.y4m").succeeds(t))
	wantEqual(t, "frames, uploads and downloads", []int{last.Frames, last.Uploads, last.Downloads}, []int{15, 15, 45})
}

func TestStillsAndFoldersHaveSeveralOutputs(t *testing.T) {
	inTempDir(t)
	for i := range 2 {
		savePNG(t, fmt.Sprintf("in/%d.png", i+1), speckled(byte(i), 32, 24))
	}
	applyLine(t, "-e gaussian=1,scale=16 in/2.png want.png").succeeds(t)
	for line, small := range map[string]string{
		"in/2.png a.png --also -e scale=16 b.png":        "b.png",
		"in large --also -e scale=16 small":              "small/2.png",
		"in/%d.png c/%d.png --also -e scale=16 d/%d.png": "d/2.png",
	} {
		applyLine(t, "-e gaussian=1 "+line).succeeds(t)
		wantNear(t, line, loadRGBA(t, small), loadRGBA(t, "want.png"), 1)
	}
}

func TestMistakesWithAlso(t *testing.T) {
	withVideo(t, testPicture+"in.mp4")
	for line, says := range map[string]string{
		"in.mp4 a.mp4 --also ./a.mp4":               "a.mp4",
		"in.mp4 a.mp4 --also in.mp4":                "in.mp4",
		"in.mp4 a.mp4 --also":                       "each --also takes one output",
		"in.mp4 --also a.mp4":                       "IN and OUT",
		"in.mp4 a.mp4 --also --matrix 709 b.mp4":    "--matrix must stand before",
		"in.mp4 - --also -":                         "standard output",
		"in.mp4 a.mp4 --also -e nosuch b.mp4":       "nosuch",
		"in.mp4 %d.png --also -e scale=32 ./%d.png": ".png",
	} {
		applyLine(t, line).says(t, 2, says)
	}
	wantFiles(t, ".", "in.mp4")
}

// fpsOf returns the frames that FFmpeg's fps filter gives.
func fpsOf(t *testing.T, path, rate string) []byte {
	t.Helper()
	return runFFmpeg(t, "-i "+path+" -vf fps="+rate+" -f rawvideo -")
}

func TestFPSPicksTheFramesThatFFmpegDoes(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=64x48:r=25:d=2 -f lavfi -i sine=d=2 in.mp4")
	runFFmpeg(t, testPicture+"-vf settb=1/90000,setpts=2900*N+170*N*N -fps_mode passthrough -enc_time_base:v 1/90000 uneven.mp4")
	for _, c := range []struct{ in, rate, fields string }{
		{"in.mp4", "2", "nb_read_frames=4 r_frame_rate=2/1"},
		{"in.mp4", "60", "nb_read_frames=120 r_frame_rate=60/1"},
		{"in.mp4", "24000/1001", "nb_read_frames=48 r_frame_rate=24000/1001"},
		{"uneven.mp4", "8", "nb_read_frames=7 r_frame_rate=8/1"},
	} {
		out := applyToClip(t, "--encoder-args '-qp 0' --fps "+c.rate+" "+c.in+" out.mp4")
		out.want(t, "v", c.fields)
		wantNear(t, out.name, rawFrames(t, "out.mp4"), fpsOf(t, c.in, c.rate), 0)
	}
}

func TestHistorySeesTheFramesThatFPSDrops(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=64x48:r=25:d=2 in.mp4")
	applyLine(t, "-e motionblur=0.5 in.mp4 all.y4m --also --fps 7 few.y4m").succeeds(t)
	want := fpsOf(t, "all.y4m", "7")
	wantNear(t, "the frames", rawFrames(t, "few.y4m"), want, 0)

	var shards [][]byte
	for i := range 3 {
		applyLine(t, fmt.Sprintf("-e motionblur=0.5 --fps 7 --shard %d/3 in.mp4 part.y4m", i+1)).succeeds(t)
		shards = append(shards, rawFrames(t, "part.y4m"))
	}
	wantNear(t, "the shards", slices.Concat(shards...), want, 1)
}
