package exec

import (
	"image"
	"testing"
	"time"

	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/internal/spv"
)

// These frames run on an imagined GPU, so that no clock is read.
func TestPartsOfAHeavyShaderStayShort(t *testing.T) {
	looping := &spv.Module{Usages: spv.Usages{Kernel: spv.Usage{Iterations: spv.Many}}}
	step := &plan.Step{Groups: image.Pt(40, 48), Bytes: 2 << 20, Shaders: []plan.Shader{{Module: looping}}}
	for name, c := range map[string]struct {
		rowTime   func(row int) time.Duration
		laterMost int // parts in a frame, once it has been timed
	}{
		"even":             {func(int) time.Duration { return 100 * time.Millisecond }, 24},
		"sky, then ground": {func(row int) time.Duration { return time.Millisecond + time.Duration(row/24)*200*time.Millisecond }, 48},
		"light":            {func(int) time.Duration { return time.Millisecond }, 1},
	} {
		safeShare := 0.0
		for frame := range 2 {
			sizer, parts := newPartSizer(step, safeShare), 0
			for top := 0; top < step.Groups.Y; parts++ {
				rows := min(sizer.next(), step.Groups.Y-top)
				var took time.Duration
				for range rows {
					took += c.rowTime(top)
					top++
				}
				if took >= 2*time.Second {
					t.Errorf("%s, frame %d: a part takes %v", name, frame, took)
				}
				sizer.note(rows, took)
			}
			if frame > 0 && parts > c.laterMost {
				t.Errorf("%s: a later frame takes %d parts, want at most %d", name, parts, c.laterMost)
			}
			safeShare = sizer.safeShare
		}
	}
}
