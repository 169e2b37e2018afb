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

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/pixel"
)

// SinkOptions adjust an encoding.
type SinkOptions struct {
	Original *Source  // whose audio and tags are carried over, if any
	Part     *Part    // of the original, unless all of it is written
	Args     []string // the user's, which follow and so override the defaults
	Warn     func(string)

	NewConverter func() media.Converter // for YUV with alpha

	Bits         int  // in a sample, as the user asks; 0 leaves it to the source
	SignalBits   int  // those that suit the kind of colour that the frames were converted to, or 0
	KeepMetadata bool // whether a phone's keys, such as the place, are carried over too
	MayRedact    bool // whether the chain may hide something, which cover art could still show

	MatrixGiven, RangeGiven bool // whether the user has said what YUV means, so that it is not converted

	// Live says that the source cannot be read again. The encoder then outlasts the context and Ctrl-C, so
	// that Commit can still finish the file.
	Live bool

	Result Result

	// SourceTransparent reports whether any frame of the source may be. It can be slow, and is asked only of an encoding
	// that has room for alpha anyway.
	SourceTransparent func(context.Context) (bool, error)
}

// A Result is what is known of the chain's output before the first frame.
type Result struct {
	Size        image.Point
	Fields      pixel.Fields
	Frames      int  // 0 if unknown; it may be an estimate
	Transparent bool // whether a trial frame was transparent, which is worth another codec
	MayAddAlpha bool // whether the chain could make an opaque picture transparent, as any shader could
	Colored     bool // whether it gives colour to a monochrome source
}

type sink struct {
	SinkOptions
	ctx       context.Context // of the whole job: a stream's own ends before the encoder does
	path      string
	source    media.Info
	kind      string // see kindOf
	container container

	codecs      codecs
	formats     pixelFormats // see pixelFormats
	encoder     string       // empty if it is left to ffmpeg
	codec       string       // that it writes
	pixelFormat pixelFormat  // that the encoder is given
	layout      pixel.Layout
	splitter    *alphaSplitter // nil unless the pixel format is YUV with alpha
	defaults    []string       // the options that go with those

	audioFilter string // the user's, which must follow a cut
	splices     discontinuities
	tracks      tracks
	captions    *captionCarrier // nil unless they are carried
	lost        []string        // what the output cannot hold

	period int64 // the duration that ffmpeg gives the last frame, in the time base

	file      *outfile.File
	scratches []*outfile.File
	process   *process
	stdin     io.Closer
	frames    matroskaWriter
	written   int64
	times     []int64 // a buffer for presentationTimes
}

// NewSink encodes frames like those of a source. The file appears whole or not at all.
func NewSink(ctx context.Context, path string, source media.Info, o SinkOptions) (media.Sink, error) {
	if source.YUV.Matrix == pixel.ByHeight && pixel.IsHDR(source.Layout) {
		source.YUV.Matrix = pixel.BT2020
	} else if source.Signal == media.SDR {
		source.YUV.Matrix = pixel.BT709
	}
	if o.Live {
		ctx = context.WithoutCancel(ctx)
	}
	kind := kindOf(path, o.Args)
	s := &sink{SinkOptions: o, ctx: ctx, path: path, source: source, kind: kind, container: containers[kind]}
	if err := s.checkBits(); err != nil {
		return nil, err
	}
	s.audioFilter, s.Args = s.usersOption(audioFilterOptions...), without(s.Args, audioFilterOptions...)
	var scanning errgroup.Group
	if o.Original != nil {
		o.Original.findLast(ctx)
		scanning.Go(func() (err error) {
			s.splices, err = o.Original.splices.load()
			return err
		})
	}
	err := s.chooseVideo(ctx)
	if err == nil {
		err = s.chooseCaptions(ctx)
	}
	return s, media.Named(path, cmp.Or(err, scanning.Wait()))
}

