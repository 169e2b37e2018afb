//go:build cgo && linux

package main

import (
	"flag"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/command/scene"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

var shots = flag.String("shots", "", "an absolute `FOLDER` for screenshots of the window, such as that in docs/viewer.md")

// shoot saves the screen once it has stopped changing.
func (p *process) shoot(name string) {
	if *shots == "" {
		return
	}
	last, same := p.screen(p.t), 0
	p.await("the window to rest", func() error {
		now := p.screen(p.t)
		if same++; differs(now, last, 0) != nil {
			last, same = now, 0
		}
		if same < 20 {
			return os.ErrDeadlineExceeded
		}
		return nil
	})
	must(p.t, os.WriteFile(filepath.Join(*shots, "shot-"+name+".png"), []byte(p.read(savePNG(p.t, last))), 0o600))
}

// awaitColor waits until a pixel of the screen has a colour.
func (p *process) awaitColor(what string, at image.Point, want color.Color, tolerance int) {
	p.t.Helper()
	p.await(what, func() error {
		if got := p.screen(p.t).At(at.X, at.Y); distance(got, want) > tolerance {
			return fmt.Errorf("pixel %v is %v, want %v", at, got, want)
		}
		return nil
	})
}

func moveTo(p image.Point) string { return fmt.Sprintf(" mousemove %d %d ", p.X, p.Y) }

// scenePicture is the built-in scene in 8 bits.
func scenePicture(t *testing.T, size image.Point) image.Image {
	t.Helper()
	program, err := compute.Load(gputest.Shared(t), passes.Chain{passes.Tonemap{}}.Build, compute.Options{})
	must(t, err)
	defer program.Close()
	src := demo.Frames(scene.Shot{Width: size.X, Height: size.Y, Seconds: 1, Raw: *shots == ""})
	dst := compute.Frames{compute.Color: {Layout: compute.Layout{Format: compute.RGBA8}}}
	must(t, program.Run(t.Context(), dst, compute.Frames{compute.Color: src[compute.Color]}))
	img, err := dst[compute.Color].Image()
	must(t, err)
	return img
}

func TestTheMouseDrawsAnSCurveAndSavesIt(t *testing.T) {
	t.Chdir(t.TempDir())
	size := image.Pt(1088, 612)
	picture := scenePicture(t, size)
	must(t, os.WriteFile("warm.cube", []byte("LUT_1D_SIZE 2\n0 0 0\n1 0.9 0.8\n"), 0o600))
	must(t, os.WriteFile("charm.toml", []byte("[[pass]]\neffects = 'lut=warm.cube'\n"), 0o600))
	p := startDisplayOf(t, "1088x612").start(t, sound, "--validate", "--size=1088x612", savePNG(t, picture))
	p.awaitDivider(size)

	p.xdotool("windowfocus --sync %1 key a a r")
	p.shoot("search")
	p.xdotool("key ctrl+a" + typed("curves"))
	// The graph has 36 columns and 17 rows under the effect's name and the tabs, and a margin of a column.
	const left, top = 2 * cellWidth, cellHeight/2 + 2*cellHeight + cellWidth
	const width, height = 34 * cellWidth, 17*cellHeight - 2*cellWidth
	at := func(x, y float64) image.Point {
		return image.Pt(left+int(math.Round(x*width)), top+int(math.Round((1-y)*height)))
	}
	drag := func(x, from, to float64) string {
		return moveTo(at(x, from)) + "mousedown 1" + moveTo(at(x, (from+to)/2)) + moveTo(at(x, to))
	}
	held := color.RGBA{255, 210, 90, 255}
	p.xdotool(drag(0.25, 0.25, 0.2) + "mouseup 1" + drag(0.25, 0.2, 0.15) + "mouseup 1")
	p.xdotool(moveTo(at(0.5, 0.9)) + click + "click 3" + drag(0.75, 0.75, 0.85))
	p.awaitColor("the point that is held", at(0.75, 0.85), held, 0)
	p.shoot("drawing")
	p.xdotool("mouseup 1" + over(0, 1, 22) + click + drag(0.5, 0.5, 0.45) + "mouseup 1" + over(0, 1, 2) + click)

	dialog := color.RGBA{16, 20, 28, 255}
	p.xdotool("key q")
	p.awaitColor("the question", image.Pt(size.X/2+200, size.Y/2-20), dialog, 0)
	p.shoot("quit")
	p.xdotool("key Escape" + over(size.Y-4*cellHeight, 0, 18) + click)
	p.awaitText(p.stdout, "look.toml\n")
	p.shoot("saved")

	saved, err := passes.ReadPreset("look.toml")
	must(t, err)
	curves, ok := saved.Passes[0].Effects[0].(*passes.Curves)
	if !ok || len(saved.Passes[0].Effects) != 1 || curves.Red.IsSet() || curves.Green.IsSet() {
		t.Fatalf("the preset is %s", p.read("look.toml"))
	}
	near := func(got, want float32) bool { return math.Abs(float64(got-want)) < 1.0/height }
	if !slices.EqualFunc(curves.All.Value().Numbers(), []float32{0, 0, 0.25, 0.15, 0.75, 0.85, 1, 1}, near) ||
		!slices.EqualFunc(curves.Blue.Value().Numbers(), []float32{0, 0, 0.5, 0.45, 1, 1}, near) {
		t.Fatalf("the preset is %s", p.read("look.toml"))
	}
	// The trace is the effect's: it goes through what that makes of a grey ramp, where no handle or other trace is.
	ramp := image.NewGray(image.Rect(0, 0, 256, 1))
	for i := range ramp.Pix {
		ramp.Pix[i] = uint8(i)
	}
	graded := render(t, passes.Chain{saved}, compute.Frames{compute.Color: compute.FrameOf(ramp)})
	for _, level := range []int{20, 40, 90, 170, 220, 240} {
		red, _, _, _ := graded.At(level, 0).RGBA()
		p.awaitColor("the trace", at(float64(level)/255, float64(red)/65535), color.Gray{240}, 120)
	}

	want := render(t, passes.Chain{saved}, compute.Frames{compute.Color: compute.FrameOf(picture)})
	must(t, differs(p.savesFrame("key e"), want, 1))
	// With blue taken away, its only bar is the first, and the histogram's middle is the yellow of red and green.
	p.xdotool(over(0, 1, 22) + click + "key i" + typed("0/0/1/0"))
	p.awaitColor("the histogram", image.Pt(size.X-width/2, 6*cellHeight-2), color.RGBA{176, 162, 58, 255}, 0)
	p.xdotool("key z o s")
	p.await("the result alone", func() error { return differs(p.screen(t), want, 1) })
	if *shots != "" {
		p.xdotool("key o s a" + typed("vignette") + "key Tab Tab i" + typed("nvy"))
		p.shoot("typing")
		p.xdotool("key Escape z")
	}
	p.xdotool("key q")
	p.succeeds()
}

func TestAClickFocuses(t *testing.T) {
	depth := image.NewGray16(image.Rectangle{Max: pictureSize})
	for i := range pictureSize.X * pictureSize.Y {
		x, y := i%pictureSize.X, i/pictureSize.X
		depth.SetGray16(x, y, color.Gray16{uint16(100*(1+x/20) + y/20)})
	}
	p := startDisplay(t).start(t, sound, "--validate", sizeFlag, "--input", "depth="+savePNG(t, depth), "--depth-scale=65535",
		"-e", "dof=aperture=0,crop=0/0/160/100,flip", savePNG(t, testPicture()))
	p.awaitDivider(windowSize)
	p.xdotool("windowfocus --sync %1")
	for _, c := range []struct {
		commands string
		focus    int
	}{
		{moveTo(pictureAt.Add(image.Pt(50, 110))) + click, 305},  // before the chain
		{moveTo(pictureAt.Add(image.Pt(220, 110))) + click, 302}, // that is 50, 55 of the input
		{"mousedown 1 mousemove 20 298 mouseup 1", 302},          // moves the split
		// Twice the size about the mouse, and then 40 pixels to the left: 80 to the right of that is 30, 55.
		{"mousemove 220 298 click 4 click 4 mousedown 3 mousemove 180 298 mouseup 3 mousemove 260 280" + click, 202},
	} {
		before := p.read(p.stdout)
		p.xdotool(c.commands + " key p")
		p.awaitText(p.stdout, before+fmt.Sprintf("-e 'dof=focus=%d:", c.focus))
	}
	p.xdotool("key q d")
	p.succeeds()
}
