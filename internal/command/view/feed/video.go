package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/convert"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/passes"
)

// A video loops over a file. A host's images are never YUV, so it has a program of
// its own that makes each frame RGB, with the arithmetic of vkfx apply.
type video struct {
	options Options
	device  *device.Device
	toRGB   *compute.Program

	source media.Source
	stored compute.Frame
	// rgb has room for the queue, the picture being made, the one that is next and
	// the one on show.
	rgb  [ahead + 3]compute.Frame
	made int

	sought bool    // whether the next frame is not the source's next
	count  int     // of the frames, once the end has been seen
	read   int     // frames in this loop
	offset float64 // the seconds from the file's times to the feed's, in this loop
	ends   float64 // the seconds up to the end of the last frame read
}

func newVideo(dev *device.Device, o Options) (*video, error) {
	toRGB, err := compute.Load(dev, passes.Chain{}.Build, compute.Options{})
	return &video{options: o, device: dev, toRGB: toRGB}, err
}

func openSource(ctx context.Context, dev *device.Device, o Options) (media.Source, error) {
	if !isY4M(o.Path) {
		source, err := ffmpeg.Open(ctx, o.Path, ffmpeg.SourceOptions{NewConverter: convert.On(dev), Args: o.DecoderArgs, Warn: o.Warn})
		if err != nil {
			return nil, err
		}
		return source, nil
	}
	in, err := media.OpenInput(ctx, o.Path, nil)
	if err != nil {
		return nil, err
	}
	source, err := media.NewY4MSource(in)
	if err != nil {
		in.Close()
	}
	return source, err
}

func (v *video) rewind(ctx context.Context) error {
	source, err := openSource(ctx, v.device, v.options)
	if err != nil {
		return err
	}
	info := source.Info()
	if v.source == nil {
		v.stored = compute.NewFrame(v.options.Color.Apply(info.Shaped()))
	} else if v.source.Close(); info.Layout != v.source.Info().Layout {
		err = fmt.Errorf("%s has changed its size or format", v.options.Path)
	}
	v.source, v.read = source, 0
	v.options.Warn = func(string) {} // later loops would repeat the first's warnings
	return err
}

func (v *video) readFrame(ctx context.Context) (media.Stamp, error) {
	sought, from := v.sought, v.read
	v.sought = false
	if sought {
		if err := v.rewind(ctx); err != nil {
			return media.Stamp{}, err
		} else if err := media.Skip(ctx, v.source, from); err != nil {
			return media.Stamp{}, err
		}
		v.read = from
	}
	if v.source != nil {
		if stamp, err := v.source.Read(ctx, &v.stored); !errors.Is(err, io.EOF) {
			return stamp, err
		}
		if !sought {
			v.count = v.read
		}
	}
	if err := v.rewind(ctx); err != nil {
		return media.Stamp{}, err
	}
	stamp, err := v.source.Read(ctx, &v.stored)
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("%s has no frames", v.options.Path)
	}
	return stamp, err
}

func (v *video) next(ctx context.Context) (Picture, error) {
	stamp, err := v.readFrame(ctx)
	if err != nil {
		return Picture{}, err
	}
	info, rate := v.source.Info(), 25.0
	if info.Rate.Known() {
		rate = info.Rate.Value()
	}
	p := pictureAt(v.read, rate)
	p.Count = cmp.Or(v.count, info.Frames)
	if info.Tick.Known() {
		p.Clock.Seconds = float64(stamp.Time-info.Start) * info.Tick.Value()
	}
	if p.Cut = v.read == 0; p.Cut {
		v.offset = v.ends - p.Clock.Seconds
	}
	p.due, v.ends = duration(v.offset+p.Clock.Seconds), v.offset+p.Clock.Seconds+1/rate

	rgb := &v.rgb[v.made%len(v.rgb)]
	if rgb.Planes[0].Pix == nil {
		*rgb = compute.NewFrame(rgbLayout(v.stored.Layout))
	}
	v.read, v.made, p.Frames = v.read+1, v.made+1, compute.Frames{compute.Color: *rgb}
	unfitted := *rgb // an output's peak would be a display's
	unfitted.Nits = compute.Nits{}
	return p, v.toRGB.Run(ctx, compute.Frames{compute.Color: unfitted}, compute.Frames{compute.Color: v.stored})
}

func rgbLayout(stored compute.Layout) compute.Layout {
	l := media.StillLayout(stored)
	l.PixelAspect = stored.PixelAspect
	l = pixel.WithColor(l, stored)
	if stored.Format >= compute.Gray || stored.Format == compute.RGB8 {
		l.Alpha = compute.Opaque
	}
	return l
}

func (v *video) seek(frame int) { v.sought, v.read = true, frame }

func (v *video) close() {
	if v.source != nil {
		v.source.Close()
	}
	v.toRGB.Close()
}