func (s *sink) checkBits() error {
	usual := s.Bits <= 8 || (s.Bits == 10 || s.Bits == 12) && s.container.deepVideo != nil
	special := s.Bits <= 16 && (s.container.holdsMasters() || s.usersOption(videoCodecOptions...) != "")
	if usual || special {
		return nil
	}
	return fmt.Errorf("%w: %s cannot have %d; video has 8, in .mp4, .webm and .ts also 10 or 12, "+
		"and in a master such as .mkv up to 16", media.ErrBits, s.path, s.Bits)
}

// warnf reports a warning about the output.
func (s *sink) warnf(format string, args ...any) {
	s.Warn("warning: " + s.path + ": " + fmt.Sprintf(format, args...))
}

// writeScratch runs ffmpeg into a hidden file that lasts as long as the sink.
func (s *sink) writeScratch(ctx context.Context, ext string, args ...string) (path string, err error) {
	file, err := outfile.Scratch(s.path, ext)
	if err != nil {
		return "", err
	}
	s.scratches = append(s.scratches, file)
	_, err = output(ctx, "ffmpeg", slices.Concat([]string{"-nostdin", "-y"}, args, []string{fileURL(file.TempName())})...)
	return file.TempName(), err
}

// noticeable is how many seconds the last frame's duration must be off to be corrected.
const noticeable = 0.04

