package apply

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/inputs"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/media"
)

// pick returns the positions of the frames to write, and the frames to read: the same, each with its pre-roll.
func (r *runner) pick(numbers []int) (written []int, read selection, err error) {
	t, next := r.evenTimeline(len(numbers), media.Ratio{}), 0
	t.numbers, read.numbers = numbers, numbers
	c, err := r.shardOf(t, r.Range.positions(t))
	for i := c.first; i < c.end; i++ {
		if r.SkipExisting && r.out == kind.Sequence && media.LooksFinished(r.outFrames.Path(numbers[i])) {
			continue
		}
		written = append(written, i)
		for next = max(next, t.preRoll(i, r.PreRoll)); next <= i; next++ {
			read.picked = append(read.picked, next)
		}
	}
	return written, read, err
}

// runSequence runs stills in order. Each may have a layout of its own.
func (r *runner) runSequence(ctx context.Context, main *inputs.Input) error {
	pattern, numbers := main.Sequence.Pattern, main.Sequence.Numbers
	if err := r.readRate(pattern.Path(numbers[0])); err != nil {
		return err
	}
	written, read, err := r.pick(numbers)
	if len(written) == 0 {
		return err
	}
	read.skipped = read.picked[0]
	wanted := pickFrom(numbers, written)
	if r.out == kind.Sequence {
		if err := r.confirm(ctx, r.outFrames.Paths(wanted)...); err != nil {
			return err
		}
	}
	source, err := main.ReadAhead(ctx, pickFrom(numbers, read.picked))
	if err != nil {
		return err
	}
	defer source.Close()
	if err := r.openAux(ctx, &read); err != nil {
		return err
	}
	layouts, err := r.inputLayouts(source.First())
	if err != nil {
		return err
	}
	// Only a stream's sink looks at the whole job, and a sequence is never sharded into one.
	sink, err := r.sink(ctx, outputFrames{
		info: source.Info(), layouts: layouts, sequence: media.Listing{Pattern: pattern, Numbers: wanted},
		frames: len(wanted), first: written[0], firstNumber: wanted[0], jobFrames: len(wanted),
	})
	if err != nil {
		return err
	}
	defer sink.Discard(ctx)

	r.Progress.Start(len(written))
	s := sequenceRun{runner: r, source: source, sink: sink, pattern: pattern, last: read.skipped - 1}
	// Each frame is written while the next is on the device, and also if that one fails.
	write := func() error { return nil }
	for _, i := range read.picked {
		_, isWritten := slices.BinarySearch(written, i)
		next, err := s.begin(ctx, i, isWritten)
		if err := cmp.Or(write(), err); err != nil {
			return err
		}
		write = next
	}
	if err := write(); err != nil {
		return err
	}
	if s.last == len(numbers)-1 {
		if err := r.checkEnded(ctx, len(numbers)); err != nil {
			return err
		}
	}
	return r.commit(ctx, sink)
}

// readRate takes the frame rate that an EXR sequence states, where the choice of frames depends on their times.
func (r *runner) readRate(first string) error {
	if r.Rate.Known() || !media.IsEXRName(first) || r.Range.Unit != Milliseconds && r.PreRoll.Seconds == 0 {
		return nil
	}
	quiet := r.Stills
	quiet.Warn = func(string) {}
	picture, err := quiet.Read(first)
	r.Rate = picture.Rate
	return err
}

type sequenceRun struct {
	*runner
	source  *media.Sequence
	sink    media.Sink
	pattern media.Pattern

	last int         // the frame before
	size image.Point // of the frames written
}

// begin reads frame i and starts it on the device. finish waits for it, and writes it if it is wanted.
func (s *sequenceRun) begin(ctx context.Context, i int, wanted bool) (finish func() error, err error) {
	var picture media.Still
	var stamp media.Stamp
	err = timed(&s.stats.Decode, func() (err error) {
		if picture, stamp, err = s.source.Next(ctx); err != nil {
			return err
		}
		return s.advanceAux(ctx, s.last, i)
	})
	if err != nil {
		return nil, err
	}
	if i != s.last+1 {
		s.program.Reset()
	}
	layout, path := s.sink.Layout(), s.pattern.Path(stamp.Number)
	s.last = i
	if s.out == kind.Sequence {
		layout = s.stillLayout(s.Out, picture)
	}
	s.program.SetClock(s.clockAt(i, stamp, s.source.Info()))
	frame, done, err := s.start(ctx, picture, layout)
	if err != nil {
		return nil, media.Named(path, err)
	}
	if s.out != kind.Sequence && s.size != (image.Point{}) && frame.Size != s.size {
		return nil, s.sizeChanged(path, frame.Size, s.size)
	}
	stamp.Owned = true // start has made the frame
	if wanted {
		s.size = frame.Size
		s.checkStillForAlpha(picture)
		stamp.Origin = new(s.carryChannels(s.In, picture.Origin, frame.Layout))
	}
	return func() error {
		if err := <-done; err != nil {
			return media.Named(path, err)
		} else if !wanted {
			return nil
		}
		if err := timed(&s.stats.Encode, func() error { return s.sink.Write(ctx, frame, stamp) }); err != nil {
			return err
		}
		s.stats.Frames++
		s.Progress.Advance()
		return nil
	}, nil
}

func (r *runner) sizeChanged(frame string, size, before image.Point) error {
	return fmt.Errorf("%s gives %dx%d after frames of %dx%d, but %s has one size: add scale=width=%[4]d:height=%[5]d",
		frame, size.X, size.Y, before.X, before.Y, r.Out)
}

// advanceAux moves the auxiliary inputs on from position last to i. A sequence was opened at the picked frames only,
// but a stream must be read through.
func (r *runner) advanceAux(ctx context.Context, last, i int) error {
	for _, f := range r.aux {
		if sequence, ok := f.Stream.(*media.Sequence); ok {
			frame, _, err := sequence.Next(ctx)
			if err != nil {
				return err
			}
			f.frame = frame.Frame
			continue
		}
		for n := last + 1; n <= i && f.Stream != nil; n++ {
			if f.frame.Planes[0].Pix == nil {
				f.frame = compute.NewFrame(f.frame.Layout)
			}
			if err := f.read(ctx, &f.frame, n, r.In); err != nil {
				return err
			}
		}
	}
	return nil
}
