//go:build cgo && linux

package main

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

// The size of a character. A panel has a margin of one to each side, and half of one above and below.
const cellWidth, cellHeight = 8, 17

// The columns of the chain's panel.
const switchColumn, nameColumn, upColumn, removeColumn, controlColumn, controlColumns = 0, 4, 31, 35, 16, 20

// over moves the mouse to a character of a panel that starts at a row of pixels.
func over(top, row int, column float64) string {
	return fmt.Sprintf(" mousemove %d %d ", int((column+1.5)*cellWidth), top+(row+1)*cellHeight)
}

const click = " click 1 "

// tool is over for the lines of buttons, of which there are so many.
func tool(lines, row int, column float64) string {
	return over(windowSize.Y-(lines+3)*cellHeight, row, column)
}

// typed presses the keys of lower-case letters, digits and slashes, and then Enter.
func typed(text string) string {
	return " key " + strings.ReplaceAll(strings.Join(strings.Split(text, ""), " "), "/", "slash") + " Return "
}

// choose adds an effect, by the button in a row of the chain and then the search.
func choose(row int, name string) string { return over(0, row, 3) + click + typed(name) }

func (p *process) shows(before, after image.Image) {
	p.t.Helper()
	p.await("the picture", func() error { return checkSplit(p.screen(p.t), before, after, pictureSize.X/2, 1) })
}

func TestTheMouseBuildsAndSavesALook(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("look.toml", []byte("another's"), 0o600))
	picture := testPicture()
	p := startDisplay(t).start(t, sound, "--validate", sizeFlag, savePNG(t, picture))
	src := compute.Frames{compute.Color: compute.FrameOf(picture)}
	gives := func(commands, chain string) {
		t.Helper()
		p.xdotool(commands)
		p.shows(picture, library(t, chain, src))
	}
	p.awaitDivider(windowSize)
	gives("windowfocus --sync %1", "copy")
	slider := func(row int, share float64) string { return over(0, row, controlColumn+share*controlColumns) }
	gives(choose(0, "color")+slider(2, 0.5)+"mousedown 1"+slider(2, 0.3)+slider(2, -0.3)+"mouseup 1", "color=saturation=0")
	gives(choose(4, "vignette")+slider(2, 0.5)+"mousedown 1"+slider(2, 0.7)+slider(2, 1.05)+"mouseup 1",
		"color=saturation=0,vignette=1")
	gives(tool(2, 0, 2)+click, "color=saturation=0,vignette")
	gives(tool(2, 0, 9)+click, "color=saturation=0,vignette=1")
	gives(slider(8, 0.85)+click, "color=saturation=0,vignette=1:color=blue")
	gives(over(0, 4, nameColumn)+click+typed("black"), "color=saturation=0,vignette=1")
	gives(slider(4, 0.5)+"mousedown 1"+slider(4, 1.05)+"mouseup 1", "color=saturation=0,vignette=1:color=red")
	gives(over(0, 1, upColumn)+click, "vignette=1:color=red,color=saturation=0")
	gives(over(0, 0, nameColumn)+"mousedown 1"+over(0, 1, nameColumn)+"mouseup 1", "color=saturation=0,vignette=1:color=red")
	gives(over(0, 0, switchColumn)+click, "vignette=1:color=red")
	gives(over(0, 0, switchColumn)+click+choose(5, "flip")+slider(2, 0.9)+click,
		"color=saturation=0,flip=vertical,vignette=1:color=red")
	gives(slider(2, 0.9)+"click 3", "color=saturation=0,flip,vignette=1:color=red")
	const look = "color=saturation=0,vignette=1:color=red"
	gives(over(0, 1, removeColumn)+click, look)

	p.xdotool(tool(2, 0, 18) + click)
	p.awaitText(p.stdout, "look-2.toml\n")
	p.xdotool(tool(2, 0, 30) + click)
	p.awaitText(p.stdout, "frame.png\n")
	saved, err := passes.ReadPreset("look-2.toml")
	must(t, err)
	want := library(t, look, src)
	preset, frame := render(t, passes.Chain{saved}, src), readPNG(t, "frame.png")
	for i := range pictureSize.X * pictureSize.Y {
		// The frame was stored to an image, which rounds as its driver likes.
		x, y := i%pictureSize.X, i/pictureSize.X
		if distance(preset.At(x, y), want.At(x, y)) > 0 || distance(frame.At(x, y), want.At(x, y)) > 1 {
			t.Fatalf("at %d, %d the preset has %v and the frame %v, want %v",
				x, y, preset.At(x, y), frame.At(x, y), want.At(x, y))
		}
	}
	if other := p.read("look.toml"); other != "another's" {
		t.Errorf("a file that was there now holds %q", other)
	}

	// Four notches enlarge four times about the mouse, and the right button then moves the picture.
	p.xdotool("mousemove 40 230 click 4 click 4 click 4 click 4 mousedown 3 mousemove 20 270 mouseup 3")
	p.await("the enlarged picture", func() error {
		for _, by := range []image.Point{{0, 0}, {7, 3}, {20, -9}} {
			if got := p.screen(t).At(20+4*by.X, 270+4*by.Y); distance(got, picture.At(40+by.X, 230-pictureAt.Y+by.Y)) > 0 {
				return fmt.Errorf("%v from the mouse is %v", by, got)
			}
		}
		return nil
	})
	p.xdotool("key q")
	p.succeeds()
}

func TestScrubbingStepsAndViews(t *testing.T) {
	video, frames := testVideo(t, 9)
	folder := t.TempDir()
	for i, f := range frames {
		must(t, os.Rename(savePNG(t, library(t, "copy", f)), filepath.Join(folder, fmt.Sprintf("%d.png", 11+i))))
	}
	mask := image.NewGray(image.Rect(0, 0, 1, 1))
	mask.SetGray(0, 0, color.Gray{77})
	preset := filepath.Join(folder, "two.toml")
	must(t, os.WriteFile(preset, []byte("[[pass]]\nname = 'dim'\neffects = 'color=0.5'\n[[pass]]\neffects = 'flip'"), 0o600))
	for _, in := range []string{video, filepath.Join(folder, "%d.png")} {
		p := startDisplay(t).start(t, sound, "--validate", sizeFlag, "--input", "mask="+savePNG(t, mask), "-p", preset, in)
		at := func(commands string, frame int, chain string) {
			t.Helper()
			p.xdotool(commands)
			p.shows(library(t, "copy", frames[frame]), library(t, chain, frames[frame]))
		}
		p.awaitDivider(windowSize)
		const whole = "color=0.5,flip"
		at("windowfocus --sync %1"+tool(3, 0, 20)+"mousedown 1"+tool(3, 0, 35)+tool(3, 0, 26.5)+"mouseup 1", 4, whole)
		at(tool(3, 0, 13)+click+click, 6, whole)
		at(tool(3, 0, 1)+click, 5, whole)
		at(tool(3, 2, 12)+click, 5, "color=0.5")
		p.xdotool(click)
		p.shows(library(t, "copy", frames[5]), image.NewUniform(color.Gray{77}))
		p.xdotool("key q")
		p.succeeds()
	}
}
