//go:build cgo && linux

package main

import (
	"encoding/binary"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/testkit/programtest"
)

// differs compares two pictures' colours.
func differs(got, want image.Image, tolerance int) error {
	if got.Bounds() != want.Bounds() {
		return fmt.Errorf("the picture is %v, want %v", got.Bounds(), want.Bounds())
	}
	for y := range want.Bounds().Dy() {
		for x := range want.Bounds().Dx() {
			if distance(got.At(x, y), want.At(x, y)) > tolerance {
				return fmt.Errorf("pixel %d, %d is %v, want %v", x, y, got.At(x, y), want.At(x, y))
			}
		}
	}
	return nil
}

// savesFrame runs commands that end by saving a frame, and returns that.
func (p *process) savesFrame(commands string) image.Image {
	p.t.Helper()
	before := p.read(p.stdout)
	p.xdotool(commands)
	p.await("a saved frame", func() error {
		if p.read(p.stdout) == before {
			return os.ErrNotExist
		}
		return nil
	})
	return readPNG(p.t, strings.TrimSpace(strings.TrimPrefix(p.read(p.stdout), before)))
}

func TestAPictureAtRestIsWhatApplyGives(t *testing.T) {
	vkfx := filepath.Join(t.TempDir(), "vkfx")
	run := func(name string, args ...string) {
		t.Helper()
		if status, _, said := programtest.Run(t, exec.CommandContext(t.Context(), name, args...)); status != 0 {
			t.Fatalf("%s %q: %s", name, args, said)
		}
	}
	run("go", "build", "-o", vkfx, "../vkfx")
	t.Chdir(t.TempDir())
	// A PFM of one pixel. Stretched over the picture, it is a motion of 3.2 pixels across and 2 up.
	velocity, err := binary.Append([]byte("PF\n1 1\n-1\n"), binary.LittleEndian, [3]float32{0.01, -0.01})
	must(t, err)
	must(t, os.WriteFile("motion.pfm", velocity, 0o600))
	const motion = "--input=motion=motion.pfm"
	d := startDisplay(t)
	// The result was stored to an image, which rounds as its driver likes.
	agrees := func(p *process, commands, before, applied string) {
		t.Helper()
		want := readPNG(t, applied)
		if err := differs(p.savesFrame(commands+" key e"), want, 1); err != nil {
			t.Fatalf("after %q: %v", commands, err)
		}
		p.shows(readPNG(t, before), want)
	}

	still := savePNG(t, testPicture())
	run(vkfx, "apply", motion, "-e", "taa,motionblur,color", still, "first.png")
	run(vkfx, "apply", motion, "-e", "taa,motionblur,color=0.9", still, "edited.png")
	p := d.start(t, sound, "--validate", sizeFlag, motion, "-e", "taa,motionblur,color", still)
	p.awaitDivider(windowSize)
	agrees(p, "windowfocus --sync %1 mousemove 600 550", still, "first.png")
	agrees(p, "key Up Left period period", still, "edited.png")
	p.xdotool("key q d")
	p.succeeds()

	_, frames := testVideo(t, 9)
	for i, f := range frames {
		must(t, os.Rename(savePNG(t, library(t, "copy", f)), fmt.Sprintf("in%d.png", i+1)))
	}
	run(vkfx, "apply", motion, "-e", "color,taa,motionblur=0.6", "in%d.png", "first%d.png")
	run(vkfx, "apply", motion, "-e", "color=0.9,taa,motionblur=0.6", "in%d.png", "edited%d.png")
	p = d.start(t, sound, "--validate", sizeFlag, motion, "-e", "color,taa,motionblur=0.6", "in%d.png")
	p.awaitDivider(windowSize)
	agrees(p, "windowfocus --sync %1"+tool(3, 0, 26.5)+click, "in5.png", "first5.png")
	agrees(p, "key period", "in6.png", "first6.png")
	agrees(p, "key Left", "in6.png", "edited6.png")
	agrees(p, "key comma comma", "in4.png", "edited4.png")
	agrees(p, "key z period", "in5.png", "first5.png")
	p.xdotool("key q")
	p.succeeds()
}
