package apply

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/convert"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// An outputFrames describes the frames that a run will write.
type outputFrames struct {
	info    media.Info      // of the source
	layouts compute.Layouts // of the chain

	frames int      // 0 if unknown; of a video it may be an estimate
	ranged bool     // whether they are not all of the source's
	shown  interval // the time that they cover, if they are ranged

	// These are of the whole job, so that its shards choose one codec and can be joined.
	first, firstNumber int // the first frame's position in the source, and its number
	jobFrames          int
	jobStart           int64 // the first frame's time

	original *ffmpeg.Source // if the source is a video
	part     *ffmpeg.Part
	pipe     *media.Replay // if the source cannot be opened again
	live     bool
	sequence media.Listing // the files, if the source is a sequence
}

// openSinks makes each output's, and drops the outputs that turn out to be complete. The caller must discard them.
func (r *runner) openSinks(ctx context.Context, d outputFrames) error {
	for _, o := range r.outputs {
		if err := o.openSink(ctx, d); err != nil {
			return err
		}
		if video, ok := o.sink.(ffmpeg.Sink); ok && video.Encoder() != "" {
			r.stats.Encoders = append(r.stats.Encoders, video.Encoder())
		}
	}
	r.warnOfFallbacks()
	return r.dropOutputs(func(o *output) bool { return o.sink == nil })
}

// retimes reports whether --fps asks the output for a rate other than that of a source.
func (o *output) retimes(info media.Info) bool {
	return o.Rate.Known() && (info.Rate.Known() || o.port != compute.Color)
}

func (o *output) openSink(ctx context.Context, d outputFrames) error {
	r, retimes := o.run, o.retimes(d.info)
	d.info.Layout, d.info.Rate = r.Override(d.info.Layout), r.rate(d.info)
	path, err := o.target(o.Path, d.live)
	switch {
	case err != nil:
		return err
	case retimes && o.kind == kind.Still:
		return usage.Errorf("--fps is for a video or a sequence, which %s is not", o.Path)
	case retimes:
		o.retimer = newRetimer(d, o.Rate, o.kind == kind.Sequence)
	}
	switch o.kind {
	case kind.Still:
		o.sink = o.stills.NewStillSink(path, r.Stdout, d.info)
		return nil
	case kind.Sequence:
		pattern, _ := media.ParsePattern(path)
		o.sink = o.stills.NewSequenceSink(pattern, d.info)
		return os.MkdirAll(filepath.Dir(path), 0o777)
	}

	s, err := o.preflight(ctx, d)
	if err != nil {
		return err
	}
	d.info.YUV.Fields = s.Fields
	if retimes {
		d = o.retimed(d)
	}
	s.Frames = d.frames
	sink, err := o.streamSink(ctx, path, d, s)
	if err != nil {
		return err
	}
	l := sink.Layout()
	l.Size = s.Size
	if o.isDone() && o.needsCounting() && o.hasAllFrames(ctx, l, d.frames) {
		return nil
	}
	o.sink, o.lost = sink, losses{
		dropsAlpha:  !media.HoldsAlpha(l) && d.info.Alpha != compute.DataAlpha,
		transparent: s.Transparent,
		color:       l.Format == compute.Gray && s.Colored && o.kind != kind.Video,
	}
	return nil
}

// retimed describes the frames that the retimer makes of those of d.
func (o *output) retimed(d outputFrames) outputFrames {
	t := o.retimer
	d.frames = int(math.Round(float64(d.frames) * o.Rate.Value() / d.info.Rate.Value()))
	d.info.Rate, d.info.TimeBase = o.Rate, o.Rate.Inverse()
	// The sound is cut where the frames are, so that shards can be joined.
	if d.part != nil {
		part := *d.part
		part.From, part.To = t.time(t.zero), d.shown.to
		if part.Continued {
			part.To = t.time(t.period(d.shown.to))
		}
		d.part = &part
	}
	return d
}

