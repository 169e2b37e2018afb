package playback

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/convert"
	"github.com/vkfx/vkfx/internal/command/inputs"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/pixel"
)

// A video loops over a file. A host's images are never YUV, so it has a program of
// its own that makes each frame RGB, with the arithmetic of vkfx apply.
type video struct {
	opener *inputs.Opener
	toRGB  media.Converter

	source media.Source
	stored compute.Frame
	// rgb is a ring with room for the queue, the picture being decoded, the next one and the one that is shown.
	rgb  [ahead + 3]compute.Frame
	made int

	afterSeek bool    // whether the next frame is not the source's next
	count     int     // of the frames, once the end has been seen
	read      int     // frames in this loop
	offset    float64 // the seconds from the file's timestamps to the player's, in this loop
	ends      float64 // the seconds up to the end of the last frame read
}

func newVideo(opener *inputs.Opener, source media.Source) *video {
	opener.Report = func(string) {} // later loops would repeat the first's warnings
	stored := compute.NewFrame(opener.Color.Apply(source.Info().LayoutWithAspect()))
	return &video{opener: opener, toRGB: convert.On(opener.Device)(), source: source, stored: stored}
}

func (v *video) rewind(ctx context.Context) error {
	in, err := v.opener.Open(ctx, compute.Color)
	if err != nil {
		return err
	} else if in.Stream == nil || in.Stream.Info().Layout != v.source.Info().Layout {
		in.Close()
		return fmt.Errorf("%s has changed its size or format", in.Path)
	}
	v.source.Close()
	v.source, v.read = in.Stream, 0
	return nil
}

func (v *video) readFrame(ctx context.Context) (media.Stamp, error) {
	afterSeek, from := v.afterSeek, v.read
	v.afterSeek = false
	if afterSeek {
		if err := v.rewind(ctx); err != nil {
			return media.Stamp{}, err
		} else if err := media.Skip(ctx, v.source, from); err != nil {
			return media.Stamp{}, err
		}
		v.read = from
	}
	if stamp, err := v.source.Read(ctx, &v.stored); !errors.Is(err, io.EOF) {
		return stamp, err
	}
	if !afterSeek {
		v.count = v.read
	}
	if err := v.rewind(ctx); err != nil {
		return media.Stamp{}, err
	}
	stamp, err := v.source.Read(ctx, &v.stored)
	if errors.Is(err, io.EOF) {
		err = fmt.Errorf("%s has no frames", v.opener.In)
	}
	return stamp, err
}

func (v *video) next(ctx context.Context) (Picture, error) {
	stamp, err := v.readFrame(ctx)
	if err != nil {
		return Picture{}, err
	}
	info := v.source.Info()
	rate := cmp.Or(info.Rate, media.DefaultRate).Value()
	p := pictureAt(v.read, rate)
	p.Count = cmp.Or(v.count, info.Frames)
	if info.TimeBase.Known() {
		p.Clock.Seconds = float64(stamp.Time-info.Start) * info.TimeBase.Value()
	}
	p.Cut = v.read == 0
	if p.Cut {
		v.offset = v.ends - p.Clock.Seconds
	}
	p.due, v.ends = duration(v.offset+p.Clock.Seconds), v.offset+p.Clock.Seconds+1/rate

	rgb := &v.rgb[v.made%len(v.rgb)]
	if rgb.Planes[0].Pix == nil {
		*rgb = compute.NewFrame(rgbLayout(v.stored.Layout))
	}
	v.read, v.made, p.Frames = v.read+1, v.made+1, compute.Frames{compute.Color: *rgb}
	dst := *rgb
	dst.Nits = compute.Nits{} // an output's peak would be taken for a display's, and the picture tone-mapped to it
	return p, v.toRGB.Convert(ctx, dst, v.stored)
}

func rgbLayout(stored compute.Layout) compute.Layout {
	l := media.StillLayout(stored)
	l.PixelAspect = stored.PixelAspect
	l = pixel.WithColor(l, stored)
	if !pixel.Describe(stored.Format).HasAlpha() {
		l.Alpha = compute.Opaque
	}
	return l
}

func (v *video) seek(frame int) { v.afterSeek, v.read = true, frame }

func (v *video) close() {
	v.source.Close()
	v.toRGB.Close()
}
