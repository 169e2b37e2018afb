package ffmpeg

import (
	"testing"

	"pgregory.net/rapid"
)

func TestJoinedPartsFollowEachOtherEvenly(t *testing.T) {
	const period = 3600
	rapid.Check(t, func(t *rapid.T) {
		var all []packet
		start := int64(0)
		for range rapid.IntRange(1, 6).Draw(t, "parts") {
			start += rapid.SampledFrom([]int64{0, -5 * mpegSecond, 7200 * mpegSecond, -7200 * mpegSecond}).Draw(t, "jump")
			for i := range rapid.Int64Range(2, 40).Draw(t, "frames") {
				all = append(all, packet{pts: start + i*period, dts: start + i*period, duration: period})
			}
		}
		scan := func() (discontinuities, error) { return findDiscontinuities(all, 0, nil, period), nil }
		follower := discontinuityFixer{scan: scan}
		for i, p := range all {
			if got, err := follower.follow(p.pts); err != nil || got != all[0].pts+int64(i)*period {
				t.Fatalf("frame %d is at %d: %v", i, got-all[0].pts, err)
			}
		}
	})
}

func TestTimecodesDropFrames(t *testing.T) {
	for code, want := range map[string]string{
		"00:00:59;28": "00:01:00;03", "00:09:59;28": "00:10:00;01", "23:59:59:28": "00:00:00:01", "soon": "soon",
	} {
		if got := laterTimecode(code, 3, 30); got != want {
			t.Errorf("3 frames after %s is %s, want %s", code, got, want)
		}
	}
}
