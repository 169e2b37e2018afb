package ffmpeg

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

var mixedLog = strings.Join([]string{
	"[Parsed_showinfo_1 @ 0x1] [info] n:   0 pts:      3 pts_time:0.003   pos: 5 " +
		"fmt:yuv420p sar:32/27 s:64x48 i:T iskey:1 type:I",
	"[Parsed_showinfo_1 @ 0x1] [info] User Data=" + strings.Repeat("ab", 100_000),
	"[Parsed_showinfo_1 @ 0x1] [info]   side data - displaymatrix: rotation of 90.00 degrees",
	"[Parsed_showinfo_1 @ 0x1] [info] color_range:pc color_space:bt709Output #0, rawvideo",
	"[Parsed_showinfo_1 @ 0x1] [info]  color_primaries:unknown color_trc:arib-std-b67",
	"[info]   Stream #0:0n:   1 pts:-123456789 pts_time:-1 duration: 1 fmt:nv12 cl:left sar:0/1 s:2x4 i:P iskey:0",
	"[h264 @ 0x2] [error] no frame in file:a.mp4",
	"[Parsed_showinfo_1 @ 0x1] [info] color_range:unknown color_space:unknown color_primaries:unknown color_trc:unknown",
	"[Parsed_showinfo_1 @ 0x1] [info] n:10000 pts:  NOPTS pts_time:NOPTS fmt:gray sar:1/1 s:1x1 i:B",
	"[Parsed_showinfo_1 @ 0x1] [info] color_trc:reserved",
}, "\n")

func describe(t *testing.T, log string) (all []frameInfo, errors []string) {
	t.Helper()
	d := pipeDecoder{process: command(t.Context(), "ffmpeg", "info"), frameInfos: make(chan frameInfo)}
	defer d.stop()
	go d.readLog(strings.NewReader(log), d.parseLogLine)
	for f, more := d.next(); more; f, more = d.next() {
		all = append(all, f)
	}
	return all, d.errors
}

func TestFramesAreFoundInAMixedLog(t *testing.T) {
	got, errors := describe(t, mixedLog)
	want := []frameInfo{
		{
			3, "yuv420p", image.Pt(64, 48), media.Ratio{Num: 32, Den: 27}, pixel.TopFirst, true, 0, 0, pipeFormat{},
			colorTags{Range: "pc", Matrix: "bt709", Transfer: "arib-std-b67"},
		},
		{time: -123456789, pixelFormat: "nv12", size: image.Pt(2, 4), errors: 1},
		{
			time: unknownTime, pixelFormat: "gray", size: image.Pt(1, 1),
			aspect: media.Ratio{Num: 1, Den: 1}, fields: pixel.BottomFirst, errors: 1,
		},
	}
	if !slices.Equal(got, want) {
		t.Errorf("the frames are %+v, want %+v", got, want)
	}
	if want := []string{"no frame in a.mp4"}; !slices.Equal(errors, want) {
		t.Errorf("the errors are %q, want %q", errors, want)
	}
}

func FuzzLog(f *testing.F) {
	f.Add(strings.ReplaceAll(mixedLog, "abab", ""))
	f.Fuzz(func(t *testing.T, log string) {
		if got, _ := describe(t, log); len(got) > strings.Count(log, "pts_time:") {
			t.Errorf("%d frames come of %q", len(got), log)
		}
	})
}
