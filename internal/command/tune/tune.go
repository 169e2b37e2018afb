// Package tune searches the knobs for the values that are fastest on a device.
package tune

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/knob"
)

// A Config says where a search starts, and how long it goes on.
type Config struct {
	From   compute.Tuning
	Size   image.Point // of the frames; zero suits the device
	Length time.Duration
	Log    io.Writer // gets a line for each change that is kept, or refused as wrong
}

// A Result is every knob's value, and what those gained.
type Result struct {
	Knobs map[string]int
	Tried int

	size  image.Point
	gains []gain
}

type gain struct {
	name          string
	before, after float64 // in milliseconds
}

// sizes are those at which a type of device is busy, and a frame still quick.
var sizes = map[device.Type]image.Point{
	device.Discrete: {3840, 2160}, device.Integrated: {1920, 1080}, device.Virtual: {1920, 1080}, device.Software: {960, 540},
}

// Run searches until the time is up or a whole round changes nothing. The candidate in
// hand is always finished, and then the result is checked on every kernel and timed afresh.
func Run(ctx context.Context, dev *device.Device, c Config) (*Result, error) {
	deadline, info := time.Now().Add(c.Length), dev.Info()
	if !info.Timestamps {
		return nil, fmt.Errorf("timestamps are %w", device.ErrUnsupported)
	}
	if c.Size == (image.Point{}) {
		c.Size = sizes[info.Type]
	}
	own := knob.Values{CPU: info.Type == device.Software}
	start := knob.Values{CPU: c.From == compute.CPU || c.From == compute.Auto && own.CPU}.Table()
	search, err := newSearch(ctx, dev, c.Size, start)
	if err != nil {
		return nil, err
	}
	defer search.close()

	r := &Result{size: c.Size}
	r.Knobs, err = hillClimb(start, func(candidate table) (bool, error) {
		if search.raced > 0 && time.Now().After(deadline) {
			return false, errTimeIsUp
		}
		return search.challenge(ctx, candidate, c.Log)
	})
	if err != nil && !errors.Is(err, errTimeIsUp) {
		return nil, err
	}
	if err := checkAll(ctx, dev, start, r.Knobs); err != nil {
		return nil, err
	}
	r.Tried = search.raced
	r.gains, err = search.gainsOver(ctx, start)
	return r, err
}

var errTimeIsUp = errors.New("the time is up")

// A table has every knob's value.
type table = map[string]int

func optionsFor(t table) compute.Options {
	return compute.Options{Timing: true, Settings: &compute.Settings{Knobs: t}}
}

// hillClimb calls wins with each candidate, and continues from those it accepts. First come the two
// tunings, whole and then kernel by kernel, since some values pay only together. Then
// comes each other value of each knob.
func hillClimb(best table, wins func(table) (bool, error)) (table, error) {
	tunings := []table{knob.Values{}.Table(), knob.Values{CPU: true}.Table()}
	moves := slices.Clone(tunings)
	var kernels []string
	for _, k := range knob.All() {
		if name := kernelOf(knob.Name(k)); !slices.Contains(kernels, name) {
			kernels = append(kernels, name)
		}
	}
	for _, kernel := range kernels {
		for _, tuning := range tunings {
			move := maps.Clone(tuning)
			maps.DeleteFunc(move, func(name string, _ int) bool { return kernelOf(name) != kernel })
			moves = append(moves, move)
		}
	}
	for _, k := range knob.All() {
		for _, value := range knob.Choices(k) {
			moves = append(moves, table{knob.Name(k): value})
		}
	}

	tried := map[string]bool{fmt.Sprint(best): true}
	for changed := true; changed; {
		changed = false
		for _, move := range moves {
			candidate := maps.Clone(best)
			maps.Copy(candidate, move)
			if tried[fmt.Sprint(candidate)] {
				continue
			}
			tried[fmt.Sprint(candidate)] = true
			if won, err := wins(candidate); err != nil {
				return best, err
			} else if won {
				best, changed = candidate, true
			}
		}
	}
	return best, nil
}

func kernelOf(knobName string) string {
	kernel, _, _ := strings.Cut(knobName, ".")
	return kernel
}

func describeChange(from, to table) string {
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(to)) {
		if from[name] != to[name] {
			changes = append(changes, fmt.Sprintf("%s=%d", name, to[name]))
		}
	}
	return strings.Join(changes, " ")
}

// checkAll tries every kernel with the values that were found, also those that no workload has.
func checkAll(ctx context.Context, dev *device.Device, start, found table) error {
	if maps.Equal(start, found) {
		return nil
	}
	for _, row := range conform.Rows(optionsFor(found)) {
		if result, err := row.Sample().Run(ctx, dev); err != nil {
			return err
		} else if !result.OK() {
			return fmt.Errorf("%s is %w with the fastest values, so none is stored: %v", row.Name, conform.ErrWrong, result.Worst)
		}
	}
	return nil
}

// Table writes the times before and after.
func (r *Result) Table(w io.Writer) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(t, "AT %dx%d\tBEFORE ms\tAFTER ms\tSPEED\n", r.size.X, r.size.Y)
	for _, g := range r.gains {
		fmt.Fprintf(t, "%s\t%.3f\t%.3f\t%.2fx\n", g.name, g.before, g.after, g.before/g.after)
	}
	return t.Flush()
}
