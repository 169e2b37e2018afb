package conform

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// These name the effects that only the library has.
const cameraBlur, cameraMotion = "the camera's motion blur", "the camera's motion"

// camera both turns and moves, and its longest streaks reach the limit.
var camera = reference.CameraParams{
	Projection: mgl64.Perspective(1, 1.5, 0.1, 100),
	View:       mgl64.HomogRotate3DY(0.3).Mul4(mgl64.Translate3D(1, 0, -2)),
	LastView:   mgl64.HomogRotate3DY(0.32).Mul4(mgl64.Translate3D(1.04, 0.05, -2.1)),
	Shutter:    0.5, Limit: 0.05,
}

func cameraEffect() *passes.CameraMotionBlur {
	seenFrom := func(view mgl64.Mat4) (m mgl32.Mat4) {
		for i, v := range camera.Projection.Mul4(view) {
			m[i] = float32(v)
		}
		return m
	}
	return &passes.CameraMotionBlur{Current: seenFrom(camera.View), Previous: seenFrom(camera.LastView)}
}

// motionOutput is an effect whose result is the camera's motion vectors.
type motionOutput struct{}

func (motionOutput) Add(g *compute.Graph, img compute.Image) compute.Image {
	e := cameraEffect()
	return g.Motion(passes.MotionInput, passes.CameraMotion{Current: e.Current, Previous: e.Previous}.Add(g, img))
}

// compareMotion counts a step as 1/255 of a vector's length, or of a pixel.
func compareMotion(f *fixture) func(compute.Frame) Result {
	depth, _ := f.depthAndMask(f.Layout.Size)
	f.colors = []compute.Frame{compute.NewFrame(f.Layout)}
	return func(out compute.Frame) Result {
		got, result := Image(out), Result{Tolerance: 1}
		for i, want := range reference.CameraMotion(depth, camera).Pix {
			off := math.Hypot(got.Pix[i][0]-want[0], got.Pix[i][1]-want[1])
			result.Steps = max(result.Steps, 255*off/max(math.Hypot(want[0], want[1]), 1))
		}
		return result
	}
}
