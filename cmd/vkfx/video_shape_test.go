package main

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
	"strings"
	"testing"
)

// bright returns the bounds of what is bright in an RGBA frame.
func bright(frame []byte, width int) (bounds image.Rectangle) {
	for i := 0; i < len(frame); i += 4 {
		if frame[i+1] > 160 {
			x, y := i/4%width, i/4/width
			bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return bounds
}

func TestFramesOfAnotherShapeAreFitted(t *testing.T) {
	inTempDir(t)
	for name, shape := range map[string]string{
		"wide": "128x64:d=0.08", "tall": "64x128:d=0.08", "squeezed": "128x64:d=0.08,setsar=1/2",
	} {
		runFFmpeg(t, "-f lavfi -i color=gray:"+shape+",drawbox=iw/2-16:ih/2-16:32:32:white:fill -c:v libx264 -crf 5 "+name+".ts")
	}
	join(t, "wide.ts", "tall.ts", "squeezed.ts", "wide.ts")
	applyToClip(t, "in.ts out.mp4").want(t, "v", "width=128 height=64 nb_read_frames=8")
	squares := []image.Rectangle{
		image.Rect(48, 16, 80, 48), image.Rect(56, 24, 72, 40), image.Rect(56, 16, 72, 48), image.Rect(48, 16, 80, 48),
	}
	corners := []byte{128, 0, 0, 128}
	// From version 7, ffmpeg gives every frame of a stream one pixel aspect.
	if runShell(t, "ffmpeg -i in.ts -vf showinfo -f null - 2>&1 | grep sar:1/2").stdout == "" {
		squares[2], corners[2] = squares[0], corners[0]
	}
	for i, frame := range slices.Collect(slices.Chunk(decodeRGBA(t, "out.mp4"), 4*128*64)) {
		if got := bright(frame, 128); got != squares[i/2] {
			t.Errorf("frame %d has the square at %v, want %v", i+1, got, squares[i/2])
		}
		corner := corners[i/2]
		wantNear(t, "the corner", frame[:3], []byte{corner, corner, corner}, 3)
	}
}

func TestRotationInTheBitstreamTurnsEveryFrame(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=96x48:d=0.2 in.mp4")
	for orientation, filter := range map[string]string{
		"rotate=90": "transpose=cclock", "rotate=-90": "transpose=clock",
		"rotate=180": "hflip,vflip", "flip=horizontal": "hflip",
	} {
		runFFmpeg(t, "-i in.mp4 -c copy -bsf:v h264_metadata=display_orientation=insert:"+orientation+" turned.mp4")
		got := applyLine(t, "--raw yuv420p turned.mp4 -").succeeds(t)
		wantNear(t, orientation, got, runFFmpeg(t, "-i in.mp4 -vf "+filter+" -f rawvideo -"), 0)
	}
}

// withBox puts a box at the end of a QuickTime file's avc1 description. The header must come last.
func withBox(file []byte, kind string, body []byte) []byte {
	header := bytes.LastIndex(file, []byte("moov"))
	file, at := slices.Clone(file), 0
	for _, parent := range []string{"moov", "trak", "mdia", "minf", "stbl", "stsd", "avc1"} {
		at = header + bytes.Index(file[header:], []byte(parent)) - 4
		binary.BigEndian.PutUint32(file[at:], binary.BigEndian.Uint32(file[at:])+uint32(8+len(body)))
	}
	added := box(kind, body)
	return slices.Insert(file, at+int(binary.BigEndian.Uint32(file[at:]))-len(added), added...)
}

func box(kind string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(8+len(body))), []byte(kind), body)
}

func TestACleanApertureIsNotStretched(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=96x48:d=0.2 whole.mov")
	aperture, err := binary.Append(nil, binary.BigEndian, []uint32{64, 1, 32, 1, 0, 1, 0, 1})
	check(t, err)
	writeFile(t, "in.mov", withBox(readFile(t, "whole.mov"), "clap", aperture))
	filter := "null"
	if strings.Contains(string(runTool(t, "ffprobe", "-show_streams", "in.mov")), "Frame Cropping") {
		filter = "crop=64:32"
	}
	got := applyLine(t, "--raw yuv420p in.mov -").succeeds(t)
	wantNear(t, filter, got, runFFmpeg(t, "-i whole.mov -vf "+filter+" -f rawvideo -"), 0)
}

func TestAnAnamorphicPictureKeepsItsShape(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=144x96:d=0.04 -vf setsar=32/27 in.mp4")
	runFFmpeg(t, "-i in.mp4 in.y4m")
	runFFmpeg(t, "-i in.mp4 -vf setsar=1 square.mp4")
	for _, c := range [][3]string{
		{"in.mp4", "scale=width=128:height=72", "1:1"}, {"in.y4m", "scale=width=64:height=72", "2:1"},
		{"in.mp4", "scale=height=50:width=76", "200:171"}, {"in.mp4", "scale=width=72", "32:27"},
		{"square.mp4", "scale=width=128:height=72", "1:1"},
	} {
		for _, out := range []string{"out.mp4", "out.y4m"} {
			applyToClip(t, "-e "+c[1]+" "+c[0]+" "+out).want(t, "v", "sample_aspect_ratio="+c[2])
		}
	}
}
