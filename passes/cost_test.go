package passes

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
)

// numbered joins count copies of a format, each with its number.
func numbered(format, separator string, count int) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

// Reading a track looks up every key's time, so a scan here would make that quadratic. A key counts
// as read if moving it changes the result.
func TestALookupReadsFewKeyframes(t *testing.T) {
	chain, err := Parse("rotate=" + numbered("%d@%[1]d", "..", 1024))
	if err != nil {
		t.Fatal(err)
	}
	track := chain[0].(*keyframed).tracks[0]
	for _, now := range []float64{0.5, 700, 1022.5} {
		want, read := track.at(now, 0), 0
		for i, original := range track.keys {
			changed := false
			for _, track.keys[i].time = range []float64{math.Inf(-1), now, math.Inf(1)} {
				changed = changed || track.at(now, 0) != want
			}
			track.keys[i], read = original, read+int(oneIf(changed))
		}
		if want.value.all[0] != now || read > 12 {
			t.Errorf("frame %g gave %g, and read %d of 1024 keys", now, want.value.all[0], read)
		}
	}
}

func TestReadingAllocatesInStepWithTheText(t *testing.T) {
	for name, read := range map[string]func(n int){
		"keyframes":    func(n int) { _, _ = Parse("rotate=" + numbered("%d@%[1]d", "..", n)) },
		"settings":     func(n int) { _, _ = Parse("rotate=" + numbered("k%d=1", ":", n)) },
		"curve points": func(n int) { _, _ = Parse("curves=" + numbered("0.%d", "/", n)) },
		"preset keys":  func(n int) { _, _ = ParsePreset(numbered("k%d = 1", "\n", n), "") },
		"inline keys":  func(n int) { _, _ = ParsePreset("pass = [{"+numbered("k%d = 1", ",", n)+"}]", "") },
		"table entries": func(n int) {
			_, _ = parseCube("", strings.NewReader(fmt.Sprintln("LUT_1D_SIZE", n)+numbered("0 0 %d", "\n", n)))
		},
	} {
		allocated := func(n int) float64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			read(n)
			runtime.ReadMemStats(&after)
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		if ratio := allocated(5000) / allocated(500); ratio > 20 {
			t.Errorf("10 times the %s took %.0f times the memory", name, ratio)
		}
	}
}
