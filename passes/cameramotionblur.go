package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
)

// CameraMotionBlur blurs the picture along the velocity that the camera gave it
// since the last frame. It needs [DepthInput], and no chain text can name it.
type CameraMotionBlur struct {
	// Current and Previous take the world to Vulkan's clip space, where y points
	// down, in this frame and the last. They are as for [CameraMotion].
	Current, Previous mgl32.Mat4
	Shutter           Opt[float64] // 0..4 of the time between the frames, default 0.5
	Limit             Opt[float64] // the longest streak, 0..0.25 of the height; default 0.05
}

// Declare implements [Declared].
func (e *CameraMotionBlur) Declare(d *Declaration) {
	d.Effect("cameramotionblur", "", "")
	d.Number(&e.Shutter, "shutter", 0.5, 0, 4, "")
	d.Number(&e.Limit, "limit", 0.05, 0, 0.25, "")
}

// Add implements [Effect]. A camera at rest still costs the pass, so that stopping
// and starting builds nothing.
func (e CameraMotionBlur) Add(g *compute.Graph, img compute.Image) compute.Image {
	var d Declaration
	e.Declare(&d)
	r := reproject(g, &d, e.Current, e.Previous)
	if !d.OK(g) {
		return img
	}
	if e.Shutter.Value() == 0 && !staysOn(g, img, DepthInput) {
		return g.Unchanged("cameramotionblur", img)
	}
	depth := resampleTo(g, "cameramotionblur.depth", g.Follow(r.depth(g), img), img)
	img = g.Premultiplied(img, compute.Working)
	return r.set(filter(g, "cameramotionblur", "cameramotionblur", img)).Read("depth", depth).
		Set("shutter", e.Shutter.Value()).Set("maxLength", e.Limit.Value()*float64(img.Size().Y)).Write(target, likeSource)
}
