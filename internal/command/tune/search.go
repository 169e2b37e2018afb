package tune

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/bench"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/spv"
	"github.com/vkfx/vkfx/passes"
)

// A workload is one effect on frames of a format.
type workload struct {
	effect string
	format compute.Format
}

// Every knob changes at least one of the workloads. A candidate must first be faster on the
// earliest workload that it changes.
var workloads = []workload{
	{"sharpen", compute.RGBA8}, {"color=saturation=1.2", compute.RGBA8}, {"color=saturation=1.2", compute.YUV420},
	{"edge", compute.RGBA8}, {"gaussian=4", compute.RGBA8}, {"boxblur=3", compute.RGBA8}, {"boxblur=64", compute.RGBA8},
	{"gaussian=16", compute.RGBA8}, {"bloom", compute.RGBA8}, {"sharpen", compute.YUV420},
	{"hdrbloom", compute.RGBA8}, {"skin=0.05", compute.RGBA8},
	{"autoexposure", compute.RGBA8}, {"taa", compute.RGBA8}, {"dof=3", compute.RGBA8},
	{"bloom", compute.RGB8}, {"gaussian=4", compute.NV12},
	{"scale=1280:height=720:filter=lanczos", compute.NV12}, {"scale=640:height=360:filter=lanczos", compute.NV12},
}

// trial checks the workload on a small picture. Those on NV12 are the ones that work on planes.
func (w workload) trial(size image.Point, t table) conform.Trial {
	l := compute.Layout{Size: size, Format: w.format}
	return conform.Trial{Effect: w.effect, Layout: l, Options: optionsFor(t), OnPlanes: w.format == compute.NV12}
}

func (w workload) String() string { return w.effect + " on " + w.format.String() }

// A variant is a workload's program with one table of knob values.
type variant struct {
	workload
	subject bench.Subject
	program *compute.Program
	src     compute.Frames
	loop    *exec.Loop // made when it is first timed
	work    string     // equal for variants that make the same dispatches
}

// A search holds the fastest variant of each workload so far.
type search struct {
	dev     *device.Device
	ring    *exec.Ring
	inputs  map[compute.Format]compute.Frames
	best    table
	fastest []*variant
	raced   int // how many candidates were timed
}

func newSearch(ctx context.Context, dev *device.Device, size image.Point, start table) (_ *search, err error) {
	s := &search{dev: dev, ring: exec.NewRing(gpu.Of(dev)), best: start, inputs: map[compute.Format]compute.Frames{}}
	for _, w := range workloads {
		if s.inputs[w.format] != nil {
			continue
		}
		if s.inputs[w.format], err = bench.Inputs(ctx, dev, compute.Layout{Size: size, Format: w.format}); err != nil {
			return nil, err
		}
	}
	s.fastest, err = s.load(start)
	return s, err
}

func (s *search) close() {
	s.ring.Close()
	closeAll(s.fastest)
}

func closeAll(variants []*variant) {
	for _, v := range variants {
		v.program.Close()
	}
}

