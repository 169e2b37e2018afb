//go:build cgo

package main

// #include "support.h"
import "C"

import (
	"cmp"
	"errors"
	"image"
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

// A family is a program and its views, which share a builder.
type family struct {
	root  *programObject
	chain atomic.Pointer[chainObject]
	warn  func(message string)

	lock    sync.Mutex
	views   map[*compute.Program]*programObject
	cameras [compute.MaxViews]passes.CameraMotion
}

func (f *family) build(g *compute.Graph) { f.buildFrom(f.chain.Load(), g) }

func (f *family) buildFrom(c *chainObject, g *compute.Graph) {
	f.lock.Lock()
	camera := f.cameras[g.View()]
	f.lock.Unlock()
	if camera != (passes.CameraMotion{}) {
		camera.Add(g, compute.Image{})
	}
	c.lock.RLock()
	defer c.lock.RUnlock()
	c.whole.Build(g)
}

type programObject struct {
	*compute.Program
	*family
	view int

	// busy guards the fields below, which are reused so that a frame allocates nothing.
	busy    sync.Mutex
	version uint64 // of the chain, as the builder last had it
	names   names
	images  [2]compute.HostImages
	frames  [2]compute.Frames
	timings compute.Timings
}

// The indexes of a program's images and frames.
const outputs, inputs = 0, 1

func newProgram(p *compute.Program, f *family, view int) *programObject {
	return &programObject{
		Program: p, family: f, view: view, names: names{},
		images: [2]compute.HostImages{{}, {}}, frames: [2]compute.Frames{{}, {}},
	}
}

func (p *programObject) close() error {
	p.Close()
	return nil
}

func withProgram(h *C.vkfx_program, work func(*programObject) error) C.vkfx_result {
	return use(handleOf(h), "program", work)
}

// withLock is withProgram after [programObject.take].
func withLock(h *C.vkfx_program, work func(*programObject) error) C.vkfx_result {
	return withProgram(h, func(p *programObject) error {
		defer p.take().Unlock()
		return work(p)
	})
}

// take locks the program, applies any change to the chain, and returns the lock.
func (p *programObject) take() *sync.Mutex {
	p.busy.Lock()
	if now := p.chain.Load().version.Load(); now != p.version {
		p.version = now
		p.Update()
	}
	return &p.busy
}

//export vkfx_program_create
func vkfx_program_create(dev *C.vkfx_device, chain *C.vkfx_chain, params *C.const_program_params,
	into **C.vkfx_program,
) C.vkfx_result {
	return create(into, handleOf(dev), func() (object, error) {
		d, deviceErr := deviceOf(dev)
		c, chainErr := chainOf(chain)
		o, err := optional(params)
		if err = cmp.Or(deviceErr, chainErr, err); err != nil {
			return nil, err
		}
		f := &family{views: map[*compute.Program]*programObject{}}
		p, err := compute.Load(d.Device, f.build, compute.Options{
			Slots: int(o.slots), Linear: o.linear != 0, Timing: o.timing != 0, Background: o.background != 0,
		})
		if err != nil {
			return nil, err
		}
		f.root, f.warn = newProgram(p, f, 0), func(message string) { d.log.Warn(message) }
		p.WarnTo(f.warn)
		f.setChain(c)
		return f.root, nil
	})
}

func (f *family) setChain(c *chainObject) {
	f.chain.Store(c)
	f.root.Update()
	c.lock.RLock()
	defer c.lock.RUnlock()
	for _, message := range c.whole.Warnings() {
		f.warn(message)
	}
}

//export vkfx_program_destroy
func vkfx_program_destroy(h *C.vkfx_program) C.vkfx_result {
	return withProgram(h, func(p *programObject) error {
		if p != p.root {
			return wrongf("a view is destroyed with its program")
		}
		return destroy(handleOf(h))
	})
}

//export vkfx_program_set_chain
func vkfx_program_set_chain(h *C.vkfx_program, chain *C.vkfx_chain) C.vkfx_result {
	return withProgram(h, func(p *programObject) error {
		c, err := chainOf(chain)
		if err == nil {
			p.setChain(c)
		}
		return err
	})
}

//export vkfx_program_view
func vkfx_program_view(h *C.vkfx_program, index C.uint32_t, into **C.vkfx_program) C.vkfx_result {
	return createView(h, into, int(index), func(p *compute.Program) (*compute.Program, error) { return p.View(int(index)) })
}

//export vkfx_program_unrelated
func vkfx_program_unrelated(h *C.vkfx_program, into **C.vkfx_program) C.vkfx_result {
	return createView(h, into, 0, (*compute.Program).Unrelated)
}

func createView(h *C.vkfx_program, into **C.vkfx_program, index int,
	viewOf func(*compute.Program) (*compute.Program, error),
) C.vkfx_result {
	return create(into, handleOf(h), func() (object, error) {
		p, err := find[*programObject](handleOf(h), "program")
		if err != nil {
			return nil, err
		}
		view, err := viewOf(p.Program)
		if err != nil {
			return nil, wrongf("%v", err)
		}
		p.lock.Lock()
		defer p.lock.Unlock()
		if p.views[view] == nil {
			p.views[view] = newProgram(view, p.family, index)
		}
		return p.views[view], nil
	})
}

//export vkfx_program_reset
func vkfx_program_reset(h *C.vkfx_program) C.vkfx_result {
	return withProgram(h, func(p *programObject) error {
		p.Reset()
		return nil
	})
}

//export vkfx_program_set_clock
func vkfx_program_set_clock(h *C.vkfx_program, frame C.int64_t, seconds C.double) C.vkfx_result {
	return withProgram(h, func(p *programObject) error {
		if !(math.Abs(float64(seconds)) < 1e15) {
			return wrongf("%g is not a time", float64(seconds))
		}
		p.SetClock(compute.Clock{Frame: int(frame), Seconds: float64(seconds)})
		return nil
	})
}

// rendering returns how the next frame must be drawn, at a size that may be unknown.
func (p *programObject) rendering(size image.Point) (passes.Rendering, error) {
	c := p.chain.Load()
	c.lock.RLock()
	defer c.lock.RUnlock()
	if min(size.X, size.Y) < 1 && c.whole.NeedsRenderSize() {
		return passes.Rendering{}, wrongf("taa names its result's size, so give the render's to vkfx_program_rendering")
	}
	return c.whole.Rendering(p.Clock().Frame, size), nil
}

//export vkfx_program_jitter
func vkfx_program_jitter(h *C.vkfx_program, into *C.float) C.vkfx_result {
	return withProgram(h, func(p *programObject) error {
		r, err := p.rendering(image.Point{})
		return cmp.Or(err, put((*mgl32.Vec2)(unsafe.Pointer(into)), r.Jitter))
	})
}

//export vkfx_program_rendering
func vkfx_program_rendering(h *C.vkfx_program, width, height C.uint32_t, jitter, lodBias *C.float) C.vkfx_result {
	return withProgram(h, func(p *programObject) error {
		r, err := p.rendering(image.Pt(int(width), int(height)))
		return cmp.Or(err, put((*mgl32.Vec2)(unsafe.Pointer(jitter)), r.Jitter), put(lodBias, C.float(r.LODBias)))
	})
}

//export vkfx_program_set_camera
func vkfx_program_set_camera(h *C.vkfx_program, current, previous *C.const_float) C.vkfx_result {
	return withProgram(h, func(p *programObject) error {
		var camera passes.CameraMotion
		if (current == nil) != (previous == nil) {
			return wrongf("one of the matrices is null")
		} else if current != nil {
			camera = passes.CameraMotion{
				Current: *(*mgl32.Mat4)(unsafe.Pointer(current)), Previous: *(*mgl32.Mat4)(unsafe.Pointer(previous)),
			}
		}
		p.lock.Lock()
		defer p.lock.Unlock()
		p.cameras[p.view] = camera
		p.root.Update()
		return nil
	})
}

var errNoExposure = errors.New("no frame with autoexposure is known to have finished")

//export vkfx_program_exposure
func vkfx_program_exposure(h *C.vkfx_program, into *C.double) C.vkfx_result {
	return withProgram(h, func(p *programObject) error {
		if stops, ok := passes.Exposure(p.Program); ok {
			return put(into, C.double(stops))
		}
		return errNoExposure
	})
}

//export vkfx_program_timings
func vkfx_program_timings(h *C.vkfx_program, into *C.vkfx_timing, room C.size_t, count *C.size_t) C.vkfx_result {
	return withLock(h, func(p *programObject) error {
		p.Timings(&p.timings)
		for i := range int(min(room, C.size_t(len(p.timings.Steps)))) {
			t, err := element(into, i)
			if err != nil {
				return err
			}
			t.size, t.milliseconds = into.size, C.double(1000*p.timings.Steps[i].Seconds())
			putText(t.name[:], p.timings.Plan.Steps[i].Name)
		}
		return put(count, C.size_t(len(p.timings.Steps)))
	})
}
