package ffmpeg

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/surface"
)

// SinkOptions adjust an encoding.
type SinkOptions struct {
	Original *Source  // whose audio and tags are carried over, if any
	Part     *Part    // of the original, unless all of it is written
	Args     []string // the user's, which follow and so override the defaults
	Warn     func(string)
	Stdout   io.Writer
	Vulkan   Vulkan

	// Retimed says that the frames come at a rate of their own, and that their times count its periods.
	Retimed bool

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
	PixelAspect float32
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
	inParts   bool // see WritesParts

	codecs      codecs
	formats     pixelFormats // see pixelFormats
	encoder     string       // empty if it is left to ffmpeg
	codec       string       // that it writes
	pixelFormat pixelFormat  // that the encoder is given
	layout      pixel.Layout
	splitter    *alphaSplitter // nil unless the pixel format is YUV with alpha
	defaults    []string       // the options that go with those
	ownRate     bool           // whether they have a rate control, as those that keep a master do
	onDevice    *deviceEncoder // nil if the ffmpeg program encodes

	audioFilter string // the user's, which must follow a cut
	splices     discontinuities
	tracks      tracks
	captions    *captionCarrier // nil unless they are carried
	lost        []string        // what the output cannot hold

	period int64 // the duration that ffmpeg gives the last frame, in the time base

	file      *outfile.File // nil unless the output is one
	original  io.ReadCloser // a live original's bytes, for its other tracks
	sidePipe  sidePipe      // which they go through
	scratches []*outfile.File
	process   *process
	stdin     *os.File
	frames    matroskaWriter
	written   int64
	times     []int64 // a buffer for presentationTimes
}

// A Sink is a video's encoder and muxer.
type Sink interface {
	media.Sink

	// Encoder names the encoder, unless ffmpeg chooses it.
	Encoder() string

	// NewSurface returns where the next frame must be put, to be written as its stamp's Surface. It returns nil if frames
	// are written from memory, or for a size that the encoder cannot take. It may be called beside Write.
	NewSurface(size image.Point) (surface.Surface, error)
}

// NewSink encodes frames like those of a source. An output that is one file appears whole or not at all.
func NewSink(ctx context.Context, path string, source media.Info, o SinkOptions) (Sink, error) {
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
	s.inParts = WritesParts(path, o.Args)
	s.useSoftwareTwin()
	if err := s.checkBits(); err != nil {
		return nil, err
	}
	s.audioFilter, s.Args = s.usersOption(audioFilterOptions...), without(s.Args, audioFilterOptions...)
	var scanning errgroup.Group
	if o.Original != nil {
		o.Original.FindLast(ctx)
		scanning.Go(func() (err error) {
			s.splices, err = o.Original.splices.load()
			return err
		})
	}
	err := s.chooseVideo(ctx)
	if err == nil {
		err = s.chooseCaptions(ctx)
	}
	if err = cmp.Or(err, scanning.Wait()); err != nil {
		s.Discard(ctx)
		return nil, s.named(err)
	}
	if o.Original != nil && o.Original.IsLive() {
		s.original, s.sidePipe = o.Original.live.spool.all(), newSidePipe()
	}
	if o.Vulkan.Device != nil {
		if obstacle := s.encodeOnDevice(); obstacle != nil {
			o.Vulkan.Fallback(fmt.Errorf("%s is encoded by the ffmpeg program, since %w", media.OutputName(path), obstacle))
		}
	}
	return s, nil
}

func (s *sink) named(err error) error { return media.Named(media.OutputName(s.path), err) }

func (s *sink) Encoder() string { return s.encoder }

func (s *sink) checkBits() error {
	usual := s.Bits <= 8 || (s.Bits == 10 || s.Bits == 12) && s.container.deepVideo != nil
	special := s.Bits <= 16 && (s.container.holdsMasters() || s.usersOption(videoCodecOptions...) != "")
	if usual || special {
		return nil
	}
	return fmt.Errorf("%w: %s cannot have %d; video has 8, in .mp4, .webm and .ts also 10 or 12, "+
		"and in a master such as .mkv up to 16", media.ErrBits, media.OutputName(s.path), s.Bits)
}

