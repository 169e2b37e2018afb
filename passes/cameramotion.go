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
	// this frame and the last. They may be perspective or orthographic, and have no [Jitter]. With an
	// orthographic one, a depth input of distances is taken to count from the plane where clip z is 0.
	Current, Previous mgl32.Mat4
}

// Add implements [Effect].
func (e CameraMotion) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	d.Effect("cameramotion", "", "")
	r := reproject(g, &d, e.Current, e.Previous)
	if d.OK(g) {
		g.Name(MotionInput, r.set(kernelOn(g, "cameramotion", "cameramotion", r.depth(g))).
			Write(target, compute.Result{Data: spirv.RG16F}))
	}
	return img
}

// A reprojection is the numbers of camera.glsl.
type reprojection struct {
	homography   mgl64.Mat3
	parallax     mgl64.Vec3
	orthographic bool
	takesClipZ   bool // in place of distance
}

func reproject(g *compute.Graph, d *Declaration, current, previous mgl32.Mat4) (r reprojection) {
	const rule = "Current and Previous must be view-projection matrices"
	now, nowOffset := withoutZ(current)
	before, beforeOffset := withoutZ(previous)
	d.Require(math.Abs(widened(previous).Det()) > 0 || math.Abs(before.Det()) > 0, rule)
	if r.orthographic = now.Row(2) == (mgl64.Vec3{}); !r.orthographic {
		d.Require(math.Abs(now.Det()) > 0, rule)
		// A point's clip x, y and w fix it without z, and w is its depth times a constant.
		r.homography = before.Mul3(now.Inv())
		r.parallax = beforeOffset.Sub(r.homography.Mul3x1(nowOffset)).Mul(1 / now.Row(2).Len())
		return r
	}
	// Here w is constant, so it takes z to fix a point. A depth attachment has that, even behind the eye.
	clip := widened(current).Mul(1 / nowOffset[2])
	_, r.takesClipZ = g.Frustum(DepthInput)
	d.Require(math.Abs(clip.Det()) > 0, rule)
	// Scaling the world keeps the determinant of a wide view from passing for 0.
	width := 1 / clip.Row(0).Vec3().Len()
	world := mgl64.Scale3D(width, width, width)
	m := widened(previous).Mul4(world).Mul4(clip.Mul4(world).Inv())
	column := func(i int) mgl64.Vec3 { return mgl64.Vec3{m.At(0, i), m.At(1, i), m.At(3, i)} }
	r.homography, r.parallax = mgl64.Mat3FromCols(column(0), column(1), column(3)), column(2)
	if !r.takesClipZ {
		r.parallax = r.parallax.Mul(clip.Row(2).Vec3().Len())
	}
	return r
}

func (r *reprojection) depth(g *compute.Graph) compute.Image {
	if r.takesClipZ {
		return g.Data(DepthInput)
	}
	return g.Depth(DepthInput)
}

func (r *reprojection) set(n compute.Node) compute.Node {
	return n.Set("reprojection", r.homography[:]...).Set("parallax", r.parallax[:]...).Set("orthographic", oneIf(r.orthographic))
}

func widened(m mgl32.Mat4) (wide mgl64.Mat4) {
	for i, v := range m {
		wide[i] = float64(v)
	}
	return wide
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
