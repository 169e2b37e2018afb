package main

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/command/usage"
)

// rangeFlags say which frames are wanted.
type rangeFlags struct{ frames, start, end string }

func (f *rangeFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.frames, "frames", "", "process only frames `A-B`, A- or A, counted from 1 or by file number")
	cmd.Flags().StringVar(&f.start, "start", "", "start at this `TIME`, as in 90.5, 1:30.5 or 0:01:30.5")
	cmd.Flags().StringVar(&f.end, "end", "", "stop before this `TIME`")
}

var (
	frameRange = regexp.MustCompile(`^\s*(-?\d{1,9})\s*(-\s*(-?\d{1,9})?)?\s*$`)
	clockTime  = regexp.MustCompile(`^(\d{1,9}:([0-5]?\d:)?[0-5]?\d(\.\d*)?|\d{1,9}(\.\d*)?|\.\d+)s?$`)
)

func (f *rangeFlags) parse(given func(flag string) bool) (r apply.Range, err error) {
	switch timed := given("start") || given("end"); {
	case timed && given("frames"):
		return r, usage.Errorf("--frames cannot be combined with --start or --end")
	case timed:
		r = apply.Range{Unit: apply.Milliseconds, To: apply.Endless}
		if given("start") {
			r.From, err = parseTime("start", f.start)
		}
		if given("end") && err == nil {
			r.To, err = parseTime("end", f.end)
		}
	case given("frames"):
		found := frameRange.FindStringSubmatch(f.frames)
		if found == nil {
			return r, usage.Errorf("--frames %q: write A-B, A- or A, as in 10-19", f.frames)
		}
		first, _ := strconv.ParseInt(found[1], 10, 64) // the pattern allows only numbers
		last, _ := strconv.ParseInt(found[3], 10, 64)
		r = apply.Range{Unit: apply.FrameNumbers, From: first, To: last + 1}
		if found[2] == "" {
			r.To = first + 1
		} else if found[3] == "" {
			r.To = apply.Endless
		}
	default:
		return r, nil
	}
	if err == nil && r.To <= r.From {
		err = usage.Errorf("the range is empty: it must end after it starts")
	}
	return r, err
}

// parseTime returns whole milliseconds.
func parseTime(flag, text string) (int64, error) {
	if text = strings.TrimSpace(text); !clockTime.MatchString(text) {
		return 0, usage.Errorf("--%s %q: write a time as in 90.5, 1:30.5 or 0:01:30.5", flag, text)
	}
	seconds := 0.0
	for part := range strings.SplitSeq(strings.TrimSuffix(text, "s"), ":") {
		v, _ := strconv.ParseFloat(part, 64) // the pattern allows only numbers
		seconds = 60*seconds + v
	}
	return int64(math.Round(1000 * seconds)), nil
}