// warnf reports a warning about the output.
func (s *sink) warnf(format string, args ...any) {
	s.Warn("warning: " + media.OutputName(s.path) + ": " + fmt.Sprintf(format, args...))
}

// writeScratch runs ffmpeg on the original, into a hidden file that lasts as long as the sink.
func (s *sink) writeScratch(ctx context.Context, ext string, args ...string) (path string, err error) {
	file, err := outfile.Scratch(s.scratchPlace(), ext)
	if err != nil {
		return "", err
	}
	s.scratches = append(s.scratches, file)
	p := command(ctx, "ffmpeg", "error", slices.Concat([]string{"-nostdin", "-y"}, args, []string{fileURL(file.TempName())})...)
	_, err = s.Original.file.feeding(p).output()
	return file.TempName(), err
}

func (s *sink) Layout() pixel.Layout { return s.layout }

// start runs the encoder, for frames like the first.
func (s *sink) start(l pixel.Layout, first media.Stamp) error {
	target, err := s.openTarget()
	if err != nil {
		return err
	}
	size, rate, timeBase := s.codedSize(l), s.outputRate(), s.timeBase()
	s.period = int64(math.Round(1 / rate.Value() / timeBase.Value()))
	projection, stereo := s.spatialMetadata()
	if err := s.carryTracks(s.ctx); err != nil {
		return s.named(err)
	}
	if first.Origin != nil && first.Origin.Timecode != "" {
		s.tracks.outputs = append(s.tracks.outputs, "-metadata", "timecode="+first.Origin.Timecode)
	}
	if s.captions != nil && s.captions.process == nil {
		if err := s.captions.start(s.ctx, s.Original); err != nil {
			return s.named(err)
		}
	}

	track := rawTrack(l, size, s.splitter != nil)
	mapping, options := s.videoArgs(l, size)
	if s.onDevice != nil {
		track = s.packetTrack(l)
		mapping, options = []string{"-map", "0:v"}, s.copyOptions(l)
	}
	track.video = slices.Concat(track.video, masteringElement(s.source.Origin.Mastering), projection)
	if s.tracks.counts["v"] > 1 {
		options = forFirstVideo(options)
	}
	err = s.startProcess(slices.Concat(
		[]string{"-nostdin", "-y", "-copyts", "-f", "matroska", "-fpsprobesize", "0", "-i", "pipe:0"},
		s.tracks.inputs, mapping, s.container.args, s.movFlags(), s.playlistOptions(), s.tracks.outputs, stereo, options,
		s.tracks.last, target))
	if err != nil {
		return s.named(err)
	}
	s.frames = matroskaWriter{bufio.NewWriterSize(s.stdin, 64<<10), size, timeBase}
	s.frames.header(track, rate, s.captions != nil)
	return nil
}

