package playback

import (
	"context"
	"encoding/binary"
	"image"
	"math"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/demo"
	tracer "github.com/vkfx/vkfx/internal/command/scene"
	"github.com/vkfx/vkfx/passes"
)

// One period of the scene's motion is traced once and kept, in about 370 MB.
const (
	sceneRate   = 20 // frames a second
	scenePeriod = 4  // seconds
)

var sceneSize = image.Pt(480, 270)

type scene struct {
	traced [sceneRate * scenePeriod]tracedFrames
	made   int
	// jittered is the chain, if it wants one jittered sample a pixel, as an engine would give it.
	jittered passes.Chain
}

type tracedFrames struct {
	frames compute.Frames
	shot   tracer.Shot
}

func (s *scene) next(context.Context) (Picture, error) {
	p, at := pictureAt(s.made, sceneRate), s.made%len(s.traced)
	s.made++
	shot := tracer.Shot{Width: sceneSize.X, Height: sceneSize.Y, Seconds: float64(at) / sceneRate, Interval: 1.0 / sceneRate}
	if s.jittered != nil {
		// The jitter follows the clock's frame, which so starts over with each loop, or no traced frame would serve again.
		p.Clock.Frame = at
		shot.Raw, shot.Jitter = true, s.jittered.Rendering(at, sceneSize).Jitter
	}
	if s.traced[at].shot != shot {
		frames := demo.Frames(shot)
		for name, f := range frames {
			if f.Format == compute.RGBA32F {
				frames[name] = toHalfFloats(f)
			}
		}
		s.traced[at] = tracedFrames{frames, shot}
	}
	p.Frames, p.At, p.Count = s.traced[at].frames, at, len(s.traced)
	return p, nil
}

// DrawFor has the built-in scene drawn as a chain needs it. If that is another way than before, it
// returns the picture of that number again, and the player goes on from there. Other inputs stay as they are.
func (pl *Player) DrawFor(ctx context.Context, chain passes.Chain, number int) (p Picture, changed bool, err error) {
	if !chain.Has("taa") {
		chain = nil
	}
	s := pl.scene
	if s == nil || (chain == nil) == (s.jittered == nil) && chain.Rendering(0, sceneSize) == s.jittered.Rendering(0, sceneSize) {
		return p, false, nil
	}
	pl.drain()
	s.jittered = chain
	pl.producer.seek(number)
	p, err = pl.producer.next(ctx)
	p.Cut, pl.urgent = true, false
	pl.pump(false)
	return p, true, err
}

func (s *scene) seek(frame int) { s.made = frame }

func (*scene) close() {}

// toHalfFloats turns an unpadded RGBA32F frame into RGBA16F.
func toHalfFloats(f compute.Frame) compute.Frame {
	l := f.Layout
	l.Format = compute.RGBA16F
	half := compute.NewFrame(l)
	from, to := f.Planes[0].Pix, half.Planes[0].Pix
	for i := 0; i < len(to); i += 2 {
		value := math.Float32frombits(binary.LittleEndian.Uint32(from[2*i:]))
		binary.LittleEndian.PutUint16(to[i:], float16.Fromfloat32(value).Bits())
	}
	return half
}
