package apply

import (
	"context"
	"sync"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/media"
)

func (o *output) stillLayout(path string, picture media.Still) compute.Layout {
	return o.stills.Layout(path, o.run.Override(picture.Layout), picture.Origin)
}

func (r *runner) runStill(ctx context.Context, picture media.Still) error {
	if r.Shard.Count > 1 {
		return errNoShards
	}
	if part := r.Range.positions(r.evenTimeline(1, media.Ratio{})); part.First >= part.End {
		return r.emptyRange()
	}
	if err := r.confirmOneFrame(ctx); err != nil {
		return err
	}
	if err := r.openAux(ctx, nil); err != nil {
		return err
	}
	layouts, err := r.inputLayouts(picture)
	if err != nil {
		return err
	}
	r.stats.Frames, r.stats.Decode = 1, time.Since(r.started)
	defer r.discard(ctx)
	if err := r.openSinks(ctx, outputFrames{info: picture.Info(), layouts: layouts, firstNumber: 1, frames: 1}); err != nil {
		return err
	}
	r.checkForAlpha(picture.Frame)
	results := compute.Frames{}
	for _, o := range r.outputs {
		results[o.port] = compute.Frame{Layout: o.sink.Layout()}
	}
	if err := timed(&r.stats.Device, func() error { return r.program.Run(ctx, results, r.frames(picture)) }); err != nil {
		return err
	}
	for _, o := range r.outputs {
		result := results[o.port]
		stamp := media.Stamp{Number: 1, Owned: true, Origin: new(o.carryChannels(r.InName(), o.Path, picture.Origin, result.Layout))}
		if err := timed(&r.stats.Encode, func() error { return o.writeOnce(ctx, result, stamp) }); err != nil {
			return err
		}
	}
	return r.commit(ctx)
}

// confirmOneFrame settles what each output is, now that the input is known to be one picture.
func (r *runner) confirmOneFrame(ctx context.Context) error {
	var paths []string
	for _, o := range r.outputs {
		switch {
		case o.kind == kind.Pipe:
			o.kind = kind.Still
			if err := o.checkStills("a PNG on a pipe"); err != nil {
				return err
			}
		case o.kind == kind.Sequence && o.pattern.MayBeText():
			o.kind, paths = kind.Still, append(paths, o.Path)
		case o.kind == kind.Sequence:
			paths = append(paths, o.pattern.Path(1))
		}
	}
	if err := r.dropOutputs(func(o *output) bool { return o.kind == kind.Still && o.isDone() }); err != nil {
		return err
	}
	return r.confirm(ctx, paths)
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

// start submits a picture, and gives each result in dst its memory. The pixels are ready once the channel has yielded nil.
func (r *runner) start(ctx context.Context, dst compute.Frames, picture media.Still) (<-chan error, error) {
	c := &r.queue
	c.slots <- struct{}{}
	began := time.Now()
	started, err := r.program.Start(ctx, dst, r.frames(picture))
	if err != nil {
		<-c.slots
		return nil, err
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
	return result, nil
}
