package apply

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// sink makes the output for frames like those of info. For a video file, o has what only
// the caller knows of the source.
func (r *runner) sink(ctx context.Context, k kind, info media.Info, o ffmpeg.SinkOptions) (media.Sink, error) {
	if r.Rate.Known() && info.Rate.Known() {
		return nil, Usagef("--fps is for frames that have no rate, but %s has %d/%d: leave it out", r.inName(), info.Rate.Num, info.Rate.Den)
	}
	info.Layout, info.Rate = r.override(info.Layout), r.rate(info)
	switch k {
	case still:
		return r.stills.NewStillSink(r.Out, info), nil
	case sequence:
		pattern, _ := media.ParsePattern(r.Out)
		if err := os.MkdirAll(filepath.Dir(r.Out), 0o777); err != nil {
			return nil, err
		}
		return r.stills.NewSequenceSink(pattern, info, r.SkipExisting), nil
	default:
	}
	if r.To.IsHDR() && r.Bits == 8 {
		return nil, Usagef("--to: HDR10 and HLG need 10 bits or more, so leave out --bits 8")
	}
	info, bits := r.stills.Stream(info)
	if bits = cmp.Or(r.Bits, bits); r.FullRange != nil {
		info.YUV.FullRange = *r.FullRange
	}
	if m := info.Origin.Mastering; (k == raw || k == y4m || k == piped) && r.To == media.AsInput && (m.HasDisplay() || m.HasLevels()) {
		r.Report(fmt.Sprintf("warning: bare frames cannot carry the mastering display and light levels of %s", r.inName()))
	}
	switch k {
	case raw:
		return r.rawSink(info)
	case y4m, piped:
		if err := r.checkNoStills(); err != nil {
			return nil, err
		}
		return media.NewY4MSink(r.Out, r.Stdout, info, bits)
	}
	o.Args, o.Warn, o.Bits, o.KeepMetadata = r.EncoderArgs, r.Report, bits, r.KeepMetadata
	if o.Transparent == nil {
		o.Transparent = func(context.Context) (bool, error) { return info.Alpha != compute.Opaque, nil }
	}
	return ffmpeg.NewSink(ctx, r.Out, info, o)
}

// rawSink takes frames as they are delivered.
func (r *runner) rawSink(info media.Info) (media.Sink, error) {
	l := pixel.WithColor(r.override(*r.Raw), info.Layout)
	if l.Alpha = info.Alpha; r.Alpha == nil && l.Alpha == compute.Premultiplied {
		l.Alpha = compute.Straight // an EXR's
	}
	// YUV keeps its samples. Grey made from colour has FFmpeg's full range.
	if info.Format >= compute.Gray && (l.Format > compute.Gray || l.Format == info.Format) {
		bits := l.YUV.Bits
		l.YUV = media.YUVLayout(info.Layout).YUV
		l.YUV.Bits = bits
	}
	if info.Signal != media.AsInput {
		l.YUV.Matrix = compute.ByHeight
	}
	if r.To.IsHDR() && (media.IsFloat(l) || pixel.Bits(l) < 10) {
		return nil, Usagef("--to: HDR10 and HLG need integers of 10 bits or more, as in --raw yuv420p10le")
	} else if media.IsFloat(l) {
		l = pixel.WithColor(l, compute.Layout{Nits: l.Nits})
	}
	return media.NewRawSink(r.Out, r.Stdout, l), nil
}
