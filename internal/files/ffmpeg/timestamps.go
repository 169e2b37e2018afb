package ffmpeg

import (
	"math"

	"github.com/vkfx/vkfx/internal/files/media"
)

const unknownTime = math.MinInt64

// A clock rescales a source's timestamps to the output's time base. They start where the file does, and always rise.
// One that is within the source's rounding error of the frame rate's grid snaps to it, or Matroska's whole
// milliseconds would turn 30000/1001 into a variable rate.
type clock struct {
	source, timeBase media.Ratio
	scale            int64 // ticks in one of the source's
	period           int64 // ticks in a frame
	exact            bool  // whether period is not rounded
	start            int64

	started     bool
	first, last int64
}

const maxTimescale = 1_000_000

func newClock(source, rate media.Ratio, start float64) clock {
	perSecond := source.Den / gcd(source.Den, rate.Num) * rate.Num
	if perSecond > maxTimescale {
		perSecond = source.Den
	}
	return clock{
		source: source, timeBase: media.Ratio{Num: 1, Den: perSecond}, scale: perSecond / source.Den * source.Num,
		period: max(perSecond*rate.Den/rate.Num, 1), exact: perSecond*rate.Den%rate.Num == 0,
		start: int64(math.Round(start * float64(perSecond))),
	}
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func (c *clock) next(sourceTime int64) int64 {
	time := sourceTime*c.scale - c.start
	switch {
	case !c.started:
		if sourceTime == unknownTime {
			time = 0
		}
		time = max(time, 0)
		c.started, c.first = true, time
	case sourceTime == unknownTime:
		time = c.last + c.period
	default:
		onGrid := c.first + (time-c.first+c.period/2)/c.period*c.period
		if c.exact && max(time-onGrid, onGrid-time) <= c.scale && c.scale > 1 {
			time = onGrid
		}
		time = max(time, c.last+1)
	}
	c.last = time
	return time
}
