package ffmpeg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/surface"
)

// SourceOptions adjust a decoding.
type SourceOptions struct {
	NewConverter func() media.Converter // for frames that have alpha, or differ from the first in size or colour

	Args   []string // the user's input options
	Warn   func(string)
	Vulkan Vulkan

	// Matrix and FullRange, if set, hold whatever the tags say.
	Matrix    pixel.Matrix
	FullRange *bool
}

// A Source decodes a file's first video stream to upright frames of one size.
type Source struct {
	options   SourceOptions
	path      string        // for messages
	file      input         // all of it, or the head of a live source
	live      *liveInput    // nil for a file
	download  *outfile.File // the file, if it came from a pipe
	probe     probe
	video     stream
	info      media.Info
	colorTags colorTags // the first frame's

	input       decoderInput // from the first frame
	running     decoderInput // the decoder's, which differs after a seek
	skipped     int          // how many frames that seek skipped
	seen        frameData    // of all that have been read
	decoder     decoder
	onDevice    bool         // whether that is a vulkanDecoder
	sliceHeader *sliceHeader // of FFV1 on the device
	pipeFormat  pipeFormat
	orientation orientation
	first       frameInfo
	converter   frameConverter

	clock         clock
	splices       discontinuityFixer
	last          packet // of the video, if a sink has asked for it
	lookedForLast bool
	index         index // as far as it has been asked for
	read          int
	unread        bool // whether the first frame has yet to be read
	skippedErrors int  // how many errors were logged for frames that a seek skipped
	watched       bool
}

// Open starts decoding a file, and waits for the description of the first frame, which is trusted over the headers.
func Open(ctx context.Context, path string, o SourceOptions) (*Source, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, media.Named(path, err)
	}
	s := newSource(path, o)
	return s.opened(s.openFile(ctx, path))
}

func newSource(name string, o SourceOptions) *Source {
	return &Source{options: o, path: name, converter: frameConverter{toRGB: o.NewConverter(), scaler: o.NewConverter()}}
}

func (s *Source) opened(err error) (*Source, error) {
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Source) openFile(ctx context.Context, path string) (err error) {
	s.file = input{path: path}
	if s.probe, s.video, err = probeFile(ctx, s.file); err != nil {
		return media.Named(s.path, err)
	}
	if s.probe.isMPEGStream() {
		s.splices.scan = sync.OnceValues(func() (discontinuities, error) { return s.scanDiscontinuities(ctx) })
	}
	return s.begin(ctx)
}

// begin starts the decoder, and describes the stream by its first frame.
func (s *Source) begin(ctx context.Context) (err error) {
	s.setTiming()
	s.input = s.findDecoderInput(ctx)
	s.orientation, _ = orientationOf(s.video.SideData)
	s.pipeFormat = s.probe.PixelFormats.pipeFormatFor(s.input.pixelFormat)
	var obstacle error
	if s.options.Vulkan.Device != nil {
		obstacle = s.beginOnDevice(ctx)
		s.onDevice = obstacle == nil
	}
	if !s.onDevice {
		if err := s.beginOnPipe(ctx); err != nil {
			return err
		}
	}
	if obstacle != nil {
		s.options.Vulkan.Fallback(fmt.Errorf("%s is decoded by the ffmpeg program, since %s",
			s.path, strings.TrimPrefix(obstacle.Error(), s.path+": ")))
	}
	if err := s.checkDynamicHDR(); err != nil {
		return err
	}
	clock := s.clock
	s.colorTags, s.info.Start = s.tagsOf(s.first), clock.next(s.first.time)
	s.info.Layout, s.info.Aspect, err = s.layoutOf(s.first)
	if s.pipeFormat.alpha {
		s.info.Layout = withAlpha(s.info.Layout)
	}
	if _, unknown := s.colorTags.color(); unknown != nil {
		s.warnf("%v", unknown)
	}
	if pixel.IsHDR(s.info.Layout) {
		s.info.Origin.Mastering = s.findMastering(ctx)
	}
	s.info.Origin.Mastering.Describe(&s.info.Layout)
	return err
}

