package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/samples"
)

const (
	testPicture = "-f lavfi -i testsrc2=64x48:r=30000/1001:d=0.5 " // 15 frames
	testSound   = "-f lavfi -i sine=r=48000:d=0.5 "
)

func TestVideoKeepsItsSoundAndTiming(t *testing.T) {
	withVideo(t, testPicture+testSound+"in.mp4")
	runFFmpeg(t, testPicture+testSound+"-c:a ac3 -ac 6 in.mkv")
	for _, c := range []struct{ in, out, video, audio string }{
		{"in.mp4", "out.mp4", "h264", "aac"}, {"in.mp4", "out.mkv", "h264", "aac"},
		{"in.mkv", "out.mov", "h264", "ac3"}, {"in.mkv", "out.webm", "vp9", "opus"},
	} {
		out := applyToClip(t, c.in+" "+c.out)
		out.want(t, "v", "nb_read_frames=15 r_frame_rate=30000/1001 avg_frame_rate=30000/1001 pix_fmt=yuv420p codec_name="+c.video)
		out.want(t, "a", "codec_name="+c.audio)
		out.wantDuration(t, 0.5)
	}
	const sound = " -vn -c copy -f data -map 0:a -"
	wantNear(t, "the copied sound", runFFmpeg(t, "-i out.mp4"+sound), runFFmpeg(t, "-i in.mp4"+sound), 0)

	for _, path := range []string{"out.avi", "out.mpg"} {
		applyToClip(t, "in.mp4 "+path).want(t, "v", "nb_read_frames=15 r_frame_rate=30000/1001")
	}
}

// Two frames are too few for ffmpeg to guess a rate from, as are the large ones that it looks at.
func TestVideoStatesItsRate(t *testing.T) {
	withVideo(t, testPicture+"-frames 2 in.mp4")
	applyToClip(t, "in.mp4 out.mp4").want(t, "v", "avg_frame_rate=30000/1001 duration=0.066733 level=10")
}

func TestRealVideo(t *testing.T) {
	in := samples.Path(t, "video", "flower.webm")
	inTempDir(t)
	out := applyToClip(t, fmt.Sprintf("--encoder-args '-preset ultrafast' %q out.mp4", in))
	out.want(t, "v", "codec_name=h264 width=960 height=540 nb_read_frames=150 avg_frame_rate=30000/1001")
	out.want(t, "a", "codec_name=aac")
	out.wantDuration(t, 5.059)
}

// soundOnset is the second at which a file's sound first gets loud.
func soundOnset(t *testing.T, path string) float64 {
	t.Helper()
	if heard := onsets(t, path, "async=1:min_hard_comp=0.001"); len(heard) > 0 {
		return heard[0]
	}
	return math.NaN()
}

func TestVariableRateStaysInSync(t *testing.T) {
	// The picture starts 0.3 s in and slows down, and the sound starts at 0.5 s.
	withVideo(t, testPicture+testSound+"-vf settb=1/90000,setpts=27000+2900*N+170*N*N "+
		"-fps_mode passthrough -enc_time_base:v 1/90000 -af adelay=500 in.mp4")
	runFFmpeg(t, "-i in.mp4 -c copy in.ts") // whose clock starts past 1 s
	for in, out := range map[string]string{"in.mp4": "out.mp4", "in.ts": "out.mkv"} {
		applyLine(t, in+" "+out).succeeds(t)
		before, after := probeClip(t, in).times, probeClip(t, out).times
		if len(before) != 15 || len(after) != 15 {
			t.Fatalf("%s: %d frames became %d, want 15", in, len(before), len(after))
		}
		shift := soundOnset(t, out) - soundOnset(t, in)
		for i := range before {
			// Matroska counts whole milliseconds.
			if drift := after[i] - before[i] - shift; !(math.Abs(drift) < 0.003) {
				t.Errorf("%s: frame %d moved by %.4f s against the sound", in, i+1, drift)
			}
		}
	}
}

func TestVideoWithEqualTimesKeepsEveryFrame(t *testing.T) {
	withVideo(t, testPicture+"-c:v ffv1 -bsf:v setts=ts=trunc(N/2)*66 in.mkv")
	applyToClip(t, "in.mkv out.mp4").want(t, "v", "nb_read_frames=15")
}

