package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/files/overwrite"
	"github.com/vkfx/vkfx/passes"
)

// Sources lists what the job reads, and nothing that it writes.
func (j Job) Sources() overwrite.Files {
	files := (&runner{Job: j}).touched(unknown, unknown, false)
	return overwrite.Files{Read: files.Read, Stdin: files.Stdin}
}

// FirstFrames reads the first frame of each input. In may be empty, and Out is not used.
func (j Job) FirstFrames(ctx context.Context, dev *device.Device) (compute.Frames, error) {
	r := &runner{Job: j, device: dev, stills: media.Stills{MaxSide: dev.Info().Limits.ImageSide, Layer: j.Layer, KeepAlpha: j.Alpha != nil, Warn: j.Report}}
	r.stills.Skip = r.unwanted()
	frames := compute.Frames{}
	if r.In != "" {
		picture, err := r.first(ctx, r.stills, r.In, false)
		if err != nil {
			return nil, err
		}
		frames = r.frames(picture)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Inputs)) {
		stills, path := r.stills.Further(name, r.Inputs[name])
		picture, err := r.first(ctx, stills, path, passes.IsData(name))
		if err != nil {
			return nil, err
		}
		if name == passes.DepthInput {
			picture.DepthScale = r.DepthScale
		}
		frames[name] = picture.Frame
	}
	return frames, nil
}

func (r *runner) first(ctx context.Context, stills media.Stills, path string, data bool) (media.Still, error) {
	switch r.inputKind(path) {
	case folder:
		return media.Still{}, Usagef("%s is a folder: name a picture, a video or a sequence", path)
	case sequence:
		pattern, numbers, err := r.list(path)
		if err != nil {
			return media.Still{}, err
		}
		path = pattern.Path(numbers[0])
	default:
	}
	source, picture, err := r.open(ctx, stills, path, data)
	if err != nil || source == nil {
		return picture, err
	}
	defer source.Close()
	picture.Frame = compute.NewFrame(source.Info().Layout)
	if _, err = source.Read(ctx, &picture.Frame); errors.Is(err, io.EOF) {
		err = fmt.Errorf("%s has no frames", path)
	}
	return picture, err
}
