package ffmpeg

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
)

// A Part is the frames of an original from position First, and before End. [Source.Times] must have
// listed those of a file. A live source's are taken to come at its rate.
type Part struct {
	First, End int
	Continued  bool // whether another part will be joined to it, so that no frame may be repeated

	// From and To, unless they are 0, are the times at which the part starts and ends inside a held frame.
	// In an output that is [SinkOptions.Retimed], they are always its times.
	From, To int64
}

// Ends returns the time at which each frame that [Source.Times] listed gives way to the next. Players hold the last
// for as long as the audio goes on, and so does this if that is more than a moment. There must be a frame.
func (s *Source) Ends(ctx context.Context) []int64 {
	s.FindLast(ctx)
	end := s.lastEnd()
	fileEnd := int64(float64(s.probe.Format.Duration) / s.clock.timeBase.Value())
	if !s.probe.isMPEGStream() && float64(fileEnd-end)*s.clock.timeBase.Value() > LongFrame {
		end = fileEnd
	}
	return append(slices.Clone(s.index.times[1:]), end)
}

// LongFrame is the seconds past which a frame counts as held, whatever the others' lengths.
const LongFrame = 0.5

// lastEnd is the time at which the last frame that is listed ends, by its own length.
func (s *Source) lastEnd() int64 {
	return s.index.times[len(s.index.times)-1] + max(s.last.duration*s.clock.scale, s.clock.period)
}

// timeAt is that of the frame at a position, or of the last one's end.
func (s *Source) timeAt(position int) int64 {
	switch {
	case s.IsLive():
		return s.info.Start + int64(math.Round(float64(position)/s.info.Rate.Value()/s.clock.timeBase.Value()))
	case position < len(s.index.times):
		return s.index.times[position]
	}
	return s.lastEnd()
}

// Span returns the times at which a part starts and ends.
func (s *Source) Span(p Part) (from, to int64) {
	return max(s.timeAt(p.First), p.From), cmp.Or(p.To, s.timeAt(p.End))
}

// span is [Source.Span] for the sink's part.
func (s *sink) span() (from, to int64) {
	if s.Retimed {
		return s.Part.From, s.Part.To
	}
	return s.Original.Span(*s.Part)
}

// cut returns the seconds at which the part starts in the whole output, and how long it is.
// That is 0 for all of it.
func (s *sink) cut() (from, length float64) {
	if s.Part == nil {
		return 0, 0
	}
	first, end := s.span()
	timeBase := s.Original.clock.timeBase.Value()
	return float64(first) * timeBase, float64(end-first) * timeBase
}

// cutInput returns the options that start reading the original shortly before the part.
func (s *sink) cutInput() []string {
	const longestCue = 60
	if from, _ := s.cut(); from > longestCue && len(s.splices.segments) < 2 && !s.Original.IsLive() {
		return seekTo(s.Original.start() + from - longestCue)
	}
	return nil
}

// cutPackets is a bitstream filter that drops what lies outside the part, and shortens what lies across its ends.
func (s *sink) cutPackets() string {
	_, length := s.cut()
	return fmt.Sprintf(`noise=amount=0:drop=lte(pts+duration\,0)+gte(pts*tb\,%f),`+
		`setts=pts=max(PTS\,0):dts=max(DTS\,0):duration=min(PTS+DURATION\,%[1]f/TB)-max(PTS\,0)`, length)
}

// cutTimecode moves a timecode on to the part's first frame, and counts its frames at the output's rate.
func (s *sink) cutTimecode(code string) string {
	o := s.Original
	rate := o.info.Rate.Value()
	if s.Part != nil {
		from, _ := s.span()
		seconds := float64(from-o.timeAt(0)) * o.clock.timeBase.Value()
		code = laterTimecode(code, int(math.Round(seconds*rate)), int(math.Round(rate)))
	}
	var h, m, second, frame int
	var mark rune
	if _, err := fmt.Sscanf(code, "%d:%d:%d%c%d", &h, &m, &second, &mark, &frame); err != nil || !s.Retimed {
		return code
	}
	if to := s.source.Rate; to.Den != 1001 || to.Num%30000 != 0 {
		mark = ':' // no other rate drops frames
	}
	return fmt.Sprintf("%02d:%02d:%02d%c%02d", h, m, second, mark, int(float64(frame)*s.source.Rate.Value()/rate))
}

// laterTimecode adds frames to a timecode. One with a semicolon is drop-frame.
func laterTimecode(code string, frames, rate int) string {
	var h, m, s, f int
	var mark rune
	if _, err := fmt.Sscanf(code, "%d:%d:%d%c%d", &h, &m, &s, &mark, &f); err != nil || rate < 1 {
		return code
	}
	dropped := 0
	if mark != ':' {
		dropped = rate / 15
	}
	minutes := 60*h + m
	frames += (60*minutes+s)*rate + f - dropped*(minutes-minutes/10)
	minute := 60*rate - dropped
	tens, rest := frames/(10*minute+dropped), frames%(10*minute+dropped)
	frames += dropped * (9*tens + max(rest-dropped, 0)/minute)
	return fmt.Sprintf("%02d:%02d:%02d%c%02d", frames/rate/3600%24, frames/rate/60%60, frames/rate%60, mark, frames%rate)
}
