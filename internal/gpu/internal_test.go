package gpu

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The model is a flag for each byte.
func TestFreeList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const total = 256
		free, used := freeList{{0, total}}, make([]bool, total)
		var held []span
		mark := func(s span, to bool) { copy(used[s.offset:], slices.Repeat([]bool{to}, int(s.size))) }
		t.Repeat(map[string]func(*rapid.T){
			"take": func(t *rapid.T) {
				size, alignment := rapid.Uint64Range(1, 80).Draw(t, "size"), uint64(1)<<rapid.IntRange(0, 6).Draw(t, "shift")
				var want span
				for at := uint64(0); at+size <= total && want.size == 0; at += alignment {
					if !slices.Contains(used[at:at+size], true) {
						want = span{at, size}
					}
				}
				got, ok := free.take(size, alignment)
				if got != want || ok != (want.size > 0) {
					t.Fatalf("took %v, %v; want %v", got, ok, want)
				}
				if ok {
					mark(got, true)
					held = append(held, got)
				}
			},
			"give": func(t *rapid.T) {
				if len(held) == 0 {
					t.Skip()
				}
				i := rapid.IntRange(0, len(held)-1).Draw(t, "which")
				free.give(held[i])
				mark(held[i], false)
				held = slices.Delete(held, i, i+1)
			},
			"": func(t *rapid.T) {
				var want freeList
				for at := range used {
					if !used[at] && (at == 0 || used[at-1]) {
						want = append(want, span{offset: uint64(at)})
					}
					if !used[at] {
						want[len(want)-1].size++
					}
				}
				if !slices.Equal(free, want) {
					t.Fatalf("free spans are %v, want %v", free, want)
				}
			},
		})
	})
}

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
