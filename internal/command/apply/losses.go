package apply

import (
	"context"
	"fmt"
	"math"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/media"
)

// This file warns of what an output cannot hold, if a frame shows that there was something to lose.

// losses are what a stream's output lacks.
type losses struct {
	dropsAlpha, transparent bool // whether it has no alpha, and whether a frame was seen to need it
	color, timestamps       bool
}

// commit completes the output, and warns of its losses.
func (r *runner) commit(ctx context.Context, sink media.Sink) error {
	if err := timed(&r.stats.Encode, func() error { return sink.Commit(ctx) }); err != nil {
		return err
	}
	out := media.OutputName(r.Out)
	if r.lost.dropsAlpha && r.lost.transparent {
		r.warnf("%s has no alpha, so transparency is laid over black; "+
			"ProRes 4444 in .mov, FFV1 in .mkv and 8-bit VP9 in .webm can keep it", out)
	}
	if r.lost.color {
		r.warnf("%s is monochrome like %s, so the colour that the effects add is lost", out, r.InName())
	}
	if r.lost.timestamps && (r.out == kind.Y4M || r.out == kind.Pipe) {
		r.warnf("%s: Y4M has one frame rate, so the pauses and the varying rate of %s are lost", out, r.InName())
	}
	return nil
}

// isOffRate reports whether a frame that comes so many ticks after the first is far from where a constant rate puts it.
func isOffRate(info media.Info, frame int, ticks int64) bool {
	const noticeable = 0.1 // seconds against the audio
	drift := float64(ticks)*info.TimeBase.Value() - float64(frame)/info.Rate.Value()
	return info.TimeBase.Known() && math.Abs(drift) > noticeable
}

// looksForAlpha reports whether frames must still be checked for transparency that the output would lose.
func (r *runner) looksForAlpha() bool { return r.lost.dropsAlpha && !r.lost.transparent }

// checkStillForAlpha looks at a still that is to be written.
func (r *runner) checkStillForAlpha(picture media.Still) {
	picture.Layout = r.Override(picture.Layout)
	if r.looksForAlpha() {
		r.lost.transparent = media.IsTransparent(picture.Frame)
	}
}

// An alphaWatch reads a stream whose transparency would be lost. It looks at each frame in ordinary memory, since
// the device's may be very slow to read.
type alphaWatch struct {
	media.Source
	runner *runner
	frame  compute.Frame
}

func (w *alphaWatch) Read(ctx context.Context, f *compute.Frame) (media.Stamp, error) {
	if !w.runner.looksForAlpha() {
		return w.Source.Read(ctx, f)
	}
	stamp, err := w.Source.Read(ctx, &w.frame)
	if err != nil {
		return stamp, err
	}
	w.runner.lost.transparent = media.IsTransparent(w.frame)
	f.YUV = w.frame.YUV
	return stamp, f.CopyFrom(w.frame)
}

// carryChannels crops and rotates an EXR's other channels like the program's last frame, and returns the result's
// origin. It reports each loss once per name, which all the frames of a sequence share.
func (r *runner) carryChannels(name string, from media.Origin, result compute.Layout) media.Origin {
	origin, warnings := r.Stills.Follow(from, result, r.program.Moves(compute.Color))
	if r.MayRedact && !r.ChannelsRequested && origin.HasOtherColor() {
		warnings = append(warnings, "within leaves the other colour layers as they are, so they still show whatever it hides: "+
			"drop them with --keep-channels=false, or confirm with --keep-channels")
	}
	for _, loss := range warnings {
		warning := fmt.Sprintf("warning: %s: %s", name, loss)
		if _, said := r.warned.LoadOrStore(warning, true); !said {
			r.Report(warning)
		}
	}
	return origin
}
