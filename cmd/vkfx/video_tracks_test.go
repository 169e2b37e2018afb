package main

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// withCaptions adds a pair of CEA-608 bytes that holds its number to each picture of an MPEG-2 stream, from the
// one numbered first. The stream has no B frames, so coded order is presentation order.
func withCaptions(stream []byte, first int) []byte {
	const firstSlice = "\x00\x00\x01\x01"
	pictures := bytes.Split(stream, []byte(firstSlice))
	for i := first; i < len(pictures)-1; i++ {
		pictures[i] = slices.Concat(pictures[i], []byte("\x00\x00\x01\xb2GA94\x03\x41\xff\xfc\xc8"), []byte{byte(0x80 + i), 0xff})
	}
	return bytes.Join(pictures, []byte(firstSlice))
}

// captionsOf returns the number that [withCaptions] gave each frame that has one.
func captionsOf(t *testing.T, path string) (numbers []int) {
	t.Helper()
	data := runFFmpeg(t, "-f lavfi -i movie="+path+"[out0+subcc] -map 0:s -c copy -bsf setts=ts=N -f data -")
	for pair := range slices.Chunk(data, 3) {
		numbers = append(numbers, int(pair[2])-0x80)
	}
	return numbers
}

func counting(from, to int) (numbers []int) {
	for n := from; n < to; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

func TestEveryFrameKeepsItsCaptions(t *testing.T) {
	inTempDir(t)
	plain := runFFmpeg(t, "-f lavfi -i testsrc2=64x48:r=30000/1001:d=1 -g 5 -f mpeg2video -")
	for name, first := range map[string]int{"all": 0, "late": 20} {
		writeFile(t, name+".m2v", withCaptions(plain, first))
		runFFmpeg(t, "-fflags +genpts -i "+name+".m2v -f lavfi -i sine=d=1 -c:v copy "+name+".ts")
	}
	join(t, "all.ts", "all.ts")
	for _, c := range []struct {
		args   string
		frames int
		want   []int
	}{
		{"all.ts out.ts", 30, counting(0, 30)},
		{"out.ts again.mkv", 30, counting(0, 30)},
		{"--frames 18-22 all.ts out.mp4", 5, counting(17, 22)},
		{"late.ts out.mp4", 30, counting(20, 30)},
		{"in.ts out.mp4", 60, slices.Repeat(counting(0, 30), 2)},
	} {
		written := applyToClip(t, c.args)
		written.want(t, "v", fmt.Sprintf("nb_read_frames=%d r_frame_rate=30000/1001", c.frames))
		if written.duration > float64(c.frames)/30+0.1 {
			t.Errorf("%s lasts %g s", c.args, written.duration)
		}
		wantEqual(t, c.args, captionsOf(t, lastWord(c.args)), c.want)
	}

	// The sound starts first, and the frame that fills that time repeats no caption.
	applyLine(t, "-e scale=96 all.ts out.mpg").succeeds(t)
	wantEqual(t, "the captions at a constant rate", captionsOf(t, "out.mpg"), counting(0, 30))

	// Carrying the captions changes no pixel.
	for _, format := range []string{"yuv420p", "yuv422p10le"} {
		vkfxApply(t, nil, "-e", "flip", "--range", "full",
			"--encoder-args", "-c:v libx264 -qp 0 -pix_fmt "+format, "all.ts", "out.mkv").succeeds(t)
		want := applyLine(t, "-e flip --range full --raw "+format+" all.ts -").succeeds(t)
		wantNear(t, format, runFFmpeg(t, "-i out.mkv -fps_mode passthrough -f rawvideo -"), want, 0)
	}
	applyLine(t, "all.ts out.webm").says(t, 0, "captions", "libvpx-vp9")
}

const twoCues = "1\n00:00:00,000 --> 00:00:00,200\nHello\n\n2\n00:00:00,300 --> 00:00:00,480\nthere\n"

// cuesOf returns the first subtitle track as one line of SubRip, without its styles.
func cuesOf(t *testing.T, path string) string {
	t.Helper()
	text := regexp.MustCompile(`</?font[^>]*>`).ReplaceAll(runFFmpeg(t, "-i "+path+" -map 0:s:0 -f srt -"), nil)
	return strings.Join(strings.Fields(string(text)), " ")
}

func TestSubtitlesAreConvertedAndTracksKeepTheirDispositions(t *testing.T) {
	inTempDir(t)
	writeFile(t, "cues.srt", twoCues)
	const tracks = "-f lavfi -i testsrc2=64x48:d=0.48 " + testSound +
		"-i cues.srt -map 0 -map 1 -map 1 -map 2 -map 2 -metadata:s:s:1 language=fra "
	runFFmpeg(t, tracks+"-c:a alac -c:s mov_text -disposition:a:0 0 -disposition:a:1 default "+
		"-disposition:s:0 0 -disposition:s:1 default second.mp4")
	runFFmpeg(t, tracks+"-c:a alac -c:s srt -disposition:v default -disposition:a:0 comment -disposition:a:1 default "+
		"-disposition:s:0 0 -disposition:s:1 forced off.mkv")
	const onOrOff, all = "stream=codec_type:stream_disposition=default", "stream=codec_type:stream_disposition"
	for _, c := range []struct{ in, out, entries string }{
		{"second.mp4", "out.mov", onOrOff}, {"second.mp4", "out.mkv", all}, {"off.mkv", "out.mkv", all},
		{"off.mkv", "out.mp4", onOrOff}, {"out.mp4", "again.mp4", all},
	} {
		applyToClip(t, c.in+" "+c.out).want(t, "s", "tag:language=fra")
		wantSameFields(t, c.in, c.out, c.entries)
		wantEqual(t, c.in+" to "+c.out, cuesOf(t, c.out), strings.Join(strings.Fields(twoCues), " "))
	}
	applyLine(t, "--start 0.12 --end 0.4 second.mp4 cut.mkv").succeeds(t)
	wantEqual(t, "the cut", cuesOf(t, "cut.mkv"), "1 00:00:00,000 --> 00:00:00,080 Hello 2 00:00:00,180 --> 00:00:00,280 there")
	applyLine(t, "--encoder-args -an off.mkv out.webm").succeeds(t)
	wantText(t, "WebM", cuesOf(t, "out.webm"), "00:00:00,300 --> 00:00:00,480 there")
	applyLine(t, "off.mkv out.avi").says(t, 0, "subtitles of stream 3", "subtitles of stream 4")
}

func TestCoverArtIsCopiedAndAFurtherVideoIsNamed(t *testing.T) {
	inTempDir(t)
	savePNG(t, "cover.png", speckled(1, 20, 30))
	runFFmpeg(t, testPicture+"-i cover.png -map 0 -map 1 -c:v:1 copy -disposition:v:1 attached_pic in.mp4")
	for _, c := range [][3]string{
		{"", "in.mp4", "out.mp4"}, {"-c:v libx265 -tag:v hvc1 -vf hflip", "in.mp4", "out.mp4"},
		{"", "in.mp4", "out.mkv"}, {"", "out.mkv", "again.mp4"},
	} {
		applyLine(t, "--start 0.1 --encoder-args '"+c[0]+"' "+c[1]+" "+c[2]).succeeds(t)
		got := probeFields(t, c[2], "stream=width:stream_disposition=attached_pic")
		if !strings.HasSuffix(got, "width=20|disposition:attached_pic=1") {
			t.Errorf("%q has the streams %s", c, got)
		}
		wantNear(t, "the cover", runFFmpeg(t, "-i "+c[2]+" -map 0:1 -c copy -f rawvideo -"), readFile(t, "cover.png"), 0)
	}
	applyLine(t, "in.mp4 out.webm").says(t, 0, "cover art")

	applyLine(t, "-e gaussian=4,within=rect=0/0/8/8 in.mp4 hidden.mp4").says(t, 0, "may show what within hides")
	if bytes.Contains(readFile(t, "hidden.mp4"), readFile(t, "cover.png")) {
		t.Error("the cover art outlived a redaction")
	}
	runFFmpeg(t, testPicture+"-map 0 -map 0 two.mkv")
	applyLine(t, "two.mkv out.mkv").says(t, 0, "video of stream 1")
}

func TestSoundThatIsListedButAbsentOrLate(t *testing.T) {
	const tracks = "-f lavfi -i testsrc2=64x48:r=5:d=12 -f lavfi -i sine=d=12 -map 0 -map 1 -map 1 -c:v libx264 -c:a aac "
	withVideo(t, tracks+"-bsf:a:1 noise=amount=0:drop=1 empty.ts")
	runFFmpeg(t, tracks+"-bsf:a:1 noise=amount=0:drop=lt(n\\,480) late.ts")
	for in, want := range map[string]int{"empty.ts": 1, "late.ts": 2} {
		for _, out := range []string{"out.ts", "out.mp4"} {
			applyLine(t, in+" "+out).succeeds(t)
			streams := string(runTool(t, "ffprobe", "-show_streams", out))
			wantEqual(t, in+" to "+out, strings.Count(streams, "codec_type=audio"), want)
		}
	}
}

func TestARangeOverAHeldFrameIsExact(t *testing.T) {
	inTempDir(t)
	// Each frame's luma counts it. The tenth is held from 0.9 s to 5 s, and the last from 5.9 s while the sound goes on.
	const recording = "-f lavfi -i nullsrc=64x48:r=10:d=2,geq=lum=20+10*N:cb=128:cr=128,setpts=PTS+gte(N\\,10)*4/TB " +
		"-f lavfi -i aevalsrc=sin(3000*t)*lt(mod(t\\,1)\\,0.1):s=48000:d=8 -fps_mode passthrough -c:v libx264 -bf 0 -qp 0 "
	runFFmpeg(t, recording+"-c:a flac in.mkv")
	runFFmpeg(t, recording+"in.mp4")
	for _, c := range []struct {
		start, end  float64
		first, last int
		out         string
	}{
		{2, 5.5, 9, 14, "out.mp4"}, {2, 5.5, 9, 14, "out.mkv"}, {0.5, 3, 5, 9, "out.mp4"}, {1.5, 3.5, 9, 9, "out.mkv"},
		{1.5, 3.5, 9, 9, "out.mp4"}, {6.5, 7.5, 19, 19, "out.mp4"},
	} {
		args := fmt.Sprintf("--start %g --end %g in%s %s", c.start, c.end, filepath.Ext(c.out), c.out)
		applyLine(t, args).succeeds(t)
		out, heard := probeClip(t, c.out), beeps(t, c.out)
		luma := runFFmpeg(t, "-i "+c.out+" -fps_mode passthrough -vf crop=2:2,extractplanes=y -f rawvideo -")
		wantNear(t, args, []byte{luma[0], luma[len(luma)-1]}, []byte{byte(20 + 10*c.first), byte(20 + 10*c.last)}, 2)
		length, beep := c.end-c.start, math.Ceil(c.start)-c.start
		if !near(out.duration, length, 0.06) || len(heard) == 0 || !near(heard[0], beep, 0.03) {
			t.Errorf("%s lasts %g s and beeps at %g, want %g and from %g", args, out.duration, heard, length, beep)
		}
		if picture := parseSeconds(out.streams["v"]["duration"]); math.Abs(picture-length) > 0.06 || out.times[0] > 0.001 {
			t.Errorf("%s has %g s of picture, at %g", args, picture, out.times)
		}
	}
	applyLine(t, "--start 8.5 in.mp4 none.mp4").says(t, 1, "no frame")
	applyLine(t, "in.mp4 out.y4m").says(t, 0, "one frame rate")
	applyLine(t, "--start 2 --end 3 in.mp4 out.y4m").says(t, 0, "one frame rate")
}

func TestAHeldFrameMayBeStoredAfterItsPause(t *testing.T) {
	inTempDir(t)
	for _, in := range []string{"in.mp4", "in.mkv"} {
		// The tenth frame is a B frame, and is held for 40 s.
		runFFmpeg(t, "-f lavfi -i nullsrc=64x48:r=10:d=2,geq=lum=20+10*N:cb=128:cr=128,setpts=PTS+gte(N\\,10)*40/TB "+
			"-f lavfi -i sine=r=8000:d=42 -fps_mode passthrough -x264-params b-adapt=0:bframes=3:scenecut=0 "+in)
		applyLine(t, "--start 2 --end 3 "+in+" out.mp4").succeeds(t)
		wantNear(t, in, runFFmpeg(t, "-i out.mp4 -vf crop=2:2,extractplanes=y -f rawvideo -")[:1], []byte{110}, 2)
	}
}

func TestACutKeepsItsSoundsQuality(t *testing.T) {
	inTempDir(t)
	const noise = "-f lavfi -i testsrc2=64x48:d=2 -f lavfi -i aevalsrc=random(0)-0.5|random(1)*0.7-0.3:s=48000:d=2 "
	for _, c := range []struct {
		args, in, out, want string
		rate                float64 // 0 if it is lossless
	}{
		{"-c:a pcm_f32le", "mov", "mov", "codec_name=pcm_f32le", 0},
		{"-c:a truehd -strict -2 -ac 6", "mkv", "mkv", "codec_name=flac channels=6", 0},
		{"-c:a flac -sample_fmt s32", "mkv", "mov", "codec_name=pcm_s24le", 0},
		{"-c:a pcm_s24le", "mov", "mxf", "codec_name=pcm_s24le", 0},
		{"-c:a ac3 -b:a 448k -af aformat=channel_layouts=5.1(side)", "mkv", "mkv", "codec_name=ac3 channel_layout=5.1(side)", 448},
		{"-c:a aac -b:a 244k", "mp4", "mp4", "codec_name=aac", 244},
		{"-c:a aac -b:a 244k", "mkv", "mkv", "codec_name=aac", 244},
		{"-c:a ac3 -ac 6", "mkv", "webm", "codec_name=opus channels=6", -1},
	} {
		in, out := "in."+c.in, "out."+c.out
		runFFmpeg(t, noise+c.args+" "+in)
		applyToClip(t, "--start 0.4 --end 1.6 "+in+" "+out).want(t, "a", c.want)
		switch {
		case c.rate == 0:
			want := runFFmpeg(t, "-i "+in+" -af atrim=start_sample=19200:end_sample=76800 -f f64le -")
			got := runFFmpeg(t, "-i "+out+" -f f64le -")
			// Matroska's times are whole milliseconds, so the cut may be that far out.
			middle := got[len(got)/4 : len(got)/2]
			if !bytes.Contains(want, middle) || math.Abs(float64(len(got))/float64(len(want))-1) > 0.002 {
				t.Errorf("%s: the samples changed; there are %d bytes of %d", c.args, len(got), len(want))
			}
		case c.rate > 0:
			rate := float64(len(runFFmpeg(t, "-i "+out+" -map 0:a -c copy -f data -"))) * 8 / 1.2 / 1000
			if math.Abs(rate/c.rate-1) > 0.1 {
				t.Errorf("%s: the cut has %.0f kb/s", c.args, rate)
			}
		}
	}
}

func TestJoinedRecordingsKeepTheirSubtitles(t *testing.T) {
	inTempDir(t)
	// This is one DVB display set, with an empty page.
	writeFile(t, "page.bin", "\x0f\x10\x00\x01\x00\x02\x05\x08\x0f\x80\x00\x01\x00\x00")
	for name, seconds := range map[string]string{"a.ts": "0.4", "b.ts": "0.6"} {
		runFFmpeg(t, "-f lavfi -i testsrc2=64x48:d=1 -f dvbsub -i page.bin -c:v libx264 -c:s copy -bsf:s setts=ts="+seconds+"/TB "+name)
	}
	join(t, "a.ts", "b.ts")
	applyLine(t, "in.ts out.ts").succeeds(t)
	start := probeClip(t, "out.ts").times[0]
	listed := runTool(t, "ffprobe", "-select_streams", "s", "-show_entries", "packet=pts_time", "-of", "default=nw=1:nk=1", "out.ts")
	times := strings.Fields(strings.ReplaceAll(string(listed), ",", " "))
	if len(times) != 2 || math.Abs(parseSeconds(times[0])-start-0.4) > 0.02 || math.Abs(parseSeconds(times[1])-start-1.6) > 0.02 {
		t.Errorf("the subtitles are at %v, and the video starts at %g", times, start)
	}
}

func TestSurroundSoundGetsALayoutThatItsEncoderHas(t *testing.T) {
	const source = "-f lavfi -i testsrc2=64x48:d=0.4 -f lavfi -i sine=r=48000:d=0.4,aformat=channel_layouts=5.1(side) "
	withVideo(t, source+"-c:a aac in.mkv")
	applyToClip(t, "--start 0.1 in.mkv out.mp4").want(t, "a", "codec_name=aac channel_layout=5.1")
	applyLine(t, "in.mkv out.wmv").says(t, 0, "4 of the 6 channels")
	probeClip(t, "out.wmv").want(t, "a", "channels=2")
}

func TestAnOptionForOneTrackOfSoundIsHeeded(t *testing.T) {
	withVideo(t, "-f lavfi -i testsrc2=64x48:d=0.2 -f lavfi -i sine=r=48000:d=0.2 -map 0 -map 1 -map 1 -c:a ac3 -b:a 192k in.mkv")
	applyLine(t, "--encoder-args '-b:a:1 64k' in.mkv out.mkv").succeeds(t)
	if got := probeFields(t, "out.mkv", "stream=bit_rate"); !strings.HasSuffix(got, "=192000\nstream|bit_rate=64000") {
		t.Errorf("the rates are %q", got)
	}
}

func TestChaptersAreNamedIfLostAndMetadataCanBeDeclined(t *testing.T) {
	inTempDir(t)
	writeFile(t, "meta.txt", ";FFMETADATA1\ntitle=Secret\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=0\nEND=200\n")
	runFFmpeg(t, "-f lavfi -i testsrc2=64x48:d=0.2 -i meta.txt -map_metadata 1 -metadata:s:v title=Secret in.mkv")
	applyLine(t, "in.mkv out.ts").says(t, 0, "chapters")
	applyLine(t, "--encoder-args '-map_metadata -1' in.mkv out.mkv").succeeds(t)
	if bytes.Contains(readFile(t, "out.mkv"), []byte("Secret")) {
		t.Error("a title is kept under -map_metadata -1")
	}
}

func TestMatroskaKeepsItsFontsAndTrackTags(t *testing.T) {
	inTempDir(t)
	font := randomBytes(1, 300)
	writeFile(t, "f.ttf", font)
	writeFile(t, "s.srt", "1\n00:00:00,000 --> 00:00:00,300\nHello\n")
	runFFmpeg(t, testPicture+testSound+"-i s.srt -c:s ass -attach f.ttf -metadata:s:t mimetype=font/ttf -metadata:s:a language=fra "+
		"-metadata:s:v title=A=$(b),c -metadata:s:v language=deu -metadata:s:v stereo_mode=left_right in.mkv")
	applyToClip(t, "in.mkv out.mkv").want(t, "v", "tag:title=A=$(b),c tag:language=deu tag:stereo_mode=left_right")
	wantText(t, "the tracks' tags", probeFields(t, "out.mkv", "stream_tags=language,filename"), "language=fra", "filename=f.ttf")
	runFFmpeg(t, "-dump_attachment:t got.ttf -i out.mkv -f null -")
	wantNear(t, "the font", readFile(t, "got.ttf"), font, 0)

	applyLine(t, "in.mkv out.ts").says(t, 0, "stereo", "attachment", "subtitles")
	applyLine(t, "in.mkv out.mp4").says(t, 0, "stereo", "attachment")
	probeClip(t, "out.mp4").want(t, "v", "tag:language=deu")
}

func TestAPhonesKeysAreKeptOnlyOnRequest(t *testing.T) {
	const place = "+48.8577+002.2950/"
	withVideo(t, testPicture+"-metadata title=Trip -metadata com.apple.quicktime.location.ISO6709="+place+
		" -movflags use_metadata_tags apple.mov")
	runFFmpeg(t, testPicture+"-metadata title=Trip -metadata location="+place+" android.mov")
	for _, in := range []string{"apple.mov", "android.mov"} {
		for _, out := range []string{"out.mov", "out.mp4", "out.mkv"} {
			for flag, want := range map[string]bool{"--keep-metadata=false": false, "--keep-metadata": true} {
				applyLine(t, flag+" "+in+" "+out).succeeds(t)
				tags := string(runTool(t, "ffprobe", "-show_entries", "format_tags", out))
				if strings.Contains(tags, "+48.857") != want || !strings.Contains(tags, "=Trip") {
					t.Errorf("%s %s %s has the tags %q", flag, in, out, tags)
				}
			}
		}
	}
}

func TestAProjectionIsKeptOrNamed(t *testing.T) {
	withVideo(t, testPicture+"flat.mov")
	for out, yaw := range map[string]byte{"out.mp4": 0, "out.mkv": 30} {
		pose := append([]byte{0, 0, 0, 0, 0, yaw}, make([]byte, 10)...)
		sphere := append(box("svhd", make([]byte, 5)), box("proj", box("prhd", pose), box("equi", make([]byte, 20)))...)
		writeFile(t, "in.mp4", withBox(readFile(t, "flat.mov"), "sv3d", sphere))
		applyLine(t, "-e scale=32 in.mp4 "+out).succeeds(t)
		got := probeFields(t, out, "stream_side_data")
		wantText(t, out, got, "projection=equirectangular", fmt.Sprintf("yaw=%d|", yaw))
	}
	applyLine(t, "-e crop=0/0/32/48 in.mp4 out.mp4").says(t, 0, "360°", "equirectangular")
	applyLine(t, "in.mp4 out.ts").says(t, 0, "360°", "equirectangular")
}

func TestDecoderArgsGoBeforeTheInput(t *testing.T) {
	withVideo(t, testPicture+"-g 5 -sc_threshold 0 in.mp4")
	applyLine(t, "--decoder-args '-v quiet -skip_frame nokey' in.mp4 keys/%d.png").succeeds(t)
	wantFiles(t, "keys", "1.png", "2.png", "3.png")
	applyLine(t, "--decoder-args '-hwaccel nonesuch' in.mp4 out.mp4").says(t, 1, "in.mp4", "nonesuch")
	for _, in := range []string{"keys/1.png", "keys/%d.png"} {
		applyLine(t, "--decoder-args '-threads 1' "+in+" out.mp4").says(t, 2, "--decoder-args", in)
	}
}
