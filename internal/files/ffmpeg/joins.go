package ffmpeg

import (
	"cmp"
	"context"
	"slices"

	"github.com/vkfx/vkfx/internal/files/media"
)

// Every stream of an MPEG transport or program stream counts in these ticks.
const (
	mpegSecond   = 90000
	longestPause = 10 * mpegSecond
)

// joins say how to play straight through recordings that were put end to end.
type joins struct {
	parts  []part
	tracks map[int][]run // of sound and subtitles, by stream
	starts map[int]int64 // the first time in each stream that has packets
}

// A part is one recording's video.
type part struct {
	packet      int   // where it starts, among all the file's
	first, last int64 // the times of its frames
	period      int64
	shift       int64 // to the output's times
	late        bool  // whether some frames take their time from a later packet
}

func (p part) isNear(time int64) bool {
	return p.first-longestPause <= time && time <= p.last+longestPause
}

// A run is neighbouring packets of a stream that are all dropped, or all shifted alike.
type run struct {
	from    int // the first, among its stream's
	shift   int64
	dropped bool
}

func scanJoins(ctx context.Context, path string, p probe, video stream) (joins, error) {
	all, err := packets(ctx, path)
	if err != nil {
		return joins{}, err
	}
	byType := map[string][]int{}
	for _, s := range p.Streams {
		byType[s.Type] = append(byType[s.Type], s.Index)
	}
	rate := cmp.Or(plausible(media.ParseRatio(video.MeanRate)), plausible(media.ParseRatio(video.BaseRate)), media.Ratio{Num: 25, Den: 1})
	j := findJoins(all, video.Index, byType["audio"], mpegSecond*rate.Den/rate.Num)
	if len(j.parts) > 1 {
		for _, stream := range byType["subtitle"] {
			j.tracks[stream] = j.placeSubtitles(all, stream)
		}
	}
	return j, nil
}

func findJoins(all []packet, video int, sound []int, period int64) joins {
	j := joins{parts: findParts(all, video, sound, period), tracks: map[int][]run{}, starts: map[int]int64{}}
	for _, p := range slices.Backward(all) {
		if _, known := j.starts[p.stream]; p.shown != unknownTime || !known {
			j.starts[p.stream] = p.shown
		}
	}
	if len(j.parts) > 1 {
		for _, stream := range sound {
			j.tracks[stream] = j.placeSound(all, stream)
		}
	}
	return j
}

// findParts splits the video where its clock goes back, starts anew, or leaps. A gap that the sound
// plays through is a picture that is held.
func findParts(all []packet, video int, sound []int, period int64) (parts []part) {
	var clock, delay int64 // the last decoding time; how long after its own a part's first frame is shown
	for i, p := range all {
		if p.stream != video || p.shown == unknownTime && p.decoded == unknownTime {
			continue
		}
		untimed := p.shown == unknownTime
		if untimed {
			p.shown = p.decoded + delay // at the earliest
		} else if p.decoded == unknownTime {
			p.decoded = p.shown
		}
		step := p.decoded - clock
		isMidway := func(s packet) bool {
			off := s.shown - (clock + step/2)
			return slices.Contains(sound, s.stream) && s.shown != unknownTime && max(off, -off) < step/4
		}
		if n := len(parts) - 1; n < 0 || step < 0 || !untimed && p.shown == parts[n].first ||
			step > longestPause && !slices.ContainsFunc(all[parts[n].packet:i], isMidway) {
			parts, step, delay = append(parts, part{packet: i, first: p.shown, last: p.shown, period: period}), 0, p.shown-p.decoded
		}
		now := &parts[len(parts)-1]
		now.first, now.last = min(now.first, p.shown), max(now.last, p.shown)
		if step > 0 && step < mpegSecond {
			now.period = step
		}
		if untimed {
			now.late = true
		}
		clock = p.decoded
		if now.late {
			now.last = max(now.last, clock+delay)
		}
	}
	for i := 1; i < len(parts); i++ {
		before := parts[i-1]
		parts[i].shift = before.last + before.period + before.shift - parts[i].first
	}
	return parts
}

