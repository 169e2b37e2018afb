package compute_test

import (
	"encoding/binary"
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
	"github.com/vkfx/vkfx/passes"
)

func TestAnOrthographicCameraGivesMotion(t *testing.T) {
	h, size := hosttest.New(t), image.Pt(16, 8)
	// It is 40 wide and 20 high, and takes a view's z from -near to -far to 0..1.
	lens := func(near, far float32) mgl32.Mat4 {
		return mgl32.Scale3D(1./20, 1./10, -1/(far-near)).Mul4(mgl32.Translate3D(0, 0, near))
	}
	view := mgl32.HomogRotate3DY(0.3).Mul4(mgl32.Translate3D(3, 1, -2))
	before := mgl32.Translate3D(2, -1, 0).Mul4(mgl32.HomogRotate3DY(0.1)).Mul4(view)
	for name, c := range map[string]struct {
		near, distance float32
		isAttachment   bool
	}{"distances": {0, 30, false}, "an attachment": {5, 30, true}, "behind the eye": {-50, -30, true}} {
		projection := lens(c.near, 100)
		look := passes.Chain{passes.CameraMotion{Current: projection.Mul4(view), Previous: projection.Mul4(before)}}
		src, stored := reading(h.NewImage(device.RGBA8, size, anyUsage).Upload([]byte{0})), c.distance
		depth := compute.HostImage{Before: src[compute.Color].Before}
		if c.isAttachment {
			stored, depth.Projection = (c.distance-c.near)/(100-c.near), projection
		}
		depth.Image = reading(h.NewImage(device.R32F, size, anyUsage).Upload(word(math.Float32bits(stored))))[compute.Color].Image
		src[passes.DepthInput] = depth
		motion := h.NewImage(device.RGBA32F, size, anyUsage)
		record(t, h, loadForHost(t, h, look.Build), 0, compute.HostImages{passes.MotionInput: writing(motion)[compute.Color]}, src)
		h.Finish()

		// The first pixel's centre is at (-18.75, -8.75) in the view, and a pixel is 2.5 wide.
		now := mgl32.Vec4{-18.75, -8.75, -c.distance, 1}
		want := before.Mul4(view.Inv()).Mul4x1(now).Sub(now).Mul(1 / 2.5).Vec2()
		var got mgl32.Vec2
		must(binary.Decode(motion.Download(), binary.LittleEndian, &got))
		if got.Sub(want).Len() > 0.01 {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
