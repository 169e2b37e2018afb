package ffmpeg

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// An index is a video's frames, in order.
type index struct {
	stored []int64  // their times in the file
	times  []int64  // as stamps have them
	keys   []packet // where decoding can start; none if seeking can't be trusted
}

// A Limit says how much of a video must be indexed. The zero value is all of it.
type Limit struct {
	Frames  int
	Seconds float64 // from the first
}

// Times returns the time of each frame as its stamp will have it, to a limit or somewhat past
// it. It must be called before any is read, and not on a live source.
func (s *Source) Times(ctx context.Context, l Limit) ([]int64, error) {
	// Frames are stored out of order, and an index of part of an MPEG stream would miss its discontinuities.
	const spareFrames = 64
	interval := ""
	switch {
	case s.probe.isMPEGStream():
	case l.Frames > 0:
		hidden := int(20 * s.info.Rate.Value()) // the most that an edit list may discard before the first
		interval = fmt.Sprintf("%%+#%d", l.Frames+spareFrames+hidden)
	case l.Seconds > 0 && s.first.time != unknownTime:
		// A listing by time stops at the first late packet. After a long pause, B frames from before it follow that one.
		early, err := packets(ctx, s.file, s.video.within(fmt.Sprintf("%%%f", s.seconds(s.first.time)+l.Seconds))...)
		if err != nil {
			return nil, media.Named(s.path, err)
		}
		interval = fmt.Sprintf("%%+#%d", len(early)+spareFrames)
	}
	args := s.video.within(interval)
	all, err := packets(ctx, s.file, args...)
	if err != nil {
		return nil, media.Named(s.path, err)
	}
	s.index = s.indexOf(all)
	if s.index.stored == nil {
		if s.index.stored, err = decodedTimes(ctx, s.file, args); err != nil {
			return nil, media.Named(s.path, err)
		}
	}
	discontinuities, clock := s.splices, s.clock
	for _, stored := range s.index.stored {
		time, err := discontinuities.follow(stored)
		if err != nil {
			return nil, media.Named(s.path, err)
		}
		s.index.times = append(s.index.times, clock.next(time))
	}
	return s.index.times, nil
}

func (s *Source) seconds(stored int64) float64 { return float64(stored) * s.clock.source.Value() }

// indexOf returns an empty index unless each packet is exactly one frame, with a timestamp of its own.
func (s *Source) indexOf(all []packet) (x index) {
	if s.probe.isMPEGStream() && s.first.fields != pixel.Progressive {
		return index{} // a packet may be one field
	}
	previous := int64(unknownTime)
	for _, p := range all {
		jumps := previous != unknownTime && (p.dts <= previous || p.dts > previous+maxGap)
		if p.pts == unknownTime || s.probe.isMPEGStream() && jumps {
			return index{}
		}
		previous = p.dts
		if p.key {
			x.keys = append(x.keys, p)
		}
		if !p.discarded && p.pts >= s.first.time {
			x.stored = append(x.stored, p.pts)
		}
	}
	slices.Sort(x.stored)
	// VP8 has packets that are never shown, a tick from one that is.
	shortest := min(0.002, 0.25/s.info.Rate.Value())
	for i, time := range x.stored {
		if i == 0 && time != s.first.time || i > 0 && s.seconds(time-x.stored[i-1]) < shortest {
			return index{}
		}
	}
	return x
}

func decodedTimes(ctx context.Context, in input, args []string) (times []int64, err error) {
	entries := []string{"-of", "csv", "-skip_loop_filter", "all", "-show_entries", "frame=best_effort_timestamp"}
	text, err := in.ffprobe(ctx, slices.Concat(entries, args)...)
	for line := range strings.Lines(text) {
		if f := strings.Split(strings.TrimSpace(line), ","); len(f) >= 2 && f[0] == "frame" {
			times = append(times, parseTime(f[1]))
		}
	}
	return times, err
}

// Seek implements [media.Seeker]. If the first frame that then comes is not the one asked
// for, it starts again from the beginning and skips none.
func (s *Source) Seek(ctx context.Context, frames int) (int, error) {
	if s.IsLive() {
		return 0, nil
	}
	if s.index.times == nil {
		if _, err := s.Times(ctx, Limit{Frames: frames}); err != nil {
			return 0, err
		}
	}
	frames = min(frames, len(s.index.stored)-1)
	if frames < 1 || s.index.keys == nil {
		return 0, nil
	}
	wanted := s.index.stored[frames]
	byTime := func(p packet, time int64) int { return cmp.Compare(p.pts, time) }
	after, _ := slices.BinarySearchFunc(s.index.keys, wanted+1, byTime)
	in := s.input
	in.from = &wanted
	// An MPEG stream has no index of its own, so a seek lands only near the place.
	if s.probe.isMPEGStream() {
		after--
	}
	if after > 1 {
		key := s.index.keys[after-1]
		in.key = &key
		in.options = slices.Concat(in.options, seekTo(s.seconds(key.pts)+1e-6))
	}
	if err := s.decode(ctx, in); err != nil || s.first.time != wanted {
		return 0, s.decode(ctx, s.input)
	}
	for _, stored := range s.index.stored[:frames] {
		if _, err := s.stamp(stored); err != nil {
			return 0, err
		}
	}
	s.skipped, s.skippedErrors = frames, s.first.errors
	return frames, nil
}

// seekTo returns the input options that seek to the key frame at or before a time on the file's own clock.
func seekTo(seconds float64) []string {
	return []string{"-noaccurate_seek", "-seek_timestamp", "1", "-ss", fmt.Sprintf("%.6f", seconds)}
}
