package apply

import (
	"context"
	"fmt"
	"math"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
)

// This file warns of what an output cannot hold, if a frame shows that there was something to lose.

// A lossWatch wraps a stream's sink, and on commit warns of what the output could not hold.
type lossWatch struct {
	media.Sink
	runner *runner
	info   media.Info // of the source

	constantRate bool // whether the output has one frame rate for frames with times of their own
	frames       int
	start        int64

	uneven, colorless bool // whether timestamps or colour were lost
}

// watchLosses returns the sink that the run should write to.
func (r *runner) watchLosses(sink media.Sink, d outputFrames, s ffmpeg.Result) media.Sink {
	l, info := sink.Layout(), d.info
	constantRate := (r.out == kind.Y4M || r.out == kind.Pipe) && info.TimeBase.Known()
	r.dropsAlpha, r.transparent = !media.HoldsAlpha(l) && info.Alpha != compute.DataAlpha, s.Transparent
	return &lossWatch{
		Sink: sink, runner: r, info: info,
		constantRate: constantRate,
		uneven:       constantRate && d.part != nil && d.part.To != 0, // it ends on a held frame
		colorless:    l.Format == compute.Gray && s.Colored && r.out != kind.Video,
	}
}

func (w *lossWatch) Write(ctx context.Context, f compute.Frame, stamp media.Stamp) error {
	if w.frames == 0 {
		w.start = stamp.Time
	}
	if w.constantRate {
		const noticeable = 0.1 // seconds against the audio
		drift := float64(stamp.Time-w.start)*w.info.TimeBase.Value() - float64(w.frames)/w.info.Rate.Value()
		w.uneven = w.uneven || math.Abs(drift) > noticeable
	}
	w.frames++
	return w.Sink.Write(ctx, f, stamp)
}

func (w *lossWatch) Commit(ctx context.Context) error {
	if err := w.Sink.Commit(ctx); err != nil {
		return err
	}
	r := w.runner
	if r.dropsAlpha && r.transparent {
		r.warnf("%s has no alpha, so transparency is laid over black; "+
			"ProRes 4444 in .mov, FFV1 in .mkv and 8-bit VP9 in .webm can keep it", media.OutputName(r.Out))
	}
	if w.colorless {
		r.warnf("%s is monochrome like %s, so the colour that the effects add is lost", media.OutputName(r.Out), r.InName())
	}
	if w.uneven {
		r.warnf("%s: Y4M has one frame rate, so the pauses and the varying rate of %s are lost",
			media.OutputName(r.Out), r.InName())
	}
	return nil
}

// looksForAlpha reports whether frames must still be checked for transparency that the output would lose.
func (r *runner) looksForAlpha() bool { return r.dropsAlpha && !r.transparent }

// checkStillForAlpha looks at a still that is to be written.
func (r *runner) checkStillForAlpha(picture media.Still) {
	picture.Layout = r.Override(picture.Layout)
	if r.looksForAlpha() {
		r.transparent = media.IsTransparent(picture.Frame)
	}
}

// An alphaWatch reads a stream whose transparency would be lost. It looks at each frame in ordinary memory, since
// the device's may be very slow to read.
type alphaWatch struct {
	media.Source
	runner *runner
	frame  compute.Frame
}

// watchingAlpha returns the source that the run should read.
func (r *runner) watchingAlpha(source media.Source) media.Source {
	if l := r.Override(source.Info().Layout); r.looksForAlpha() && media.MayBeTransparent(l) {
		return &alphaWatch{source, r, compute.NewFrame(l)}
	}
	return source
}

func (w *alphaWatch) Read(ctx context.Context, f *compute.Frame) (media.Stamp, error) {
	if !w.runner.looksForAlpha() {
		return w.Source.Read(ctx, f)
	}
	stamp, err := w.Source.Read(ctx, &w.frame)
	if err != nil {
		return stamp, err
	}
	w.runner.transparent = media.IsTransparent(w.frame)
	f.YUV = w.frame.YUV
	return stamp, f.CopyFrom(w.frame)
}

// carryChannels crops and rotates an EXR's other channels like the program's last frame, and returns the result's
// origin. It reports each loss once per name, which all the frames of a sequence share.
func (r *runner) carryChannels(name string, from media.Origin, result compute.Layout) media.Origin {
	origin, losses := r.Stills.Follow(from, result, r.program.Moves(compute.Color))
	if r.MayRedact && !r.ChannelsRequested && origin.HasOtherColor() {
		losses = append(losses, "within leaves the other colour layers as they are, so they still show whatever it hides: "+
			"drop them with --keep-channels=false, or confirm with --keep-channels")
	}
	for _, loss := range losses {
		warning := fmt.Sprintf("warning: %s: %s", name, loss)
		if _, said := r.losses.LoadOrStore(warning, true); !said {
			r.Report(warning)
		}
	}
	return origin
}
