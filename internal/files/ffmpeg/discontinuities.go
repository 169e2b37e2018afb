package ffmpeg

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
)

// MPEG transport and program streams have a time base of 1/90000.
const (
	mpegSecond = 90000
	maxGap     = 10 * mpegSecond
)

// discontinuities describe the timestamp jumps of recordings that were concatenated, and how to remove them.
type discontinuities struct {
	segments []segment
	tracks   map[int][]packetRun // of audio and subtitles, by stream
	starts   map[int]int64       // the first time in each stream that has packets
}

// A segment is the video between two discontinuities.
type segment struct {
	packet      int   // where it starts, among all the file's
	first, last int64 // the times of its frames
	period      int64
	shift       int64 // to the output's times
	late        bool  // whether some frames take their time from a later packet
}

func (p segment) isNear(time int64) bool {
	return p.first-maxGap <= time && time <= p.last+maxGap
}

// A packetRun is neighbouring packets of a stream that are all dropped, or all shifted alike.
type packetRun struct {
	from    int // the first, among its stream's
	shift   int64
	dropped bool
}

func (s *Source) scanDiscontinuities(ctx context.Context) (discontinuities, error) {
	all, err := packets(ctx, s.file)
	if err != nil {
		return discontinuities{}, err
	}
	byType := map[string][]int{}
	for _, stream := range s.probe.Streams {
		byType[stream.Type] = append(byType[stream.Type], stream.Index)
	}
	return findDiscontinuities(all, s.video.Index, byType, mpegSecond*s.info.Rate.Den/s.info.Rate.Num), nil
}

// findDiscontinuities is given the index of the video stream, and those of the others by their codec_type.
func findDiscontinuities(all []packet, video int, byType map[string][]int, period int64) discontinuities {
	j := discontinuities{tracks: map[int][]packetRun{}, starts: map[int]int64{}}
	j.segments = findSegments(all, video, byType["audio"], period)
	for _, p := range slices.Backward(all) {
		if _, known := j.starts[p.stream]; p.pts != unknownTime || !known {
			j.starts[p.stream] = p.pts
		}
	}
	if len(j.segments) > 1 {
		for _, stream := range byType["audio"] {
			j.tracks[stream] = j.placeAudio(all, stream)
		}
		for _, stream := range byType["subtitle"] {
			j.tracks[stream] = j.placeSubtitles(all, stream)
		}
	}
	return j
}

// findSegments splits the video where its timestamps go back, restart or jump ahead. A gap that the audio plays through
// is a held frame, and not a discontinuity.
func findSegments(all []packet, video int, audio []int, period int64) (segments []segment) {
	var clock, delay int64 // the last DTS, and PTS minus DTS of the segment's first frame
	for i, p := range all {
		if p.stream != video || p.pts == unknownTime && p.dts == unknownTime {
			continue
		}
		untimed := p.pts == unknownTime
		if untimed {
			p.pts = p.dts + delay // at the earliest
		} else if p.dts == unknownTime {
			p.dts = p.pts
		}
		step := p.dts - clock
		isMidway := func(s packet) bool {
			off := s.pts - (clock + step/2)
			return slices.Contains(audio, s.stream) && s.pts != unknownTime && max(off, -off) < step/4
		}
		if n := len(segments) - 1; n < 0 || step < 0 || !untimed && p.pts == segments[n].first ||
			step > maxGap && !slices.ContainsFunc(all[segments[n].packet:i], isMidway) {
			segments = append(segments, segment{packet: i, first: p.pts, last: p.pts, period: period})
			step, delay = 0, p.pts-p.dts
		}
		now := &segments[len(segments)-1]
		now.first, now.last = min(now.first, p.pts), max(now.last, p.pts)
		if step > 0 && step < mpegSecond {
			now.period = step
		}
		now.late, clock = now.late || untimed, p.dts
		if now.late {
			now.last = max(now.last, clock+delay)
		}
	}
	for i := 1; i < len(segments); i++ {
		before := segments[i-1]
		segments[i].shift = before.last + before.period + before.shift - segments[i].first
	}
	return segments
}

// packetsOf yields a stream's packets, each with the segment that the video has reached at that place in the file.
func (j discontinuities) packetsOf(all []packet, stream int) iter.Seq2[packet, int] {
	return func(yield func(packet, int) bool) {
		reached := 0
		for i, p := range all {
			if reached+1 < len(j.segments) && i >= j.segments[reached+1].packet {
				reached++
			}
			if p.stream == stream && !yield(p, reached) {
				return
			}
		}
	}
}

// mergeRuns takes a run for each packet, and merges neighbours that are treated alike.
func mergeRuns(runs []packetRun) []packetRun {
	return slices.CompactFunc(runs, func(a, b packetRun) bool { return a.shift == b.shift && a.dropped == b.dropped })
}

