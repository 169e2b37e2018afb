package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/inputs"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// An auxInput is a still that every frame gets, or a stream that runs in step with the main input.
type auxInput struct {
	*inputs.Input
	frame compute.Frame // the current one; a stream's has no pixels until they are needed
}

// A selection is the frames of a sequence that are to be read.
type selection struct {
	numbers []int // all that exist
	picked  []int // indexes into them
	skipped int   // the frames before the first that is read; a stream has only this
}

func pickFrom(numbers, positions []int) (picked []int) {
	for _, at := range positions {
		picked = append(picked, numbers[at])
	}
	return picked
}

// openAux opens the auxiliary inputs. main is set if the main input is a sequence or a stream.
func (r *runner) openAux(ctx context.Context, main *selection) error {
	for _, name := range r.AuxNames() {
		in, err := r.Open(ctx, name)
		if err != nil {
			return err
		}
		a := &auxInput{in, in.Still.Frame}
		r.aux = append(r.aux, a)
		switch {
		case in.Stream == nil && !in.IsSequence():
			continue
		case main == nil:
			return usage.Errorf("--input %s: %s has several frames, but %s does not: name one picture", name, in.Path, r.In)
		case in.IsSequence():
			err = r.streamInStep(ctx, in, *main)
		default:
			err = media.Skip(ctx, in.Stream, main.skipped)
		}
		if err != nil {
			return err
		}
		a.frame.Layout = in.Stream.Info().Layout
	}
	return nil
}

// streamInStep gives a sequence a stream of the frames that match the main input's. They are matched by position,
// so the two may be numbered from different starts.
func (r *runner) streamInStep(ctx context.Context, in *inputs.Input, main selection) error {
	numbers := in.Sequence.Numbers
	switch {
	case main.numbers == nil && main.skipped >= len(numbers):
		return fmt.Errorf("%s ends after %d frames, before the range of %s starts", in.Path, len(numbers), r.InName())
	case main.numbers == nil:
		numbers = numbers[main.skipped:]
	case len(numbers) != len(main.numbers):
		return fmt.Errorf("%s has %d frames, but %s has %d", in.Path, len(numbers), r.In, len(main.numbers))
	default:
		for i, n := range numbers {
			if n-numbers[0] != main.numbers[i]-main.numbers[0] {
				return fmt.Errorf("%s is out of step with %s from frame %d on", in.Path, r.In, main.numbers[i])
			}
		}
		numbers = pickFrom(numbers, main.picked)
	}
	frames, err := in.ReadAhead(ctx, numbers)
	if err == nil {
		in.Stream = frames
	}
	return err
}

// inputLayouts returns those of all the inputs, and refuses one that nothing reads.
func (r *runner) inputLayouts(picture media.Still) (compute.Layouts, error) {
	layouts := compute.Layouts{}
	for name, f := range r.frames(picture) {
		layouts[name] = f.Layout
	}
	for name, factor := range r.Scales {
		_, given := layouts[name]
		if _, read := r.ChainReads[name]; factor != 1 && !given && !read {
			return nil, usage.Errorf("--%s-scale needs an effect that reads %[1]s, from --input %[1]s=FILE or an EXR", name)
		}
	}
	// Unoptimized, so that an effect that is turned down to nothing still counts.
	plan, err := compute.Compile(r.build, layouts, compute.Options{NoOptimize: true, Linear: r.Options.Linear, AnySize: true})
	if err != nil {
		return nil, err
	}
	for _, o := range r.outputs {
		o.stills.ToneMapped = o.toneMaps(layouts)
	}
	read := plan.Layouts(compute.Input)
	for _, f := range r.aux {
		if _, ok := read[f.Name]; !ok {
			return nil, usage.Errorf("no effect in the chain reads --input %s: leave it out", f.Name)
		}
	}
	return layouts, nil
}

// toneMaps reports whether the chain would make HDR into SDR.
func (o *output) toneMaps(layouts compute.Layouts) bool {
	layouts = maps.Clone(layouts)
	layouts[compute.Color] = pixel.WithColor(layouts[compute.Color], compute.Layout{Transfer: compute.PQ})
	plan, err := compute.Compile(o.chain.Build, layouts, compute.Options{AnySize: true})
	return err == nil && plan.Layouts(compute.Output)[compute.Color].Transfer != compute.PQ
}

// read fills dst with the input's next frame, after count frames of the main input.
func (f *auxInput) read(ctx context.Context, dst *compute.Frame, count int, mainName string) error {
	_, err := f.Stream.Read(ctx, dst)
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%s ends after %d frames, before %s does", f.Path, count, mainName)
	}
	return err
}

// checkEnded makes sure that no input is longer than the main one, which had count frames.
func (r *runner) checkEnded(ctx context.Context, count int) error {
	for _, f := range r.aux {
		if f.Stream == nil {
			continue
		}
		if _, err := f.Stream.Read(ctx, new(compute.NewFrame(f.frame.Layout))); err == nil {
			return fmt.Errorf("%s has more frames than the %d of %s", f.Path, count, r.InName())
		} else if !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

// frames returns the main input's frame with the current frame of each auxiliary input.
func (r *runner) frames(picture media.Still) compute.Frames {
	frames := picture.Frames()
	for _, a := range r.aux {
		frames[a.Name] = a.frame
	}
	return r.Adjust(frames)
}
