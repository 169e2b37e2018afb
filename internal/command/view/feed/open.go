package feed

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/files/ffmpeg"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/passes"
)

// Options say what to show.
type Options struct {
	Path        string            // empty for the built-in scene
	Inputs      map[string]string // the paths of further stills or sequences, by name
	Alpha       *compute.Alpha    // nil keeps the file's own
	DepthScale  float32
	Color       media.ColorOverride
	DecoderArgs []string             // ffmpeg's
	Warn        func(message string) // it may be called from any goroutine
}

// Open reads the first picture. dev turns video into RGB, so it cannot be an
// imported one, and must outlive the feed.
func Open(ctx context.Context, dev *device.Device, o Options) (*Feed, error) {
	f := &Feed{Moves: true, Layouts: compute.Layouts{}}
	stills := media.Stills{MaxSide: dev.Info().Limits.ImageSide, Warn: o.Warn}
	further, err := o.openFurther(stills)
	if err != nil {
		return nil, err
	}
	m, err := o.open(dev, stills, f)
	if err != nil {
		return nil, err
	}
	ctx, f.stop = context.WithCancel(ctx)
	m = adjusted{m, o, further}
	if f.First, err = m.next(ctx); err != nil {
		f.stop()
		m.close()
		return nil, err
	}
	for name, frame := range f.First.Frames {
		f.Layouts[name] = frame.Layout
	}
	f.start(ctx, m)
	return f, nil
}

func (o Options) open(dev *device.Device, stills media.Stills, f *Feed) (maker, error) {
	if o.Path == "" {
		return &scene{}, nil
	}
	if files, is, err := listed(o.Path); is {
		return &sequence{stills: stills, files: files}, err
	}
	if info, err := os.Stat(o.Path); err != nil {
		return nil, media.Named(o.Path, err)
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is no file: name one picture or video, or a sequence as in shot.%%04d.png", o.Path)
	}
	if !ffmpeg.IsVideoName(o.Path) && !isY4M(o.Path) {
		picture, err := stills.Read(o.Path, false)
		if media.IsStillName(o.Path) || !errors.Is(err, media.ErrNoStill) {
			f.Moves = false
			return &still{picture: picture}, err
		}
	}
	return newVideo(dev, o)
}

func isY4M(path string) bool { return strings.EqualFold(filepath.Ext(path), ".y4m") }

// adjust applies the options that say what samples mean.
func (o Options) adjust(frames compute.Frames) {
	if f, ok := frames[compute.Color]; ok {
		f.Layout = o.Color.Apply(f.Layout)
		frames[compute.Color] = f
	}
	if f, ok := frames[compute.Color]; ok && o.Alpha != nil && (f.Alpha != compute.Opaque || *o.Alpha == compute.DataAlpha) {
		f.Alpha = *o.Alpha
		frames[compute.Color] = f
	}
	if f, ok := frames[passes.DepthInput]; ok {
		f.DepthScale = o.DepthScale
		frames[passes.DepthInput] = f
	}
}

// adjusted makes pictures as the options say, with the further inputs in place of their own.
type adjusted struct {
	maker
	options Options
	further []*further
}

func (a adjusted) next(ctx context.Context) (Picture, error) {
	p, err := a.maker.next(ctx)
	p.Frames = maps.Clone(p.Frames)
	for i := 0; i < len(a.further) && err == nil; i++ {
		err = a.further[i].addTo(&p)
	}
	a.options.adjust(p.Frames)
	return p, err
}

// stillRate is the frames a second of a still's clock.
const stillRate = 60

type still struct {
	picture media.Still
	made    int
	given   bool
}

func (s *still) next(context.Context) (Picture, error) {
	p := pictureAt(s.made, stillRate)
	s.made++
	if !s.given {
		p.Frames, s.given = s.picture.Frames(), true
	}
	return p, nil
}

func (s *still) seek(frame int) { s.made = frame }

func (*still) close() {}

func pictureAt(frame int, rate float64) Picture {
	seconds := float64(frame) / rate
	return Picture{Clock: compute.Clock{Frame: frame, Seconds: seconds, Rate: rate}, At: frame, due: duration(seconds)}
}
