package ffmpeg

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Part is the frames of an original from position First, and before End, once
// [Source.Times] has listed them.
type Part struct {
	First, End int
	Continued  bool // whether another part will be joined to it, so that no frame may be repeated
}

// cut returns the seconds at which the part starts in the whole output, and how long it is.
// That is 0 for all of it.
func (s *sink) cut() (from, length float64) {
	if s.Part == nil {
		return 0, 0
	}
	o := s.Original
	first, end := o.index.times[s.Part.First], o.index.times[s.Part.End-1]+max(o.last.length*o.clock.scale, o.clock.period)
	if s.Part.End < len(o.index.times) {
		end = o.index.times[s.Part.End]
	}
	return float64(first) * o.clock.tick.Value(), float64(end-first) * o.clock.tick.Value()
}

// cutInput returns the options that start reading the original shortly before the part.
func (s *sink) cutInput() []string {
	const longestCue = 60
	if from, _ := s.cut(); from > longestCue && len(s.joins.parts) < 2 {
		return seekTo(s.Original.start() + from - longestCue)
	}
	return nil
}

// cutPackets is a bitstream filter that drops what lies outside the part, and shortens what lies across its ends.
func (s *sink) cutPackets() string {
	_, length := s.cut()
	return fmt.Sprintf(`noise=amount=0:drop=lte(pts+duration\,0)+gte(pts*tb\,%f),setts=pts=max(PTS\,0):dts=max(DTS\,0):duration=min(PTS+DURATION\,%[1]f/TB)-max(PTS\,0)`, length)
}

// cutSound returns the options for the output's next track. It is coded anew, since a
// packet may be longer than a frame, and needs the one before it.
func (s *sink) cutSound(from stream, fits bool) []string {
	codec := chosen(s.Args, "-c:a", "-codec:a", "-acodec")
	if codec == "copy" {
		return []string{fmt.Sprintf("-bsf:a:%d", s.tracks), s.cutPackets()}
	}
	_, length := s.cut()
	filters := []string{fmt.Sprintf("atrim=start=0:end=%f", length), s.soundFilter}
	if extension(s.path) == ".webm" && s.soundFilter == "" {
		filters[1] = opusLayouts
	}
	args := []string{fmt.Sprintf("-filter:a:%d", s.tracks), strings.TrimSuffix(strings.Join(filters, ","), ",")}
	if lossless := strings.HasPrefix(from.Codec, "pcm_s") || from.Codec == "flac" || from.Codec == "alac"; fits && lossless {
		args = append(args, fmt.Sprintf("-c:a:%d", s.tracks), from.Codec)
	}
	return args
}

// takeSoundFilter moves the user's out of their arguments, so that it can follow the cut.
func (s *sink) takeSoundFilter() {
	s.soundFilter = chosen(s.Args, "-af", "-filter:a")
	for i := len(s.Args) - 2; i >= 0; i-- {
		if s.Args[i] == "-af" || s.Args[i] == "-filter:a" {
			s.Args = slices.Delete(slices.Clone(s.Args), i, min(i+2, len(s.Args)))
		}
	}
}

// cutTimecode moves a timecode on to the part's first frame.
func (s *sink) cutTimecode(code string) string {
	if s.Part == nil {
		return code
	}
	o, rate := s.Original, s.source.Rate.Value()
	return laterTimecode(code, int(math.Round(float64(o.index.times[s.Part.First]-o.index.times[0])*o.clock.tick.Value()*rate)), int(math.Round(rate)))
}

// laterTimecode adds frames. With a semicolon, the first numbers of nine minutes in ten are left out.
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
