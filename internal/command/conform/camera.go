package conform

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/passes"
)

// cameraBlur stands for the one effect that chain text cannot name.
const cameraBlur = "the camera's motion blur"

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
