package conform

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// These stand for the effects that chain text cannot name.
const cameraBlur, cameraMotion = "the camera's motion blur", "the camera's motion"

// camera both turns and moves, and its longest smears reach the limit.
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

// shownMotion's result is the motion that the camera gives.
type shownMotion struct{}

func (shownMotion) Add(g *compute.Graph, img compute.Image) compute.Image {
	e := cameraEffect()
	return g.Motion(passes.MotionInput, passes.CameraMotion{Current: e.Current, Previous: e.Previous}.Add(g, img))
}

// runMotion counts a step as 1/255 of a vector's length, or of a pixel.
func (t Trial) runMotion(ctx context.Context, program *compute.Program, random *rand.Rand) (result Result, err error) {
	t.Seed = 0
	src, dst := compute.Frames{compute.Color: compute.NewFrame(t.Layout)}, compute.Frames{}
	depth, _ := t.addDepthAndMask(src, random)
	if err := program.Run(ctx, dst, src); err != nil {
		return result, err
	}
	got := Image(dst[compute.Color])
	for i, want := range reference.CameraMotion(depth, camera).Pix {
		result.Steps = max(result.Steps, 255*math.Hypot(got.Pix[i][0]-want[0], got.Pix[i][1]-want[1])/max(math.Hypot(want[0], want[1]), 1))
	}
	result.Tolerance = 1
	return result, nil
}
