package apply

import (
	"cmp"
	"context"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/inputs"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/media"
)

// pick returns the positions of the frames to write, and the frames to read: the same, each with its pre-roll.
func (r *runner) pick(numbers []int) (c cut, written []int, read selection, err error) {
	t, next, preRoll := r.evenTimeline(len(numbers), media.Ratio{}), 0, r.preRoll()
	t.numbers, read.numbers = numbers, numbers
	c, err = r.shardOf(t, r.Range.positions(t))
	for i := c.first; i < c.end; i++ {
		lacksIt := func(o *output) bool {
			return o.kind != kind.Sequence || o.retimes(media.Info{}) || !o.hasFrame(numbers[i])
		}
		if !slices.ContainsFunc(r.outputs, lacksIt) {
			continue
		}
		written = append(written, i)
		for next = max(next, t.preRoll(i, preRoll)); next <= i; next++ {
			read.picked = append(read.picked, next)
		}
	}
	return c, written, read, err
}

// runSequence runs stills in order. Each may have a layout of its own.
func (r *runner) runSequence(ctx context.Context, main *inputs.Input) error {
	pattern, numbers := main.Sequence.Pattern, main.Sequence.Numbers
	if err := r.readRate(pattern.Path(numbers[0])); err != nil {
		return err
	}
	c, written, read, err := r.pick(numbers)
	if len(written) == 0 {
		return err
	}
	read.skipped = read.picked[0]
	wanted := pickFrom(numbers, written)
	if err := r.confirmNumbers(ctx, wanted); err != nil {
		return err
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
	defer r.discard(ctx)
	err = r.openSinks(ctx, outputFrames{
		info: source.Info(), layouts: layouts, sequence: media.Listing{Pattern: pattern, Numbers: wanted},
		frames: len(wanted), first: written[0], firstNumber: wanted[0], jobFrames: len(wanted),
		ranged: true, jobStart: int64(c.first - c.before), shown: interval{from: int64(c.first), to: int64(c.end)},
	})
	if err != nil {
		return err
	}

	r.Progress.Start(len(written))
	s := sequenceRun{runner: r, source: source, pattern: pattern, last: read.skipped - 1, end: c.end + c.after}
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
	return r.commit(ctx)
}

// readRate takes the frame rate that an EXR sequence states, where the choice of frames depends on their times.
func (r *runner) readRate(first string) error {
	if r.inputRate.Known() || !media.IsEXRName(first) || r.Range.Unit != Milliseconds && r.preRoll().Seconds == 0 {
		return nil
	}
	quiet := r.Stills
	quiet.Warn = func(string) {}
	picture, err := quiet.Read(first)
	r.inputRate = picture.Rate
	return err
}

type sequenceRun struct {
	*runner
	source  *media.Sequence
	pattern media.Pattern

	last int // the frame before
	end  int // the first after the whole job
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
	s.last = i
	results, path := compute.Frames{}, s.pattern.Path(stamp.Number)
	for _, o := range s.outputs {
		results[o.port] = compute.Frame{Layout: o.sink.Layout()}
		if o.kind == kind.Sequence {
			results[o.port] = compute.Frame{Layout: o.stillLayout(o.Path, picture)}
		}
	}
	s.program.SetClock(s.clockAt(i, stamp, s.source.Info()))
	done, err := s.start(ctx, results, picture)
	if err != nil || !wanted {
		return func() error { return media.Named(path, <-done) }, media.Named(path, err)
	}
	s.checkForAlpha(picture.Frame)
	origins := make([]media.Origin, len(s.outputs))
	for at, o := range s.outputs {
		if err := o.checkSize(results[o.port].Size, func() string { return path }); err != nil {
			return nil, err
		}
		origins[at] = o.carryChannels(s.In, o.Path, picture.Origin, results[o.port].Layout)
	}
	return func() error {
		if err := <-done; err != nil {
			return media.Named(path, err)
		}
		stamp.Owned = true // start has made the frames
		shown := interval{from: int64(i), to: int64(i + 1), last: i+1 == s.end}
		for at, o := range s.outputs {
			stamp.Origin = &origins[at]
			if err := timed(&s.stats.Encode, func() error { return o.write(ctx, results[o.port], stamp, shown) }); err != nil {
				return err
			}
		}
		s.stats.Frames++
		s.Progress.Advance()
		return nil
	}, nil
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
