package apply

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
)

// A cut is the part of a stream that is run. Positions from start to first are pre-roll, and those from first to end
// are written.
type cut struct {
	start, first, end int
	length            int          // the stream's frames, at least as far as end, if they were counted
	part              *ffmpeg.Part // the same in a video file, unless it is all of it
	before, after     int          // the frames that other shards write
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
	case isVideo && !whole:
		return r.cutOfVideo(ctx, video)
	case isVideo && count:
		times, err := video.Times(ctx, ffmpeg.Limit{})
		return cut{end: math.MaxInt32, length: len(times)}, err
	case info.Frames == 0 && sharded:
		return c, usage.Errorf("--shard needs to know how long %s is: name a file", r.InName())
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
	c, err = r.shardOf(t, whole)
	c.length, c.part = len(times), &ffmpeg.Part{First: c.first, End: c.end, Continued: r.Shard.Index < r.Shard.Count}
	if c.before == 0 {
		c.part.From = whole.From
	}
	if c.after == 0 {
		c.part.To = whole.To
	}
	return c, err
}

// shardOf returns this shard's cut of the whole job's frames, of which there must be some.
func (r *runner) shardOf(t timeline, whole ffmpeg.Part) (cut, error) {
	if whole.First >= whole.End {
		return cut{}, r.emptyRange()
	}
	from, to := r.Shard.span(whole.End - whole.First)
	first, end := whole.First+from, whole.First+to
	return cut{start: t.preRoll(first, r.PreRoll), first: first, end: end, before: from, after: whole.End - end}, nil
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
