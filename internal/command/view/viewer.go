// Package view is vkfx-view without its window: what is shown, what the keys do,
// and when a frame is drawn.
package view

import (
	"context"
	"fmt"
	"image"
	"io"
	"maps"
	"math"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/view/feed"
	"github.com/vkfx/vkfx/internal/command/view/host"
	"github.com/vkfx/vkfx/internal/command/view/overlay"
	"github.com/vkfx/vkfx/internal/command/view/screen"
)

// A Window is a host's, with events.
type Window interface {
	host.Window
	// Scale is the pixels to a point.
	Scale() float64
	// Wait passes events to v, and waits up to limit if there are none.
	Wait(v *Viewer, limit time.Duration)
}

// Config is what a viewer shows.
type Config struct {
	Session *Session
	Feed    *feed.Feed
	// Frames, if above 0, is how many to show before stopping. None of the feed's
	// pictures is then skipped, so the last frame is always the same.
	Frames int
	// Screenshot is given the last of those frames, unless it is nil.
	Screenshot func(*image.NRGBA) error
	Stdout     io.Writer
}

const (
	// idle is how often a viewer with nothing to draw looks for saved files.
	idle = 50 * time.Millisecond
	// retry is how soon a frame that the window did not take is drawn again.
	retry = 20 * time.Millisecond
	// timedRuns is how often a changed chain runs on a picture that stands still. A
	// run's times arrive when its slot comes round again, and the first run's may
	// include the driver's compiling.
	timedRuns = 2 + host.Slots
)

// A Viewer is the state of one window.
type Viewer struct {
	Config
	window  Window
	host    *host.Host
	screen  *screen.Screen
	painter *overlay.Painter

	unloaded compute.Frames // the inputs that the screen has yet to get
	clock    compute.Clock
	// runs is how many more times the chain runs on this picture.
	runs    int
	version int         // of the session's chain, as the screen has it
	size    image.Point // of the last result
	area    image.Rectangle
	redraw  bool
	refused bool // whether the window did not take the last frame
	shown   int

	split               float64 // from 0 to 1 across the picture
	playing, quit       bool
	panels, timed, help bool
	times               times
}

// Run shows frames until the user quits, enough have been shown or ctx is done.
func Run(ctx context.Context, window Window, h *host.Host, c Config) (err error) {
	v := &Viewer{
		Config: c, window: window, host: h, unloaded: compute.Frames{}, version: -1,
		split: 0.5, playing: c.Feed.Moves, panels: true, timed: true,
	}
	if v.painter, err = overlay.New(window.Scale()); err != nil {
		return err
	}
	if v.screen, err = screen.New(h, c.Session.options); err != nil {
		return err
	}
	defer v.screen.Close()
	v.take(c.Feed.First)
	for !v.quit {
		wait, err := v.step(time.Now())
		if err != nil || ctx.Err() != nil {
			return err
		}
		if v.Frames > 0 && v.shown == v.Frames {
			return v.finish()
		}
		window.Wait(v, wait)
	}
	if v.Screenshot != nil {
		return fmt.Errorf("the window was closed after %d of %d frames, so there is no screenshot", v.shown, v.Frames)
	}
	return nil
}

func (v *Viewer) take(p feed.Picture) {
	maps.Copy(v.unloaded, p.Frames)
	if v.clock, v.runs = p.Clock, 1; p.Cut {
		v.screen.Cut()
	}
}

// step draws a frame if one is called for, and returns how long to wait for the next.
func (v *Viewer) step(now time.Time) (wait time.Duration, err error) {
	v.redraw = v.Session.Poll(now) || v.redraw
	if size := v.window.Size(); size.X < 1 || size.Y < 1 {
		return idle, nil
	}
	if v.playing && v.runs == 0 && !v.refused {
		p, ok, err := v.Feed.Next(now, v.Frames == 0)
		if err != nil {
			return 0, err
		} else if ok {
			v.take(p)
		}
	}
	if v.version != v.Session.version {
		v.screen.SetChain(v.Session.Stack().Chain())
		if v.version, v.runs = v.Session.version, 1; !v.playing {
			v.runs = timedRuns
		}
	}
	// A counted run draws once for each picture, or without end while paused.
	if v.runs > 0 || v.refused || v.Frames == 0 && v.redraw || v.Frames > 0 && !v.playing {
		shown, err := v.host.Draw(func(f host.Frame) error { return v.record(f, now) })
		if v.redraw, v.refused = false, !shown; err != nil || !shown {
			return retry, err
		}
		v.shown++
	}
	switch {
	case v.runs > 0 || v.version != v.Session.version:
		return 0, nil
	case v.playing:
		return min(v.Feed.Until(time.Now()), idle), nil
	case v.Frames > 0:
		return time.Second / 60, nil
	}
	return idle, nil
}

func (v *Viewer) record(f host.Frame, now time.Time) error {
	if len(v.unloaded) > 0 {
		if err := v.screen.Load(f, v.unloaded); err != nil {
			return err
		}
		clear(v.unloaded)
	}
	if v.runs > 0 {
		v.runs--
		if err := v.screen.Run(f, v.Session.Size(), v.clock); err == nil {
			v.size = v.Session.Size()
			v.Session.Ran()
		} else if !v.Session.Reject(err) {
			return err
		}
		v.times.read(v.screen.Timings, now, !v.playing)
	}

	size := f.Target.Size()
	v.area = screen.Fit(v.size, v.Session.current.aspect, size)
	split := v.area.Min.X + int(math.Round(v.split*float64(v.area.Dx())))
	if img, changed := v.painter.Draw(v.content(size, split)); changed {
		if err := v.screen.SetOverlay(f, img); err != nil {
			return err
		}
	}
	if err := v.screen.Compose(f, v.area, split); err != nil || v.Screenshot == nil || v.shown < v.Frames-1 {
		return err
	}
	return v.screen.Capture(f)
}

func (v *Viewer) finish() error {
	if v.Screenshot == nil {
		return nil
	}
	img, err := v.screen.Captured()
	if err != nil {
		return err
	}
	return v.Screenshot(img)
}