// beginOnPipe starts the ffmpeg program, and starts it anew if the first frame is not what the headers said.
func (s *Source) beginOnPipe(ctx context.Context) error {
	orientation, hasDisplayMatrix := orientationOf(s.video.SideData)
	if err := s.decode(ctx, s.input); err != nil {
		return err
	}
	pipeFormat := s.probe.PixelFormats.pipeFormatFor(s.first.pixelFormat)
	if s.first.hasDisplayMatrix && !hasDisplayMatrix {
		inFrames, err := sideDataOfFirstFrames(ctx, s.file, s.video)
		if err != nil {
			return media.Named(s.path, err)
		}
		orientation, _ = orientationOf(inFrames)
	}
	if pipeFormat == s.pipeFormat && slices.Equal(orientation.filters, s.orientation.filters) {
		return nil
	}
	s.pipeFormat, s.orientation = pipeFormat, orientation
	return s.decode(ctx, s.input)
}

// reader prepares an ffmpeg that reads the whole original with its own timestamps, between input and output options.
// On a live source it outlasts the context and Ctrl-C, which end the source itself.
func (s *Source) reader(ctx context.Context, level string, before, after []string) *process {
	in := s.file
	if s.IsLive() {
		in, ctx = s.live.input(), context.WithoutCancel(ctx)
	}
	p := command(ctx, "ffmpeg", level, slices.Concat(before, []string{"-nostdin", "-copyts", "-noautorotate"}, in.args(), after)...)
	if s.IsLive() {
		p.cmd.SysProcAttr = detached
	}
	return in.feeding(p)
}

// decode replaces the decoder.
func (s *Source) decode(ctx context.Context, in decoderInput) (err error) {
	s.closeDecoder()
	s.running = in
	if s.onDevice {
		s.decoder, err = s.startVulkanDecoder(in)
	} else {
		s.decoder, err = s.startPipeDecoder(ctx, in)
	}
	if err != nil {
		return media.Named(s.path, err)
	}
	var found bool
	if s.first, found = s.decoder.next(); found {
		s.unread = true
		return nil
	} else if err = s.end(io.EOF); errors.Is(err, io.EOF) {
		return fmt.Errorf("%s has no frames", s.path)
	}
	return err
}

func (s *Source) setTiming() {
	base, mean := media.ParseRatio(s.video.BaseRate), media.ParseRatio(s.video.MeanRate)
	if s.probe.Format.Name == "mpegvideo" {
		mean = base // a bare stream has no times, and FFmpeg 8 takes its mean for 25
	}
	rate := cmp.Or(plausibleRate(mean), plausibleRate(base), media.DefaultRate)
	timeBase := cmp.Or(media.ParseRatio(s.video.TimeBase), media.Ratio{Num: 1, Den: mpegSecond})
	s.clock = newClock(timeBase, cmp.Or(base, rate), s.start())
	s.info = media.Info{Rate: rate, TimeBase: s.clock.timeBase, Frames: int(math.Round(s.duration() * rate.Value()))}
}

// plausibleRate drops a rate that is really the time base, as ffprobe reports for some variable-rate files, such as a
// browser's recordings.
func plausibleRate(rate media.Ratio) media.Ratio {
	if rate.Num >= 1000*rate.Den {
		return media.Ratio{}
	}
	return rate
}

// start is the seconds that are subtracted from all the file's times. Before 0, most files have only an encoder's
// priming samples, but an MPEG stream whose clock is about to wrap has frames.
func (s *Source) start() float64 {
	if s.probe.isMPEGStream() {
		return float64(s.probe.Format.Start)
	}
	return max(float64(s.probe.Format.Start), 0)
}

func (s *Source) duration() float64 {
	return float64(cmp.Or(s.video.Duration, s.probe.Format.Duration))
}

// FindLast looks up the last frame's length, which only its packet tells in every version.
// A file that cannot be searched ends on a frame of the usual length.
func (s *Source) FindLast(ctx context.Context) {
	if s.probe.isMPEGStream() || s.IsLive() || s.lookedForLast {
		return
	}
	s.lookedForLast = true
	from := s.start() + max(s.duration()-1, 0)
	all, _ := packets(ctx, s.file, s.video.within(fmt.Sprintf("%f%%", from))...)
	for _, p := range all {
		if !p.discarded && p.pts >= s.last.pts {
			s.last = p
		}
	}
}

// isAnimation reports whether the file is a GIF or the like, whose frames are treated as stills are.
func (s *Source) isAnimation() bool {
	return slices.Contains([]string{"gif", "apng", "webp"}, s.video.Codec)
}

// storedFormat is the pixel format in which the file has its frames, with any alpha that it keeps beside them.
func (s *Source) storedFormat() pixelFormat {
	format, _ := s.probe.PixelFormats.find(s.first.pixelFormat)
	// A palette could have alpha, but in video it has none.
	if format.Flags.Palette != 0 {
		format.Flags.Alpha = 0
	}
	return format
}

