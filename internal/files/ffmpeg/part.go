package ffmpeg

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// A Part is the frames of an original from position First, and before End, once
// [Source.Times] has listed them.
type Part struct {
	First, End int
	Continued  bool // whether another part will be joined to it, so that no frame may be repeated

	// From and To, unless they are 0, are the times at which the part starts and ends inside a held frame.
	From, To int64
}

// Ends returns the time at which each frame that [Source.Times] listed gives way to the next. Players hold the last
// for as long as the audio goes on, and so does this if that is more than a moment. There must be a frame.
func (s *Source) Ends(ctx context.Context) []int64 {
	s.findLast(ctx)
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

// span returns the times of the original at which the part starts and ends.
func (s *sink) span() (from, to int64) {
	p, times := s.Part, s.Original.index.times
	switch {
	case p.To != 0:
		to = p.To
	case p.End < len(times):
		to = times[p.End]
	default:
		to = s.Original.lastEnd()
	}
	return max(times[p.First], p.From), to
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
	if from, _ := s.cut(); from > longestCue && len(s.splices.segments) < 2 {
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

// cutTimecode moves a timecode on to the part's first frame.
func (s *sink) cutTimecode(code string) string {
	if s.Part == nil {
		return code
	}
	o, rate := s.Original, s.source.Rate.Value()
	from, _ := s.span()
	seconds := float64(from-o.index.times[0]) * o.clock.timeBase.Value()
	return laterTimecode(code, int(math.Round(seconds*rate)), int(math.Round(rate)))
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
