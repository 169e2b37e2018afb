// Package view is vkfx-view without its window: what is shown, what the keys and the
// mouse do, and when a frame is drawn.
package view

import (
	"context"
	"fmt"
	"image"
	"io"
	"maps"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/view/host"
	"github.com/vkfx/vkfx/internal/command/view/overlay"
	"github.com/vkfx/vkfx/internal/command/view/playback"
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
	Player  *playback.Player
	// Frames, if above 0, is how many to show before stopping. None of the player's
	// pictures is then skipped, so the last frame is always the same.
	Frames int
	// Screenshot is given the last of those frames, unless it is nil.
	Screenshot func(*image.NRGBA) error
	Saves      Saves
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
	scale   float64 // the pixels to a point

	pendingUploads compute.Frames // the inputs that the screen has yet to get
	inputs         compute.Frames // the latest of each
	picture        playback.Picture
	// wanted is the frame to go to, or -1, and asked the last that the player was asked for.
	wanted, asked int
	// runs is how many more times the chain runs on this picture.
	runs           int
	version        int            // of the session's chain, as the screen has it
	layout         compute.Layout // of the last result
	size           image.Point    // of the window, as it was last drawn
	pendingOverlay *image.RGBA    // the overlay, if the screen has yet to get it
	data           screen.Data
	redraw         bool
	notPresented   bool // whether the window did not take the last frame
	shown          int
	history        history

	split               float64 // from 0 to 1 across the picture
	playing, quit       bool
	panels, timed, help bool
	viewport            viewport
	mouse               pointer
	times               times
	histogram           histogram

	dialog dialog // nil if none is open
	opener Key    // that opened it, for as long as that is the last key pressed
	muted  bool   // whether the next character is that key's, and so not text
	look   string // the file that the look was last saved to

	fetching        bool // whether the result is to be saved, as soon as it has settled
	probed, fetched bool // whether the frame reads back the pixel under the mouse, and the result
	reading, status string
}

