package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestMatroskaKeepsItsFontsAndTrackTags(t *testing.T) {
	inTempDir(t)
	font := randomBytes(1, 300)
	writeFile(t, "f.ttf", font)
	writeFile(t, "s.srt", []byte("1\n00:00:00,000 --> 00:00:00,300\nHello\n"))
	runFFmpeg(t, testPicture+testSound+"-i s.srt -c:s ass -attach f.ttf -metadata:s:t mimetype=font/ttf -metadata:s:a language=fra "+
		"-metadata:s:v title=A=$(b),c -metadata:s:v language=deu -metadata:s:v stereo_mode=left_right in.mkv")
	vkfxApply(t, nil, "in.mkv", "out.mkv").succeeds(t)
	out := probeClip(t, "out.mkv")
	out.want(t, "v", "tag:title=A=$(b),c tag:language=deu tag:stereo_mode=left_right")
	got := string(runTool(t, "ffprobe", "-show_entries", "stream_tags=language,filename", "-of", "csv=p=0", "out.mkv"))
	if !strings.Contains(got, "fra") || !strings.Contains(got, "f.ttf") {
		t.Errorf("the tracks' tags are %q, want fra and f.ttf among them", got)
	}
	runFFmpeg(t, "-dump_attachment:t got.ttf -i out.mkv -f null -")
	wantNear(t, "the font", readFile(t, "got.ttf"), font, 0)

	vkfxApply(t, nil, "in.mkv", "out.ts").says(t, 0, "stereo", "attachment", "subtitles")
	vkfxApply(t, nil, "in.mkv", "out.mp4").says(t, 0, "stereo", "attachment")
	probeClip(t, "out.mp4").want(t, "v", "tag:language=deu")
}

func TestAPhonesKeysAreKeptOnlyOnRequest(t *testing.T) {
	inTempDir(t)
	const place = "+48.8577+002.2950/"
	runFFmpeg(t, testPicture+"-metadata title=Trip -metadata com.apple.quicktime.location.ISO6709="+place+
		" -movflags use_metadata_tags apple.mov")
	runFFmpeg(t, testPicture+"-metadata title=Trip -metadata location="+place+" android.mov")
	for _, in := range []string{"apple.mov", "android.mov"} {
		for _, out := range []string{"out.mov", "out.mp4", "out.mkv"} {
			for flag, want := range map[string]bool{"--keep-metadata=false": false, "--keep-metadata": true} {
				vkfxApply(t, nil, flag, in, out).succeeds(t)
				tags := string(runTool(t, "ffprobe", "-show_entries", "format_tags", out))
				if strings.Contains(tags, "+48.857") != want || !strings.Contains(tags, "=Trip") {
					t.Errorf("%s %s %s has the tags %q", flag, in, out, tags)
				}
			}
		}
	}
}

func TestAProjectionIsKeptOrNamed(t *testing.T) {
	inTempDir(t)
	runFFmpeg(t, testPicture+"flat.mov")
	for out, yaw := range map[string]byte{"out.mp4": 0, "out.mkv": 30} {
		pose := append([]byte{0, 0, 0, 0, 0, yaw}, make([]byte, 10)...)
		sphere := append(box("svhd", make([]byte, 5)), box("proj", box("prhd", pose), box("equi", make([]byte, 20)))...)
		writeFile(t, "in.mp4", withBox(readFile(t, "flat.mov"), "sv3d", sphere))
		applyLine(t, "-e scale=32 in.mp4 "+out).succeeds(t)
		got := probeFields(t, out, "stream_side_data")
		if !strings.Contains(got, "projection=equirectangular") || !strings.Contains(got, fmt.Sprintf("yaw=%d|", yaw)) {
			t.Errorf("%s has the side data %s", out, got)
		}
	}
	applyLine(t, "-e crop=0/0/32/48 in.mp4 out.mp4").says(t, 0, "360°", "equirectangular")
	applyLine(t, "in.mp4 out.ts").says(t, 0, "360°", "equirectangular")
}

func TestDecoderArgsGoBeforeTheInput(t *testing.T) {
	inTempDir(t)
	runFFmpeg(t, testPicture+"-g 5 -sc_threshold 0 in.mp4")
	vkfxApply(t, nil, "--decoder-args", "-v quiet -skip_frame nokey", "in.mp4", "keys/%d.png").succeeds(t)
	wantFiles(t, "keys", "1.png", "2.png", "3.png")
	vkfxApply(t, nil, "--decoder-args", "-hwaccel nonesuch", "in.mp4", "out.mp4").says(t, 1, "in.mp4", "nonesuch")
	for _, in := range []string{"keys/1.png", "keys/%d.png"} {
		vkfxApply(t, nil, "--decoder-args", "-threads 1", in, "out.mp4").says(t, 2, "--decoder-args", in)
	}
}