// streamSink makes an output that has all of its frames in one file, playlist or pipe.
func (o *output) streamSink(ctx context.Context, path string, d outputFrames, s ffmpeg.Result) (media.Sink, error) {
	r := o.run
	if o.To.IsHDR() && o.Bits == 8 {
		return nil, usage.Errorf("--to: HDR10 and HLG need 10 bits or more, so leave out --bits 8")
	}
	info, signalBits := o.stills.Stream(d.info)
	if r.FullRange != nil {
		info.YUV.FullRange = *r.FullRange
	}
	if m := info.Origin.Mastering; !o.isEncoded() && o.To == media.AsInput && (m.HasDisplay() || m.HasLevels()) {
		r.warnf("raw frames and Y4M cannot carry the mastering display and light levels of %s", r.InName())
	}
	switch o.kind {
	case kind.Raw:
		return o.rawSink(path, info)
	case kind.Y4M, kind.Pipe:
		if err := o.checkNoStills(); err != nil {
			return nil, err
		}
		return media.NewY4MSink(path, r.Stdout, info, cmp.Or(o.Bits, signalBits))
	}
	args, err := o.encoderArgs(d.live)
	if err != nil {
		return nil, err
	}
	return ffmpeg.NewSink(ctx, path, info, ffmpeg.SinkOptions{
		Original: d.original, Part: d.part, Live: d.live, Retimed: o.retimer != nil, Args: args,
		Warn: r.Report, Stdout: r.Stdout, NewConverter: convert.On(r.Device), Vulkan: r.Vulkan,
		Bits: o.Bits, SignalBits: signalBits, KeepMetadata: r.KeepMetadata, MayRedact: o.mayRedact(), Result: s,
		MatrixGiven: r.Matrix != compute.ByHeight, RangeGiven: r.FullRange != nil,
		SourceTransparent: func(ctx context.Context) (bool, error) {
			if d.sequence.Numbers != nil && info.Alpha != compute.DataAlpha {
				return r.Stills.Transparent(ctx, d.sequence.Pattern, d.sequence.Numbers)
			}
			return media.HoldsAlpha(info.Layout) && info.Alpha != compute.Opaque, nil
		},
	})
}

// encoderArgs are the user's, with the files that they name staged like the output.
func (o *output) encoderArgs(live bool) (args []string, err error) {
	args = slices.Clone(o.EncoderArgs)
	for _, name := range ffmpeg.PartNames(args) {
		if *name, err = o.target(*name, live); err != nil {
			return nil, err
		}
	}
	return args, nil
}

// rawSink writes frames in the format of --raw, with the output's colour.
func (o *output) rawSink(path string, info media.Info) (media.Sink, error) {
	r := o.run
	l := pixel.WithColor(r.Override(*o.Raw), info.Layout)
	l.Alpha = info.Alpha
	if r.Alpha == nil && l.Alpha == compute.Premultiplied {
		l.Alpha = compute.Straight // an EXR's
	}
	// YUV keeps its samples. Grey made from colour has FFmpeg's full range.
	bothYUV := pixel.Describe(info.Format).YUV && pixel.Describe(l.Format).YUV
	if bothYUV && (l.Format != compute.Gray || info.Format == compute.Gray) {
		bits := l.YUV.Bits
		l.YUV = media.YUVLayout(info.Layout).YUV
		l.YUV.Bits = bits
	}
	if info.Signal != media.AsInput {
		l.YUV.Matrix = compute.ByHeight
	}
	if o.To.IsHDR() && (media.IsFloat(l) || pixel.Bits(l) < 10) {
		return nil, usage.Errorf("--to: HDR10 and HLG need integers of 10 bits or more, as in --raw yuv420p10le")
	} else if media.IsFloat(l) {
		l = pixel.WithColor(l, compute.Layout{Nits: l.Nits})
	}
	return media.NewRawSink(path, r.Stdout, l), nil
}
