package passes_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/vkfx/vkfx/compute"
)

func wantBetween(t *testing.T, what string, got, least, most float64) {
	t.Helper()
	if t.Logf("%s: %.2f", what, got); !(got >= least && got <= most) {
		t.Errorf("%s is %.2f, want %g to %g", what, got, least, most)
	}
}

func wantAtLeast(t *testing.T, what string, got, least float64) {
	t.Helper()
	wantBetween(t, what, got, least, math.Inf(1))
}

// screenTake checks a take in both tunings.
func screenTake(t *testing.T, name string, k take, measure func(t *testing.T, s screening)) {
	t.Helper()
	t.Run(fmt.Sprintf("%s_%g", name, k.scale), func(t *testing.T) {
		inBothTunings(t, func(t *testing.T, o compute.Options) { measure(t, k.screen(t, o, "")) })
	})
}

func (s screening) wantSteady(t *testing.T, decibels, flicker float64) {
	t.Helper()
	got, _ := s.flicker()
	wantAtLeast(t, "dB", s.decibels(withinBorder), decibels)
	wantBetween(t, "flicker", got, 0, flicker)
}

// The limits in this file are what AMD's FSR 2.2.1 reaches on these scenes, less a margin.

func TestTAAOnTiles(t *testing.T) {
	scene := stage(func(_ int, x, y float64) surfacePoint { return still(tileColor(x, y)) })
	for _, c := range [][3]float64{{1, 38, 1.1}, {2, 34.3, 1.6}} {
		screenTake(t, "tiles", scene.stillTake(c[0]), func(t *testing.T, s screening) { s.wantSteady(t, c[1], c[2]) })
	}
}

func TestTAAOnPhotos(t *testing.T) {
	photo, other := photograph(t, "astronaut.png", 40, 200), photograph(t, "coffee.png", 150, 150)
	cut := stage(func(frame int, x, y float64) surfacePoint {
		if frame >= 40 {
			return still(other(x, y))
		}
		return still(photo(x, y))
	})
	pan := stage(func(frame int, x, y float64) surfacePoint {
		return surfacePoint{color: photo(x-0.37*float64(frame), y-0.21*float64(frame)), depth: 5, motion: [2]float64{-0.37, -0.21}}
	})
	zoom := stage(func(frame int, x, y float64) surfacePoint {
		const step = 1/1.005 - 1
		shrunk := math.Pow(1.005, -float64(frame))
		return surfacePoint{
			color: photo(96+(x-96)*shrunk, 54+(y-54)*shrunk), depth: 5 * shrunk, motion: [2]float64{(x - 96) * step, (y - 54) * step},
		}
	})
	atLeast := func(decibels float64) func(*testing.T, screening) {
		return func(t *testing.T, s screening) { wantAtLeast(t, "dB", s.decibels(withinBorder), decibels) }
	}
	for _, c := range [][4]float64{{1, 40, 0.9, 31.8}, {1.5, 35.7, 0.8, 29.3}, {2, 35.7, 0.95, 28}} {
		screenTake(t, "photo", cut.stillTake(c[0]), func(t *testing.T, s screening) { s.wantSteady(t, c[1], c[2]) })
		screenTake(t, "pan", pan.movingTake(c[0], 44, 47), atLeast(c[3]))
	}
	screenTake(t, "zoom", zoom.movingTake(1.5, 44, 47), atLeast(30.4))
	for _, c := range [][3]float64{{1, 21, 33}, {2, 16, 21}} {
		screenTake(t, "cut", cut.movingTake(c[0], 40, 40), atLeast(c[1]))
		screenTake(t, "after a cut", cut.movingTake(c[0], 55, 55), atLeast(c[2]))
	}
}

func TestTAAKeepsWiresAndStars(t *testing.T) {
	for _, c := range [][4]float64{{1, 34.5, 0.8, 0.75}, {1.5, 38.5, 0.8, 0.75}, {2, 37.5, 1.1, 0.7}} {
		screenTake(t, "wires", wires(0).stillTake(c[0]), func(t *testing.T, s screening) {
			s.wantSteady(t, c[1], c[2])
			for _, middle := range []float64{32, 96, 160} {
				third := func(frame int, x, y float64) bool { return withinBorder(frame, x, y) && math.Abs(x-middle) < 24 }
				wantBetween(t, "contrast", s.kept(third, 0.6), c[3], 1.6)
			}
		})
	}
	screenTake(t, "moving wires", wires(0.3).movingTake(1, 44, 47), func(t *testing.T, s screening) {
		wantBetween(t, "contrast", s.kept(withinBorder, 0.6), 0.6, 1.6)
		wantAtLeast(t, "dB", s.decibels(withinBorder), 30.2)
	})
	for _, c := range [][3]float64{{1, 0.45, 1.6}, {2, 0.17, 1.3}} {
		screenTake(t, "stars", stage(stars).stillTake(c[0]), func(t *testing.T, s screening) {
			wantBetween(t, "light", s.kept(withinBorder, 0.02), c[1], 1.3)
			s.wantSteady(t, 0, c[2])
		})
	}
}

func TestTAABehindAMoverAndAParticle(t *testing.T) {
	for _, c := range []struct {
		name                     string
		scale, ghost, wake, disc float64
	}{{"mover", 1, 4, 33, 29.7}, {"mover", 2, 10, 21.7, 26.4}, {"particle", 1, 6, 33, 41}, {"particle", 2, 10, 22.3, 33}} {
		shot := func(color pixel) take { return crossing(color, c.name == "particle").movingTake(c.scale, 44, 47) }
		red, blue := shot(pixel{0.9, 0.05, 0.02}), shot(pixel{0.02, 0.2, 0.9})
		t.Run(fmt.Sprintf("%s_%g", c.name, c.scale), func(t *testing.T) {
			inBothTunings(t, func(t *testing.T, o compute.Options) {
				s := red.screen(t, o, "")
				wantBetween(t, "ghost", ghostLength(s, blue.screen(t, o, "")), 0, c.ghost)
				wantAtLeast(t, "wake", s.decibels(track(2, 30)), c.wake)
				wantAtLeast(t, "disc", s.decibels(onDisc), c.disc)
			})
		})
	}
}
