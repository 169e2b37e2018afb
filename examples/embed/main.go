//go:build cgo

// Embed is a Vulkan renderer of its own that hands its post-processing to vkfx.
// All of that is in postfx.go; the other files are the host, and know no vkfx.
//
//	go run ./examples/embed
//	go run ./examples/embed -scale 2 -dynamic
//	go run ./examples/embed -frames 100 -size 640x360,960x540 -screenshot out.png -validate
//
// S, E, B and C switch skin, the engine stack, bloom and colour, and Escape quits. Building it
// takes a C compiler and the Vulkan and window system headers (Debian, Ubuntu: gcc,
// libvulkan-dev and xorg-dev).
package main

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"math"
	"os"
	"runtime"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// GLFW must stay on the thread that the process began with.
func init() { runtime.LockOSThread() }

type options struct {
	frames     int           // 0 runs until the window is closed
	sizes      []image.Point // of the window, each for an equal share of the frames
	screenshot string
	validate   bool
	effects    effects
}

// effects says which are on. The tone curve always is.
type effects struct {
	skin, stack, bloom, color bool

	scale   float64 // the window's size over the render's
	dynamic bool    // whether that wanders between 1 and scale
}

func (e *effects) upscales() bool { return e.scale > 1 }

// renderSize is the part of the attachments that is drawn at a time.
func (e *effects) renderSize(window image.Point, seconds float64) image.Point {
	scale := e.scale
	if e.dynamic {
		scale -= (scale - 1) * (0.5 - 0.5*math.Cos(6*math.Pi*seconds/loopSeconds))
	}
	return image.Pt(int(math.Ceil(float64(window.X)/scale)), int(math.Ceil(float64(window.Y)/scale)))
}

func main() {
	o := options{sizes: []image.Point{{960, 540}}}
	flags := flag.NewFlagSet("embed", flag.ExitOnError)
	flags.IntVar(&o.frames, "frames", 0, "play the animation once in `N` frames, and quit")
	flags.Func("size", "the window's `WxH` (default 960x540); with -frames, a list of them to go through", o.parseSizes)
	flags.StringVar(&o.screenshot, "screenshot", "", "write the last of the -frames to this PNG `file`")
	flags.BoolVar(&o.validate, "validate", false, "check Vulkan's rules and synchronization, and fail on any message")
	flags.BoolVar(&o.effects.skin, "skin", true, "scatter light under the skin")
	flags.BoolVar(&o.effects.stack, "stack", true, "run ao, fog, taa, dof, vectorblur and autoexposure")
	flags.BoolVar(&o.effects.bloom, "bloom", true, "make the lamps glow")
	flags.BoolVar(&o.effects.color, "color", true, "grade the colour")
	flags.Float64Var(&o.effects.scale, "scale", 1, "draw the scene `S` times smaller than the window, from 1 to 3, and upscale it")
	flags.BoolVar(&o.effects.dynamic, "dynamic", false, "let the scale wander between 1 and -scale")
	_ = flags.Parse(os.Args[1:]) // it exits on an error

	var err error
	switch {
	case flags.NArg() > 0:
		err = fmt.Errorf("%q is not a flag: see -help", flags.Arg(0))
	case o.frames < 0 || o.frames == 0 && (o.screenshot != "" || len(o.sizes) > 1):
		err = errors.New("-frames must be above 0, and -screenshot and a list of sizes need it")
	case !(o.effects.scale >= 1 && o.effects.scale <= 3):
		err = errors.New("-scale must be from 1 to 3")
	default:
		err = run(&o)
	}
	// This comes after the teardown, which is when leaks are reported.
	if n := validationMessages(); n > 0 {
		err = errors.Join(err, fmt.Errorf("validation messages: %d", n))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "embed:", err)
		os.Exit(1)
	}
}

func (o *options) parseSizes(list string) error {
	o.sizes = nil
	for text := range strings.SplitSeq(list, ",") {
		var p image.Point
		if _, err := fmt.Sscanf(text+"\n", "%dx%d\n", &p.X, &p.Y); err != nil || min(p.X, p.Y) < 1 || max(p.X, p.Y) > 16384 {
			return fmt.Errorf("%q is not a size from 1x1 to 16384x16384", text)
		}
		o.sizes = append(o.sizes, p)
	}
	return nil
}

func run(o *options) error {
	window, err := openWindow(o.sizes[0])
	if err != nil {
		return err
	}
	defer glfw.Terminate()

	var r renderer
	defer r.close()
	if err := r.open(window, o); err != nil {
		return err
	}
	onKeys(window, &o.effects, r.post.update)

	for drawn, sized := 0, 0; o.frames == 0 || drawn < o.frames; {
		seconds, screenshot := glfw.GetTime(), ""
		if o.frames > 0 {
			// The last frame shows the same moment, however many there are.
			seconds = loopSeconds * float64(drawn+1) / float64(o.frames)
			if i := ((drawn+1)*len(o.sizes) - 1) / o.frames; i != sized {
				window.SetSize(o.sizes[i].X, o.sizes[i].Y)
				sized = i
			}
			if drawn == o.frames-1 {
				screenshot = o.screenshot
			}
		}
		size, open := awaitVisible(window)
		if !open {
			if o.screenshot != "" {
				return errors.New("the window was closed before the screenshot")
			}
			break
		}
		switch err := r.draw(size, seconds, screenshot); {
		case err == nil:
			drawn++
		case !errors.Is(err, errOutOfDate):
			return err
		}
	}
	fmt.Printf("drew %d frames\n", r.submitted)
	return nil
}
