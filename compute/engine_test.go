package compute_test

import (
	"encoding/binary"
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/x448/float16"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/internal/testkit/hosttest"
	"github.com/vkfx/vkfx/passes"
)

// This file tests the engine's effects on a host's images.

func TestANewRenderSizeMakesNothingAndKeepsTheHistory(t *testing.T) {
	h, size := hosttest.New(t), image.Pt(96, 64)
	p := loadOn(t, h.Device, chain("ao,taa=width=96:height=64,dof=1,vectorblur"), compute.Options{Slots: 1})
	t.Cleanup(h.Finish)
	// Columns of 0 and 255 hide any history from the clamp.
	color := h.NewImage(device.RGBA8, size, device.Sampled).Upload([]byte{0, 0, 0, 255, 255, 255, 255, 255})
	src, dst := reading(color), h.NewImage(device.RGBA8, size, device.Storage)
	src[passes.DepthInput] = reading(h.NewImage(device.R8, size, device.Sampled).Upload([]byte{255}))[compute.Color]
	src[passes.MotionInput] = reading(h.NewImage(device.RG16F, size, device.Sampled).Upload([]byte{0}))[compute.Color]
	frame := func(width int) compute.Frame {
		record(t, h, p, 0, writing(dst), within(src, image.Rect(0, 0, width, width*2/3)))
		return filled(compute.Layout{Size: size}, dst.Download())
	}
	for range 20 {
		frame(96)
	}
	makesNothing(t, "a new size", func() {
		// Without its history, each column would be a mean of black and white, or the same as the next.
		row := frame(48).Planes[0].Pix[32*4*size.X:]
		for x := 40; x < 48; x += 2 {
			if int(row[4*x+4])-int(row[4*x]) < 100 {
				t.Errorf("columns %d and the next are %d and %d", x, row[4*x], row[4*x+4])
			}
		}
		for width := 33; width < 96; width += 7 {
			frame(width)
		}
	})
}

// cornerDepth draws a depth attachment of two walls that meet at a right angle, 5 from the eye.
func cornerDepth(size image.Point, projection mgl32.Mat4) (texels []byte) {
	inverse := projection.Inv()
	for i := range size.X * size.Y {
		x := 2*(float32(i%size.X)+0.5)/float32(size.X) - 1
		near, far := mgl32.TransformCoordinate(mgl32.Vec3{x, 0, 0}, inverse), mgl32.TransformCoordinate(mgl32.Vec3{x, 0, 0.9}, inverse)
		// The walls are where |x| − z is 5.
		a, b := mgl32.Abs(near.X())-near.Z()-5, mgl32.Abs(far.X())-far.Z()-5
		hit := near.Add(far.Sub(near).Mul(a / (a - b)))
		texels = binary.LittleEndian.AppendUint32(texels, math.Float32bits(mgl32.TransformCoordinate(hit, projection).Z()))
	}
	return texels
}

func TestOcclusionAloneFollowsTheHostsProjection(t *testing.T) {
	h, size := hosttest.New(t), image.Pt(160, 120)
	p := loadForHost(t, h, chain("ao"))
	for name, projection := range map[string]mgl32.Mat4{
		"wide": mgl32.Perspective(1.4, 4./3, 1, 20), "narrow": mgl32.Perspective(0.3, 4./3, 1, 20),
		"orthographic": mgl32.Ortho(-2, 2, -1.5, 1.5, -8, 10),
	} {
		depth := h.NewImage(device.D32F, size, device.Sampled).Upload(cornerDepth(size, projection))
		src := compute.HostImages{passes.DepthInput: {Image: depth.Image, Before: hosttest.Uploaded, Projection: projection}}
		bytes, halves := h.NewImage(device.R8, size, device.Storage), h.NewImage(device.R16F, size, device.CopyTarget)
		record(t, h, p, 0, writing(bytes), src)
		record(t, h, p, 1, writing(halves), src)
		open, wide, hidden := bytes.Download()[60*size.X:][:size.X], halves.Download()[2*60*size.X:], 0.0
		for x, v := range open {
			half := float16.Frombits(binary.LittleEndian.Uint16(wide[2*x:])).Float32()
			if mgl32.Abs(255*half-float32(v)) > 1 {
				t.Fatalf("%s: column %d is %d in a byte, and %g in a half", name, x, v, half)
			}
			hidden += 1 - float64(half)
		}
		// A wall hides 2/3π of the light over one radius of the other, which is 0.35 wide on screen.
		clip := projection.Mul4x1(mgl32.Vec4{0.35, 0, -4.85, 1})
		want := 2 / (3 * math.Pi) * float64(clip.X()/clip.W()) * float64(size.X)
		if t.Logf("%s: %.2f of the true darkening", name, hidden/want); hidden < 0.65*want || hidden > 1.3*want {
			t.Errorf("%s: the corner has %.2f of its true darkening", name, hidden/want)
		}
	}
}