// placeSound shifts each packet of a stream with the part that it belongs to. Sound and
// picture seldom end together, so what would overlap at a join is dropped, and what is
// within half a packet of the sound before it is made to follow that.
func (j joins) placeSound(all []packet, stream int) (runs []run) {
	count, reached, own := 0, 0, 0 // its packets so far; the part that the video is in, and the sound
	clock, end := int64(unknownTime), int64(unknownTime)
	now, placed := run{}, false
	for i, p := range all {
		if reached+1 < len(j.parts) && i >= j.parts[reached+1].packet {
			reached++
		}
		if p.stream != stream {
			continue
		}
		if p.shown != unknownTime {
			jumped := clock == unknownTime || p.shown < clock || p.shown > clock+longestPause
			switch was := own; {
			case jumped && clock != unknownTime && own == reached && own+1 < len(j.parts) && j.parts[own+1].isNear(p.shown):
				own, placed = own+1, false // the sound comes to the join before the picture
			case jumped || !j.parts[own].isNear(p.shown):
				own = max(own, reached)
				placed = placed && own == was
			}
			clock = p.shown
			in := j.parts[own]
			if !placed {
				now.shift = in.shift
			}
			time := p.shown + now.shift
			now.dropped = own+1 < len(j.parts) && p.shown >= in.last+in.period || time+p.length/2 < end
			if !now.dropped {
				if !placed && end != unknownTime && time-p.length/2 <= end {
					now.shift, time = end-p.shown, end
				}
				placed, end = true, time+p.length
			}
		}
		now.from = count
		if runs == nil || now.shift != runs[len(runs)-1].shift || now.dropped != runs[len(runs)-1].dropped {
			runs = append(runs, now)
		}
		count++
	}
	return runs
}

// placeSubtitles shifts each packet with the part that it lies in. They are too sparse for their own times to show a join.
func (j joins) placeSubtitles(all []packet, stream int) (runs []run) {
	count, reached, last := 0, 0, int64(unknownTime)
	for i, p := range all {
		if reached+1 < len(j.parts) && i >= j.parts[reached+1].packet {
			reached++
		}
		if p.stream != stream {
			continue
		}
		in := j.parts[reached]
		// A muxer refuses times that go back.
		now := run{from: count, shift: in.shift, dropped: p.shown == unknownTime || !in.isNear(p.shown) || p.shown+in.shift <= last}
		if !now.dropped {
			last = p.shown + in.shift
		}
		if runs == nil || now.shift != runs[len(runs)-1].shift || now.dropped != runs[len(runs)-1].dropped {
			runs = append(runs, now)
		}
		count++
	}
	return runs
}

// A joinFollower takes the jumps out of frames' times. The file is scanned only once one
// is met, or the sound is wanted.
type joinFollower struct {
	scan  func() (joins, error) // nil if the file can have no joins
	parts []part

	at       int
	started  bool
	previous int64
}

func (f *joinFollower) load() (joins, error) {
	if f.scan == nil {
		return joins{}, nil
	}
	j, err := f.scan()
	f.parts = j.parts
	return j, err
}

func (f *joinFollower) follow(time int64) (int64, error) {
	if f.scan == nil || time == unknownTime {
		return time, nil
	}
	back := f.started && time <= f.previous
	if back || f.started && time > f.previous+longestPause {
		if _, err := f.load(); err != nil {
			return 0, err
		}
	}
	if f.at+1 < len(f.parts) {
		// A part's last frame may get the time at which the next part's first is decoded.
		if now, next := f.parts[f.at], f.parts[f.at+1]; now.late && f.previous < now.last && time < next.first && time >= next.first-2*next.period {
			time, back = now.last, false
		}
	}
	// Frames that are merely out of order go back too, but not at the end of a part. One
	// that gave no frame at all is passed over.
	if f.at+1 < len(f.parts) && (time > f.parts[f.at].last+f.parts[f.at].period*4 || back && f.previous > f.parts[f.at].last-mpegSecond || time < f.parts[f.at].first-mpegSecond) {
		f.at += 1 + max(slices.IndexFunc(f.parts[f.at+1:], func(p part) bool { return p.isNear(time) }), 0)
	}
	f.started, f.previous = true, time
	if f.parts != nil {
		time += f.parts[f.at].shift
	}
	return time, nil
}
