package ffmpeg

import (
	"cmp"

	"github.com/vkfx/vkfx/internal/files/media"
)

// This file gives an output's frames their times.

// timeBase is the unit of the times that the encoder gets.
func (s *sink) timeBase() media.Ratio { return cmp.Or(s.source.TimeBase, s.outputRate().Inverse()) }

// noticeable is how many seconds the last frame's duration must be off to be corrected.
const noticeable = 0.04

// outputRate is the source's, unless pauses make its period far longer than the last frame.
func (s *sink) outputRate() media.Ratio {
	o := s.Original
	if o == nil || s.Retimed {
		return s.source.Rate
	}
	last := float64(o.last.duration) * o.clock.source.Value()
	if s.Part != nil {
		from, to := s.span()
		last = float64(to-max(o.timeAt(s.Part.End-1), from)) * o.clock.timeBase.Value()
	}
	if last <= 0 {
		return s.source.Rate
	}
	// A cut may end a frame early, but a container with a frame rate can show none for less than a period.
	if s.Part == nil || s.Part.To == 0 || s.container.constantRate {
		last = max(last, 1/cmp.Or(plausibleRate(media.ParseRatio(o.video.BaseRate)), s.source.Rate).Value())
	}
	if period := 1 / s.source.Rate.Value(); period-last > max(noticeable, min(last/2, 2*noticeable)) {
		return media.RatioNear(1 / max(last, noticeable/2))
	}
	return s.source.Rate
}

// inPart makes a timestamp relative to the part's start, and gives the part's last frame its duration.
func (s *sink) inPart(stamp media.Stamp) media.Stamp {
	from, to := s.span()
	stamp.Time, stamp.Length = max(stamp.Time, from), 0
	if stamp.Number == s.Part.End && !s.Part.Continued {
		stamp.Length = to - stamp.Time
	}
	stamp.Time -= from
	return stamp
}

// presentationTimes returns the times at which a frame is sent. Not every ffmpeg writes the last frame's duration, so a
// long one is repeated at its end. An MP4's duration goes by DTS, which lags by some frames, so those are added too.
func (s *sink) presentationTimes(stamp media.Stamp) []int64 {
	const lag = 2
	s.times = s.times[:0]
	// With a frame rate, ffmpeg fills the time before a late first frame with copies of it, captions and all.
	if s.container.constantRate && s.captions != nil && s.written == 1 {
		for at := int64(0); at+s.period/2 <= stamp.Time; at += s.period {
			s.times = append(s.times, at)
		}
	}
	s.times = append(s.times, stamp.Time)
	if rest := stamp.Length - s.period; float64(rest)*s.frames.timeBase.Value() > noticeable {
		usual := min(s.Original.clock.period, s.period)
		for at := rest - lag*usual; at <= rest; at += usual {
			if at > usual/2 || at == rest {
				s.times = append(s.times, stamp.Time+at)
			}
		}
	}
	return s.times
}

// timing returns the options that keep each frame's timestamp, in a time base.
func (s *sink) timing(timeBase, rate media.Ratio) []string {
	switch {
	case s.usersOption(forVideo("-r", "-fps_mode", "-vsync")...) != "":
		return nil
	case s.container.constantRate:
		return []string{"-fps_mode:v", "cfr", "-r:v", rate.String()}
	case s.encoder == "mpeg4" && timeBase.Den > 65535: // its finest time base
		timeBase = media.Ratio{Num: 1, Den: 60000}
	}
	return []string{"-fps_mode:v", "passthrough", "-enc_time_base:v", timeBase.String()}
}
