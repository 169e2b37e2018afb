package ffmpeg

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// An orientation is the rotation and flip of a display matrix. It is not left to -autorotate, since ffmpeg's
// versions disagree on which frames an SEI message applies to.
type orientation struct {
	filters         []string
	transposed      bool
	flipsVertically bool
}

// orientationOf reads a display matrix, which takes (x, y) to (a x + c y, b x + d y).
func orientationOf(all []sideData) (t orientation, found bool) {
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
			direction := map[[2]bool]string{
				{true, true}: "cclock_flip", {true, false}: "clock", {false, true}: "cclock", {false, false}: "clock_flip",
			}
			t = orientation{filters: []string{"transpose=" + direction[[2]bool{b > 0, c > 0}]}, transposed: true}
		default:
			if a < 0 {
				t.filters = []string{"hflip"}
			}
			if d < 0 {
				t.filters, t.flipsVertically = append(t.filters, "vflip"), true
			}
		}
		return t, true
	}
	return t, false
}

// sideDataOfFirstFrames returns the side data that is in the bitstream. The first frame may take a few packets.
func sideDataOfFirstFrames(ctx context.Context, in input, video stream) (all []sideData, err error) {
	p, err := runProbe(ctx, in, append(video.within("%+#4"), "-show_frames")...)
	for _, f := range p.Frames {
		all = append(all, f.SideData...)
	}
	return all, err
}
