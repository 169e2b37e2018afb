package compute_test

import (
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
)

var ownKnob = compute.NewKnob("own.strip", 8, 64, 16)

func TestAnEffectsOwnKnob(t *testing.T) {
	settings := func(value int) *compute.Settings {
		return &compute.Settings{Knobs: map[string]int{"own.strip": value, "of.another.program": 1}}
	}
	for want, o := range map[int]compute.Options{8: {Tuning: compute.GPU}, 64: {Tuning: compute.CPU}, 16: {Settings: settings(16)}} {
		got := 0
		p := load(t, func(g *compute.Graph) { got = g.Knob(ownKnob); chain("copy")(g) }, o)
		if o.Settings != nil {
			clear(o.Settings.Knobs) // the program has a copy
		}
		run(t, p, noise(small, 0), small)
		if got != want {
			t.Errorf("the knob is %d, want %d", got, want)
		}
	}
	_, err := compute.Load(gputest.Shared(t), chain("copy"), compute.Options{Settings: settings(7)})
	wantError(t, err, "own.strip is 7, but must be one of [8 16 64]")
}
