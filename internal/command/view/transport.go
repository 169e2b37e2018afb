package view

import "time"

// seek pauses at a frame.
func (v *Viewer) seek(frame int) {
	v.playing, v.wanted = false, max(frame, 0)
	if v.picture.Count > 0 {
		v.wanted = (frame + v.picture.Count) % v.picture.Count
	}
}

// stepBy goes on from where earlier steps will lead.
func (v *Viewer) stepBy(frames int) {
	if v.wanted < 0 {
		v.wanted = v.picture.At
	}
	v.seek(v.wanted + frames)
}

// request asks the player for the wanted frame. Of those that are wanted while it is busy, only the last is fetched.
func (v *Viewer) request() {
	h := &v.history
	switch {
	case v.wanted < 0 || v.Player.Pending() && !h.displaced:
	case v.wanted == v.picture.At:
		v.wanted = -1
	case v.wanted == v.picture.At+1 && !h.displaced:
		v.Player.Step()
		v.asked = v.wanted
	default:
		v.Player.Seek(v.wanted)
		v.asked, h.displaced = v.wanted, false
	}
	if v.playing && h.displaced {
		v.Player.Seek(v.picture.Number + 1)
		h.displaced = false
	}
	if !h.displaced {
		h.replaying, h.earlier = false, nil
	}
}

// advance takes the player's next picture, if one is due.
func (v *Viewer) advance(now time.Time) error {
	if v.fetching && !v.history.settled() {
		v.playing = false // the frame to save needs its lead-in
	}
	v.request()
	awaited := v.Player.Pending() && !v.history.displaced
	if !v.playing && !awaited {
		return v.replay(now)
	} else if v.runs > 0 || v.notPresented {
		return nil
	}
	p, ok, err := v.Player.Next(now, v.Frames == 0)
	if ok {
		v.take(p)
	}
	// A frame past a video's end gives its first.
	if ok && awaited && v.wanted == v.asked {
		v.wanted = -1
	}
	return err
}