// load makes a variant for each workload. It builds nothing on the device.
func (s *search) load(t table) (all []*variant, err error) {
	for _, w := range workloads {
		v, layouts := &variant{workload: w, src: s.inputs[w.format]}, compute.Layouts{}
		for name, f := range v.src {
			layouts[name] = f.Layout
		}
		chain, err := passes.Parse(w.effect)
		if err != nil {
			return nil, err
		}
		if v.work, err = workOf(chain, layouts, t, s.dev.Info().Type); err != nil {
			return nil, err
		}
		v.subject = bench.Subject{Build: chain.Build, Options: optionsFor(t)}
		if v.program, err = compute.Load(s.dev, chain.Build, optionsFor(t)); err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	return all, nil
}

func workOf(chain passes.Chain, inputs compute.Layouts, t table, on device.Type) (string, error) {
	o := optionsFor(t)
	if on == device.Software {
		o.Tuning = compute.CPU
	}
	plan, err := compute.Compile(chain.Build, inputs, o)
	if err != nil {
		return "", err
	}
	var work []byte
	for _, step := range plan.Steps {
		module, err := step.Module()
		if err != nil {
			return "", err
		}
		work = fmt.Append(work, spv.Of(module).Digest, step.Groups)
	}
	return string(work), nil
}

// A pair is two variants of a workload, which are timed in turns.
type pair [2]*variant

// time takes a sample of each, in milliseconds a frame. A negative round only makes them ready.
func (s *search) time(ctx context.Context, p pair, round int) (ms [2]float64, err error) {
	if round < 0 {
		return [2]float64{1, 1}, s.warmUp(ctx, p)
	}
	for i := range p {
		side := (i + round) & 1
		sample, err := p[side].loop.Sample(ctx)
		if err != nil {
			return ms, err
		}
		ms[side] = max(sample.Total.Seconds()*1000, 1e-6)
	}
	return ms, nil
}

func (s *search) warmUp(ctx context.Context, p pair) (err error) {
	for _, v := range p {
		if v.loop != nil {
			continue
		}
		if v.loop, err = s.ring.Loop(ctx, exec.Of(v.program), v.src); err != nil {
			return err
		}
	}
	// A GPU's clocks fall while it waits for the compiler.
	return bench.WarmUp(ctx, s.dev, 50*time.Millisecond, p[0].loop, p[1].loop)
}

// A candidate wins if it is slower in at most lossesAllowed rounds, which noise alone achieves
// once in 2,000 tries, and if its median ratio is below the margin.
const rounds, lossesAllowed, margin = 15, 1, 0.98

// race returns the median ratio of the candidate's time to the best's, and whether that
// is a win. It stops as soon as a win is impossible.
func race(score func(round int) (float64, error)) (ratio float64, won bool, err error) {
	var ratios []float64
	for round, losses := -1, 0; round < rounds; round++ {
		ratio, err := score(round)
		if err != nil {
			return 0, false, err
		} else if round < 0 {
			continue // it builds the pipelines, and warms the device up
		}
		ratios = append(ratios, ratio)
		if ratio >= 1 {
			losses++
			if losses > lossesAllowed {
				return ratio, false, nil
			}
		}
	}
	return median(ratios), median(ratios) < margin, nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// racePairs scores a round by the geometric mean of the pairs' ratios.
func (s *search) racePairs(ctx context.Context, pairs []pair) (ratio float64, won bool, err error) {
	return race(func(round int) (float64, error) {
		product := 1.0
		for _, p := range pairs {
			ms, err := s.time(ctx, p, round)
			if err != nil {
				return 0, err
			}
			product *= ms[1] / ms[0]
		}
		return math.Pow(product, 1/float64(len(pairs))), nil
	})
}

// challenge makes a candidate the best if it is faster and right. One that the device
// cannot run just loses.
func (s *search) challenge(ctx context.Context, candidate table, log io.Writer) (bool, error) {
	variants, err := s.load(candidate)
	if err != nil {
		return false, err
	}
	defer func() { closeAll(variants) }()
	var pairs []pair
	for i, v := range variants {
		if v.work != s.fastest[i].work {
			pairs = append(pairs, pair{s.fastest[i], v})
		}
	}
	ratio, won, err := s.judge(ctx, pairs, candidate)
	switch change := describeChange(s.best, candidate); {
	case errors.Is(err, conform.ErrWrong):
		fmt.Fprintf(log, "refused %s: %v\n", change, err)
		return false, nil
	case errors.Is(err, device.ErrUnsupported):
		return false, nil
	case err != nil || !won:
		return false, err
	default:
		fmt.Fprintf(log, "kept %s: %.2f of the time\n", change, ratio)
	}
	s.best, s.fastest, variants = candidate, variants, s.fastest
	return true, nil
}

func (s *search) judge(ctx context.Context, pairs []pair, candidate table) (ratio float64, won bool, err error) {
	if len(pairs) == 0 {
		return 1, false, nil
	}
	s.raced++
	ratio, won, err = s.racePairs(ctx, pairs[:1])
	if won && len(pairs) > 1 {
		ratio, won, err = s.racePairs(ctx, pairs)
	}
	for i := 0; won && err == nil && i < len(pairs); i++ {
		err = s.check(ctx, pairs[i], candidate)
	}
	return ratio, won, err
}

// maxDifference is how far apart two pictures may be that are both within 2 steps of the reference.
const maxDifference = 4

// check compares a candidate with the reference on small pictures, and with the best so far on the whole frame.
func (s *search) check(ctx context.Context, p pair, candidate table) (err error) {
	w := p[1].workload
	for _, size := range []image.Point{{129, 65}, {9, 577}} {
		if result, err := w.trial(size, candidate).Run(ctx, s.dev); err != nil {
			return err
		} else if !result.OK() {
			return fmt.Errorf("%v is %w: %v", w, conform.ErrWrong, result.Worst)
		}
	}
	var pictures [2]*bench.Picture
	for i, v := range p {
		if pictures[i], err = bench.TakePicture(ctx, s.dev, v.subject, v.src); err != nil {
			return err
		}
	}
	if d := pictures[0].Compare(pictures[1]); *d.Largest > maxDifference {
		return fmt.Errorf("%v is %w: the frame changes by %.1f steps", w, conform.ErrWrong, *d.Largest)
	}
	return nil
}

// gainsOver times the best against a table.
func (s *search) gainsOver(ctx context.Context, start table) ([]gain, error) {
	const frames = 7
	first, err := s.load(start)
	if err != nil {
		return nil, err
	}
	defer closeAll(first)
	var gains []gain
	for i, v := range first {
		var before, after []float64
		for round := -1; round < frames; round++ {
			ms, err := s.time(ctx, pair{v, s.fastest[i]}, round)
			if err != nil {
				return nil, err
			} else if round >= 0 {
				before, after = append(before, ms[0]), append(after, ms[1])
			}
		}
		v.program.Close()
		s.fastest[i].program.Close()
		gains = append(gains, gain{v.String(), median(before), median(after)})
	}
	return gains, nil
}
