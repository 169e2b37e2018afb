// Package apply runs a graph over whatever the command line names: a still, a
// folder, a numbered sequence or a stream of frames.
package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/inputs"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/passes"
)

// A Job is one run of vkfx apply.
type Job struct {
	Build   func(*compute.Graph)
	Options compute.Options
	PreRoll passes.PreRoll

	ChainFiles []string // the presets, LUTs and shaders that Build was read from
	MayRedact  bool     // whether Build works on part of the picture, as it does to hide a face

	Inputs    inputs.Spec
	Recursive bool

	Range        Range
	Shard        Shard
	SkipExisting bool

	Out    string
	Stdout io.Writer
	To     media.Signal

	KeepMetadata      bool
	KeepChannels      bool // whether an EXR's other channels are kept where the output has room for them
	ChannelsRequested bool // whether the user asked for that by name, so that an output without room is an error

	Bits        int    // of the output's samples; 0 leaves them to the input
	Compression string // a name in lower case, since each format has its own
	Quality     int
	Rate        media.Ratio // for frames that have none; unknown means 25
	EncoderArgs []string

	// Confirm, if set, is given the files that are about to be written, and fails if none may be replaced.
	Confirm  func(ctx context.Context, outputs []string) error
	Progress Progress
}

// Progress is told how far a job has got. Advance may be called concurrently.
type Progress interface {
	Start(total int) // 0 if unknown
	Advance()
}

// Stats say how long each part of a job was busy. A part that runs in parallel
// has its time divided among its workers.
type Stats struct {
	Frames                       int
	Wall, Decode, Device, Encode time.Duration
}

// A runner is a job under way.
type runner struct {
	Job
	*inputs.Opener
	out       kind.Kind
	outFrames media.Pattern // if the output is a sequence
	program   *compute.Program
	aux       []*auxInput
	queue     stillQueue
	lost      losses
	warned    sync.Map // the warnings that carryChannels has given
	stats     Stats
	started   time.Time
}

// Run does the job on a device.
func (j Job) Run(ctx context.Context, dev *device.Device) (Stats, error) {
	program, err := compute.Load(dev, j.Build, j.Options)
	if err != nil {
		return Stats{}, err
	}
	defer program.Close()
	program.WarnTo(func(message string) { j.Inputs.Report("warning: " + message) })
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	r := &runner{Job: j, Opener: j.Inputs.On(dev), out: kind.OfOutput(j.Out, j.Inputs.Raw != nil), program: program}
	r.outFrames, _ = media.ParsePattern(j.Out)
	r.Animate = r.out == kind.Video || r.out == kind.Y4M || r.out == kind.Sequence
	r.ReadOnlyFor(j.Build)
	s := &r.Stills
	s.KeepMetadata, s.KeepChannels = j.KeepMetadata, j.KeepChannels
	s.To, s.Quality, s.Bits, s.Compression = j.To, j.Quality, j.Bits, j.Compression
	s.Mixed = slices.ContainsFunc(r.AuxNames(), func(name string) bool { return !passes.AuxInputNamed(name).IsData() })
	r.queue.slots = make(chan struct{}, stillsInFlight)
	r.started = time.Now()
	if err = r.run(ctx); errors.Is(err, errDone) {
		err = nil
	}
	r.queue.waiters.Wait()
	for _, a := range r.aux {
		a.Close()
	}
	r.stats.Device += r.queue.busy
	r.stats.Wall = time.Since(r.started)
	return r.stats, err
}

func (r *runner) warnf(format string, args ...any) {
	r.Report("warning: " + fmt.Sprintf(format, args...))
}

func (r *runner) run(ctx context.Context) error {
	in, out := r.KindOf(r.In), r.out
	if err := r.check(in); err != nil {
		return err
	}
	if in != kind.Folder && out != kind.Sequence && r.Out != media.Stdio {
		if r.isDone() && !r.needsCounting() {
			return nil
		}
		if err := r.confirm(ctx, r.Out); err != nil {
			return err
		}
	}
	if in == kind.Folder {
		return r.runFolder(ctx)
	}
	// A pipe gets PNG only from a still, and else Y4M.
	if out == kind.Still || out == kind.Sequence || out == kind.Pipe && in != kind.Sequence {
		r.Stills = r.Stills.For(r.Out)
	}
	main, err := r.Open(ctx, compute.Color)
	if err != nil {
		return err
	}
	defer main.Close()
	_, isVideo := main.Stream.(*ffmpeg.Source)
	switch {
	case !isVideo && len(r.DecoderArgs) > 0:
		return r.noDecoder()
	case main.IsSequence():
		return r.runSequence(ctx, main)
	case main.Stream == nil:
		return r.runStill(ctx, main.Still)
	case r.Layer != "":
		return usage.Errorf("--layer chooses among the layers of an EXR, but %s is video", r.InName())
	case out == kind.Sequence:
		// Only now is it known that the input has more than one frame to write.
		if err := r.filesUsed(in, true).Check(); err != nil {
			return err
		}
	}
	return r.runStream(ctx, main.Stream)
}
