package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/passes"
)

// warmUpTime lets a GPU reach its clocks.
const warmUpTime = 250 * time.Millisecond

// A heat is all that takes turns: a subject or a sweep, its rivals, and plain copies, at every size.
type heat struct {
	*Config
	dev    *device.Device
	report *Report
	ring   *exec.Ring
	fields []*field
	all    []*runner
}

// A field is the part of a heat at one size.
type field struct {
	size    image.Point
	src     compute.Frames
	copies  []*runner
	runners []*runner // the subjects that can run, and then the rivals
	results []*Result // theirs, and those of the variants that cannot
	first   *Picture
}

func runHeat(ctx context.Context, h *heat, subjects []Subject, inputs []compute.Frames) error {
	h.ring = exec.NewRing(gpu.Of(h.dev))
	defer h.close()
	for i, src := range inputs {
		f := &field{size: h.Sizes[i], src: src}
		if err := h.fill(ctx, f, subjects); err != nil {
			return err
		}
		h.fields = append(h.fields, f)
	}
	if err := h.runRounds(ctx); err != nil {
		return err
	}
	for _, f := range h.fields {
		h.judge(f)
	}
	return nil
}

func (h *heat) close() {
	h.ring.Close()
	for _, r := range h.all {
		r.program.Close()
	}
}

// fill readies a field's runners.
func (h *heat) fill(ctx context.Context, f *field, subjects []Subject) error {
	for _, tuning := range []compute.Tuning{compute.GPU, compute.CPU} {
		copying := Subject{Label: "a copy", Build: passes.Chain{}.Build, Options: compute.Options{Tuning: tuning}}
		r, err := h.newRunner(ctx, f, copying, 0)
		if err != nil {
			return fmt.Errorf("%s: %w", subjects[0].Label, err)
		}
		f.copies = append(f.copies, r)
	}
	var firstFailure error
	for _, s := range subjects {
		err := h.enter(ctx, f, s, h.Sweep || len(h.Rivals) > 0)
		if err == nil {
			continue
		}
		if ctx.Err() != nil || h.dev.Err() != nil {
			return fmt.Errorf("%s: %w", s.Label, err)
		}
		firstFailure = cmp.Or(firstFailure, fmt.Errorf("%s: %w", s.Label, err))
		f.results = append(f.results, &Result{Label: s.Label, Width: f.size.X, Height: f.size.Y, Error: err.Error()})
	}
	if len(f.runners) == 0 {
		return firstFailure
	}
	for _, s := range h.Rivals {
		if err := h.enter(ctx, f, s, true); err != nil {
			return fmt.Errorf("%s: %w", s.Label, err)
		}
	}
	return nil
}

var errCrowded = errors.New("the variants before it have filled the device's memory")

// enter adds a subject or a rival to a field, and measures all that needs no turns.
func (h *heat) enter(ctx context.Context, f *field, s Subject, compared bool) (err error) {
	if s.Err != nil {
		return s.Err
	}
	if h.Sweep && len(f.runners) > 0 && h.ring.Crowded() {
		return errCrowded
	}
	var picture *Picture
	if compared {
		if picture, err = TakePicture(ctx, h.dev, s, f.src); err != nil {
			return err
		}
	}
	// A sweep's variants differ little in their transfers, and there may be a thousand.
	wholeFrames, streamRate := 3, 0.0
	if !h.Sweep {
		wholeFrames = MinRounds
		if streamRate, err = streamFPS(ctx, h.dev, s, f.src); err != nil {
			return err
		}
	}
	r, err := h.newRunner(ctx, f, s, wholeFrames)
	if err != nil {
		return err
	}
	r.Stream = streamRate
	if compared {
		f.first = cmp.Or(f.first, picture)
		r.Standing = &Standing{Difference: f.first.Compare(picture)}
	}
	f.runners, f.results = append(f.runners, r), append(f.results, r.Result)
	h.report.Separates = h.report.Separates && r.loop.Separates
	return nil
}

// runRounds has every runner take one sample a round. The order is shuffled, so that none always follows the same one.
func (h *heat) runRounds(ctx context.Context) error {
	order, random := slices.Clone(h.all), rand.New(rand.NewPCG(1, 1))
	var loops []*exec.Loop
	for _, r := range order {
		loops = append(loops, r.loop)
	}
	if err := WarmUp(ctx, h.dev, warmUpTime, loops...); err != nil {
		return err
	}
	deadline := time.Now().Add(h.Length)
	for rounds := 1; ; rounds++ {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, r := range order {
			if err := r.sample(ctx, h.report); err != nil {
				return fmt.Errorf("%s: %w", r.Label, err)
			}
		}
		if rounds == h.Rounds || h.Rounds == 0 && rounds >= MinRounds && (time.Now().After(deadline) || h.settled()) {
			h.report.Frames = max(h.report.Frames, rounds)
			return nil
		}
	}
}

// WarmUp keeps the device busy with loops, in turns, for at least so long. A processor needs a fifth of that.
func WarmUp(ctx context.Context, dev *device.Device, length time.Duration, loops ...*exec.Loop) error {
	if dev.Info().Type == device.Software {
		length /= 5
	}
	for start, i := time.Now(), 0; time.Since(start) < length; i++ {
		if _, err := loops[i%len(loops)].Sample(ctx); err != nil {
			return err
		}
	}
	return nil
}

// settled reports whether every median, and every ratio to a field's first runner, is known well enough.
func (h *heat) settled() bool {
	for _, f := range h.fields {
		for _, r := range f.runners {
			if max(boundMedian(r.Total.samples).noise(), r.ratioTo(f.runners[0]).noise()) > h.MaxNoise {
				return false
			}
		}
	}
	return true
}

// judge sums up a field's samples, ranks it, and adds it to the report.
func (h *heat) judge(f *field) {
	for _, r := range slices.Concat(f.copies, f.runners) {
		r.Total.summarize()
	}
	byTime := func(a, b *runner) int { return cmp.Compare(a.Total.Median, b.Total.Median) }
	copying := slices.MinFunc(f.copies, byTime)
	for _, r := range f.runners {
		r.finish(copying)
	}
	h.report.Results, h.report.fields = append(h.report.Results, f.results...), append(h.report.fields, f.results)
	if f.first == nil {
		return
	}
	// Ratios within a round are free of the drift between rounds, which the medians are not.
	fastest := slices.MinFunc(f.runners, byTime)
	against := map[*runner]float64{}
	for _, r := range f.runners {
		against[r] = r.ratioTo(fastest).Median
	}
	order := slices.SortedStableFunc(slices.Values(f.runners), func(a, b *runner) int { return cmp.Compare(against[a], against[b]) })
	for _, r := range order {
		r.Ratio = r.ratioTo(order[0])
	}
	slices.SortStableFunc(order[1:], func(a, b *runner) int { return cmp.Compare(a.Ratio.Median, b.Ratio.Median) })
	for i, r := range order {
		r.Rank = i + 1
	}
	subjects := len(f.runners) - len(h.Rivals)
	best := slices.MinFunc(f.runners[:subjects], func(a, b *runner) int { return a.Rank - b.Rank })
	for _, rival := range f.runners[subjects:] {
		c := Comparison{best.Label, rival.Label, best.Width, best.Height, best.ratioTo(rival), rival.Difference}
		h.report.Comparisons = append(h.report.Comparisons, c)
	}
}
