package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/planview"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/passes"
)

// A further input is a still that every frame gets, or a source that runs in step.
type further struct {
	name, path string
	source     media.Source
	frame      compute.Frame // the still, or room for a frame if no stream gives one
	layout     compute.Layout
}

// A selection is the frames of a sequence that are to be read.
type selection struct {
	numbers []int // all that exist
	picked  []int // indexes into them
	skipped int   // the frames before the first that is read; a stream has only this
}

func (s selection) of(numbers []int) []int {
	picked := make([]int, len(s.picked))
	for i, at := range s.picked {
		picked[i] = numbers[at]
	}
	return picked
}

// openFurther opens the further inputs. main is set if the colour is a sequence or a stream.
func (r *runner) openFurther(ctx context.Context, main *selection) error {
	for _, name := range slices.Sorted(maps.Keys(r.Inputs)) {
		stills, path := r.stills.Further(name, r.Inputs[name])
		f := &further{name: name, path: path}
		data := passes.IsData(name)
		var err error
		switch r.inputKind(f.path) {
		case folder:
			return Usagef("--input %s: %s is a folder: name a picture, a video or a sequence such as %[1]s_%%04d.png", name, f.path)
		case sequence:
			f.source, err = r.openInStep(ctx, stills, f.path, main, data)
			r.further = append(r.further, f)
		default:
			var picture media.Still
			f.source, picture, err = r.open(ctx, stills, f.path, data)
			f.frame, f.layout = picture.Frame, picture.Layout
			r.further = append(r.further, f)
			if f.source != nil && err == nil && main != nil {
				err = media.Skip(ctx, f.source, main.skipped)
			}
		}
		if err != nil {
			return err
		}
		if f.source != nil {
			f.layout = f.source.Info().Layout
		}
		if name == passes.DepthInput {
			f.layout.DepthScale = r.DepthScale
		}
		f.frame.Layout = f.layout
		if f.source != nil && main == nil {
			return Usagef("--input %s: %s has frames in order, but %s has not: name one picture", name, f.path, r.In)
		}
	}
	return nil
}

// openInStep opens a sequence at the frames that match the colour's. They are
// matched by position, so the two may be numbered from different starts.
func (r *runner) openInStep(ctx context.Context, stills media.Stills, path string, main *selection, data bool) (media.Source, error) {
	pattern, numbers, err := r.list(path)
	if err != nil {
		return nil, err
	}
	if main != nil && main.numbers == nil {
		if main.skipped >= len(numbers) {
			return nil, fmt.Errorf("%s ends after %d frames, before the range of %s starts", path, len(numbers), r.inName())
		}
		numbers = numbers[main.skipped:]
	} else if main != nil {
		if len(numbers) != len(main.numbers) {
			return nil, fmt.Errorf("%s has %d frames, but %s has %d", path, len(numbers), r.In, len(main.numbers))
		}
		for i, n := range numbers {
			if n-numbers[0] != main.numbers[i]-main.numbers[0] {
				return nil, fmt.Errorf("%s is out of step with %s from frame %d on", path, r.In, main.numbers[i])
			}
		}
		numbers = main.of(numbers)
	}
	opened, err := stills.OpenSequence(ctx, pattern, numbers, data)
	if err != nil {
		return nil, err
	}
	return opened, nil
}

func (r *runner) closeFurther() {
	for _, f := range r.further {
		if f.source != nil {
			f.source.Close()
		}
	}
}

// unwanted says which of a render's passes the chain does not read, or an --input replaces.
func (r *runner) unwanted() media.Passes {
	var read compute.Layouts
	o := compute.Options{NoOptimize: true, AnySize: true}
	if plan, err := planview.Suppose(r.Build, compute.Layout{Size: anySize}, o, passes.DepthInput, passes.MotionInput); err == nil {
		read = plan.Layouts(compute.Input)
	}
	skips := func(name string) bool { return read[name] == compute.Layout{} || r.Inputs[name] != "" }
	return media.Passes{Depth: skips(passes.DepthInput), Motion: skips(passes.MotionInput)}
}

// layouts returns those of all the inputs, and refuses one that nothing reads.
func (r *runner) layouts(picture media.Still) (compute.Layouts, error) {
	inputs := compute.Layouts{}
	for name, f := range r.frames(picture) {
		inputs[name] = f.Layout
	}
	if _, ok := inputs[passes.DepthInput]; r.DepthScale != 1 && !ok && r.stills.Skip.Depth {
		return nil, Usagef("--depth-scale needs an effect that reads depth, from --input depth=FILE or an EXR")
	}
	// Unoptimized, so that an effect that is turned down to nothing still counts.
	plan, err := compute.Compile(r.Build, inputs, compute.Options{NoOptimize: true, Linear: r.Options.Linear, AnySize: true})
	if err != nil {
		return nil, err
	}
	r.stills.ToneMapped = r.toneMaps(inputs)
	read := plan.Layouts(compute.Input)
	for _, f := range r.further {
		if _, ok := read[f.name]; !ok {
			return nil, Usagef("no effect in the chain reads --input %s: leave it out", f.name)
		}
	}
	return inputs, nil
}

// toneMaps reports whether the chain would make HDR into SDR.
func (r *runner) toneMaps(inputs compute.Layouts) bool {
	inputs = maps.Clone(inputs)
	inputs[compute.Color] = pixel.WithColor(inputs[compute.Color], compute.Layout{Transfer: compute.PQ})
	plan, err := compute.Compile(r.Build, inputs, compute.Options{AnySize: true})
	return err == nil && plan.Layouts(compute.Output)[compute.Color].Transfer != compute.PQ
}

// read fills dst with the input's next frame, when the colour has had count.
func (f *further) read(ctx context.Context, dst *compute.Frame, count int, colorPath string) error {
	_, err := f.source.Read(ctx, dst)
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%s ends after %d frames, before %s does", f.path, count, colorPath)
	}
	return err
}

// checkEnded makes sure that no input is longer than the colour, which had count frames.
func (r *runner) checkEnded(ctx context.Context, count int) error {
	for _, f := range r.further {
		if f.source == nil {
			continue
		}
		if _, err := f.source.Read(ctx, new(compute.NewFrame(f.layout))); err == nil {
			return fmt.Errorf("%s has more frames than the %d of %s", f.path, count, r.inName())
		} else if !errors.Is(err, io.EOF) {
			return err
		}
	}
	return nil
}

// frames returns a colour frame with the further inputs' current ones.
func (r *runner) frames(picture media.Still) compute.Frames {
	picture.Layout = r.override(picture.Layout)
	frames := picture.Frames()
	if depth, own := frames[passes.DepthInput]; own {
		depth.DepthScale = r.DepthScale
		frames[passes.DepthInput] = depth
	}
	for _, f := range r.further {
		frames[f.name] = f.frame
	}
	return frames
}
