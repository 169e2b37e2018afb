package apply

import (
	"context"
	"sync"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/outfile"
)

func (r *runner) stillLayout(path string, picture media.Still) compute.Layout {
	return r.Stills.Layout(path, r.Override(picture.Layout), picture.Origin)
}

func (r *runner) runStill(ctx context.Context, picture media.Still) error {
	if r.Shard.Count > 1 {
		return errNoShards
	}
	if part := r.Range.positions(r.evenTimeline(1, media.Ratio{})); part.First >= part.End {
		return r.emptyRange()
	}
	if r.out == kind.Sequence {
		path := r.outFrames.Path(1)
		if r.outFrames.MayBeText() {
			r.out, path = kind.Still, r.Out
		}
		if r.out == kind.Still && r.isDone() {
			return nil
		}
		if err := r.confirm(ctx, path); err != nil {
			return err
		}
	}
	if err := r.openAux(ctx, nil); err != nil {
		return err
	}
	layouts, err := r.inputLayouts(picture)
	if err != nil {
		return err
	}
	r.stats.Frames, r.stats.Decode = 1, time.Since(r.started)
	layout := r.stillLayout(r.Out, picture)
	var sink media.Sink
	switch r.out {
	case kind.Still:
	case kind.Pipe:
		if err := r.checkStills("a PNG on a pipe"); err != nil {
			return err
		}
	default:
		d := outputFrames{info: picture.Info(), layouts: layouts, firstNumber: 1, frames: 1}
		if sink, err = r.sink(ctx, d); err != nil {
			return err
		}
		defer sink.Discard(ctx)
		r.checkStillForAlpha(picture)
		layout = sink.Layout()
	}
	dst := compute.Frames{compute.Color: {Layout: layout}}
	if err := timed(&r.stats.Device, func() error { return r.program.Run(ctx, dst, r.frames(picture)) }); err != nil {
		return err
	}
	picture.Frame = dst[compute.Color]
	picture.Origin = r.carryChannels(r.InName(), picture.Origin, picture.Layout)
	err = timed(&r.stats.Encode, func() error { return r.writeStill(ctx, sink, picture) })
	if err != nil || sink == nil {
		return err
	}
	return r.commit(ctx, sink)
}

// writeStill writes to the sink if there is one, and else to an image file or a pipe.
func (r *runner) writeStill(ctx context.Context, sink media.Sink, picture media.Still) error {
	switch {
	case sink != nil:
		return sink.Write(ctx, picture.Frame, media.Stamp{Number: 1, Origin: &picture.Origin})
	case r.out == kind.Still:
		return r.Stills.Write(ctx, r.Out, picture)
	case r.Out == media.Stdio:
		return r.Stills.Encode(ctx, "standard output", r.Stdout, picture)
	}
	file, err := outfile.Create(r.Out)
	if err != nil {
		return err
	}
	defer file.Discard()
	return r.Stills.Encode(ctx, r.Out, file, picture)
}

// stillsInFlight is one each to upload, run and download.
const stillsInFlight = 3

// A stillQueue limits the stills that are in flight on the device.
type stillQueue struct {
	slots   chan struct{}
	waiters sync.WaitGroup

	lock      sync.Mutex
	busy      time.Duration // with any still on the device
	idleSince time.Time
}

// start submits a picture, and returns its result in a layout. The pixels are ready once the channel has yielded nil.
func (r *runner) start(ctx context.Context, picture media.Still, l compute.Layout) (compute.Frame, <-chan error, error) {
	c := &r.queue
	c.slots <- struct{}{}
	dst, began := compute.Frames{compute.Color: {Layout: l}}, time.Now()
	started, err := r.program.Start(ctx, dst, r.frames(picture))
	if err != nil {
		<-c.slots
		return compute.Frame{}, nil, err
	}
	result := make(chan error, 1)
	c.waiters.Go(func() {
		result <- started.Wait()
		<-c.slots
		c.lock.Lock()
		defer c.lock.Unlock()
		c.busy += min(time.Since(began), time.Since(c.idleSince))
		c.idleSince = time.Now()
	})
	return dst[compute.Color], result, nil
}
