package apply

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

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

	frames int // 0 if unknown; of a video it may be an estimate

	// These are of the whole job, so that its shards choose one codec and can be joined.
	first, firstNumber int // the first frame's position in the source, and its number
	jobFrames          int

	original *ffmpeg.Source // if the source is a video file
	part     *ffmpeg.Part
	pipe     *media.Replay // if the source cannot be opened again
	live     bool
	sequence media.Listing // the files, if the source is a sequence
}

// sink makes the output.
func (r *runner) sink(ctx context.Context, d outputFrames) (media.Sink, error) {
	info := d.info
	if r.Rate.Known() && info.Rate.Known() {
		return nil, usage.Errorf("--fps is for frames that have no rate, but %s has %v: leave it out", r.InName(), info.Rate)
	}
	info.Layout, info.Rate = r.Override(info.Layout), r.rate(info)
	switch r.out {
	case kind.Still:
		return r.Stills.NewStillSink(r.Out, info), nil
	case kind.Sequence:
		return r.Stills.NewSequenceSink(r.outFrames, info, r.SkipExisting), os.MkdirAll(filepath.Dir(r.Out), 0o777)
	}

	d.info = info
	s, err := r.preflight(ctx, d)
	if err != nil {
		return nil, err
	}
	d.info.YUV.Fields = s.Fields
	sink, err := r.streamSink(ctx, d, s)
	if err != nil {
		return nil, err
	}
	l := sink.Layout()
	l.Size = s.Size
	if r.isDone() && r.needsCounting() && r.hasAllFrames(ctx, l, d.frames) {
		return nil, errDone
	}
	r.lost = losses{
		dropsAlpha:  !media.HoldsAlpha(l) && info.Alpha != compute.DataAlpha,
		transparent: s.Transparent,
		color:       l.Format == compute.Gray && s.Colored && r.out != kind.Video,
	}
	return sink, nil
}

// streamSink makes an output that has all of its frames in one file or pipe.
func (r *runner) streamSink(ctx context.Context, d outputFrames, s ffmpeg.Result) (media.Sink, error) {
	if r.To.IsHDR() && r.Bits == 8 {
		return nil, usage.Errorf("--to: HDR10 and HLG need 10 bits or more, so leave out --bits 8")
	}
	info, signalBits := r.Stills.Stream(d.info)
	if r.FullRange != nil {
		info.YUV.FullRange = *r.FullRange
	}
	bare := r.out == kind.Raw || r.out == kind.Y4M || r.out == kind.Pipe
	if m := info.Origin.Mastering; bare && r.To == media.AsInput && (m.HasDisplay() || m.HasLevels()) {
		r.warnf("raw frames and Y4M cannot carry the mastering display and light levels of %s", r.InName())
	}
	switch r.out {
	case kind.Raw:
		return r.rawSink(info)
	case kind.Y4M, kind.Pipe:
		if err := r.checkNoStills(); err != nil {
			return nil, err
		}
		return media.NewY4MSink(r.Out, r.Stdout, info, cmp.Or(r.Bits, signalBits))
	}
	return ffmpeg.NewSink(ctx, r.Out, info, ffmpeg.SinkOptions{
		Original: d.original, Part: d.part, Live: d.live, Args: r.EncoderArgs, Warn: r.Report,
		NewConverter: convert.On(r.Device),
		Bits:         r.Bits, SignalBits: signalBits, KeepMetadata: r.KeepMetadata, MayRedact: r.MayRedact, Result: s,
		MatrixGiven: r.Matrix != compute.ByHeight, RangeGiven: r.FullRange != nil,
		SourceTransparent: func(ctx context.Context) (bool, error) {
			if d.sequence.Numbers != nil && info.Alpha != compute.DataAlpha {
				return r.Stills.Transparent(ctx, d.sequence.Pattern, d.sequence.Numbers)
			}
			return media.HoldsAlpha(info.Layout) && info.Alpha != compute.Opaque, nil
		},
	})
}

// rawSink writes frames in the format of --raw, with the output's colour.
func (r *runner) rawSink(info media.Info) (media.Sink, error) {
	l := pixel.WithColor(r.Override(*r.Raw), info.Layout)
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
	if r.To.IsHDR() && (media.IsFloat(l) || pixel.Bits(l) < 10) {
		return nil, usage.Errorf("--to: HDR10 and HLG need integers of 10 bits or more, as in --raw yuv420p10le")
	} else if media.IsFloat(l) {
		l = pixel.WithColor(l, compute.Layout{Nits: l.Nits})
	}
	return media.NewRawSink(r.Out, r.Stdout, l), nil
}
