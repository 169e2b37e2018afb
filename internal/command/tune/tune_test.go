package tune

import (
	"image"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/knob"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The cost here is how many knobs differ from a table that is neither tuning.
func TestTheSearchFindsWhatNoTuningHas(t *testing.T) {
	want, random := table{}, rand.New(rand.NewPCG(1, 1))
	for _, k := range knob.All() {
		want[knob.Name(k)] = knob.Choices(k)[random.IntN(len(knob.Choices(k)))]
	}
	cost := func(t table) int { return len(strings.Fields(describeChange(t, want))) }
	best := knob.Values{}.Table()
	found := must(hillClimb(best, func(candidate table) (bool, error) {
		won := cost(candidate) < cost(best)
		if won {
			best = candidate
		}
		return won, nil
	}))
	if !maps.Equal(found, want) {
		t.Errorf("it stops short of %s", describeChange(found, want))
	}
}

func TestNoiseWinsNoRace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	wins := func(speed float64) (count int) {
		for range 1000 {
			noisy := func(int) (float64, error) { return speed * (1 + random.Float64()/2) / (1 + random.Float64()/2), nil }
			if _, won, _ := race(noisy); won {
				count++
			}
		}
		return count
	}
	if equal, faster := wins(1), wins(0.7); equal > 3 || faster < 950 {
		t.Errorf("of 1000 races, an equal wins %d and a faster one %d", equal, faster)
	}
}

// changedBy returns the first workload that a value changes, from a table.
func changedBy(from table, name string, value int) (workload, table, bool) {
	to := maps.Clone(from)
	to[name] = value
	for _, w := range workloads {
		l := compute.Layout{Size: image.Pt(1920, 1080), Format: w.format}
		inputs, chain := compute.Layouts{compute.Color: l, passes.DepthInput: l, passes.MotionInput: l}, must(passes.Parse(w.effect))
		if must(workOf(chain, inputs, from, device.Discrete)) != must(workOf(chain, inputs, to, device.Discrete)) {
			return w, to, true
		}
	}
	return workload{}, nil, false
}

func TestEveryValueOfEveryKnobIsTimedAndRight(t *testing.T) {
	gpu, cpu := knob.Values{}.Table(), knob.Values{CPU: true}.Table()
	for _, k := range knob.All() {
		name := knob.Name(k)
		for _, value := range knob.Choices(k) {
			if value == gpu[name] {
				continue
			}
			w, changed, found := changedBy(gpu, name, value)
			if !found {
				base := maps.Clone(cpu)
				base[name] = gpu[name]
				w, changed, found = changedBy(base, name, value)
			}
			if !found {
				t.Errorf("%s=%d changes no workload", name, value)
				continue
			}
			trial := w.trial(image.Pt(301, 47), changed)
			if result, err := trial.Run(t.Context(), gputest.Shared(t)); err != nil || !result.OK() {
				t.Errorf("%s=%d: %v: %v, %v", name, value, trial, result.Worst, err)
			}
		}
	}
}

// The challenger is another effect, and stands for a kernel that a driver gets wrong.
func TestAWrongCandidateIsRefused(t *testing.T) {
	start := knob.Values{CPU: true}.Table()
	s := must(newSearch(t.Context(), gputest.Shared(t), image.Pt(64, 36), start))
	defer s.close()
	if err := s.check(t.Context(), pair{s.fastest[0], s.fastest[0]}, start); err != nil {
		t.Error(err)
	}
	err := s.check(t.Context(), pair{s.fastest[0], s.fastest[3]}, start)
	if err == nil || !strings.Contains(err.Error(), conform.ErrWrong.Error()) {
		t.Errorf("got the error %v", err)
	}
}
