package apply

import (
	"context"
	"sync"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/media"
)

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