// warnf reports a warning about the file.
func (s *Source) warnf(format string, args ...any) {
	s.options.Warn("warning: " + s.path + ": " + fmt.Sprintf(format, args...))
}

// Info implements [media.Source].
func (s *Source) Info() media.Info { return s.info }

// Decoder names the codec, and says if the device decodes it.
func (s *Source) Decoder() string {
	if s.onDevice {
		return s.video.Codec + "_vulkan"
	}
	return s.video.Codec
}

// Read implements [media.Source].
func (s *Source) Read(ctx context.Context, f *pixel.Frame) (stamp media.Stamp, err error) {
	if !s.watched {
		s.watched = true
		context.AfterFunc(ctx, s.decoder.interrupt)
	}
	// A sink may be made after the first frame has been peeked at.
	if s.IsLive() && s.read == 1 {
		s.live.spool.keepOnlyHead()
	}
	d, found := s.first, true
	if !s.unread {
		d, found = s.decoder.next()
	}
	s.unread = false
	if !found {
		return stamp, s.end(io.EOF)
	}
	s.seen |= d.data
	if stamp, err = s.stamp(d.time); err != nil {
		return stamp, err
	}
	stamp.Surface, err = s.readSamples(ctx, d, f)
	return stamp, err
}

// stamp counts a frame, and converts its stored timestamp to the output's.
func (s *Source) stamp(stored int64) (stamp media.Stamp, _ error) {
	s.read++
	time, err := s.splices.follow(stored)
	if err != nil {
		return stamp, media.Named(s.path, err)
	}
	stamp.Time, stamp.Number = s.clock.next(time), s.read
	if time == s.last.pts {
		stamp.Length = s.last.duration * s.clock.scale
	}
	return stamp, nil
}

// readSamples leaves a frame on the device or reads it straight into f, unless it must be converted to match the first.
func (s *Source) readSamples(ctx context.Context, d frameInfo, f *pixel.Frame) (surface.Surface, error) {
	l, aspect, err := s.layoutOf(d)
	if err != nil {
		return nil, err
	}
	size := letterboxSize(l.Size, aspect, s.info)
	if size == l.Size && isAlike(l, s.info.Layout) {
		f.YUV = l.YUV
		// The first frame of a pipe or a URL may be peeked at, which needs its samples.
		if mayBePeeked := s.download != nil && s.read == 1; !mayBePeeked {
			if onDevice := s.decoder.surface(); onDevice != nil {
				return onDevice, nil
			}
		}
		if _, err := f.ReadFull(s.decoder.samples()); err != nil {
			return nil, s.endInside(err)
		}
		return nil, nil
	}
	if err := s.converter.read(s.decoder.samples(), l, s.pipeFormat.alpha); err != nil {
		return nil, s.endInside(err)
	}
	f.YUV = s.info.YUV
	if err := s.converter.draw(ctx, pixel.Frame{Layout: s.info.Layout, Planes: f.Planes}, size); err != nil {
		return nil, fmt.Errorf("%s: frame %d: %w", s.path, s.read, err)
	}
	return nil, nil
}

// endInside is end for a frame that has been counted.
func (s *Source) endInside(err error) error {
	s.read--
	return s.end(err)
}

// end says why no frame came. ffmpeg exits with 0 on a truncated file, so truncation is detected by errors in its log
// together with too few frames.
func (s *Source) end(err error) error {
	logged, failure := s.decoder.end()
	if failure = cmp.Or(s.live.failure(), failure); failure != nil {
		return media.Named(s.path, failure)
	}
	if !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: ffmpeg stopped inside frame %d", s.path, s.read+1)
	}
	// An MPEG stream's length is only a guess from its two ends.
	logged = logged[s.skippedErrors:]
	if len(logged) > 0 && s.read < s.info.Frames-1 && !s.probe.isMPEGStream() {
		return fmt.Errorf("%s is cut off or damaged after %d of about %d frames: %s", s.path, s.read, s.info.Frames, logged[0])
	} else if len(logged) > 0 {
		s.options.Warn(fmt.Sprintf("warning: %s is damaged: %s", s.path, logged[0]))
	}
	return io.EOF
}

// Close implements [media.Source].
func (s *Source) Close() {
	s.closeDecoder()
	s.live.close()
	if s.download != nil {
		s.download.Discard()
	}
	s.converter.toRGB.Close()
	s.converter.scaler.Close()
}

func (s *Source) closeDecoder() {
	if s.decoder != nil {
		s.decoder.close()
	}
	s.decoder = nil
}