// outputRate is the source's, unless pauses make its period far longer than the last frame.
func (s *sink) outputRate() media.Ratio {
	o := s.Original
	if o == nil {
		return s.source.Rate
	}
	last := float64(o.last.duration) * o.clock.source.Value()
	if s.Part != nil {
		from, to := s.span()
		last = float64(to-max(o.index.times[s.Part.End-1], from)) * o.clock.timeBase.Value()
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

func (s *sink) Layout() pixel.Layout { return s.layout }

// start runs the encoder, for frames like the first.
func (s *sink) start(l pixel.Layout, first media.Stamp) (err error) {
	if s.file, err = outfile.Create(s.path); err != nil {
		return err
	}
	size, rate := s.codedSize(l), s.outputRate()
	timeBase := cmp.Or(s.source.TimeBase, rate.Inverse())
	s.period = int64(math.Round(1 / rate.Value() / timeBase.Value()))
	projection, stereo := s.spatialMetadata()
	if err := s.carryTracks(s.ctx); err != nil {
		return media.Named(s.path, err)
	}
	if first.Origin != nil && first.Origin.Timecode != "" {
		s.tracks.outputs = append(s.tracks.outputs, "-metadata", "timecode="+first.Origin.Timecode)
	}
	if s.captions != nil {
		if err := s.captions.start(s.ctx, s.Original); err != nil {
			return media.Named(s.path, err)
		}
	}

	mapping, options := s.videoArgs(l, size)
	options = slices.Concat(s.timing(timeBase, rate), options)
	if s.tracks.counts["v"] > 1 {
		options = forFirstVideo(options)
	}
	s.process = command(s.ctx, "ffmpeg", "error", slices.Concat(
		[]string{"-nostdin", "-y", "-copyts", "-f", "matroska", "-fpsprobesize", "0", "-i", "pipe:0"}, s.tracks.inputs,
		mapping, s.container.args, s.movFlags(), s.tracks.outputs, stereo, options, s.tracks.last,
		[]string{fileURL(s.file.TempName())})...)
	s.process.names = strings.NewReplacer(fileURL(s.file.TempName()), s.path, "file:", "")
	if s.Live {
		s.process.cmd.SysProcAttr = detached
	}
	stdin, err := s.process.cmd.StdinPipe()
	if err == nil {
		err = s.process.start(nil)
	}
	if err != nil {
		return media.Named(s.path, err)
	}
	if s.Live {
		s.file.Record(s.process.stop, s.container.playsUnfinished())
	}
	s.stdin = stdin
	s.frames = matroskaWriter{bufio.NewWriterSize(stdin, 64<<10), size, timeBase, s.splitter != nil, s.captions != nil}
	s.frames.header(l, rate, append(masteringElement(s.source.Origin.Mastering), projection...))
	return nil
}

// codedSize is the frames' size, rounded up where the encoder needs that.
func (s *sink) codedSize(l pixel.Layout) image.Point {
	if !needsEvenSides(s.encoder) || s.splitter != nil || l.Format != pixel.YUV420 && l.Format != pixel.YUV422 {
		return l.Size
	}
	rows, each := 2, ""
	if pixel.ChromaByFields(l) {
		rows, each = 4, " in each field"
	}
	size := l.Size.Add(image.Pt(l.Size.X%2, -l.Size.Y&(rows-1)))
	if size != l.Size {
		s.warnf("%s needs even sides%s, so the edge is repeated to make %dx%d", s.encoder, each, size.X, size.Y)
	}
	return size
}

// videoArgs returns the arguments that filter and map the frames, and the encoder's options, with the user's last.
func (s *sink) videoArgs(l pixel.Layout, size image.Point) (mapping, options []string) {
	convert, tagFilter, colorTags := s.tagArgs(l)
	// Raw frames lie unaligned in their packets, on which the DNxHD encoder of FFmpeg 8 crashes.
	if convert == "" && s.codecs[s.codec].isForEditing() {
		convert = "copy"
	}
	usersFilter := s.usersOption(videoFilterOptions...)
	options = slices.Concat(colorTags, s.defaults, without(s.Args, videoFilterOptions...))
	if s.captions == nil {
		return []string{"-map", "0:v", "-filter:v:0", chainFilters(convert, tagFilter, usersFilter)}, options
	}
	graph := captionGraph(size, s.pixelFormat.Name, convert, tagFilter)
	return []string{"-filter_complex", chainFilters(graph, tagFilter, usersFilter) + "[video]", "-map", "[video]"}, options
}

func (s *sink) Write(ctx context.Context, f pixel.Frame, stamp media.Stamp) (err error) {
	var alpha []byte
	if s.splitter != nil {
		if f, alpha, err = s.splitter.split(ctx, f); err != nil {
			return err
		}
	}
	if s.file == nil {
		if err := s.start(f.Layout, stamp); err != nil {
			return err
		}
	}
	if !s.source.TimeBase.Known() {
		stamp.Time = s.written
	}
	if s.Part != nil {
		stamp = s.inPart(stamp)
	}
	s.written++
	for _, time := range s.presentationTimes(stamp) {
		var carrier []byte
		if s.captions != nil {
			if carrier, err = s.captions.pictureFor(stamp.Number); err != nil {
				return media.Named(s.Original.path, err)
			}
		}
		if s.frames.frame(f, alpha, time, carrier) != nil {
			return s.whyStopped()
		}
	}
	return nil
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

// whyStopped returns the reason for which the encoder takes no more frames, unless the user asked for no more.
func (s *sink) whyStopped() error {
	if err := s.process.wait(); err != nil {
		return media.Named(s.path, err)
	}
	limited := s.usersOption("-t", "-to", "-frames", "-frames:v", "-vframes", "-fs") != "" ||
		slices.Contains(s.Args, "-shortest")
	if len(s.process.errors) > 0 || !limited {
		return media.Named(s.path, s.process.failure("it stopped reading frames"))
	}
	return nil
}

func (s *sink) Commit(context.Context) error {
	_ = s.stdin.Close() // how it went is for ffmpeg to say
	err := s.process.wait()
	// Some versions exit with 0 though they could not finish the file.
	if err == nil && s.process.unwritten {
		err = s.process.failure("")
	} else if err == nil {
		err = s.turnSubtitlesOff()
	}
	if err != nil {
		return media.Named(s.path, err)
	}
	s.warnOfCaptions()
	return s.file.Commit()
}

func (s *sink) Discard(context.Context) {
	if s.captions != nil {
		s.captions.process.stop()
	}
	if s.splitter != nil {
		s.splitter.converter.Close()
	}
	s.process.stop()
	if s.file != nil {
		s.file.Discard()
	}
	for _, file := range s.scratches {
		file.Discard()
	}
}
