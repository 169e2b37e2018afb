package playback

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/demo"
	tracer "github.com/vkfx/vkfx/internal/command/scene"
)

// One period of the scene's motion is traced once and kept, in about 370 MB.
const (
	sceneRate   = 20 // frames a second
	scenePeriod = 4  // seconds
)

type scene struct {
	traced [sceneRate * scenePeriod]compute.Frames
	made   int
}

func (s *scene) next(context.Context) (Picture, error) {
	p, at := pictureAt(s.made, sceneRate), s.made%len(s.traced)
	s.made++
	if s.traced[at] == nil {
		frames := demo.Frames(tracer.Shot{Width: 480, Height: 270, Seconds: p.Clock.Seconds, Interval: 1.0 / sceneRate})
		for name, f := range frames {
			if f.Format == compute.RGBA32F {
				frames[name] = toHalfFloats(f)
			}
		}
		s.traced[at] = frames
	}
	p.Frames, p.At, p.Count = s.traced[at], at, len(s.traced)
	return p, nil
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