func TestRotatedVideoComesOutUpright(t *testing.T) {
	withVideo(t, testPicture+"-vf setsar=4/3 in.mp4")
	// The track header's matrix is set here, since ffmpeg's options for it vary by version.
	file := readFile(t, "in.mp4")
	matrix := file[bytes.LastIndex(file, []byte("tkhd"))+44:]
	for i, v := range []int32{0, 1 << 16, 0, -1 << 16, 0} {
		binary.BigEndian.PutUint32(matrix[4*i:], uint32(v))
	}
	writeFile(t, "in.mp4", file)
	applyToClip(t, "--encoder-args '-qp 0' in.mp4 out.mp4").want(t, "v", "width=48 height=64 sample_aspect_ratio=3:4 rotation=")
	wantNear(t, "the frames", rawFrames(t, "out.mp4"), rawFrames(t, "in.mp4"), 0)
}

// makeTagged writes in.mkv with colour tags, in the two ways that versions of ffmpeg heed.
func makeTagged(t *testing.T, format, colorRange, matrix, primaries, transfer string) (fields string) {
	t.Helper()
	fill := strings.NewReplacer("FORMAT", format, "RANGE", colorRange, "MATRIX", matrix,
		"PRIMARIES", primaries, "TRANSFER", transfer)
	runFFmpeg(t, testPicture+fill.Replace("-frames 3 -c:v ffv1 -vf format=FORMAT,"+
		"setparams=range=RANGE:colorspace=MATRIX:color_primaries=PRIMARIES:color_trc=TRANSFER "+
		"-color_range RANGE -colorspace MATRIX -color_primaries PRIMARIES -color_trc TRANSFER in.mkv"))
	return fill.Replace("color_range=RANGE color_space=MATRIX color_primaries=PRIMARIES color_transfer=TRANSFER")
}

func TestVideoKeepsItsDepthAndTags(t *testing.T) {
	inTempDir(t)
	for _, c := range [][5]string{
		{"yuv420p", "pc", "bt709", "bt709", "bt709"},
		{"yuv420p10le", "tv", "bt2020nc", "bt2020", "arib-std-b67"},
		{"yuv420p10le", "tv", "bt2020nc", "bt2020", "smpte2084"},
	} {
		tags := makeTagged(t, c[0], c[1], c[2], c[3], c[4])
		out := applyToClip(t, "-e color=brightness=2 in.mkv out.mp4")
		out.want(t, "v", tags)
		if c[0] == "yuv420p10le" {
			out.want(t, "v", "pix_fmt=yuv420p10le codec_tag_string=hvc1")
		}
		applyLine(t, "--encoder-args '-c:v ffv1' in.mkv out.mkv").succeeds(t)
		wantNear(t, "the lossless copy", rawFrames(t, "out.mkv"), rawFrames(t, "in.mkv"), 0)
	}
}

func TestVideoMatrixComesFromItsTags(t *testing.T) {
	inTempDir(t)
	red := slices.Concat(bytes.Repeat([]byte{63}, 256), bytes.Repeat([]byte{102}, 256), bytes.Repeat([]byte{240}, 256))
	writeFile(t, "in.y4m", y4mStream("W16 H16 F25:1 C444", red))
	runFFmpeg(t, "-i in.y4m -c:v ffv1 -vf setparams=colorspace=bt709 -colorspace bt709 in.mkv")
	wantNear(t, "as tagged", applyLine(t, "--raw rgba in.mkv -").succeeds(t), plain(255, 0, 0).Pix, 1)
	wantNear(t, "overridden", applyToRGBA(t, "--matrix", "bt601", "in.mkv"), plain(233, 0, 2).Pix, 1)
}

func TestOddSidesAreMadeEven(t *testing.T) {
	inTempDir(t)
	in := y4mStream("W19 H19 F25:1", bytes.Repeat([]byte{100}, 561), bytes.Repeat([]byte{150}, 561))
	vkfxApply(t, in, "--encoder-args", "-qp 0", "-", "out.mp4").says(t, 0, "warning", "20x20")
	wantNear(t, "the frames", rawFrames(t, "out.mp4"), append(bytes.Repeat([]byte{100}, 600), bytes.Repeat([]byte{150}, 600)...), 0)
	vkfxApply(t, in, "-", "out.webm").succeeds(t)
	applyToClip(t, "out.webm out.y4m").want(t, "v", "width=19 height=19 nb_read_frames=2")
}

func TestVideoNamesStayNames(t *testing.T) {
	withVideo(t, testPicture+testSound+"in.mp4")
	names := []string{"in.mp4", "-y.mp4", "a:b.mp4", "it's 100%d; $(x).MP4"}
	for i, name := range names[1:] {
		vkfxApply(t, nil, "--", names[i], name).succeeds(t)
	}
	wantFiles(t, ".", names...)
	last := probeClip(t, names[3])
	last.want(t, "v", "nb_read_frames=15")
	last.want(t, "a", "codec_name=aac")
}

