package apply

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/passes"
)

// A Range is the part of an input that is wanted: by frame number, or by whole milliseconds
// from its first frame. The zero value is all of it.
type Range struct {
	Unit     RangeUnit
	From, To int64 // To is the first that is not wanted
}

// A RangeUnit is what a range counts.
type RangeUnit uint8

// The units.
const (
	Everything RangeUnit = iota
	FrameNumbers
	Milliseconds
)

// Endless is the To of a range that has no end.
const Endless = math.MaxInt64

// A Shard is part Index of Count, from 1. The zero value is the whole.
type Shard struct{ Index, Count int }

// Parse reads I/N.
func (s *Shard) Parse(text string) error {
	part := media.ParseRatio(text)
	if !part.Known() || part.Num > part.Den {
		return errors.New("write I/N, with I from 1 to N")
	}
	*s = Shard{int(part.Num), int(part.Den)}
	return nil
}

// span returns the shard's run of n items.
func (s Shard) span(n int) (first, end int) {
	if s.Count == 0 {
		return 0, n
	}
	return (s.Index - 1) * n / s.Count, s.Index * n / s.Count
}

// A timeline is an input's frames, by their positions from 0.
type timeline struct {
	count   int
	numbers []int // of a sequence; other frames count from 1
	seconds func(position int) float64
}

// evenTimeline is that of frames at a constant rate. If the rate is unknown, the job's is used.
func (r *runner) evenTimeline(count int, rate media.Ratio) timeline {
	seconds := func(i int) float64 { return r.clockAt(i, media.Stamp{}, media.Info{Rate: rate}).Seconds }
	return timeline{count: count, seconds: seconds}
}

// positions returns those of the first frame in the range, and of the first after it.
func (r Range) positions(t timeline) ffmpeg.Part {
	reaching := func(limit int64) int {
		return sort.Search(t.count, func(i int) bool {
			switch {
			case r.Unit == Milliseconds:
				return int64(math.Round(1000*t.seconds(i))) >= limit
			case t.numbers != nil:
				return int64(t.numbers[i]) >= limit
			}
			return int64(i+1) >= limit
		})
	}
	if r.Unit == Everything {
		return ffmpeg.Part{End: t.count}
	}
	return ffmpeg.Part{First: reaching(r.From), End: reaching(r.To)}
}

func (r *runner) emptyRange() error {
	return fmt.Errorf("%s has no frame in that range", r.InName())
}

// preRoll returns the position that a run starts from so that effects with a history are right at frame i.
func (t timeline) preRoll(i int, s passes.PreRoll) int {
	i = max(min(i, t.count-1)-s.Frames, 0)
	if s.Seconds == 0 || i == 0 {
		return i
	}
	return max(sort.Search(i, func(j int) bool { return t.seconds(i)-t.seconds(j) < s.Seconds })-1, 0)
}

func (r *runner) rate(info media.Info) media.Ratio {
	return cmp.Or(info.Rate, r.Rate, info.Origin.Rate, media.DefaultRate)
}

// clockAt is that of the frame at position n.
func (r *runner) clockAt(n int, stamp media.Stamp, info media.Info) compute.Clock {
	rate := r.rate(info)
	seconds := float64(n) * float64(rate.Den) / float64(rate.Num)
	if info.TimeBase.Known() {
		seconds = float64(stamp.Time-info.Start) * float64(info.TimeBase.Num) / float64(info.TimeBase.Den)
	}
	return compute.Clock{Frame: n, Seconds: seconds, Offset: stamp.Number - 1 - n, Rate: rate.Value()}
}
