//go:build cgo

package main

// #include <vulkan/vulkan.h>
import "C"

import (
	"image"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
	"github.com/vkfx/vkfx/passes"
)

// postFX is all that the host has to do with vkfx.
type postFX struct {
	dev     *device.Device
	program *compute.Program
	effects *effects
	screen  image.Point // the size that taa upscales to
}

// A postImage is one of the host's images, as vkfx knows it.
type postImage = *device.Image

// chain puts skin first, while alpha is still its mask and before any blur. The projection gives the field of view.
func (p *postFX) chain() (c passes.Chain) {
	e, width, height := p.effects, passes.Set(p.screen.X), passes.Set(p.screen.Y)
	if e.skin {
		c = append(c, passes.Skin{Width: passes.Set(0.12), Strength: passes.Set(mgl32.Vec3{0.9, 0.7, 0.6})})
	}
	if e.stack {
		c = append(c,
			passes.AO{Radius: passes.Set(0.35)},
			passes.Fog{Start: passes.Set(8.0), Color: passes.Set(mgl32.Vec4{0.11, 0.14, 0.21, 1})},
			passes.TAA{Width: width, Height: height},
			passes.DOF{Focus: passes.Set(7.2), Aperture: passes.Set(0.015)},
			passes.VectorBlur{},
			passes.AutoExposure{Key: passes.Set(0.045)})
	} else if e.upscales() {
		c = append(c, passes.Scale{Width: width, Height: height})
	}
	if e.bloom {
		c = append(c, passes.HDRBloom{Intensity: passes.Set(0.4), Radius: passes.Set(0.08)})
	}
	if e.color {
		c = append(c, passes.Color{Brightness: passes.Set(1.1), Saturation: passes.Set(1.15)})
	}
	return append(c, passes.Tonemap{Operator: passes.ACES})
}

func (p *postFX) open(g *gpu, e *effects) (err error) {
	p.effects = e
	var features device.Features
	if g.storesWithoutFormat {
		features = device.ShaderStorageImageWriteWithoutFormat
	}
	p.dev, err = device.Import(device.Host{
		Instance: uintptr(unsafe.Pointer(g.instance)), PhysicalDevice: uintptr(unsafe.Pointer(g.physical)),
		Device: uintptr(unsafe.Pointer(g.device)), QueueFamily: uint32(g.family), Features: features,
	})
	if err != nil {
		return err
	}
	p.program, err = compute.Load(p.dev, func(g *compute.Graph) { p.chain().Build(g) }, compute.Options{Slots: framesInFlight})
	return err
}

// wrap is called once for an image. Close the result before destroying the image.
func (p *postFX) wrap(t *target) (postImage, error) {
	// A VkImage is 64 bits everywhere, but a pointer only on 64-bit systems.
	handle := *(*uint64)(unsafe.Pointer(&t.image))
	return p.dev.Wrap(device.HostImage{
		Name: t.name, Handle: handle, Format: device.Format(t.format), Size: t.size, Usage: device.ImageUsage(t.usage),
	})
}

// begin sets the next frame's time and sizes, and returns the jitter that it must be drawn with. A host that has
// textures also takes the LODBias of that call.
func (p *postFX) begin(seconds float64, render, screen image.Point) (jitter mgl32.Vec2) {
	frame := p.program.Clock().Frame
	p.screen = screen
	p.program.SetClock(compute.Clock{Frame: frame, Seconds: seconds})
	if p.effects.stack {
		jitter = p.chain().Rendering(frame, render).Jitter
	}
	return jitter
}

// record leaves the attachments as the render pass left them, and screen ready to present.
func (p *postFX) record(commands C.VkCommandBuffer, slot int, screen postImage, drawn attachments, v view) error {
	// Clip space is two wide and two high.
	clipToPixels := mgl32.Vec2{float32(v.size.X) / 2, float32(v.size.Y) / 2}
	var part image.Rectangle
	if p.effects.upscales() {
		part.Max = v.size
	}
	return p.program.Record(uintptr(unsafe.Pointer(commands)), slot,
		compute.HostImages{compute.Color: {Image: screen, After: device.Present, Alpha: compute.HostOpaque}},
		compute.HostImages{
			compute.Color:      {Image: drawn.color, Before: device.ColorAttachment, Rect: part, Alpha: compute.HostData},
			passes.DepthInput:  {Image: drawn.depth, Before: device.DepthAttachment, Rect: part, Projection: v.projection},
			passes.MotionInput: {Image: drawn.motion, Before: device.ColorAttachment, Rect: part, MotionScale: clipToPixels},
		})
}

// discard cancels a recording that will never be submitted.
func (p *postFX) discard(slot int) error { return p.program.Discard(slot) }

// update rebuilds the render graph on the next frame.
func (p *postFX) update() { p.program.Update() }

// close needs every recording to have finished.
func (p *postFX) close() {
	p.program.Close()
	_ = p.dev.Close() // nothing is left that could act on an error
}
