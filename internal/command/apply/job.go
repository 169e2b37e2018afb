// Package apply runs a graph over whatever the command line names: a still, a
// folder, a numbered sequence or a stream of frames.
package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/passes"
)

// A Job is one run of vkfx apply.
type Job struct {
	Build   func(*compute.Graph)
	Options compute.Options
	LeadIn  passes.PreRoll

	ChainFiles []string // the preset, tables and shaders that Build was read from
	MayRedact  bool     // whether Build works on part of the picture, as it does to hide a face

	In, Out string
	Inputs  map[string]string // further inputs' paths, by name

	Raw        *compute.Layout // of headerless frames; its size may be missing
	Alpha      *compute.Alpha
	Layer      string
	DepthScale float32
	Matrix     compute.Matrix
	FullRange  *bool
	Color      media.ColorOverride
	To         media.Signal

	DecoderArgs []string // ffmpeg's, for In
	Recursive   bool

	KeepMetadata      bool
	KeepChannels      bool // whether an EXR's other channels are kept where the output has room for them
	ChannelsRequested bool // whether the user asked for that by name, so that an output without room is an error

	Bits        int    // of the output's samples; 0 leaves them to the input
	Compression string // a name in lower case, since each format has its own
	Quality     int
	Rate        media.Ratio // for frames that have none; unknown means 25
	EncoderArgs []string

	Range        Range
	Shard        Shard
	SkipExisting bool

	// Confirm, if set, is given the files that are about to be written, and fails if none may be replaced.
	Confirm func(ctx context.Context, outputs []string) error

	Stdin    io.Reader
	Stdout   io.Writer
	Report   func(message string) // warnings, and the errors of a folder's files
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

// ErrUsage is wrapped by errors that are the command line's fault.
var ErrUsage = errors.New("wrong command line")

type usageError string

func (e usageError) Error() string { return string(e) }
func (e usageError) Unwrap() error { return ErrUsage }

// Usagef makes an error that wraps [ErrUsage].
func Usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// A runner is a job under way.
type runner struct {
	Job
	device   *device.Device
	program  *compute.Program
	stills   media.Stills
	further  []*further
	conveyor conveyor
	losses   sync.Map // the warnings that follow has given
	inFlight int      // of a stream
	stats    Stats
	started  time.Time

	flattens, transparent bool // whether a stream's output has no alpha, and whether a frame was seen to need it
}

// Run does the job on a device.
func (j Job) Run(ctx context.Context, dev *device.Device) (Stats, error) {
	program, err := compute.Load(dev, j.Build, j.Options)
	if err != nil {
		return Stats{}, err
	}
	defer program.Close()
	program.WarnTo(func(message string) { j.Report("warning: " + message) })
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	r := &runner{Job: j, device: dev, program: program, stills: media.Stills{
		MaxSide: dev.Info().Limits.ImageSide, Layer: j.Layer, KeepAlpha: j.Alpha != nil, Warn: j.Report,
		KeepMetadata: j.KeepMetadata, KeepChannels: j.KeepChannels, Quality: j.Quality, Bits: j.Bits, Compression: j.Compression,
		Override: j.Color, Delivery: media.Delivery{To: j.To},
	}}
	r.conveyor.room, r.inFlight = make(chan struct{}, stillsInFlight), 4
	if dev.Info().TransferQueue {
		r.inFlight = 6
	}
	r.stills.Skip = r.unwanted()
	for name := range j.Inputs {
		r.stills.Mixed = r.stills.Mixed || !passes.IsData(name)
	}
	defer r.closeFurther()
	r.started = time.Now()
	if err = r.run(ctx); errors.Is(err, errDone) {
		err = nil
	}
	r.conveyor.waiters.Wait()
	r.stats.Device += r.conveyor.busy
	r.stats.Wall = time.Since(r.started)
	return r.stats, err
}

func (r *runner) run(ctx context.Context) error {
	in, out := r.inputKind(r.In), r.outputKind()
	if err := r.check(in, out); err != nil {
		return err
	}
	if in != folder && out != sequence && r.Out != media.Stdio {
		if r.isDone() && !r.needsCounting(out) {
			return nil
		}
		if err := r.confirm(ctx, r.Out); err != nil {
			return err
		}
	}
	// A pipe gets PNG only from a still, and else Y4M.
	if in != folder && (out == still || out == sequence || out == piped && in != sequence) {
		r.stills = r.stills.For(r.Out)
	}
	switch in {
	case folder:
		return r.runFolder(ctx)
	case sequence:
		return r.runSequence(ctx, out)
	}
	source, still, err := r.open(ctx, r.stills, r.In, false)
	switch {
	case err != nil:
		return err
	case source == nil:
		return r.runStill(ctx, still, out)
	}
	defer source.Close()
	if _, isVideo := source.(*ffmpeg.Source); !isVideo && len(r.DecoderArgs) > 0 {
		return r.noDecoder()
	}
	if r.Layer != "" {
		return Usagef("--layer chooses among the layers of an EXR, but %s is video", r.inName())
	}
	// Only its content tells a stream from a still, which has no frame but the first.
	if out == sequence {
		if err := r.touched(in, out, true).Check(); err != nil {
			return err
		}
	}
	return r.runStream(ctx, source, out)
}
