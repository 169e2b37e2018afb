package ffmpeg

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/pixel"
)

// SinkOptions adjust an encoding.
type SinkOptions struct {
	Original *Source  // whose sound and tags are carried over, if any
	Part     *Part    // of the original, unless all of it is written
	Args     []string // the user's, which follow and so override the defaults
	Warn     func(string)

	Bits         int  // in a sample; 0 leaves it to the source
	KeepMetadata bool // whether a phone's keys, such as the place, are carried over too

	// Transparent reports whether any frame may be. It is asked only if the answer matters.
	Transparent func(context.Context) (bool, error)
}

type sink struct {
	SinkOptions
	ctx       context.Context // of the whole job: a stream's own ends before the encoder does
	path      string
	source    media.Info
	container container
	layout    compute.Layout
	encoder   string
	defaults  []string

	pixelFormat string // that ffmpeg is told to write, if any

	soundFilter string // the user's, if it must follow a cut

	joins  joins
	joined *outfile.File // their sound
	tracks int           // of sound
	period int64         // the ticks for which ffmpeg shows the last frame

	file    *outfile.File
	process *process
	stdin   io.Closer
	frames  matroskaWriter
	written int64
}

// NewSink encodes frames like those of a source. The file appears whole or not at all.
func NewSink(ctx context.Context, path string, source media.Info, o SinkOptions) (media.Sink, error) {
	if source.YUV.Matrix == compute.ByHeight && pixel.IsHDR(source.Layout) {
		source.YUV.Matrix = compute.BT2020
	} else if source.Signal == media.SDR {
		source.YUV.Matrix = compute.BT709
	}
	s := &sink{SinkOptions: o, ctx: ctx, path: path, source: source, container: containers[extension(path)]}
	if o.Bits > 8 && (o.Bits != 10 && o.Bits != 12 || s.container.deepVideo == nil) && chosen(o.Args, "-c:v", "-codec:v", "-vcodec") == "" || o.Bits > 16 {
		return nil, fmt.Errorf("%w: %s cannot have %d; video has 8, and in .mp4, .mov, .mkv, .webm and .ts also 10 or 12", media.ErrBits, path, o.Bits)
	}
	if o.Part != nil {
		s.takeSoundFilter()
	}
	var looking errgroup.Group
	if o.Original != nil {
		looking.Go(func() (err error) {
			o.Original.findLast(ctx)
			s.joins, err = o.Original.joins.load()
			return err
		})
	}
	if err := cmp.Or(s.chooseVideo(ctx), looking.Wait()); err != nil {
		return nil, media.Named(path, err)
	}
	return s, nil
}

// noticeable is the seconds by which the last frame's length must be wrong to be put right.
const noticeable = 0.04

// statedRate is the source's, unless pauses make its period far longer than the last frame.
func (s *sink) statedRate() media.Ratio {
	if o := s.Original; o != nil && o.last.length > 0 {
		base := plausible(media.ParseRatio(o.video.BaseRate))
		last := max(float64(o.last.length)*o.clock.source.Value(), 1/cmp.Or(base, s.source.Rate).Value())
		if period := 1 / s.source.Rate.Value(); period-last > max(noticeable, last/2) {
			return media.RatioNear(1 / last)
		}
	}
	return s.source.Rate
}

func (s *sink) Layout() compute.Layout { return s.layout }

func (s *sink) start(l compute.Layout) (err error) {
	if s.file, err = outfile.Create(s.path); err != nil {
		return err
	}
	size := l.Size
	if isMPEG(s.encoder) && (l.Format == compute.YUV420 || l.Format == compute.YUV422) {
		rows, each := 2, ""
		if pixel.ChromaByFields(l) {
			rows, each = 4, " in each field"
		}
		if size = size.Add(image.Pt(size.X%2, -size.Y&(rows-1))); size != l.Size {
			s.Warn(fmt.Sprintf("warning: %s: %s needs even sides%s, so the edge is repeated to make %dx%d", s.path, s.encoder, each, size.X, size.Y))
		}
	}

	rate := s.statedRate()
	tick := cmp.Or(s.source.Tick, media.Ratio{Num: rate.Den, Den: rate.Num})
	s.period = int64(math.Round(1 / rate.Value() / tick.Value()))
	carriedIn, carriedOut, err := s.carried(s.ctx)
	if err != nil {
		return media.Named(s.path, err)
	}
	filter, tagging := s.tagging(l)
	s.process = command(s.ctx, "ffmpeg", "error", slices.Concat(
		[]string{"-nostdin", "-y", "-copyts", "-f", "matroska", "-fpsprobesize", "0", "-i", "pipe:0"}, carriedIn,
		[]string{"-map", "0:v"}, s.container.args, carriedOut, s.timing(tick), tagging, s.defaults, s.filtered(filter),
		[]string{fileURL(s.file.TempName())})...)
	s.process.names = strings.NewReplacer(fileURL(s.file.TempName()), s.path, "file:", "")
	stdin, err := s.process.cmd.StdinPipe()
	if err == nil {
		err = s.process.start(nil)
	}
	if err != nil {
		return media.Named(s.path, err)
	}
	s.stdin, s.frames = stdin, matroskaWriter{bufio.NewWriterSize(stdin, 64<<10), size, tick}
	s.frames.header(l, rate, s.source.Origin.Mastering)
	return nil
}

func (s *sink) Write(_ context.Context, f compute.Frame, stamp media.Stamp) error {
	if s.file == nil {
		if err := s.start(f.Layout); err != nil {
			return err
		}
	}
	if !s.source.Tick.Known() {
		stamp.Time = s.written
	}
	if p := s.Part; p != nil {
		times := s.Original.index.times
		if p.Continued {
			stamp.Length = 0
		} else if stamp.Number == p.End && p.End < len(times) {
			stamp.Length = times[p.End] - stamp.Time
		}
		stamp.Time -= times[p.First]
	}
	s.written++
	err := s.frames.frame(f, stamp.Time)
	// Not every ffmpeg writes a last frame's own length, so a long one is shown again at its end.
	// An MP4's length goes by decoding times, which lag by some frames, so those are shown too.
	const lag = 2
	if rest := stamp.Length - s.period; float64(rest)*s.frames.tick.Value() > noticeable {
		usual := s.Original.clock.period
		for at := rest - lag*usual; at <= rest && err == nil; at += usual {
			if at > usual/2 {
				err = s.frames.frame(f, stamp.Time+at)
			}
		}
	}
	if err == nil {
		return nil
	}
	if err := s.process.wait(); err != nil {
		return media.Named(s.path, err)
	}
	if len(s.process.errors) > 0 || chosen(s.Args, "-t", "-to", "-frames", "-frames:v", "-vframes", "-fs") == "" && !slices.Contains(s.Args, "-shortest") {
		return media.Named(s.path, s.process.failure("it stopped reading frames"))
	}
	return nil // the user asked for no more
}

func (s *sink) Commit(context.Context) error {
	_ = s.stdin.Close() // how it went is for ffmpeg to say
	err := s.process.wait()
	// Some versions exit with 0 though they could not finish the file.
	if err == nil && s.process.unwritten {
		err = s.process.failure("")
	}
	if err != nil {
		return media.Named(s.path, err)
	}
	return s.file.Commit()
}

func (s *sink) Discard(context.Context) {
	if s.process != nil {
		s.process.stop()
	}
	for _, file := range []*outfile.File{s.file, s.joined} {
		if file != nil {
			file.Discard()
		}
	}
}
