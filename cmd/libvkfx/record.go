//go:build cgo

package main

// #include "support.h"
import "C"

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/device"
)

type imageObject struct{ *device.Image }

func (img *imageObject) close() error {
	img.Close()
	return nil
}

//export vkfx_image_wrap
func vkfx_image_wrap(dev *C.vkfx_device, params *C.const_image_params, into **C.vkfx_image) C.vkfx_result {
	return create(into, handleOf(dev), func() (object, error) {
		d, deviceErr := deviceOf(dev)
		p, err := given(params, 0)
		if err = cmp.Or(deviceErr, err); err != nil {
			return nil, err
		}
		img, err := d.Wrap(device.HostImage{
			Name: fmt.Sprintf("%#x", p.image), Handle: uint64(p.image), Format: device.Format(p.format), Usage: device.ImageUsage(p.usage),
			Size: image.Pt(int(p.width), int(p.height)), Level: int(p.level), Layer: int(p.layer), Samples: int(p.samples),
		})
		return &imageObject{img}, err
	})
}

//export vkfx_image_destroy
func vkfx_image_destroy(h *C.vkfx_image) C.vkfx_result {
	return use(handleOf(h), "image", func(*imageObject) error { return destroy(handleOf(h)) })
}

var hostAlphas = []compute.HostAlpha{
	C.VKFX_ALPHA_DEFAULT: compute.HostData, C.VKFX_ALPHA_STRAIGHT: compute.HostStraight,
	C.VKFX_ALPHA_PREMULTIPLIED: compute.HostPremultiplied, C.VKFX_ALPHA_DATA: compute.HostData,
	C.VKFX_ALPHA_OPAQUE: compute.HostOpaque,
}

var (
	sitings = []compute.Siting{
		C.VKFX_SITING_LEFT: compute.Left, C.VKFX_SITING_CENTER: compute.Center, C.VKFX_SITING_TOP_LEFT: compute.TopLeft,
	}
	fieldOrders = []compute.Fields{C.VKFX_FIELDS_TOP_FIRST: compute.TopFirst, C.VKFX_FIELDS_BOTTOM_FIRST: compute.BottomFirst}
)

func stateOf(layout C.int32_t, stages, access C.uint32_t) device.State {
	return device.State{Layout: device.ImageLayout(layout), Stages: device.PipelineStages(stages), Access: device.Access(access)}
}

func imageOf(b C.vkfx_binding) (name *C.char, h compute.HostImage, err error) {
	img, err := find[*imageObject](handleOf(b.image), "image")
	if err != nil {
		return b.name, h, err
	}
	h = compute.HostImage{
		Image: img.Image, Before: stateOf(b.layout_before, b.stages_before, b.access_before),
		After:      stateOf(b.layout_after, b.stages_after, b.access_after),
		Rect:       image.Rect(0, 0, int(b.rect[2]), int(b.rect[3])).Add(image.Pt(int(b.rect[0]), int(b.rect[1]))),
		Projection: *(*mgl32.Mat4)(unsafe.Pointer(&b.projection)), MotionScale: *(*mgl32.Vec2)(unsafe.Pointer(&b.motion_scale)),
		Alpha: constant(hostAlphas, b.alpha, "kind of alpha", &err), Transfer: constant(transfers, b.transfer, "transfer", &err),
		Primaries: constant(primaries, b.primaries, "set of primaries", &err),
		Nits:      nitsOf(b.white_nits, b.peak_nits),
		YUV: compute.YUV{
			Bits: int(b.bits), FullRange: b.full_range != 0, Matrix: constant(matrices, b.matrix, "matrix", &err),
			Siting: constant(sitings, b.siting, "siting", &err), Fields: constant(fieldOrders, b.fields, "order of fields", &err),
		},
	}
	for i, plane := range b.chroma {
		if handleOf(plane) == 0 {
			continue
		}
		img, missing := find[*imageObject](handleOf(plane), "image")
		if missing != nil {
			return b.name, h, missing
		}
		h.Chroma[i] = img.Image
	}
	return b.name, h, err
}

func bind(into [2]compute.HostImages, known names, output, first *C.vkfx_binding, count C.size_t) error {
	next := func(b C.vkfx_binding) *C.vkfx_binding { return b.next_output }
	return cmp.Or(gatherOutputs(into[outputs], output, next, known, imageOf), gather(into[inputs], first, count, known, imageOf))
}

//export vkfx_program_record
func vkfx_program_record(h *C.vkfx_program, commands unsafe.Pointer, slot C.uint32_t,
	output, first *C.const_binding, count C.size_t,
) C.vkfx_result {
	return withLock(h, func(p *programObject) error {
		if err := bind(p.images, p.names, output, first, count); err != nil {
			return err
		}
		return p.Record(uintptr(commands), int(slot), p.images[outputs], p.images[inputs])
	})
}

//export vkfx_program_discard
func vkfx_program_discard(h *C.vkfx_program, slot C.uint32_t) C.vkfx_result {
	return withProgram(h, func(p *programObject) error { return p.Discard(int(slot)) })
}

//export vkfx_program_prepare
func vkfx_program_prepare(h *C.vkfx_program, chain *C.vkfx_chain,
	output, first *C.const_binding, count C.size_t,
) C.vkfx_result {
	return withProgram(h, func(p *programObject) error {
		images := [2]compute.HostImages{{}, {}}
		c, err := chainOf(chain)
		if err = cmp.Or(err, bind(images, names{}, output, first, count)); err != nil {
			return err
		}
		prepared, err := p.Prepare(context.Background(), func(g *compute.Graph) { p.buildFrom(c, g) }, images[outputs], images[inputs])
		if err != nil {
			return err
		}
		c.lock.Lock()
		defer c.lock.Unlock()
		c.prepared[p].Close()
		c.prepared[p] = prepared
		return nil
	})
}