// startProcess runs ffmpeg with arguments, the last of which is its output.
func (s *sink) startProcess(args []string) (err error) {
	s.process = command(s.ctx, "ffmpeg", "error", args...)
	s.process.names = strings.NewReplacer(args[len(args)-1], media.OutputName(s.path), "file:", "")
	if s.path == media.Stdio {
		s.process.cmd.Stdout = s.Stdout
	}
	if s.Live {
		s.process.cmd.SysProcAttr = detached
	}
	if s.original != nil {
		// An encoder that stopped reading would have the spool hold all the rest for it.
		if !s.tracks.readsOn() {
			_ = s.original.Close()
			s.original = s.Original.file.bytes()
		}
		if err := s.sidePipe.attach(s.process, s.original); err != nil {
			return err
		}
	}
	if s.stdin, err = s.process.stdin(); err != nil {
		return err
	}
	if err := s.process.start(nil); err != nil {
		return err
	}
	if s.Live && s.file != nil {
		s.file.Record(s.process.stop, s.container.playsUnfinished())
	}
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

// videoArgs returns the arguments that filter and map raw frames, and the encoder's options, with the user's last.
func (s *sink) videoArgs(l pixel.Layout, size image.Point) (mapping, options []string) {
	convert, tagFilter, colorTags := s.tagArgs(l)
	// Raw frames lie unaligned in their packets, on which the DNxHD encoder of FFmpeg 8 crashes.
	if convert == "" && s.codecs[s.codec].isForEditing() {
		convert = "copy"
	}
	usersFilter := s.usersOption(videoFilterOptions...)
	options = slices.Concat(s.timing(s.timeBase(), s.outputRate()), colorTags, s.keyFrameOptions(), s.defaults,
		without(s.Args, videoFilterOptions...))
	if s.captions == nil {
		return []string{"-map", "0:v", "-filter:v:0", chainFilters(convert, tagFilter, usersFilter)}, options
	}
	graph := captionGraph(size, s.pixelFormat.Name, convert, tagFilter)
	return []string{"-filter_complex", chainFilters(graph, tagFilter, usersFilter) + "[video]", "-map", "[video]"}, options
}

func (s *sink) Write(ctx context.Context, f pixel.Frame, stamp media.Stamp) (err error) {
	if s.onDevice != nil && stamp.Surface == nil {
		size := s.Result.Size
		return s.named(fmt.Errorf("a frame is not %dx%d: add scale=width=%[1]d:height=%[2]d", size.X, size.Y))
	}
	var alpha []byte
	if s.splitter != nil {
		if f, alpha, err = s.splitter.split(ctx, f); err != nil {
			return err
		}
	}
	if s.process == nil {
		if err := s.start(f.Layout, stamp); err != nil {
			return err
		}
	}
	if !s.source.TimeBase.Known() {
		stamp.Time = s.written
	}
	if s.Part != nil && !s.Retimed {
		stamp = s.inPart(stamp)
	}
	s.written++
	for _, time := range s.presentationTimes(stamp) {
		if s.onDevice != nil {
			err = s.encode(stamp.Surface, time)
		} else {
			err = s.send(f, alpha, stamp.Number, time)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// send gives the ffmpeg program a raw frame.
func (s *sink) send(f pixel.Frame, alpha []byte, number int, time int64) (err error) {
	var carrier []byte
	if s.captions != nil {
		if carrier, err = s.captions.pictureFor(number); err != nil {
			return media.Named(s.Original.path, err)
		}
	}
	if s.frames.frame(f, alpha, time, carrier) != nil {
		return s.whyStopped()
	}
	return nil
}

// whyStopped returns the reason for which the encoder takes no more frames, unless the user asked for no more.
func (s *sink) whyStopped() error {
	if err := s.process.wait(); err != nil {
		return s.named(err)
	}
	limited := s.usersOption("-t", "-to", "-frames", "-frames:v", "-vframes", "-fs") != "" ||
		slices.Contains(s.Args, "-shortest")
	if len(s.process.errors) > 0 || !limited {
		return s.named(s.process.failure("it stopped reading frames"))
	}
	return nil
}

func (s *sink) Commit(context.Context) error {
	if s.onDevice != nil {
		if err := s.encode(nil, 0); err != nil {
			return err
		}
	}
	s.stdin.Close()
	err := s.process.wait()
	// Some versions exit with 0 though they could not finish the file.
	if err == nil && s.process.unwritten {
		err = s.process.failure("")
	} else if err == nil {
		err = s.turnSubtitlesOff()
	}
	if err != nil {
		return s.named(err)
	}
	s.warnOfCaptions()
	if s.file == nil {
		return nil
	}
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
	if s.original != nil {
		_ = s.original.Close()
	}
	if s.onDevice != nil {
		s.onDevice.Close()
	}
	if s.file != nil {
		s.file.Discard()
	}
	for _, file := range s.scratches {
		file.Discard()
	}
}
