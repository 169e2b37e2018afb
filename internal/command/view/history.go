package view

import (
	"fmt"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/view/host"
	"github.com/vkfx/vkfx/internal/command/view/playback"
	"github.com/vkfx/vkfx/passes"
)

// A history follows what the chain's temporal effects have seen. An edit, a seek or a skipped frame leaves them
// with another history than vkfx apply's. Once playback is paused, the viewer replays the chain's lead-in, unseen.
type history struct {
	leadIn int  // how many earlier frames the chain depends on
	whole  bool // whether this chain has run on each of those, once and in order
	ran    bool // whether it has run on the picture itself

	replaying bool
	earlier   *playback.Picture // the next one to replay, once the player has made it
	left      int               // to replay
	displaced bool              // whether a replay has left the player somewhere other than after the picture
}

// settled reports whether the result is what vkfx apply gives for the picture.
func (h *history) settled() bool { return h.whole || h.leadIn == 0 }

// progress is for the status line.
func (h *history) progress() string {
	if !h.replaying {
		return ""
	}
	return fmt.Sprintf("Replaying earlier frames for the effects' history: %d to go", h.left)
}

// unrelated reports whether each picture is a first frame. A still's motion leads to a frame that the viewer
// does not have, so that still cannot be its own history.
func (v *Viewer) unrelated() bool {
	_, hasMotion := v.Player.Layouts[passes.MotionInput]
	return hasMotion && !v.Player.Animated
}

// noteNext comes before p becomes the picture.
func (v *Viewer) noteNext(p playback.Picture) {
	h := &v.history
	if p.Cut || v.unrelated() {
		v.screen.Cut()
	}
	h.whole = p.Number == 0 || h.whole && h.ran && !p.Cut && p.Number == v.picture.Number+1
	h.ran = false
}

// noteChain comes when the screen is given another chain.
func (v *Viewer) noteChain(chain passes.Chain) {
	h := &v.history
	h.whole, h.replaying, h.earlier = v.picture.Number == 0, false, nil
	h.leadIn = chain.PreRoll().InFrames(v.picture.Clock.Interval())
	if v.Player.Layouts[compute.Color].Nits.Auto {
		h.leadIn = min(h.leadIn, passes.WholeRun-compute.PeakFrames) + compute.PeakFrames
	}
	if v.unrelated() {
		h.leadIn = 0
	}
}

// noteRun comes before the chain runs on the picture, which must never find itself in its history.
func (v *Viewer) noteRun() {
	if v.history.ran {
		v.screen.Cut()
	}
	v.history.ran = true
}

// replay starts a replay if one is called for, and takes its next picture.
func (v *Viewer) replay(now time.Time) error {
	h := &v.history
	if !h.replaying && !h.settled() && v.runs == 0 && v.mouse.held == 0 {
		h.replaying, h.displaced, h.left = true, true, min(h.leadIn, v.picture.Number)
		v.Player.Seek(v.picture.Number - h.left)
	}
	if !h.replaying || h.earlier != nil {
		return nil
	}
	p, ok, err := v.Player.Next(now, false)
	if !ok {
		return err
	}
	if h.left > 0 && p.Number < v.picture.Number {
		h.earlier, h.left = &p, h.left-1
		v.Player.Step()
		return nil
	}
	v.take(p)
	h.whole, h.replaying, h.displaced = true, false, false
	return nil
}

// runEarlier records the chain for a replay's picture.
func (v *Viewer) runEarlier(f host.Frame) error {
	p := v.history.earlier
	v.history.earlier = nil
	if p.Cut {
		v.screen.Cut()
	}
	return v.screen.RunEarlier(f, p.Frames, v.layout, p.Clock)
}