// Run shows frames until the user quits, enough have been shown or ctx is done.
func Run(ctx context.Context, window Window, h *host.Host, c Config) (err error) {
	v := &Viewer{
		Config: c, window: window, host: h, pendingUploads: compute.Frames{}, inputs: compute.Frames{}, version: -1, wanted: -1,
		layout: c.Session.current.layout, scale: max(window.Scale(), 1),
		split: 0.5, playing: c.Player.Animated, panels: true, timed: true, histogram: histogram{shown: true},
	}
	if v.painter, err = overlay.New(v.scale); err != nil {
		return err
	}
	if v.screen, err = screen.New(h, c.Session.options); err != nil {
		return err
	}
	defer v.screen.Close()
	v.take(c.Player.First)
	// A frame that is being saved is finished first, if the window can draw it.
	for !v.quit || v.fetching && window.Size().X > 0 {
		wait, err := v.step(ctx, time.Now())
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

func (v *Viewer) take(p playback.Picture) {
	maps.Copy(v.pendingUploads, p.Frames)
	maps.Copy(v.inputs, p.Frames)
	v.noteNext(p)
	v.picture, v.runs = p, 1
}

// adoptChain gives the screen an edited chain. During playback that waits for the next picture, so that none runs twice.
func (v *Viewer) adoptChain(ctx context.Context) error {
	if v.version == v.Session.version || v.playing && v.runs == 0 {
		return nil
	}
	chain := v.Session.current.chain
	p, changed, err := v.Player.DrawFor(ctx, chain, v.picture.Number)
	if err != nil {
		return err
	} else if changed {
		v.take(p)
		v.history.displaced = false
	}
	v.screen.SetChain(chain)
	v.noteChain(chain)
	v.version, v.runs = v.Session.version, 1
	if !v.playing {
		v.runs = timedRuns
	}
	return nil
}

// needsFrame reports whether there is anything to draw.
func (v *Viewer) needsFrame() bool {
	if v.runs > 0 || v.history.earlier != nil || v.notPresented {
		return true
	} else if v.Frames > 0 {
		return !v.playing // a counted run draws once for each picture, or without end while paused
	}
	return v.redraw || v.histogram.awaited > 0 && !v.playing
}

// step draws a frame if one is called for, and returns how long to wait for the next.
func (v *Viewer) step(ctx context.Context, now time.Time) (wait time.Duration, err error) {
	v.redraw = v.Session.Poll(now) || v.redraw
	if size := v.window.Size(); size.X < 1 || size.Y < 1 {
		return idle, nil
	}
	// A replay must not go on with a chain that has been edited, and playback adopts one with its next picture.
	if err := v.adoptChain(ctx); err != nil {
		return 0, err
	} else if err := v.advance(now); err != nil {
		return 0, err
	} else if err := v.adoptChain(ctx); err != nil {
		return 0, err
	}
	if v.needsFrame() {
		recorded := false
		shown, err := v.host.Draw(func(f host.Frame) error {
			recorded = true
			return v.record(f, now)
		})
		v.redraw, v.notPresented = false, !shown
		if err == nil && recorded {
			err = v.collect(ctx)
		}
		if err != nil || !shown {
			return retry, err
		}
		v.shown++
	}
	switch {
	case v.runs > 0 || v.version != v.Session.version && !v.playing || v.Frames == 0 && v.needsFrame():
		return 0, nil
	case v.playing || v.wanted >= 0 || v.history.replaying:
		return min(v.Player.Until(time.Now()), idle), nil
	case v.Frames > 0:
		return time.Second / 60, nil
	}
	return idle, nil
}

func (v *Viewer) record(f host.Frame, now time.Time) error {
	v.histogram.take(v.screen.Histogram(f), now, !v.playing)
	if len(v.pendingUploads) > 0 {
		if err := v.screen.Load(f, v.pendingUploads); err != nil {
			return err
		}
		clear(v.pendingUploads)
	}
	if v.runs > 0 {
		v.runs--
		if err := v.run(f); err != nil {
			return err
		}
		v.times.read(v.screen.Timings, now, !v.playing)
		v.histogram.awaited = host.Slots
	} else if v.history.earlier != nil {
		if err := v.runEarlier(f); err != nil {
			return err
		}
	}

	v.size = f.Target.Size()
	v.paint()
	if v.pendingOverlay != nil {
		if err := v.screen.SetOverlay(f, v.pendingOverlay); err != nil {
			return err
		}
		v.pendingOverlay = nil
	}
	err := v.screen.Compose(f, v.area(), v.divider(), v.data)
	_, onPanel := v.painter.At(v.mouse.at)
	v.probed = err == nil && v.panels && v.mouse.inside && !onPanel && v.mouse.at.In(v.visibleArea())
	if v.probed {
		err = v.screen.Probe(f, v.placeOf(v.mouse.at))
	}
	v.fetched = v.fetching && v.wanted < 0 && v.history.settled() && v.version == v.Session.version
	if err == nil && v.fetched {
		err = v.screen.Fetch(f)
	}
	if err != nil || v.Screenshot == nil || v.shown < v.Frames-1 {
		return err
	}
	return v.screen.Capture(f)
}

// run records the chain. One that the device refuses gives way to the last that it took.
func (v *Viewer) run(f host.Frame) error {
	now := v.Session.current
	v.noteRun()
	if err := v.screen.Run(f, now.layout, v.picture.Clock); err != nil {
		if v.Session.Reject(err) {
			return nil
		}
		return err
	}
	v.layout = now.layout
	if !now.showsData() {
		v.data = screen.Data{}
	} else if v.data.Name() != now.viewed {
		v.data = screen.DataOf(now.viewed, v.inputs[now.viewed])
	}
	v.Session.Ran()
	return v.screen.Show(f)
}

// collect takes the last frame's readbacks.
func (v *Viewer) collect(ctx context.Context) error {
	reading := ""
	if v.probed {
		both, err := v.screen.Probed()
		if err != nil {
			return err
		}
		reading = readingOf(both)
	}
	// During playback, the next picture's redraw shows it.
	v.reading, v.redraw = reading, reading != v.reading && !v.playing
	if v.fetched {
		v.fetching = false
		v.saveFrame(ctx)
	}
	return nil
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
