package playback

import (
	"context"
	"fmt"
	"maps"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/command/inputs"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/files/media"
)

// Open reads the first picture. dev turns video into RGB, so it cannot be an imported one, and must outlive the player.
func Open(ctx context.Context, dev *device.Device, spec inputs.Spec) (*Player, error) {
	for _, path := range spec.Paths() {
		if kind.IsPipe(path) {
			return nil, fmt.Errorf("%s is not a regular file: name a picture, a video or a sequence as in shot.%%04d.png", path)
		}
	}
	ctx, stop := context.WithCancel(ctx)
	all := &allInputs{producer: &scene{}, spec: spec}
	pl := &Player{Layouts: compute.Layouts{}, stop: stop}
	err := all.open(ctx, spec.On(dev))
	if err == nil {
		pl.First, err = all.next(ctx)
	}
	if err != nil {
		stop()
		all.close()
		return nil, err
	}
	for name, frame := range pl.First.Frames {
		pl.Layouts[name] = frame.Layout
	}
	_, isStill := all.producer.(*still)
	pl.Animated = !isStill
	pl.scene, _ = all.producer.(*scene)
	pl.start(ctx, all)
	return pl, nil
}

// allInputs adds the auxiliary inputs to the main one's pictures, and applies the flags to both.
type allInputs struct {
	producer
	spec inputs.Spec
	aux  []*auxInput
}

func (a *allInputs) open(ctx context.Context, opener *inputs.Opener) error {
	for _, name := range opener.AuxNames() {
		in, err := opener.Open(ctx, name)
		if err != nil {
			return err
		} else if in.Stream != nil {
			in.Close()
			return fmt.Errorf("--input %s: %s is a video: the viewer takes a picture or a sequence", name, in.Path)
		}
		a.aux = append(a.aux, &auxInput{Input: in})
	}
	if opener.In == "" {
		return nil
	}
	switch in, err := opener.Open(ctx, compute.Color); {
	case err != nil:
		return err
	case in.Stream != nil:
		a.producer = newVideo(opener, in.Stream)
	case in.IsSequence():
		a.producer = &sequence{input: in}
	default:
		a.producer = &still{picture: in.Still}
	}
	return nil
}

func (a *allInputs) next(ctx context.Context) (Picture, error) {
	p, err := a.producer.next(ctx)
	frames := compute.Frames{}
	maps.Copy(frames, p.Frames)
	for i := 0; i < len(a.aux) && err == nil; i++ {
		err = a.aux[i].addTo(frames, p.At)
	}
	p.Frames = a.spec.Adjust(frames)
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
	clock := compute.Clock{Frame: frame, Seconds: seconds, Rate: rate}
	return Picture{Clock: clock, At: frame, Number: frame, due: duration(seconds)}
}
