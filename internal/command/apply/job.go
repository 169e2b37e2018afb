// Package apply runs a chain over whatever the command line names: a still, a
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
	"github.com/vkfx/vkfx/internal/files/outfile"
	"github.com/vkfx/vkfx/passes"
)

// A Job is one run of vkfx apply.
type Job struct {
	Chain      passes.Chain
	ChainFiles []string // the presets, LUTs and shaders that all the chains were read from
	Options    compute.Options

	Inputs    inputs.Spec
	Recursive bool
	HWAccel   bool // whether video is decoded and encoded on the device, where it can be

	Range        Range
	Shard        Shard
	SkipExisting bool

	Outputs []Output
	Stdout  io.Writer

	KeepMetadata      bool
	KeepChannels      bool // whether an EXR's other channels are kept where the output has room for them
	ChannelsRequested bool // whether the user asked for that by name, so that an output without room is an error

	// Confirm, if set, is given the files that are about to be written, and fails if none may be replaced.
	Confirm  func(ctx context.Context, outputs []string) error
	Progress Progress
}

// An Output is one of a job's. The first is the main one.
type Output struct {
	Path    string
	Effects passes.Chain // that it alone gets, after the job's chain
	To      media.Signal

	Raw         *compute.Layout // of headerless frames
	Bits        int             // of its samples; 0 leaves them to the input
	Compression string          // a name in lower case, since each format has its own
	Quality     int
	EncoderArgs []string

	// Rate, if it is known, is what frames are dropped or repeated for. For an input that has no rate,
	// the main output's is that rate.
	Rate media.Ratio
}

// Progress is told how far a job has got. Advance may be called concurrently.
type Progress interface {
	Start(total int) // 0 if unknown
	Advance()
}

// Stats say how long each part of a job was busy. A part that runs in parallel
// has its time divided among its workers.
type Stats struct {
	Frames                       int // of the input
	Wall, Decode, Device, Encode time.Duration

	Decoder  string   // of a video
	Encoders []string // of each output that is one

	// These count the frames that came from system memory, and those that went to it.
	Uploads, Downloads int
}

// A runner is a job under way.
type runner struct {
	Job
	*inputs.Opener
	outputs   []*output // those that are still to be written
	inputRate media.Ratio
	staging   outfile.Staging
	fallbacks []error // why video goes by the pipes, despite HWAccel

	program  *compute.Program
	aux      []*auxInput
	queue    stillQueue
	warned   sync.Map // the warnings that carryChannels has given
	stats    Stats
	streamed bool // whether the input is a stream, which counts its own uploads and downloads
	started  time.Time
}

// Run does the job on a device, or with HWAccel on FFmpeg's own handle to the same one.
func (j Job) Run(ctx context.Context, dev *device.Device) (Stats, error) {
	report := j.Inputs.Report
	j.Inputs.Report = func(message string) { report(outfile.Unstaged(message)) }
	j.Options.ExtraInputs = true // with --also, an input may be for another output
	r := &runner{Job: j, Opener: j.Inputs.On(dev), inputRate: j.Outputs[0].Rate}
	r.addOutputs()
	if j.HWAccel {
		defer r.useVulkanCodecs()()
	}
	program, err := compute.Load(r.Device, r.build, j.Options)
	if err != nil {
		return Stats{}, err
	}
	defer program.Close()
	r.program = program
	program.WarnTo(func(message string) { r.warnf("%s", message) })
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	r.ReadOnlyFor(r.build)
	r.queue.slots = make(chan struct{}, stillsInFlight)
	r.started = time.Now()
	err = r.run(ctx)
	r.queue.waiters.Wait()
	for _, a := range r.aux {
		a.Close()
	}
	r.staging.Discard()
	r.stats.Device += r.queue.busy
	r.stats.Wall = time.Since(r.started)
	if !r.streamed {
		r.stats.Uploads, r.stats.Downloads = r.stats.Frames, r.stats.Frames*len(r.outputs)
	}
	if err == nil || errors.Is(err, errDone) {
		return r.stats, nil
	}
	return r.stats, unstagedError{err}
}

// An unstagedError names the user's files, and not their staged copies.
type unstagedError struct{ error }

func (e unstagedError) Error() string { return outfile.Unstaged(e.error.Error()) }
func (e unstagedError) Unwrap() error { return e.error }

func (r *runner) warnf(format string, args ...any) {
	r.Report("warning: " + fmt.Sprintf(format, args...))
}

// build declares the graph of all the outputs.
func (r *runner) build(g *compute.Graph) {
	var memory [8]passes.Branch
	branches := memory[:0]
	for _, o := range r.outputs {
		branches = append(branches, passes.Branch{Output: o.port, Effects: o.Effects})
	}
	r.Chain.BuildBranches(g, branches...)
}

// preRoll is the longest that any output needs.
func (r *runner) preRoll() (longest passes.PreRoll) {
	for _, o := range r.outputs {
		own := o.chain.PreRoll()
		longest.Frames, longest.Seconds = max(longest.Frames, own.Frames), max(longest.Seconds, own.Seconds)
	}
	if r.Color.AutoPeak {
		longest.Frames = min(longest.Frames+compute.PeakFrames, passes.WholeRun)
	}
	return longest
}

func (r *runner) run(ctx context.Context) error {
	in := r.KindOf(r.In)
	if err := r.check(in); err != nil {
		return err
	}
	if in == kind.Folder {
		return r.runFolder(ctx)
	}
	if err := r.dropOutputs(func(o *output) bool { return o.isDone() && !o.needsCounting() }); err != nil {
		return err
	}
	if err := r.confirmFiles(ctx); err != nil {
		return err
	}
	r.readStillsForOutputs(in)
	main, err := r.Open(ctx, compute.Color)
	if err != nil {
		return err
	}
	defer main.Close()
	_, isVideo := main.Stream.(*ffmpeg.Source)
	switch {
	case !isVideo && len(r.DecoderArgs) > 0 && !media.IsURL(r.In):
		return r.noDecoder()
	case main.IsSequence():
		return r.runSequence(ctx, main)
	case main.Stream == nil:
		return r.runStill(ctx, main.Still)
	case r.Layer != "":
		return usage.Errorf("--layer chooses among the layers of an EXR, but %s is video", r.InName())
	case r.writes(kind.Sequence):
		// Only now is it known that the input has more than one frame to write.
		if err := r.checkFiles(r.filesUsed(in, true)); err != nil {
			return err
		}
	}
	return r.runStream(ctx, main.Stream)
}

// writes reports whether any output is of a kind.
func (r *runner) writes(k kind.Kind) bool {
	return slices.ContainsFunc(r.outputs, func(o *output) bool { return o.kind == k })
}
