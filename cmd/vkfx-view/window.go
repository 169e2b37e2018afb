//go:build cgo

package main

import (
	"errors"
	"fmt"
	"image"
	"log"
	"os"
	"strings"
	"time"
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/vkfx/vkfx/internal/command/view"
)

// A window is a [view.Window] made by GLFW.
type window struct {
	handle *glfw.Window
	viewer *view.Viewer // nil until it first waits for events
}

// startGLFW listens to the log, which is the only place where the binding says
// that it found no display.
func startGLFW() error {
	var logged strings.Builder
	log.SetFlags(0)
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	err := glfw.Init()
	if err == nil && strings.Contains(logged.String(), "PlatformError") {
		err = errors.New(strings.TrimSpace(strings.TrimPrefix(logged.String(), "PlatformError:")))
	}
	if err != nil {
		return fmt.Errorf("there is no display (%w): run it on a desktop or under xvfb-run, or use vkfx apply", err)
	}
	return nil
}

func openWindow(title string, size image.Point) (*window, error) {
	if err := startGLFW(); err != nil {
		return nil, err
	}
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	handle, err := glfw.CreateWindow(size.X, size.Y, title, nil, nil)
	if err != nil {
		glfw.Terminate()
		return nil, err
	}
	return &window{handle: handle}, nil
}

func (w *window) close() { glfw.Terminate() }

func (w *window) Extensions() []string {
	if !glfw.VulkanSupported() {
		return nil
	}
	return w.handle.GetRequiredInstanceExtensions()
}

// Surface passes the instance as a pointer, and is given the address of the handle.
func (w *window) Surface(instance uintptr) (uintptr, error) {
	address, err := w.handle.CreateWindowSurface(*(**byte)(unsafe.Pointer(&instance)), nil)
	if err != nil {
		return 0, err
	}
	return **(**uintptr)(unsafe.Pointer(&address)), nil
}

func (w *window) Size() image.Point {
	if w.handle.GetAttrib(glfw.Iconified) == glfw.True || w.handle.GetAttrib(glfw.Visible) == glfw.False {
		return image.Point{}
	}
	return image.Pt(w.handle.GetFramebufferSize())
}

func (w *window) Scale() float64 {
	scale, _ := w.handle.GetContentScale()
	return float64(scale)
}

func (w *window) Wait(v *view.Viewer, limit time.Duration) {
	if w.viewer == nil {
		w.viewer = v
		w.listen()
	}
	if limit > 0 {
		glfw.WaitEventsTimeout(limit.Seconds())
	} else {
		glfw.PollEvents()
	}
	if w.handle.ShouldClose() {
		w.handle.SetShouldClose(false)
		if !v.Quit() && w.handle.GetAttrib(glfw.Iconified) == glfw.True {
			w.handle.Restore() // so that the question can be seen
		}
	}
}

func (w *window) listen() {
	w.handle.SetRefreshCallback(func(*glfw.Window) { w.viewer.Redraw() })
	w.handle.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { w.viewer.Redraw() })
	w.handle.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, scancode int, action glfw.Action, mods glfw.ModifierKey) {
		if action != glfw.Release {
			w.press(keyOf(key, scancode), mods, action == glfw.Repeat)
		}
	})
	w.handle.SetCharCallback(func(_ *glfw.Window, r rune) { w.viewer.Type(r) })
	w.handle.SetMouseButtonCallback(func(_ *glfw.Window, button glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		if b, known := buttons[button]; known {
			w.viewer.Click(b, action == glfw.Press)
		}
	})
	w.handle.SetScrollCallback(func(_ *glfw.Window, _, notches float64) { w.viewer.Scroll(notches) })
	w.handle.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { w.point(x, y) })
	w.handle.SetCursorEnterCallback(func(_ *glfw.Window, entered bool) {
		if !entered {
			w.viewer.Leave()
		}
	})
}

func (w *window) press(name view.Key, mods glfw.ModifierKey, held bool) {
	pastes := false
	if mods&glfw.ModAlt != 0 {
		name = ""
	} else if mods&(glfw.ModControl|glfw.ModSuper) != 0 {
		pastes, name = name == "v", map[view.Key]view.Key{"z": view.Undo, "s": view.Save, "a": view.SelectAll}[name]
	}
	w.viewer.Press(view.Press{Key: name, Shift: mods&glfw.ModShift != 0, Held: held})
	if pastes {
		for _, r := range glfw.GetClipboardString() {
			w.viewer.Type(r)
		}
	}
}

// point turns the cursor's units into pixels, which are smaller on a Retina display.
func (w *window) point(x, y float64) {
	if width, _ := w.handle.GetSize(); width > 0 {
		scale := float64(w.Size().X) / float64(width)
		w.viewer.Point(image.Pt(int(x*scale), int(y*scale)))
	}
}

var buttons = map[glfw.MouseButton]view.Button{
	glfw.MouseButtonLeft: view.LeftButton, glfw.MouseButtonRight: view.RightButton, glfw.MouseButtonMiddle: view.RightButton,
}

var namedKeys = map[glfw.Key]view.Key{
	glfw.KeyUp: view.Up, glfw.KeyDown: view.Down, glfw.KeyLeft: view.Left, glfw.KeyRight: view.Right,
	glfw.KeyTab: view.Tab, glfw.KeyEnter: view.Enter, glfw.KeyKPEnter: view.Enter, glfw.KeyBackspace: view.Backspace,
	glfw.KeyDelete: view.Delete, glfw.KeySpace: view.Space, glfw.KeyEscape: view.Escape, glfw.KeyF1: view.F1,
	glfw.KeyF2: view.F2, glfw.KeyHome: view.Home, glfw.KeyEnd: view.End, glfw.KeyComma: view.Comma, glfw.KeyPeriod: view.Period,
}

// keyOf goes by a letter's name in the user's layout, or by its place on a US
// keyboard if that name is not Latin.
func keyOf(key glfw.Key, scancode int) view.Key {
	if named, ok := namedKeys[key]; ok || key < glfw.KeySpace || key > glfw.KeyWorld2 {
		return named
	}
	if name := glfw.GetKeyName(key, scancode); len(name) == 1 {
		return view.Key(strings.ToLower(name))
	}
	return view.Key(strings.ToLower(string(rune(key))))
}
