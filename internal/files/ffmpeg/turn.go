package ffmpeg

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A turn makes stored frames upright. It is not left to ffmpeg, whose versions disagree on
// which frames a message in the bitstream applies to.
type turn struct {
	filters    []string
	sideways   bool
	upsideDown bool
}

// turnOf reads a display matrix, which takes (x, y) to (a x + c y, b x + d y).
func turnOf(all []sideData) (t turn, found bool) {
	for _, data := range all {
		var m []float64
		for field := range strings.FieldsSeq(data.Matrix) {
			if v, err := strconv.ParseFloat(field, 64); err == nil {
				m = append(m, v)
			}
		}
		if len(m) != 9 {
			continue
		}
		a, b, c, d := m[0], m[1], m[3], m[4]
		switch angle := math.Atan2(b, a); {
		case math.Abs(math.Sin(2*angle)) > 0.035: // more than a degree from a quarter turn
			t.filters = []string{fmt.Sprintf("rotate=%f", angle)}
		case math.Abs(b) > math.Abs(a):
			direction := map[[2]bool]string{{true, true}: "cclock_flip", {true, false}: "clock", {false, true}: "cclock", {false, false}: "clock_flip"}
			t = turn{filters: []string{"transpose=" + direction[[2]bool{b > 0, c > 0}]}, sideways: true}
		default:
			if a < 0 {
				t.filters = []string{"hflip"}
			}
			if t.upsideDown = d < 0; t.upsideDown {
				t.filters = append(t.filters, "vflip")
			}
		}
		return t, true
	}
	return t, false
}

// sideDataOfFirstFrames finds what is in the bitstream. The first frame may take a few packets.
func sideDataOfFirstFrames(ctx context.Context, path string, video stream) (all []sideData, err error) {
	p, err := ask(ctx, path, "-select_streams", strconv.Itoa(video.Index), "-read_intervals", "%+#4", "-show_frames")
	for _, f := range p.Frames {
		all = append(all, f.SideData...)
	}
	return all, err
}
