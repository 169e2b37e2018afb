//go:build cgo

package main

import (
	"errors"
	"image"
	"io"
	"log"

	"github.com/go-gl/glfw/v3.3/glfw"
)

func openWindow(size image.Point) (*glfw.Window, error) {
	if !startGLFW() {
		return nil, errors.New("there is no display to open a window on: set DISPLAY, or use xvfb-run")
	}
	if !glfw.VulkanSupported() {
		glfw.Terminate()
		return nil, errors.New("there is no Vulkan driver that can draw in a window")
	}
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	window, err := glfw.CreateWindow(size.X, size.Y, "vkfx embedded: S skin, E engine stack, B bloom, C colour", nil, nil)
	if err != nil {
		glfw.Terminate()
	}
	return window, err
}

// startGLFW reports whether there is a display. Without one, the binding's Init
// only logs and returns nil, and it is the next call that panics.
func startGLFW() (ok bool) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() { ok = recover() == nil && ok }()
	err := glfw.Init()
	glfw.DefaultWindowHints()
	return err == nil
}

func onKeys(window *glfw.Window, e *effects, changed func()) {
	switches := map[glfw.Key]*bool{glfw.KeyS: &e.skin, glfw.KeyE: &e.stack, glfw.KeyB: &e.bloom, glfw.KeyC: &e.color}
	window.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		if on := switches[key]; on != nil && action == glfw.Press {
			*on = !*on
			changed()
		} else if key == glfw.KeyEscape {
			window.SetShouldClose(true)
		}
	})
}

// awaitVisible handles events, sleeps while the window is minimised, and returns
// its size in pixels.
func awaitVisible(window *glfw.Window) (size image.Point, open bool) {
	for glfw.PollEvents(); !window.ShouldClose(); glfw.WaitEvents() {
		size = image.Pt(window.GetFramebufferSize())
		if size.X > 0 && size.Y > 0 && window.GetAttrib(glfw.Iconified) == glfw.False {
			return size, true
		}
	}
	return size, false
}
