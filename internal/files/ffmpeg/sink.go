package ffmpeg

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
)

// SinkOptions adjust an encoding.
type SinkOptions struct {
	Original *Source  // whose sound and tags are carried over, if any
	Args     []string // the user's, which follow and so override the defaults
	Warn     func(string)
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

	file    *outfile.File
	process *process
	stdin   io.Closer
	frames  matroskaWriter
	written int64
}

// NewSink encodes frames like those of a source. The file appears whole or not at all.
func NewSink(ctx context.Context, path string, source media.Info, o SinkOptions) (media.Sink, error) {
	s := &sink{SinkOptions: o, ctx: ctx, path: path, source: source, container: containers[extension(path)]}
	if err := s.chooseVideo(ctx); err != nil {
		return nil, media.Named(path, err)
	}
	return s, nil
}

func (s *sink) Layout() compute.Layout { return s.layout }

func (s *sink) start(l compute.Layout) (err error) {
	if s.file, err = outfile.Create(s.path); err != nil {
		return err
	}
	size := l.Size
	if isMPEG(s.encoder) && (l.Format == compute.YUV420 || l.Format == compute.YUV422) {
		if size = size.Add(image.Pt(size.X%2, size.Y%2)); size != l.Size {
			s.Warn(fmt.Sprintf("warning: %s: %s needs even sides, so the edge is repeated to make %dx%d", s.path, s.encoder, size.X, size.Y))
		}
	}

	rate := s.source.Rate
	tick := cmp.Or(s.source.Tick, media.Ratio{Num: rate.Den, Den: rate.Num})
	carriedIn, carriedOut := s.carried()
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
	s.frames.header(l, rate)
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
	s.written++
	if s.frames.frame(f, stamp.Time) == nil {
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
	if s.file != nil {
		s.file.Discard()
	}
}