func TestEncoderArgsOverrideTheDefaults(t *testing.T) {
	withVideo(t, testPicture+testSound+"-vf setparams=color_primaries=bt709 -color_primaries bt709 in.mp4")
	for _, c := range []struct{ args, video, audio string }{
		{"-c:v mpeg4 -c:a flac", "codec_name=mpeg4 nb_read_frames=15", "codec_name=flac"},
		{"-vf 'crop=32:16' -an", "width=32 color_primaries=bt709", "codec_name="},
		{"-r 10 -pix_fmt yuv444p", "r_frame_rate=10/1 pix_fmt=yuv444p", "codec_name=aac"},
		{"-frames:v 2", "nb_read_frames=2", ""},
	} {
		out := applyToClip(t, "--encoder-args '"+c.args+"' in.mp4 out.mkv")
		out.want(t, "v", c.video)
		out.want(t, "a", c.audio)
	}
	// x264 writes its settings into the file.
	applyLine(t, "--encoder-args '-b:v 50k' in.mp4 out.mkv").succeeds(t)
	wantText(t, "out.mkv", readFile(t, "out.mkv"), "bitrate=50 ")
	applyLine(t, "--encoder-args '-c:v nonesuch' in.mp4 none.mp4").says(t, 1, "none.mp4", "Unknown encoder 'nonesuch'")
	wantFiles(t, ".", "in.mp4", "out.mkv")
}

func TestRGBKeepsItsColoursWithAnyEncoder(t *testing.T) {
	inTempDir(t)
	in := plain(20, 200, 50).Pix
	for _, c := range []struct {
		args, out, fields string
		tolerance         int
	}{
		{"-c:v ffv1", "out.mkv", "pix_fmt=bgra", 0},
		{"-c:v prores_ks", "out.mov", "color_space=bt709", 2},
		{"-c:v ffv1 -pix_fmt yuva444p", "out.mkv", "pix_fmt=yuva444p color_space=bt709", 2},
		{"-c:v libvpx-vp9", "out.webm", "pix_fmt=yuv420p color_space=bt709", 4},
	} {
		vkfxApply(t, in, "--raw", "rgba", "--size", "16x16", "--encoder-args", c.args, "-", c.out).succeeds(t)
		probeClip(t, c.out).want(t, "v", c.fields)
		wantNear(t, c.args, decodeRGBA(t, c.out), in, c.tolerance)
	}
}

func TestAnimatedGIFAndPNGBecomeVideo(t *testing.T) {
	inTempDir(t)
	for _, in := range []string{"in.gif", "-f apng in.png"} {
		runFFmpeg(t, "-f lavfi -i testsrc2=64x48:r=10:d=0.5 "+in)
		applyToClip(t, lastWord(in)+" out.mov").want(t, "v", "nb_read_frames=5 avg_frame_rate=10/1 pix_fmt=yuv420p")
	}
}

func TestBadVideoLeavesNoOutput(t *testing.T) {
	withVideo(t, testSound+"sound.mp4")
	applyLine(t, "sound.mp4 out.mp4").says(t, 1, "sound.mp4", "no video")
	for name, args := range map[string]string{"a.mkv": "", "b.mp4": "", "c.mp4": "-movflags +faststart "} {
		runFFmpeg(t, testPicture+"-g 1 "+args+name)
		check(t, os.Truncate(name, int64(len(readFile(t, name))*2/3)))
		applyLine(t, name+" out.mp4").says(t, 1, name)
	}
	wantFiles(t, ".", "sound.mp4", "a.mkv", "b.mp4", "c.mp4")
}

func TestWithoutFFmpeg(t *testing.T) {
	inTempDir(t)
	t.Setenv("PATH", t.TempDir())
	writeFile(t, "in.mp4", "a video")
	writeFile(t, "in.y4m", y4mStream("W1 H1 Cmono", []byte{50}))
	applyLine(t, "in.mp4 none.y4m").says(t, 1, "in.mp4", "install ffmpeg")
	applyLine(t, "in.y4m none.mp4").says(t, 1, "none.mp4", "install ffmpeg")
	applyLine(t, "in.y4m out.y4m").succeeds(t)
	wantFiles(t, ".", "in.mp4", "in.y4m", "out.y4m")
}
