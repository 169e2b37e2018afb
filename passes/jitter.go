package passes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Jitter is [Rendering.Jitter] for a [TAA] that does not upscale.
func Jitter(frame int) mgl32.Vec2 { return jitterAt(frame, jitterCycle(1)) }

// jitterCycle is the frames in which each pixel of the result gets eight samples.
func jitterCycle(scale float64) int { return int(math.Ceil(8*scale*scale - 1e-4)) }

// decayOver is what a life of 1 loses in a frame, so as to outlast the longest gap between two samples in one pixel.
func decayOver(cycle int) float64 { return 1 / (1.4 * float64(cycle)) }

func jitterAt(frame, cycle int) mgl32.Vec2 {
	halton := func(base int) (sum float32) {
		for i, digit := (frame%cycle+cycle)%cycle+1, float32(1); i > 0; i /= base {
			digit /= float32(base)
			sum += digit * float32(i%base)
		}
		return sum - 0.5
	}
	return mgl32.Vec2{halton(2), halton(3)}
}
