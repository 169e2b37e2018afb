package main

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/conda"
	"github.com/vkfx/vkfx/internal/testkit/programtest"
)

const (
	// FFmpeg's Vulkan codecs for FFV1 need this version and coder, and no tiny frames.
	vulkanFFV1 = "-c:v ffv1 -level 3 -g 1 -coder 1 "
	vulkanClip = "-f lavfi -i testsrc2=256x128:r=30000/1001:d=0.3 " // 9 frames
)

// withVulkanCodecs moves the test to an empty folder, and has its programs use FFmpeg 8 or later and Mesa 26.
func withVulkanCodecs(t *testing.T) {
	t.Helper()
	for _, setting := range conda.Env(t) {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	t.Setenv("PATH", conda.Programs(t)+":"+os.Getenv("PATH"))
	inTempDir(t)
}

// applyOnDevice runs a new process, since a library path is fixed at start-up.
func applyOnDevice(t *testing.T, line string) result {
	t.Helper()
	return runShell(t, `"$VKFX" apply --hwaccel vulkan --json `+line)
}

// wantAsByPipes runs a line both ways, and demands the same pixels, times, sound and tags of its last output.
func wantAsByPipes(t *testing.T, line string) result {
	t.Helper()
	const tags = "stream=codec_name,width,height,pix_fmt,color_range,color_space,color_primaries,color_transfer," +
		"field_order,sample_aspect_ratio,r_frame_rate,start_time:stream_side_data:stream_tags=language:format_tags=title"
	describe := func() (string, string) {
		out := lastWord(line)
		return string(runFFmpeg(t, "-i "+out+" -map 0 -c:a copy -fps_mode passthrough -f framemd5 -")), probeFields(t, out, tags)
	}
	if r := runShell(t, `"$VKFX" apply `+line); r.status != 0 {
		t.Fatalf("%s: %+v", line, r)
	}
	wantFrames, wantTags := describe()
	r := applyOnDevice(t, line)
	frames, gotTags := describe()
	wantEqual(t, line+": the frames and the sound", frames, wantFrames)
	wantEqual(t, line+": the tags", gotTags, wantTags)
	return r
}

func wantNoTransfer(t *testing.T, r result) {
	t.Helper()
	last := lastProgress(t, r.succeeds(t))
	wantEqual(t, "uploads and downloads", []int{last.Uploads, last.Downloads}, []int{0, 0})
	wantEqual(t, "the codecs", slices.Compact(append([]string{last.Decoder}, last.Encoders...)), []string{"ffv1_vulkan"})
}

func TestFFV1StaysOnTheDevice(t *testing.T) {
	withVulkanCodecs(t)
	const sound = "-f lavfi -i sine=r=48000:d=0.3 -c:a flac -metadata title=Harbour -metadata:s:a language=fra "
	for name, filters := range map[string]string{
		"8.mkv":   "setsar=4/3,setparams=range=pc:colorspace=bt709:color_primaries=bt709:color_trc=bt709",
		"10.mkv":  "format=yuv420p10le,setparams=range=tv:colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084",
		"vfr.mkv": "format=yuv422p10le,setfield=tff,settb=1/1000,setpts=100+30*N+3*N*N -fps_mode passthrough -enc_time_base:v 1/1000",
	} {
		runFFmpeg(t, vulkanClip+sound+vulkanFFV1+"-vf "+filters+" "+name)
		wantNoTransfer(t, wantAsByPipes(t, "-e gaussian=2,color=saturation=1.2,motionblur=0.5 "+name+" out.mkv"))
	}
	wantNoTransfer(t, wantAsByPipes(t, "-e motionblur=0.5 --shard 2/3 10.mkv out.mkv"))
	wantNoTransfer(t, wantAsByPipes(t, "8.mkv first.mkv --also -e scale=384:height=256 --fps 60 large.mkv"))

	// Only the slices of this one tell its fields and its pixels' shape.
	runFFmpeg(t, vulkanClip+vulkanFFV1+"-vf format=yuv444p,scale=257:129,setfield=bff,setsar=4/3 odd.nut")
	wantNoTransfer(t, wantAsByPipes(t, "-e gaussian=2 odd.nut out.mkv"))
}

func TestWhatCannotStayOnTheDeviceGoesByThePipes(t *testing.T) {
	withVulkanCodecs(t)
	runFFmpeg(t, vulkanClip+vulkanFFV1+"in.mkv -c:v libx264 h264.mp4")
	runFFmpeg(t, "-display_rotation 90 -i in.mkv -c copy turned.mkv")
	for _, c := range []struct {
		line, why          string
		uploads, downloads int
	}{
		{"h264.mp4 " + lossless + "out.mkv", "h264", 9, 0},
		{"in.mkv out.mp4", "h264_vulkan", 0, 9},
		{"in.mkv --encoder-args '-c:v ffv1 -vf hflip' out.mkv", "-vf", 0, 9},
		{"turned.mkv out.y4m", "rotated", 9, 9},
		{"--validate in.mkv out.mkv", "--validate", 9, 9},
	} {
		r := wantAsByPipes(t, c.line)
		r.says(t, 0, "warning: --hwaccel vulkan", c.why)
		last := lastProgress(t, []byte(r.stdout))
		wantEqual(t, c.line+": uploads and downloads", []int{last.Uploads, last.Downloads}, []int{c.uploads, c.downloads})
	}
}

func TestAFrameThatGrowsIsNotCopiedIntoTheEncodersImages(t *testing.T) {
	withVulkanCodecs(t)
	runFFmpeg(t, vulkanClip+vulkanFFV1+"in.mkv")
	applyOnDevice(t, "-e scale=256@1..4096@2 in.mkv out.mkv").says(t, 1, "frame 2 gives 4096x2048", "has one size")
	wantFiles(t, ".", "in.mkv")
}

func TestADamagedFileFailsOnTheDeviceAsByThePipes(t *testing.T) {
	withVulkanCodecs(t)
	runFFmpeg(t, vulkanClip+vulkanFFV1+"in.mkv")
	whole := readFile(t, "in.mkv")
	writeFile(t, "in.mkv", whole[:len(whole)/2])
	piped := runShell(t, `"$VKFX" apply in.mkv out.mkv; status=$?; rm -f out.mkv; exit $status`)
	applyOnDevice(t, "in.mkv out.mkv").says(t, piped.status, "in.mkv")
	if piped.status != 0 {
		wantFiles(t, ".", "in.mkv")
	}
}

func TestAnUnknownLibavcodecIsLeftAlone(t *testing.T) {
	withVideo(t, testPicture+"in.mp4")
	if sh(t, "/sbin/ldconfig -p | grep -c 'libavcodec.so.6[23]' || true") != "0" {
		t.Skip("this system has a version that vkfx knows, and would prefer")
	}
	sh(t, "gcc -shared -x c /dev/null -o libavcodec.so.70")
	t.Setenv("LD_LIBRARY_PATH", ".")
	applyOnDevice(t, "in.mp4 out.mp4").says(t, 0, "warning: --hwaccel vulkan", "found libavcodec 70")
	probeClip(t, "out.mp4").want(t, "v", "nb_read_frames=15")
}

func TestMemoryStaysFlat(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes minutes")
	}
	withVulkanCodecs(t)
	runFFmpeg(t, "-f lavfi -i testsrc2=256x128:d=24 -f lavfi -i sine=d=24 -c:a flac "+vulkanFFV1+"600.mkv")
	runFFmpeg(t, "-stream_loop 4 -i 600.mkv -c copy 3000.mkv")
	// Even the short streams are larger than all the buffers that a live source fills.
	sh(t, `for n in 600 3000; do ffmpeg -v error -i $n.mkv -c:a copy -c:v rawvideo -pix_fmt yuv444p $n.nut \
		-c:v mpeg2video -b:v 25M -minrate 25M -maxrate 25M -bufsize 2M $n.ts; done`)
	t.Setenv("GOGC", "10")
	url := serve(t, http.FileServer(http.Dir(".")).ServeHTTP)
	for _, line := range []string{
		"N.mkv out.mkv", "--hwaccel vulkan N.mkv out.mkv", "N.mkv out.mkv --also --fps 10 out.ts --also --fps 1/5 %d.jpg",
		"- out.mkv --also out.mov <N.nut", "- out.mkv <N.ts", url + "/N.nut out.mkv",
	} {
		peakKiB := func(frames string) int64 {
			cmd := shell(t, `exec "$VKFX" apply -e deinterlace=tff `+strings.Replace(line, "N.", frames+".", 1))
			if status, _, said := programtest.Run(t, cmd); status != 0 || said != "" {
				t.Fatalf("%s: status %d: %s", line, status, said)
			}
			return cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
		}
		peakKiB("600") // which compiles the shaders
		few, many := peakKiB("600"), peakKiB("3000")
		t.Logf("%s: %d KiB, and then %d", line, few, many)
		// A live source's buffers fill by how its readers drift apart. To keep its bytes would take over 200 MiB more.
		slack := int64(6 << 10)
		if !strings.Contains(line, "N.mkv") {
			slack = 64 << 10
		}
		if many > few+slack {
			t.Errorf("%s: 600 frames take %d KiB, and 3,000 take %d", line, few, many)
		}
	}
}
