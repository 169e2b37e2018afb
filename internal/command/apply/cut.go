package apply

import (
	"context"
	"math"

	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
)

// A cut is the positions of a stream that are run: from start as a lead-in, from first to
// be written, and not from end on.
type cut struct {
	start, first, end int
	part              *ffmpeg.Part // the same in a video file, unless it is all of it
}

// cutOf finds this run's part of a stream.
func (r *runner) cutOf(ctx context.Context, source media.Source) (c cut, err error) {
	if r.Range.Unit == Everything && r.Shard.Count < 2 {
		return cut{end: math.MaxInt32}, nil
	}
	info := source.Info()
	t := timeline{math.MaxInt32, func(i int) int { return i + 1 }, func(i int) float64 { return r.clockAt(i, media.Stamp{}, media.Info{Rate: info.Rate}).Seconds }}
	video, isVideo := source.(*ffmpeg.Source)
	switch {
	case isVideo:
		limit := ffmpeg.Limit{}
		if r.Range.Unit == FrameNumbers && r.Range.To < math.MaxInt32 {
			limit.Frames = int(r.Range.To)
		} else if r.Range.Unit == Milliseconds && r.Range.To != Endless {
			limit.Seconds = float64(r.Range.To) / 1000
		}
		times, err := video.Times(ctx, limit)
		if err != nil {
			return c, err
		}
		t.count, t.seconds = len(times), func(i int) float64 { return float64(times[i]-times[0]) * info.Tick.Value() }
	case r.Shard.Count < 2:
	case info.Frames == 0:
		return c, Usagef("--shard needs to know how long %s is: name a file", r.inName())
	default:
		if t.count, err = source.(media.Counter).Count(); err != nil {
			return c, err
		}
	}
	if c.first, c.end, err = r.span(t); err != nil {
		return c, err
	}
	if c.start = t.leadIn(c.first, r.LeadIn); isVideo {
		c.part = &ffmpeg.Part{First: c.first, End: c.end, Continued: r.Shard.Index < r.Shard.Count}
	}
	return c, nil
}
