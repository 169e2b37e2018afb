package gpu

import "testing"

func TestTicksWrap(t *testing.T) {
	for _, c := range []struct {
		start, end uint64
		bits       uint32
		want       uint64
	}{
		{1<<36 - 10, 10, 36, 20},
		{1<<64 - 10, 10, 64, 20},
		{5, 1<<40 + 5, 64, 1 << 40},
	} {
		if got := ticks(c.start, c.end, c.bits); got != c.want {
			t.Errorf("ticks(%d, %d, %d) = %d, want %d", c.start, c.end, c.bits, got, c.want)
		}
	}
}
