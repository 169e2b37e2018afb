package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/surface"
)

// A flow takes a cut's frames from a source that has been brought to its start, through the device, to the sinks.
// They are read straight into the device's mapped memory and written straight from it, or else stay in surfaces.
type flow struct {
	*runner
	outputFrames
	source media.Source
	cut    cut

	slots []flowSlot    // one for each frame in flight
	frame compute.Frame // here, so that no frame allocates it

	// nextTimes has the time of each frame after the first, and is closed after the last. A retimed output needs to
	// know how long a frame is shown. It is nil if there is none.
	nextTimes chan int64
	firstTime int64
}

// A flowSlot is what travels with a frame.
type flowSlot struct {
	stamp    media.Stamp
	surfaces []surface.Surface // by output; nil for one that is written from memory
}

func (s *flowSlot) release() {
	for i, held := range s.surfaces {
		if held != nil {
			held.Release()
		}
		s.surfaces[i] = nil
	}
	if s.stamp.Surface != nil {
		s.stamp.Surface.Release()
	}
	s.stamp.Surface = nil
}

func (r *runner) newFlow(source media.Source, d outputFrames, c cut) *flow {
	inFlight := 4
	if r.Device.Info().TransferQueue {
		inFlight = 6
	}
	f := &flow{runner: r, outputFrames: d, source: source, cut: c, slots: make([]flowSlot, inFlight)}
	for i := range f.slots {
		f.slots[i].surfaces = make([]surface.Surface, len(r.outputs))
	}
	for _, o := range r.outputs {
		o.lost.timestamps = o.retimer == nil && c.part != nil && c.part.To != 0 // it ends on a held frame
		if o.retimer != nil {
			f.nextTimes = make(chan int64, inFlight)
		}
	}
	return f
}

func (f *flow) slot(n int) *flowSlot { return &f.slots[n%len(f.slots)] }

func (f *flow) run(ctx context.Context) error {
	outputs := compute.Layouts{}
	for _, o := range f.outputs {
		outputs[o.port] = o.sink.Layout()
	}
	stats, err := exec.Of(f.program).Stream(ctx, exec.Stream{
		Inputs: f.layouts, Outputs: outputs, Fill: f.fill, Drain: f.drain, InFlight: len(f.slots),
		Tune: func(n int) { f.program.SetClock(f.clockAt(f.cut.start+n, f.slot(n).stamp, f.info)) },
	}, f.surfaceOf)
	for i := range f.slots {
		f.slots[i].release()
	}
	s := &f.stats
	s.Frames, s.Decode, s.Device, s.Encode = stats.Frames-(f.cut.first-f.cut.start), stats.Fill, stats.Device, stats.Drain
	f.streamed = true
	switch {
	case err != nil:
		return err
	case s.Frames < 1 && f.Range.Unit != Everything:
		return f.emptyRange()
	case stats.Frames == 0:
		return fmt.Errorf("%s has no frames", f.InName())
	}
	return nil
}

func (f *flow) fill(ctx context.Context, n int, in compute.Frames) error {
	err := f.read(ctx, n, in)
	switch {
	case f.nextTimes == nil:
	case err != nil:
		close(f.nextTimes)
	case n > 0:
		f.nextTimes <- f.timeOf(n) // it has room for every slot
	}
	return err
}

func (f *flow) read(ctx context.Context, n int, in compute.Frames) (err error) {
	position := f.cut.start + n
	if position == f.cut.end {
		return io.EOF
	}
	f.frame = in[compute.Color]
	if f.slot(n).stamp, err = f.source.Read(ctx, &f.frame); errors.Is(err, io.EOF) {
		return cmp.Or(f.checkEnded(ctx, position), err)
	}
	in[compute.Color] = f.frame
	for _, a := range f.aux {
		switch {
		case err != nil:
		case a.Stream != nil:
			f.frame = in[a.Name]
			err = a.read(ctx, &f.frame, position, f.InName())
			in[a.Name] = f.frame
		case n < len(f.slots): // after that, each slot has it
			err = in[a.Name].CopyFrom(a.frame)
		}
	}
	return err
}

// surfaceOf implements [exec.Surfaces].
func (f *flow) surfaceOf(n int, role compute.Role, name string, size image.Point) (found surface.Surface, err error) {
	if role == compute.Input {
		if name == compute.Color {
			found = f.slot(n).stamp.Surface
		}
		if found == nil {
			f.stats.Uploads++
		}
		return found, nil
	}
	at := slices.IndexFunc(f.outputs, func(o *output) bool { return o.port == name })
	if video, ok := f.outputs[at].sink.(ffmpeg.Sink); ok {
		found, err = video.NewSurface(size)
	}
	if found == nil {
		f.stats.Downloads++
	}
	f.slot(n).surfaces[at] = found
	return found, err
}

// timeOf returns that of a frame in flight, in the ticks of [tickOf].
func (f *flow) timeOf(n int) int64 {
	if f.info.TimeBase.Known() {
		return f.slot(n).stamp.Time
	}
	return int64(f.cut.start + n)
}

// shownFor waits for the next frame, and returns when frame n is shown.
func (f *flow) shownFor(ctx context.Context, n int) (interval, error) {
	shown := interval{from: f.timeOf(n)}
	var more bool
	select {
	case shown.to, more = <-f.nextTimes:
	case <-ctx.Done():
		return shown, ctx.Err()
	}
	if !more {
		rate := f.rate(f.info)
		usual := int64(math.Round(1 / rate.Value() / tickOf(f.info, rate).Value()))
		shown.to, shown.last = shown.from+cmp.Or(f.slot(n).stamp.Length, usual), f.cut.after == 0
	}
	if f.ranged && f.cut.start+n == f.cut.first {
		shown.from = max(shown.from, f.shown.from)
	}
	if f.cut.start+n == f.cut.end-1 {
		shown.to = f.shown.to
	}
	return shown, nil
}

func (f *flow) drain(ctx context.Context, n int, out compute.Frames) (err error) {
	slot, written := f.slot(n), f.cut.start+n-f.cut.first
	defer slot.release()
	var shown interval
	if f.nextTimes != nil {
		shown, err = f.shownFor(ctx, n)
	}
	if err != nil || written < 0 {
		return err
	}
	if written == 0 {
		f.firstTime = slot.stamp.Time
	}
	defer f.Progress.Advance()
	offRate := isOffRate(f.info, written, slot.stamp.Time-f.firstTime)
	for i, o := range f.outputs {
		result, stamp := out[o.port], slot.stamp
		if err := o.checkSize(result.Size, func() string { return fmt.Sprintf("frame %d", f.cut.start+n+1) }); err != nil {
			return err
		}
		o.lost.timestamps = o.lost.timestamps || offRate && o.retimer == nil
		stamp.Surface = slot.surfaces[i]
		if err := o.write(ctx, result, stamp, shown); err != nil {
			return err
		}
	}
	return nil
}
