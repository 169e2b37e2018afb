package reference

import (
	"math"
	"slices"
	"testing"
)

func TestStepsFindsTheWorstValue(t *testing.T) {
	want, got := flat(4, 3, grey(0.5)), flat(4, 3, grey(0.501))
	got.Set(2, 1, Pixel{0.5, 0.5, 0.7, 1})
	const message = "51.000 steps at (2, 1) in B: got 0.7, want 0.5"
	if worst := Steps(got, want, want, 0); worst.String() != message {
		t.Errorf("got %q, want %q", worst, message)
	}
}

func TestStepsGrowNearBrightInput(t *testing.T) {
	want, got := flat(8, 8, black), flat(8, 8, black)
	got.Set(5, 4, grey(1))
	for _, size := range []int{8, 16, 29} {
		input := flat(size, size, black)
		input.Set(size*5/16, size*3/16, grey(255)) // Under (2, 1) of want.
		for reach, steps := range map[int]float64{0: 255, 2: 255, 3: 1, math.MaxInt: 1} {
			if worst := Steps(got, want, input, reach); worst.Steps != steps {
				t.Errorf("input of %d pixels, reach %d: %v, want %v steps", size, reach, worst, steps)
			}
		}
	}
}

func TestStepsRejectsBrokenResults(t *testing.T) {
	want := flat(2, 2, black)
	for name, got := range map[string]*Image{
		"NaN":        flat(2, 2, grey(math.NaN())),
		"infinite":   flat(2, 2, grey(math.Inf(-1))),
		"wrong size": flat(4, 1, black),
	} {
		if worst := Steps(got, want, flat(2, 2, grey(math.Inf(1))), 1); !math.IsInf(worst.Steps, 1) {
			t.Errorf("%s: %v, want +Inf steps", name, worst)
		}
	}
}

func TestDilateMatchesASearch(t *testing.T) {
	line := []float64{9, 8, 7, 1, 1, 3, 2, 6, 6, 1, 0, 0, 4}
	for reach := range len(line) + 2 {
		got := slices.Clone(line)
		dilate(got, len(got), 1, reach)
		for i, v := range got {
			if want := slices.Max(line[max(i-reach, 0):min(i+reach+1, len(line))]); v != want {
				t.Errorf("reach %d, index %d: got %v, want %v", reach, i, v, want)
			}
		}
	}
}
