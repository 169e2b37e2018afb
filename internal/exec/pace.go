package exec

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/vkfx/vkfx/internal/gpu"
	"github.com/vkfx/vkfx/internal/plan"
	"github.com/vkfx/vkfx/internal/spv"
)

// Windows resets a device that spends 2 s on one submission, and other systems one that
// spends 5 to 10. A frame that may be slow is therefore submitted in parts, which are sized
// by how long the last one took, until a whole frame is known to be quick.
const (
	pacedPixels = 4096 * 2304 // in any one image; more than 4K has
	pacedBytes  = 512 << 20   // that a frame's steps move in all; 8 copies at 4K
	partTime    = 100 * time.Millisecond
	quickFrame  = 250 * time.Millisecond
	slowFrame   = 2 * quickFrame // after which the parts come back

	// A part starts small and stays bounded, since the next rows may cost far more than the last.
	firstPartBytes, mostPartBytes = 8 << 20, 128 << 20
	mostUntimedShare              = 1.0 / 8 // of a step with a user's loops
	mostGrowth                    = 4
)

// pacing is what earlier frames have shown of a plan's speed.
type pacing struct {
	quick bool // a whole frame is known to fit one submission

	// safeShares has, for each step with a user's loops, the share of its rows that one part can take at the
	// speed of its slowest rows. It is 0 until the step has been timed.
	safeShares []float64
}

// hasUsersLoops reports whether a step's bytes say nothing of its time.
func hasUsersLoops(step *plan.Step) bool {
	return slices.ContainsFunc(step.Shaders, func(s plan.Shader) bool { return !s.Builtin && s.Kernel.Iterations > 0 })
}

func (l *loaded) needsPacing() bool {
	if l.pacing.quick {
		return false
	}
	var bytes int64
	for i := range l.plan.Steps {
		if hasUsersLoops(&l.plan.Steps[i]) {
			return true
		}
		bytes += l.plan.Steps[i].Bytes
	}
	large := slices.ContainsFunc(l.plan.Resources, func(r plan.Resource) bool { return r.Size.X*r.Size.Y > pacedPixels })
	return large || bytes > pacedBytes
}

// A partSizer chooses how many rows of groups each part of one step takes.
type partSizer struct {
	rows        int     // of the whole step
	share, most float64 // of those, for the next part and for any
	target      time.Duration
	safeShare   float64 // as in [pacing], from the parts so far
}

func newPartSizer(step *plan.Step, safeShare float64) partSizer {
	bytes := float64(step.Bytes)
	z := partSizer{rows: step.Groups.Y, target: partTime, safeShare: 1}
	z.share, z.most = firstPartBytes/bytes, mostPartBytes/bytes
	if !hasUsersLoops(step) {
		return z
	}
	// One invocation of such a shader may run long, and parts that aimed any lower would never fill a GPU.
	z.target = quickFrame
	z.most = min(z.most, cmp.Or(safeShare, mostUntimedShare))
	z.share = min(z.most, safeShare)
	return z
}

func (z *partSizer) next() int { return max(int(z.share*float64(z.rows)), 1) }

// note takes the time of a part of so many rows.
func (z *partSizer) note(rows int, took time.Duration) {
	share := float64(rows) / float64(z.rows)
	inTarget := share * z.target.Seconds() / took.Seconds()
	z.share = min(inTarget, mostGrowth*share, z.most)
	z.safeShare = min(z.safeShare, inTarget)
}

// dispatchPaced submits what c holds and all the steps, and returns a new recording.
func (s *slot) dispatchPaced(ctx context.Context, c *gpu.Commands) (_ *gpu.Commands, err error) {
	began, known := time.Now(), &s.loaded.pacing
	if known.safeShares == nil {
		known.safeShares = make([]float64, len(s.steps))
	}
	for i := range s.steps {
		sizer := newPartSizer(&s.loaded.plan.Steps[i], known.safeShares[i])
		c, err = s.dispatchParts(ctx, c, i, &sizer)
		if err != nil {
			return nil, err
		}
		known.safeShares[i] = sizer.safeShare
	}
	known.quick = time.Since(began) < quickFrame
	return c, nil
}

// dispatchParts is dispatchPaced for step i alone.
func (s *slot) dispatchParts(ctx context.Context, c *gpu.Commands, i int, sizer *partSizer) (_ *gpu.Commands, err error) {
	batch, all := s.batches[gpu.ComputeQueue], s.loaded.plan.Steps[i].Groups
	for top := 0; top < all.Y; {
		upTo := all
		if !spv.Of(s.loaded.pipelines[i].Module()).CountsGroups {
			upTo.Y = min(top+sizer.next(), all.Y)
		}
		start := time.Now()
		c.DispatchRows(s.steps[i], upTo, top)
		if upTo == all {
			s.mark(c)
		}
		if err := cmp.Or(batch.Submit(), batch.Wait(), ctx.Err()); err != nil {
			return nil, err
		}
		sizer.note(upTo.Y-top, time.Since(start))
		top = upTo.Y

		c, err = batch.Begin()
		if err != nil {
			return nil, err
		}
		c.Barrier(gpu.Compute, gpu.Compute)
	}
	return c, nil
}
