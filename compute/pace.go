package compute

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/spv"
)

// Windows resets a device that spends 2 s on one submission, and other systems one that
// spends 5 to 10. A frame with much work is therefore submitted in parts, which are sized
// by how long the last one took, until a whole frame is known to be quick.
const (
	pacedPixels = 4096 * 2304 // in any one image; more than 4K has
	pacedBytes  = 512 << 20   // that a frame's steps move in all; 8 copies at 4K
	partTime    = 100 * time.Millisecond
	quickFrame  = 250 * time.Millisecond

	// A part starts small and stays bounded, since the next rows may cost far more than the last.
	firstPartBytes, mostPartBytes = 8 << 20, 128 << 20
)

func (l *loaded) needsPacing() bool {
	var bytes int64
	for i := range l.plan.Steps {
		bytes += l.plan.Steps[i].Bytes
	}
	large := slices.ContainsFunc(l.plan.Resources, func(r Resource) bool { return r.Size.X*r.Size.Y > pacedPixels })
	return (large || bytes > pacedBytes) && !l.quick
}

// dispatchPaced submits what c holds and all the steps, and returns a new recording.
func (s *slot) dispatchPaced(ctx context.Context, c *device.Commands) (_ *device.Commands, err error) {
	batch, began := s.batches[device.ComputeQueue], time.Now()
	for i := range s.loaded.plan.Steps {
		step := &s.loaded.plan.Steps[i]
		groups, bytes := step.Groups, float64(firstPartBytes)
		for top := 0; top < step.Groups.Y; top = groups.Y {
			groups.Y = min(top+max(int(bytes*float64(step.Groups.Y)/float64(step.Bytes)), 1), step.Groups.Y)
			if spv.Of(s.loaded.pipelines[i].module).CountsGroups {
				groups = step.Groups
			}
			start := time.Now()
			c.DispatchRows(s.steps[i], nil, groups, top)
			if groups == step.Groups {
				s.mark(c)
			}
			if err := cmp.Or(batch.Submit(), batch.Wait(), ctx.Err()); err != nil {
				return nil, err
			}
			bytes = min(bytes*min(partTime.Seconds()/time.Since(start).Seconds(), 4), mostPartBytes)
			if c, err = batch.Begin(); err != nil {
				return nil, err
			}
			c.Barrier(device.Compute, device.Compute)
		}
	}
	s.loaded.quick = time.Since(began) < quickFrame
	return c, nil
}
