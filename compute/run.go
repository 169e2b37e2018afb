package compute

import (
	"context"
	"fmt"
	"image"
	"time"

	"github.com/vkfx/vkfx/internal/exec"
	"github.com/vkfx/vkfx/internal/pixel"
)

// This file has the ways to run frames that lie in the CPU's memory.

// Process runs one image through a graph whose input and output are named
// [Color]. The result has the bit depth of src, and bounds that start at 0. Like every frame, it
// follows the one before: for pictures that do not, call it on [Program.Unrelated].
func (p *Program) Process(ctx context.Context, src image.Image) (image.Image, error) {
	in, err := pixel.FrameOf(src)
	if err != nil {
		return nil, err
	}
	dst := Frames{}
	if err := p.Run(ctx, dst, Frames{Color: in}); err != nil {
		return nil, err
	}
	out, ok := dst[Color]
	if !ok {
		return nil, fmt.Errorf("the graph has no output %q", Color)
	}
	pixel.LimitToAlpha(out)
	return out.Image()
}

// Run runs one frame and waits for it. A frame in dst chooses its output's
// format, and must have that output's size; one with a layout but no pixels is
// given both size and pixels. Outputs that dst lacks are added to it, laid out
// as [Program.Outputs] says. One that is labelled [Opaque] gets the label of the result.
//
// Where it can, the device reads and writes large frames where they lie, and the CPU copies
// nothing. A frame may be both an input and an output. After an error, dst may be partly written.
func (p *Program) Run(ctx context.Context, dst, src Frames) error {
	return p.runtime.Run(ctx, dst, src)
}

// A Started is a frame on its way through the device.
type Started exec.Started

// Start is [Program.Run] without the wait, for frames whose layouts may differ. Frames run
// in the order that they were started, and the copies of one overlap the dispatches of
// another. src is free once Start returns, and dst has its layouts, but its pixels come
// with [Started.Wait]. Each of up to 64 frames holds its own memory until then; three keep a
// device busy. One of over 64 MiB is finished at once.
func (p *Program) Start(ctx context.Context, dst, src Frames) (*Started, error) {
	started, err := p.runtime.Start(ctx, dst, src)
	return (*Started)(started), err
}

// Wait returns when the frame is in its dst. It may be called on any one goroutine, beside
// the program's other methods.
func (f *Started) Wait() error { return (*exec.Started)(f).Wait() }

// A Stream is a run of frames with fixed sizes and formats. Its functions are each called
// for frames 0, 1, 2 and so on, on goroutines of their own, so that filling, the
// device and draining overlap. The frames they get are the device's mapped
// memory, and are valid only during the call.
type Stream struct {
	Inputs Layouts

	// Outputs chooses the outputs' formats; the graph decides their sizes. One
	// that is left out is laid out as [Program.Outputs] says.
	Outputs Layouts

	// Fill writes frame n's inputs, or returns [io.EOF] if there is none. The frames
	// before any other error are still drained. Where one frame's samples mean something
	// else, it may change that frame's colour in the map, and its YUV but for the Bits.
	Fill func(ctx context.Context, n int, in Frames) error

	// Tune, if set, is called before frame n is recorded, on the builder's
	// goroutine. It may change parameters and call [Program.Update] or [Program.SetClock].
	Tune func(n int)

	// Drain reads frame n's outputs.
	Drain func(ctx context.Context, n int, out Frames) error

	// InFlight is how many frames are in hand at once, and so bounds the memory.
	// Zero means 4: one each to fill, run and drain, and one waiting. With a
	// [device.Info.TransferQueue], 6 also keep one uploading and one downloading.
	InFlight int
}

// StreamStats say how long each part of a stream was busy. The busiest was the limit.
type StreamStats struct {
	Frames                    int // drained
	Wall, Fill, Device, Drain time.Duration
}

// Stream runs frames until Fill ends, something fails or ctx is done. It returns
// once its functions have, so they should heed their context. Once warm, it
// allocates nothing.
func (p *Program) Stream(ctx context.Context, s Stream) (StreamStats, error) {
	stats, err := p.runtime.Stream(ctx, exec.Stream(s), nil)
	return StreamStats(stats), err
}
