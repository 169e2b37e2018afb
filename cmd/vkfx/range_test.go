package main

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
)

// moving is four seconds of video with a beep at each whole second.
const moving = "-f lavfi -i testsrc2=64x48:d=4 -f lavfi -i aevalsrc=sin(3000*t)*lt(mod(t\\,1)\\,0.1):s=48000:d=4 "

func TestARangeHasTheWholeRunsPixels(t *testing.T) {
	inTempDir(t)
	const chain, size = "color=0.5@1..1@100,grain=0.3,motionblur=0.3,blend=add:opacity=0.2", 4 * 64 * 48
	for name, options := range map[string]string{
		"in.mp4": "-g 12 -x264-params open-gop=1", "in.ts": "-c:v libx264 -g 12", "in.mpg": "-bf 2", "in.y4m": "-an", "%d.png": "-an",
		"in.webm": "-c:v libvpx -g 20 -auto-alt-ref 1 -lag-in-frames 8", "in.avi": "-c:v libx264 -g 12",
	} {
		if testing.Short() && (name == "in.mpg" || name == "in.avi" || name == "in.ts") {
			continue
		}
		runFFmpeg(t, moving+options+" "+name)
		run := func(args string) []byte {
			return applyToRGBA(t, strings.Fields("-e "+chain+" --input overlay="+name+" "+args+" "+name)...)
		}
		whole := run("")
		for args, frames := range map[string][2]int{
			"--frames 62-70": {61, 70}, "--start 0:03.6 --end 1:00": {90, 100}, "--end 0.081": {0, 3},
		} {
			wantNear(t, name+" "+args, run(args), whole[frames[0]*size:frames[1]*size], 1)
		}
		if name != "%d.png" {
			wantNear(t, name+" in shards", run("--frames 41- --shard 2/3"), whole[60*size:80*size], 1)
		}
		applyLine(t, "--frames 101- "+name+" none.mp4").says(t, 1, "no frame")
	}
	for _, args := range []string{"--frames 5-4", "--frames 1 --end 2", "--start 1:75", "--start 2 --end 1", "--frames x"} {
		applyLine(t, args+" in.mp4 none.mp4").says(t, 2)
	}
	applyLine(t, "--frames 1 . out").says(t, 2, "folder")
}

func TestARangeCutsSoundSubtitlesAndTimecode(t *testing.T) {
	inTempDir(t)
	writeFile(t, "cues.srt", "1\n00:00:00,100 --> 00:00:00,300\ngone\n\n"+
		"2\n00:00:01,000 --> 00:00:02,000\nacross\n\n3\n00:00:02,500 --> 00:00:03,900\nlast\n")
	runFFmpeg(t, moving+"-i cues.srt -g 12 -c:a flac in.mkv")
	runFFmpeg(t, moving+"-g 12 -timecode 00:59:59:00 in.mov")
	runFFmpeg(t, moving+"-c:v libx264 -g 12 -c:a aac in.ts")
	for _, files := range []string{"in.mkv out.mkv", "in.mov out.mov", "in.ts out.mp4", "in.mov out.webm"} {
		out := applyToClip(t, "--start 1.6 --end 3.4 "+files)
		heard := beeps(t, lastWord(files))
		out.wantEven(t, 45, 0.04)
		if math.Abs(out.times[0]) > 0.01 || !near(out.duration, 1.8, 0.06) || len(heard) != 2 || !near(heard[0], out.times[10], 0.025) {
			t.Errorf("%s starts at %g, lasts %g and beeps at %g", files, out.times[0], out.duration, heard)
		}
	}
	probeClip(t, "out.mov").want(t, "v", "tag:timecode=01:00:00:15")
	cues := strings.Join(strings.Fields(string(runFFmpeg(t, "-i out.mkv -f srt -"))), " ")
	wantEqual(t, "the subtitles", cues, "1 00:00:00,000 --> 00:00:00,400 across 2 00:00:00,900 --> 00:00:01,800 last")
}