// placeAudio shifts each packet of a stream with the segment that it belongs to. Audio and
// picture seldom end together, so what would overlap at a discontinuity is dropped, and what is
// within half a packet of the audio before it is made to follow that.
func (j discontinuities) placeAudio(all []packet, stream int) (runs []packetRun) {
	own := 0 // the segment that the audio is in
	clock, end := int64(unknownTime), int64(unknownTime)
	now, placed := packetRun{}, false
	for p, reached := range j.packetsOf(all, stream) {
		if p.pts != unknownTime {
			jumped := clock == unknownTime || p.pts < clock || p.pts > clock+maxGap
			switch was := own; {
			case jumped && clock != unknownTime && own == reached && own+1 < len(j.segments) && j.segments[own+1].isNear(p.pts):
				own, placed = own+1, false // the audio comes to the discontinuity before the picture
			case jumped || !j.segments[own].isNear(p.pts):
				own = max(own, reached)
				placed = placed && own == was
			}
			clock = p.pts
			in := j.segments[own]
			if !placed {
				now.shift = in.shift
			}
			time := p.pts + now.shift
			now.dropped = own+1 < len(j.segments) && p.pts >= in.last+in.period || time+p.duration/2 < end
			if !now.dropped {
				if !placed && end != unknownTime && time-p.duration/2 <= end {
					now.shift, time = end-p.pts, end
				}
				placed, end = true, time+p.duration
			}
		}
		now.from = len(runs)
		runs = append(runs, now)
	}
	return mergeRuns(runs)
}

// placeSubtitles shifts each packet with the segment that it lies in. They are too sparse to show a discontinuity.
func (j discontinuities) placeSubtitles(all []packet, stream int) (runs []packetRun) {
	last := int64(unknownTime)
	for p, reached := range j.packetsOf(all, stream) {
		in := j.segments[reached]
		// A muxer refuses times that go back.
		dropped := p.pts == unknownTime || !in.isNear(p.pts) || p.pts+in.shift <= last
		if !dropped {
			last = p.pts + in.shift
		}
		runs = append(runs, packetRun{from: len(runs), shift: in.shift, dropped: dropped})
	}
	return mergeRuns(runs)
}

// A discontinuityFixer removes the jumps from frames' timestamps. The file is scanned only once a jump is met, or the
// audio is wanted.
type discontinuityFixer struct {
	scan     func() (discontinuities, error) // nil if the file can have no discontinuities
	segments []segment

	at       int
	started  bool
	previous int64
}

func (f *discontinuityFixer) load() (discontinuities, error) {
	if f.scan == nil {
		return discontinuities{}, nil
	}
	j, err := f.scan()
	f.segments = j.segments
	return j, err
}

func (f *discontinuityFixer) follow(time int64) (int64, error) {
	if f.scan == nil || time == unknownTime {
		return time, nil
	}
	back := f.started && time <= f.previous
	if back || f.started && time > f.previous+maxGap {
		if _, err := f.load(); err != nil {
			return 0, err
		}
	}
	if f.at+1 < len(f.segments) {
		// A segment's last frame may get the time at which the next one's first is decoded.
		now, next := f.segments[f.at], f.segments[f.at+1]
		if now.late && f.previous < now.last && time < next.first && time >= next.first-2*next.period {
			time, back = now.last, false
		}
		// Frames that are merely out of order go back too, but not at the end of a segment. A segment that gave no
		// frame at all is skipped.
		if time > now.last+now.period*4 || back && f.previous > now.last-mpegSecond || time < now.first-mpegSecond {
			f.at += 1 + max(slices.IndexFunc(f.segments[f.at+1:], func(p segment) bool { return p.isNear(time) }), 0)
		}
	}
	f.started, f.previous = true, time
	if f.segments != nil {
		time += f.segments[f.at].shift
	}
	return time, nil
}

// joinMargin is the seconds that keep the times of joined tracks above 0.
const joinMargin = 60

// joinTracks copies the streams, without their jumps, to a file that is never committed.
func (s *sink) joinTracks(ctx context.Context, streams []stream) (path string, err error) {
	offset := joinMargin - s.Original.start()
	args := slices.Concat([]string{"-copyts"}, s.deepProbe(),
		[]string{"-itsoffset", fmt.Sprintf("%.6f", offset), "-i", fileURL(s.Original.file.path), "-c", "copy"})
	for i, stream := range streams {
		runs := s.splices.tracks[stream.Index]
		// FFmpeg 5.1 gives setts timestamps in a unit other than its TB, so the unit is derived from the first one.
		second := fmt.Sprintf("round(STARTPTS/%.6f)", offset+float64(s.splices.starts[stream.Index])/mpegSecond)
		// Each filter counts the packets that it gets, so the dropping comes last.
		shift := byRun("N", runs, func(r packetRun) string { return strconv.FormatInt(r.shift, 10) })
		shift += fmt.Sprintf("*%s/%d", second, mpegSecond)
		drop := byRun("n", runs, func(r packetRun) string { return strconv.Itoa(count(r.dropped)) })
		filter := "setts=ts=PTS+" + shift + ",noise=amount=0:drop=" + drop
		args = append(args, "-map", stream.specifier(), fmt.Sprintf("-bsf:%d", i), filter)
	}
	return s.writeScratch(ctx, ".nut", append(args, "-f", "nut")...)
}

// byRun returns an FFmpeg expression for the value of the run that a packet's number is in. It is a binary search,
// since FFmpeg limits the depth of nesting.
func byRun(number string, runs []packetRun, value func(packetRun) string) string {
	if len(runs) == 1 {
		return value(runs[0])
	}
	half := len(runs) / 2
	before, after := byRun(number, runs[:half], value), byRun(number, runs[half:], value)
	return fmt.Sprintf(`if(lt(%s\,%d)\,%s\,%s)`, number, runs[half].from, before, after)
}
