package screen

import (
	"cmp"
	"maps"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/view/host"
)

// A leadIn has the images of an earlier frame, which is run only for the history that it leaves.
type leadIn struct {
	textures map[string]*texture
	result   texture
}

// RunEarlier runs the chain on an earlier picture, and changes nothing that is on show. The inputs
// that frames lack are those of the picture on show. It takes the place of [Screen.Run] in a frame.
func (s *Screen) RunEarlier(f host.Frame, frames compute.Frames, l compute.Layout, clock compute.Clock) (err error) {
	if s.leadIn.textures == nil {
		s.leadIn.textures = map[string]*texture{}
	}
	s.commands.Attach(s.device, f.Commands)
	inputs := maps.Clone(s.inputs)
	for name, frame := range frames {
		t := cmp.Or(s.leadIn.textures[name], &texture{})
		s.leadIn.textures[name] = t
		if err := t.upload(s.device, &s.commands, f.Slot, name, frame); err != nil {
			return err
		}
		inputs[name] = t.hostImage()
	}
	result := &s.leadIn.result
	if result.layout != l {
		if err := s.host.Wait(); err != nil {
			return err
		}
		result.close()
		if result.image, err = s.device.NewImage("earlier result", s.result.image.Format(), l.Size); err != nil {
			return err
		}
		result.layout = l
	}
	written := result.hostImage()
	written.Before, written.After = device.State{}, device.General
	s.effects.SetClock(clock)
	return s.effects.record(f, written, inputs)
}
