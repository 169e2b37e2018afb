package apply

import (
	"math"
	"math/big"

	"github.com/vkfx/vkfx/internal/files/media"
)

// This file drops and repeats frames for --fps, as FFmpeg's fps filter does. Each frame's time is rounded to the
// nearest period of the output, and the frame then fills every period until the next frame's.

// An interval is when a frame is shown, in ticks of its source.
type interval struct {
	from, to int64
	last     bool // whether the whole job ends with it
}

// A retimer counts an output's periods from an origin.
type retimer struct {
	perTick *big.Rat // periods
	origin  int64    // in ticks
	start   int64    // the job's first period

	zero          int64 // the period that has time 0 in the output
	firstNumbered int64 // the one that is frame 1 of a sequence
}

// tickOf is the seconds in a unit of a source's times. Frames without times are counted, and come at a rate.
func tickOf(info media.Info, rate media.Ratio) media.Ratio {
	if info.TimeBase.Known() {
		return info.TimeBase
	}
	return rate.Inverse()
}

// newRetimer makes the one for an output that the frames of d go to.
func newRetimer(d outputFrames, rate media.Ratio, isSequence bool) *retimer {
	tick := tickOf(d.info, d.info.Rate)
	t := &retimer{perTick: big.NewRat(tick.Num*rate.Num, tick.Den*rate.Den)}
	// A range of a sequence has the whole run's frames, and that of a video starts at time 0.
	if d.ranged && !isSequence {
		t.origin = d.jobStart
		t.zero = t.period(d.shown.from)
	}
	t.start, t.firstNumbered = t.period(d.jobStart), t.period(d.info.Start)
	return t
}

// period returns the one that starts nearest to a time.
func (t *retimer) period(time int64) int64 {
	exact := new(big.Rat).Mul(t.perTick, big.NewRat(time-t.origin, 1))
	exact.Add(exact, big.NewRat(1, 2))
	return new(big.Int).Div(exact.Num(), exact.Denom()).Int64()
}

// time returns when a period starts.
func (t *retimer) time(period int64) int64 {
	perTick, _ := t.perTick.Float64()
	return t.origin + int64(math.Round(float64(period)/perTick))
}

// periods returns those that a frame fills. A job that is shorter than half a period still gets one.
func (t *retimer) periods(shown interval) (first, end int64) {
	first, end = t.period(shown.from), t.period(shown.to)
	if shown.last && end == t.start {
		end++
	}
	return first, end
}
