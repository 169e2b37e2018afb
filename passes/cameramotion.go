package passes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/spirv"
)

// CameraMotion gives the effects after it their [MotionInput], for a scene in which only the
// camera moves. It needs [DepthInput], leaves the picture as it is, and no chain text can name it.
type CameraMotion struct {
	// Current and Previous take the world to Vulkan's clip space, where y points down, in
	// this frame and the last. They must be perspective ones, without any [Jitter].
	Current, Previous mgl32.Mat4
}

// Add implements [Effect].
func (e CameraMotion) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	d.Effect("cameramotion", "", "")
	homography, parallax := reprojection(&d, e.Current, e.Previous)
	if d.OK(g) {
		g.Name(MotionInput, kernelOn(g, "cameramotion", "cameramotion", g.Depth(DepthInput)).
			Set("reprojection", homography[:]...).Set("parallax", parallax[:]...).
			Write(target, compute.Result{Data: spirv.RG16F}))
	}
	return img
}

// reprojection returns the numbers of camera.glsl.
func reprojection(d *Declaration, current, previous mgl32.Mat4) (homography mgl64.Mat3, parallax mgl64.Vec3) {
	now, nowOffset := withoutZ(current)
	before, beforeOffset := withoutZ(previous)
	d.Require(math.Abs(now.Det()) > 0 && math.Abs(before.Det()) > 0,
		"Current and Previous must be perspective view-projection matrices")
	// A point's clip x, y and w fix it without z, and w is its depth times a constant.
	homography = before.Mul3(now.Inv())
	return homography, beforeOffset.Sub(homography.Mul3x1(nowOffset)).Mul(1 / now.Row(2).Len())
}

// withoutZ returns the affine map from the world to clip x, y and w.
func withoutZ(m mgl32.Mat4) (linear mgl64.Mat3, offset mgl64.Vec3) {
	for i, row := range [...]int{0, 1, 3} {
		for column := range 3 {
			linear[3*column+i] = float64(m.At(row, column))
		}
		offset[i] = float64(m.At(row, 3))
	}
	return linear, offset
}
