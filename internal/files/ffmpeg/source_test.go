package ffmpeg

import (
	"slices"
	"strings"
	"testing"
)

func TestTimesAreFoundInAMixedLog(t *testing.T) {
	log := strings.Join([]string{
		"[Parsed_showinfo_1 @ 0x1] [info] n:   0 pts:      3 pts_time:0.003   pos: 5",
		"[Parsed_showinfo_1 @ 0x1] [info] User Data=" + strings.Repeat("ab", 100_000),
		"[info]   Stream #0:0n:   1 pts:-123456789 pts_time:-1",
		"[h264 @ 0x2] [error] no frame in file:a.mp4",
		"[Parsed_showinfo_1 @ 0x1] [info] n:10000 pts:  NOPTS pts_time:NOPTS",
	}, "\n")
	s := Source{times: make(chan int64, 8)}
	p := command(t.Context(), "ffmpeg", "info")
	defer p.stop()
	p.readLog(strings.NewReader(log), s.noteTime)
	var got []int64
	for len(s.times) > 0 {
		got = append(got, <-s.times)
	}
	if want := []int64{3, -123456789, unknownTime}; !slices.Equal(got, want) {
		t.Errorf("the times are %v, want %v", got, want)
	}
	if want := []string{"no frame in a.mp4"}; !slices.Equal(p.errors, want) {
		t.Errorf("the errors are %q, want %q", p.errors, want)
	}
}
