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

// advance takes the player's next picture, if one is due. Of the frames that are wanted while
// the player is busy, only the last is fetched.
func (v *Viewer) advance(now time.Time) error {
	switch {
	case v.Player.Pending() || v.wanted < 0:
	case v.wanted == v.picture.At:
		v.wanted = -1
	case v.wanted == v.picture.At+1:
		v.Player.Step()
		v.asked = v.wanted
	default:
		v.Player.Seek(v.wanted)
		v.asked = v.wanted
	}
	awaited := v.Player.Pending()
	if !v.playing && !awaited || v.runs > 0 || v.notPresented {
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
