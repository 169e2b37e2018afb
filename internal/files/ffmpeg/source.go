package ffmpeg

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strconv"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/media"
)

// A Source decodes a file's first video stream to upright frames.
type Source struct {
	path  string
	probe probe
	video stream
	info  media.Info
	warn  func(string)

	process *process
	frames  *bufio.Reader
	times   chan int64
	clock   clock
	read    int
	watched bool
}

// Open starts decoding. The frames come bare on one pipe, and their times in the
// log, so the two cannot disagree as a separate probe could.
func Open(ctx context.Context, path string, warn func(string)) (*Source, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, media.Named(path, err)
	}
	p, video, err := probeFile(ctx, path)
	if err != nil {
		return nil, media.Named(path, err)
	}
	s := &Source{path: path, probe: p, video: video, warn: warn, times: make(chan int64, 1024)}
	pixelFormat, l := video.layout()
	s.describe(l)

	// Once logged, times are replaced by a count: the muxer takes equal ones for an error.
	tick := s.clock.source
	s.process = command(ctx, "ffmpeg", "info", "-nostdin", "-nostats", "-copyts", "-i", fileURL(path), "-map", "0:"+strconv.Itoa(video.Index),
		"-vf", fmt.Sprintf("settb=%d/%d,showinfo=checksum=0", tick.Num, tick.Den), "-fps_mode", "passthrough", "-enc_time_base", fmt.Sprintf("%d/%d", tick.Num, tick.Den), "-bsf:v", "setts=ts=N",
		"-s", fmt.Sprintf("%dx%d", l.Size.X, l.Size.Y), "-pix_fmt", pixelFormat, "-f", "rawvideo", "pipe:1")
	frames, err := s.process.cmd.StdoutPipe()
	if err == nil {
		err = s.process.start(s.noteTime)
	}
	if err != nil {
		s.process.stop()
		return nil, media.Named(path, err)
	}
	s.frames = bufio.NewReaderSize(frames, 64<<10)
	return s, nil
}

func (s *Source) describe(l compute.Layout) {
	v := s.video
	base, mean := media.ParseRatio(v.BaseRate), media.ParseRatio(v.MeanRate)
	rate := cmp.Or(plausible(mean), plausible(base), media.Ratio{Num: 25, Den: 1})
	s.clock = newClock(cmp.Or(media.ParseRatio(v.TimeBase), media.Ratio{Num: 1, Den: 90000}), cmp.Or(base, rate), s.start())
	s.info = media.Info{Layout: l, Rate: rate, Aspect: media.ParseRatio(v.Aspect), Tick: s.clock.tick}
	s.info.Frames = int(math.Round(s.duration() * float64(rate.Num) / float64(rate.Den)))
	if v.turned() {
		s.info.Aspect = media.Ratio{Num: s.info.Aspect.Den, Den: s.info.Aspect.Num}
	}
}

// plausible drops a rate that is only the clock's, as ffprobe gives for some
// variable-rate files, such as a browser's recordings.
func plausible(rate media.Ratio) media.Ratio {
	if rate.Num >= 1000*rate.Den {
		return media.Ratio{}
	}
	return rate
}

// start is the seconds by which all the file's times are brought forward.
func (s *Source) start() float64 { return max(float64(s.probe.Format.Start), 0) }

func (s *Source) duration() float64 {
	return float64(cmp.Or(s.video.Duration, s.probe.Format.Duration))
}

// frameLine is what showinfo logs before a frame is written. It may follow half a
// line from another of ffmpeg's threads, and then lacks the filter's name.
var frameLine = regexp.MustCompile(`n: *\d+ pts: *(\S+) pts_time:`)

func (s *Source) noteTime(line []byte) {
	found := frameLine.FindSubmatch(line)
	if found == nil {
		return
	}
	time, err := strconv.ParseInt(string(found[1]), 10, 64)
	if err != nil {
		time = unknownTime
	}
	s.times <- time
}

// Info implements [media.Source].
func (s *Source) Info() media.Info { return s.info }

// Read implements [media.Source].
func (s *Source) Read(ctx context.Context, f compute.Frame) (media.Stamp, error) {
	if !s.watched {
		s.watched = true
		context.AfterFunc(ctx, s.process.kill)
	}
	if _, err := f.ReadFull(s.frames); err != nil {
		return media.Stamp{}, s.end(err)
	}
	s.read++
	time := int64(unknownTime)
	select {
	case time = <-s.times:
	case <-s.process.logged:
		if len(s.times) > 0 {
			time = <-s.times
		}
	}
	return media.Stamp{Time: s.clock.next(time), Number: s.read}, nil
}

// end says why no frame came. ffmpeg exits with 0 on a file that is cut off, so
// that is told by errors in its log and frames that stop early.
func (s *Source) end(err error) error {
	if failure := s.process.wait(); failure != nil {
		return media.Named(s.path, failure)
	}
	if !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: ffmpeg stopped inside frame %d", s.path, s.read+1)
	}
	if logged := s.process.errors; len(logged) > 0 && s.read < s.info.Frames-1 {
		return fmt.Errorf("%s is cut off or damaged after %d of about %d frames: %s", s.path, s.read, s.info.Frames, logged[0])
	} else if len(logged) > 0 {
		s.warn(fmt.Sprintf("warning: %s is damaged: %s", s.path, logged[0]))
	}
	return io.EOF
}

// Close implements [media.Source].
func (s *Source) Close() {
	s.process.kill()
	for {
		select {
		case <-s.times: // the log's reader may be waiting to send one
		case <-s.process.logged:
			s.process.stop()
			return
		}
	}
}
