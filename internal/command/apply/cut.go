package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/usage"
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
	return cmp.Or(info.Rate, r.inputRate, info.Origin.Rate, media.DefaultRate)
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

// A cut is the part of a stream that is run. Positions from start to first are pre-roll, and those from first to end
// are written.
type cut struct {
	start, first, end int
	length            int          // the stream's frames, at least as far as end, if they were counted
	part              *ffmpeg.Part // the same in a video file, unless it is all of it
	before, after     int          // the frames that other shards write
	jobStart          int64        // the time at which all the shards of a video start, if it has a part
}

// frames is how many are written, or 0 if that is unknown. Unless the stream was counted, it may be an estimate.
func (c cut) frames(info media.Info) int {
	return max(min(cmp.Or(c.length, info.Frames), c.end)-c.first, 0)
}

// cutOf finds this run's part of a stream. With count, it finds the exact end of one that is a file.
func (r *runner) cutOf(ctx context.Context, source media.Source, count bool) (c cut, err error) {
	info, sharded := source.Info(), r.Shard.Count > 1
	whole := r.Range.Unit == Everything && !sharded
	video, isVideo := source.(*ffmpeg.Source)
	length := 0
	switch {
	case isVideo && video.IsLive() && !sharded:
		return r.cutOfLiveVideo(video)
	case isVideo && video.IsLive():
		return c, r.unknownLength()
	case isVideo && !whole:
		return r.cutOfVideo(ctx, video)
	case isVideo && count:
		times, err := video.Times(ctx, ffmpeg.Limit{})
		return cut{end: math.MaxInt32, length: len(times)}, err
	case info.Frames == 0 && sharded:
		return c, r.unknownLength()
	case info.Frames > 0 && (count || sharded):
		if length, err = source.(*media.RawSource).Count(); err != nil {
			return c, err
		}
	}
	c.end = math.MaxInt32
	if !whole {
		t := r.evenTimeline(cmp.Or(length, math.MaxInt32), info.Rate)
		c, err = r.shardOf(t, r.Range.positions(t))
	}
	c.length = length
	return c, err
}

func (r *runner) unknownLength() error {
	return usage.Errorf("--shard needs to know how long %s is: name a file", r.InName())
}

// cutOfLiveVideo goes by the rate, since the frames' times are not known ahead.
func (r *runner) cutOfLiveVideo(video *ffmpeg.Source) (cut, error) {
	if r.Range.Unit == Everything {
		return cut{end: math.MaxInt32}, nil
	}
	t := r.evenTimeline(math.MaxInt32, video.Info().Rate)
	c, err := r.shardOf(t, r.Range.positions(t))
	c.part = &ffmpeg.Part{First: c.first, End: c.end}
	c.jobStart, _ = video.Span(*c.part)
	return c, err
}

// cutOfVideo goes by the times of a file's packets.
func (r *runner) cutOfVideo(ctx context.Context, video *ffmpeg.Source) (c cut, err error) {
	var limit ffmpeg.Limit
	if r.Range.Unit == FrameNumbers && r.Range.To < math.MaxInt32 {
		limit.Frames = int(r.Range.To)
	} else if r.Range.Unit == Milliseconds && r.Range.To != Endless {
		limit.Seconds = float64(r.Range.To) / 1000
	}
	times, err := video.Times(ctx, limit)
	if err != nil {
		return c, err
	}
	tick := video.Info().TimeBase.Value()
	t := timeline{count: len(times), seconds: func(i int) float64 { return float64(times[i]-times[0]) * tick }}
	whole := r.Range.positions(t)
	if r.Range.Unit == Milliseconds && len(times) > 0 {
		whole = r.Range.overHeldFrames(whole, times, video.Ends(ctx), tick)
	}
	if c, err = r.shardOf(t, whole); err != nil {
		return c, err
	}
	c.jobStart, _ = video.Span(whole)
	c.length, c.part = len(times), &ffmpeg.Part{First: c.first, End: c.end, Continued: r.Shard.Index < r.Shard.Count}
	if c.before == 0 {
		c.part.From = whole.From
	}
	if c.after == 0 {
		c.part.To = whole.To
	}
	return c, nil
}

// shardOf returns this shard's cut of the whole job's frames, of which there must be some.
func (r *runner) shardOf(t timeline, whole ffmpeg.Part) (cut, error) {
	if whole.First >= whole.End {
		return cut{}, r.emptyRange()
	}
	from, to := r.Shard.span(whole.End - whole.First)
	first, end := whole.First+from, whole.First+to
	return cut{start: t.preRoll(first, r.preRoll()), first: first, end: end, before: from, after: whole.End - end}, nil
}

// overHeldFrames makes a range of time exact where it starts or ends inside a frame that stays on screen for longer
// than most, as a screen recorder's do. times and ends are each frame's, in ticks of so many seconds.
func (r Range) overHeldFrames(p ffmpeg.Part, times, ends []int64, tick float64) ffmpeg.Part {
	lengths := make([]int64, len(times))
	for i := range lengths {
		lengths[i] = ends[i] - times[i]
	}
	usual := slices.Sorted(slices.Values(lengths))[len(lengths)/4]
	isHeld := func(i int) bool { return 2*lengths[i] > 3*usual || float64(lengths[i])*tick > ffmpeg.LongFrame }
	timeAt := func(milliseconds int64) int64 { return times[0] + int64(math.Round(float64(milliseconds)/1000/tick)) }
	endsAfter := func(i int, milliseconds int64) bool {
		return int64(math.Round(1000*float64(ends[i]-times[0])*tick)) > milliseconds
	}

	if before := p.First - 1; before >= 0 && isHeld(before) && endsAfter(before, r.From) {
		p.First, p.From = before, timeAt(r.From)
	}
	if last := p.End - 1; last >= p.First && isHeld(last) {
		p.To = ends[last]
		if endsAfter(last, r.To) {
			p.To = timeAt(r.To)
		}
	}
	return p
}
