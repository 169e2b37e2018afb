package apply

import (
	"context"
	"fmt"
	"image"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/media"
)

// A Shard is part Index of Count, from 1. The zero value is the whole.
type Shard struct{ Index, Count int }

// span returns the shard's run of n items.
func (s Shard) span(n int) (first, end int) {
	if s.Count == 0 {
		return 0, n
	}
	return (s.Index - 1) * n / s.Count, s.Index * n / s.Count
}

// list finds a sequence's frames. A gap is no end, but may be a mistake.
func (r *runner) list(path string) (media.Pattern, []int, error) {
	pattern, _ := media.ParsePattern(path)
	numbers, err := pattern.Numbers()
	if err != nil {
		return pattern, nil, err
	} else if len(numbers) == 0 {
		return pattern, nil, fmt.Errorf("no file matches %s, as %s would", path, pattern.Path(1))
	}
	for i, n := range numbers {
		if n != numbers[0]+i {
			r.Report(fmt.Sprintf("warning: %s is missing; going on with the frames that exist", pattern.Path(numbers[0]+i)))
			break
		}
	}
	return pattern, numbers, nil
}

// pick returns which frames are to be written, and those that must be read: the
// same, each with the lead-in before it.
func (r *runner) pick(numbers []int, out kind) (written map[int]bool, read selection) {
	outputs, _ := media.ParsePattern(r.Out)
	written, read = map[int]bool{}, selection{numbers: numbers}
	next := 0
	first, end := r.Shard.span(len(numbers))
	for i := first; i < end; i++ {
		if r.SkipExisting && out == sequence && media.Exists(outputs.Path(numbers[i])) {
			continue
		}
		written[i] = true
		for next = max(next, i-r.LeadIn); next <= i; next++ {
			read.picked = append(read.picked, next)
		}
	}
	return written, read
}

// runSequence runs stills in order. Each may have a layout of its own.
func (r *runner) runSequence(ctx context.Context, out kind) error {
	pattern, numbers, err := r.list(r.In)
	if err != nil {
		return err
	}
	written, read := r.pick(numbers, out)
	if len(written) == 0 {
		return nil
	}
	source, err := r.stills.OpenSequence(ctx, pattern, read.of(numbers), false)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := r.openFurther(ctx, true, &read); err != nil {
		return err
	}
	if _, err := r.layouts(source.First()); err != nil {
		return err
	}
	sink, err := r.sink(ctx, out, source.Info(), nil)
	if err != nil {
		return err
	}
	defer sink.Discard(ctx)

	r.Progress.Start(len(written))
	var size image.Point
	last := -1
	for _, i := range read.picked {
		var frame media.Still
		var stamp media.Stamp
		err := timed(&r.stats.Decode, func() (err error) {
			if frame, stamp, err = source.Next(ctx); err != nil {
				return err
			}
			return r.advanceFurther(ctx, last, i)
		})
		if err != nil {
			return err
		}
		if i != last+1 {
			r.program.Reset()
		}
		layout := sink.Layout()
		if last = i; out == sequence {
			layout = r.stillLayout(r.Out, frame.Layout)
		}
		r.setClock(i, stamp, source.Info())
		if frame.Frame, err = r.process(ctx, frame, layout); err != nil {
			return media.Named(pattern.Path(stamp.Number), err)
		}
		if out != sequence && r.stats.Frames > 0 && frame.Size != size {
			return fmt.Errorf("%s gives %dx%d after frames of %dx%d, but %s has one size: add scale=width=%[4]d:height=%[5]d",
				pattern.Path(stamp.Number), frame.Size.X, frame.Size.Y, size.X, size.Y, r.Out)
		}
		if size = frame.Size; !written[i] {
			continue
		}
		if err := timed(&r.stats.Encode, func() error { return sink.Write(ctx, frame.Frame, stamp) }); err != nil {
			return err
		}
		r.stats.Frames++
		r.Progress.Advance()
	}
	if last == len(numbers)-1 {
		if err := r.checkEnded(ctx, len(numbers)); err != nil {
			return err
		}
	}
	return timed(&r.stats.Encode, func() error { return sink.Commit(ctx) })
}

// advanceFurther brings the further inputs from the colour's frame last to its
// frame i. A sequence was opened at the picked frames; a stream is read through.
func (r *runner) advanceFurther(ctx context.Context, last, i int) error {
	for _, f := range r.further {
		if sequence, ok := f.source.(*media.Sequence); ok {
			frame, _, err := sequence.Next(ctx)
			if err != nil {
				return err
			}
			frame.DepthScale = f.layout.DepthScale
			f.frame = frame.Frame
			continue
		}
		for n := last + 1; n <= i && f.source != nil; n++ {
			if f.frame.Planes[0].Pix == nil {
				f.frame = compute.NewFrame(f.layout)
			}
			if err := f.read(ctx, f.frame, n, r.In); err != nil {
				return err
			}
		}
	}
	return nil
}
