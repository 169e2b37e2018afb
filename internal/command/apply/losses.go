package apply

import (
	"context"
	"fmt"
	"math"
	"slices"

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

func (o *output) warnOfLosses() {
	r := o.run
	if o.lost.dropsAlpha && o.lost.transparent {
		r.warnf("%s has no alpha, so transparency is laid over black; "+
			"ProRes 4444 in .mov, FFV1 in .mkv and 8-bit VP9 in .webm can keep it", o.name())
	}
	if o.lost.color {
		r.warnf("%s is monochrome like %s, so the colour that the effects add is lost", o.name(), r.InName())
	}
	if o.lost.timestamps && (o.kind == kind.Y4M || o.kind == kind.Pipe) {
		r.warnf("%s: Y4M has one frame rate, so the pauses and the varying rate of %s are lost", o.name(), r.InName())
	}
}

// isOffRate reports whether a frame that comes so many ticks after the first is far from where a constant rate puts it.
func isOffRate(info media.Info, frame int, ticks int64) bool {
	const noticeable = 0.1 // seconds against the audio
	drift := float64(ticks)*info.TimeBase.Value() - float64(frame)/info.Rate.Value()
	return info.TimeBase.Known() && math.Abs(drift) > noticeable
}

// looksForAlpha reports whether frames must still be checked for transparency that an output would lose.
func (r *runner) looksForAlpha() bool {
	return slices.ContainsFunc(r.outputs, func(o *output) bool { return o.lost.dropsAlpha && !o.lost.transparent })
}

// checkForAlpha looks at an unpadded frame that is to be written.
func (r *runner) checkForAlpha(f compute.Frame) {
	f.Layout = r.Override(f.Layout)
	if r.looksForAlpha() && media.IsTransparent(f) {
		for _, o := range r.outputs {
			o.lost.transparent = true
		}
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
	w.runner.checkForAlpha(w.frame)
	f.YUV = w.frame.YUV
	return stamp, f.CopyFrom(w.frame)
}

// carryChannels crops and rotates an EXR's other channels like the program's last frame, and returns the origin
// of the result that is written to path. It reports each loss once per name, which all the frames of a sequence share.
func (o *output) carryChannels(name, path string, from media.Origin, result compute.Layout) media.Origin {
	r := o.run
	if !media.IsEXRName(path) {
		from.Passthrough = nil // they were read for another output
	}
	origin, warnings := o.stills.Follow(from, result, r.program.Moves(o.port))
	if o.mayRedact() && !r.ChannelsRequested && origin.HasOtherColor() {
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