func TestKeysCountByFileNumberAndHashesAreDigits(t *testing.T) {
	inTempDir(t)
	for _, n := range []int{1001, 1002, 1004} {
		savePNG(t, fmt.Sprintf("s.%d.png", n), plain(200, 200, 200))
	}
	applyLine(t, "-e color=0@1000..1@1004 --frames 1002- s.####.png out/#####.png").says(t, 0, "missing")
	wantFiles(t, "out", "01002.png", "01004.png")
	wantNear(t, "frame 1002", applyToRGBA(t, "out/01002.png")[:1], []byte{100}, 0)
	applyLine(t, "s.1001.png take##.png").succeeds(t)
	applyLine(t, "take##.png again.png").succeeds(t)
}

func TestAVideoHasOneSize(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=64x48:d=0.12,setsar=2 in.mp4")
	applyLine(t, "-e crop=0/0/8/8@1..0/0/16/16@3 in.mp4 out.mp4").says(t, 1, "frame 2", "scale")
	applyLine(t, "-e crop=0/0/8/8@1..0/0/16/16@3 in.mp4 %d.png").succeeds(t)
	applyLine(t, "-e crop=60/0/8/8 in.mp4 out.mp4").says(t, 2, "64x48")
	for chain, want := range map[string]string{
		"rotate=90": "width=48 sample_aspect_ratio=1:2", "crop=0/0/32/48": "sample_aspect_ratio=2:1",
		"scale=64:height=64:fit=contain": "height=24 sample_aspect_ratio=1:1",
	} {
		applyToClip(t, "-e "+chain+" in.mp4 out.mp4").want(t, "v", want)
	}
}

func TestPresetsAndChainsRunInTheirOrder(t *testing.T) {
	withStills(t)
	writeFile(t, "p.toml", "[[pass]]\neffects = 'color=0.5'\n")
	got := applyToRGBA(t, strings.Fields("-e cdl=offset=0.2 -p p.toml -e flip,within=rect=0/0/9/9 -p p.toml a.png")...)
	wantNear(t, "in order", got, applyToRGBA(t, "-e", "cdl=offset=0.2,color=0.5,flip,within=rect=0/0/9/9,color=0.5", "a.png"), 0)
}

func TestRecipes(t *testing.T) {
	page := string(readFile(t, "../../docs/recipes.md"))
	withVideo(t, strings.NewReplacer("64x48:d=4", "320x180:r=30000/1001:d=1.4", ":d=4", ":d=1.4").Replace(moving)+"-g 12 in.mp4")
	savePNG(t, "logo.png", plain(255, 0, 0))
	sh(t, `ln -s "$VKFX" vkfx`)
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
		sh(t, "export PATH=$PWD:$PATH\n"+block[1])
	}
	probeClip(t, "vertical.mp4").want(t, "v", "width=1080 height=1920 nb_read_frames=12")
	probeClip(t, "letterbox.mp4").want(t, "v", "width=1280 height=720")
	joined := probeClip(t, "joined.mp4")
	joined.wantEven(t, 42, 1001.0/30000)
	if heard := beeps(t, "joined.mp4"); len(heard) != 2 || !near(heard[1], 1+joined.times[0], 0.025) {
		t.Errorf("the joined sound beeps at %g", heard)
	}
}

func TestARangeOfTheEngineStackMatchesTheWholeRun(t *testing.T) {
	const size = 4 * 64 * 48
	withVideo(t, "-f lavfi -i testsrc2=64x48:d=6,fade=in:0:140 %d.png")
	sh(t, "oiiotool --pattern constant:color=0.4,0.2,0 64x48 3 -d float -o motion.exr")
	run := func(args string) []byte {
		return applyToRGBA(t, strings.Fields("-e taa,autoexposure=rise=0.2:fall=0.3 --input motion=motion.exr %d.png "+args)...)
	}
	wantNear(t, "the last second", run("--frames 126-"), run("")[125*size:], 1)
}

func TestGrainIsTheSameInAShard(t *testing.T) {
	inTempDir(t)
	for n := range 4 {
		writeFloats(t, fmt.Sprintf("in%d.exr", n), 0.5, 0.5, 0.5, 1)
	}
	applyLine(t, "-e grain=1 in%d.exr whole%d.png").succeeds(t)
	applyLine(t, "-e grain=1 --shard 2/2 in%d.exr part%d.png").succeeds(t)
	last := readFile(t, "whole3.png")
	if !bytes.Equal(last, readFile(t, "part3.png")) || bytes.Equal(last, readFile(t, "whole2.png")) {
		t.Error("grain does not follow the frame's number")
	}
}
