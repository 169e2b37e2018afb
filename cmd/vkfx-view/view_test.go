//go:build cgo && linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
)

// testVideo writes frames that all differ, tagged as full range.
func testVideo(t *testing.T, count int) (path string, frames []compute.Frames) {
	header := fmt.Sprintf("YUV4MPEG2 W%d H%d F20:1 C444 XCOLORRANGE=FULL\n", pictureSize.X, pictureSize.Y)
	file := bytes.NewBufferString(header)
	for n := range count {
		f := compute.NewFrame(compute.Layout{Size: pictureSize, Format: compute.YUV444, YUV: compute.YUV{FullRange: true}})
		for i := range pictureSize.X * pictureSize.Y {
			x, y := i%pictureSize.X, i/pictureSize.X
			f.Planes[0].Pix[i] = uint8(70 + 100*((x+5*n)/24%2))
			f.Planes[1].Pix[i], f.Planes[2].Pix[i] = uint8(103+y/4), uint8(100+x/8+2*n)
		}
		file.WriteString("FRAME\n")
		_, err := f.WriteTo(file)
		must(t, err)
		frames = append(frames, compute.Frames{compute.Color: f})
	}
	path = filepath.Join(t.TempDir(), "in.y4m")
	must(t, os.WriteFile(path, file.Bytes(), 0o600))
	return path, frames
}

func (p *process) awaitDivider(size image.Point) {
	p.t.Helper()
	p.await(fmt.Sprint("a frame of ", size), func() error {
		if got := p.screen(p.t).At(size.X/2, size.Y/2+10); distance(got, color.Gray{240}) > 0 {
			return fmt.Errorf("the middle is %v, not the divider", got)
		}
		return nil
	})
}

func TestHundredFramesWithResizes(t *testing.T) {
	const chain = "gaussian=2,color=contrast=1.2,motionblur=0.6"
	in, frames := testVideo(t, 8)
	shot := filepath.Join(t.TempDir(), "shot.png")
	p := startDisplay(t).start(t, sound, "--validate", "--size=400x400", "--frames=100", "--screenshot", shot, "-e", chain, in)
	p.awaitDivider(image.Pt(400, 400))
	for _, size := range []image.Point{{500, 360}, {361, 421}, {440, 380}, windowSize} {
		p.xdotool(fmt.Sprintf("windowsize %%1 %d %d", size.X, size.Y))
		p.awaitDivider(size)
	}
	p.succeeds()

	window := readPNG(t, shot)
	if got := window.Bounds().Size(); got != windowSize {
		t.Fatalf("the screenshot is %v, want %v", got, windowSize)
	}
	// The hundredth frame is the fourth of a loop, and trails start over with each loop.
	must(t, checkSplit(window, library(t, "copy", frames[3]), library(t, chain, frames[:4]...), pictureSize.X/2, 2))
	for _, y := range []int{pictureAt.Y - 1, pictureAt.Y + pictureSize.Y} {
		if got := window.At(windowSize.X-5, y); distance(got, color.Gray{20}) > 1 {
			t.Errorf("row %d, just outside the picture, is %v", y, got)
		}
	}
}

func TestDepthAndAlphaMatchTheLibrary(t *testing.T) {
	const chain = "sss=strength=1500"
	picture, depth := testPicture(), image.NewGray16(image.Rectangle{Max: pictureSize})
	for y := range pictureSize.Y {
		for x := range pictureSize.X {
			depth.SetGray16(x, y, color.Gray16{uint16(8000 + 100*y)})
			picture.Pix[picture.PixOffset(x, y)+3] = uint8(255 * (y / 40 % 2))
		}
	}
	shot := filepath.Join(t.TempDir(), "shot.png")
	startDisplay(t).start(t, sound, "--validate", sizeFlag, "--frames=1", "--screenshot", shot, "-e", chain,
		"--alpha=data", "--input", "depth="+savePNG(t, depth), "--depth-scale=8", savePNG(t, picture)).succeeds()

	colors, depths := compute.FrameOf(picture), compute.FrameOf(depth)
	colors.Alpha, depths.DepthScale = compute.DataAlpha, 8
	want := library(t, chain, compute.Frames{compute.Color: colors, "depth": depths}).(*image.NRGBA)
	for i := 3; i < len(want.Pix); i += 4 {
		want.Pix[i] = 255
	}
	must(t, checkSplit(readPNG(t, shot), testPicture(), want, pictureSize.X/2, 1))
}

func TestKeysMouseAndReloading(t *testing.T) {
	preset := filepath.Join(t.TempDir(), "look.toml")
	save := func(effects string) {
		must(t, os.WriteFile(preset+".new", fmt.Appendf(nil, "[[pass]]\neffects = %q\n", effects), 0o600))
		must(t, os.Rename(preset+".new", preset))
	}
	save("color=brightness=0.5")
	picture := testPicture()
	p := startDisplay(t).start(t, sound, "--validate", sizeFlag, "-p", preset, savePNG(t, picture))
	shows := func(chain string, split int, failed bool) {
		t.Helper()
		want := library(t, chain, compute.Frames{compute.Color: compute.FrameOf(picture)})
		p.await(chain, func() error {
			screen := p.screen(t)
			if red := distance(screen.At(2, windowSize.Y-2), color.RGBA{150, 16, 16, 255}) == 0; red != failed {
				return errors.New("the error's banner is wrong")
			}
			return checkSplit(screen, picture, want, split, 1)
		})
	}
	shows("color=brightness=0.5", 160, false)

	p.xdotool("windowfocus --sync %1")
	p.xdotool("mousemove 160 250 mousedown 1 mousemove 120 250 mousemove 90 250 mouseup 1 mousemove 250 250")
	shows("color=brightness=0.5", 90, false)
	p.xdotool("key Right Tab Left Left p")
	p.awaitText(p.stdout, "-e 'color=brightness=0.6:saturation=0.8'\n")
	shows("color=brightness=0.6:saturation=0.8", 90, false)
	p.xdotool("key Return")
	shows("copy", 90, false)

	save("color=saturation=0")
	shows("color=saturation=0", 90, false)
	// These fail in reading, in building the graph, and on the device.
	for _, broken := range []struct{ effects, message string }{
		{"colr", "look.toml:2: unknown effect"}, {"dof", `needs the input "depth"`},
		{"scale=32768:height=32768", "32768x32768"},
	} {
		save(broken.effects)
		p.awaitText(p.stderr, broken.message)
		shows("color=saturation=0", 90, true)
	}
	p.xdotool("windowunmap --sync %1")
	save("color=contrast=2")
	p.xdotool("windowmap --sync %1 windowfocus --sync %1")
	shows("color=contrast=2", 90, false)

	p.xdotool("key q")
	if status, said := p.status(), p.read(p.stderr); status != 0 || strings.Count(said, "\n") != 3 {
		t.Errorf("got status %d and %q, want 0 and three lines", status, said)
	}
}

func TestValidationSeesMissingBarriers(t *testing.T) {
	p := startDisplay(t).start(t, barrierless, "--validate", sizeFlag, "--frames=2", "-e", "gaussian=4",
		savePNG(t, testPicture()))
	if status, said := p.status(), p.read(p.stderr); status != 1 || !strings.Contains(strings.ToLower(said), "hazard") {
		t.Errorf("got status %d and %q, want 1 and a hazard", status, said)
	}
}

func TestRefusalsNeedNoDisplay(t *testing.T) {
	in := savePNG(t, testPicture())
	preset := filepath.Join(t.TempDir(), "preset.png")
	must(t, os.WriteFile(preset, []byte("[[pass]]\neffects = 'edge'\n"), 0o600))
	for _, c := range []struct {
		args    []string
		status  int
		message string
	}{
		{[]string{in}, 1, "there is no display"},
		{[]string{in + ".png"}, 1, "no such file"},
		{[]string{"-e", "gausian", in}, 2, `did you mean "gaussian"`},
		{[]string{"-e", "dof", in}, 2, "add --input depth=FILE"},
		{[]string{"-e", "edge", "-p", "tone"}, 2, "preset"},
		{[]string{"--size", "wide"}, 2, "--size"},
		{[]string{"--kernels", "fast"}, 2, "--kernels"},
		{[]string{"--screenshot", "a.png"}, 2, "needs --frames"},
		{[]string{"--save-frame", in, in}, 2, "both an input and the frame"},
		{[]string{"--save-preset", in, in}, 2, "both an input and the preset"},
		{[]string{"--frames=1", "--screenshot", in, in}, 2, "both an input and the screenshot"},
		{[]string{"--frames=1", "--screenshot", in, "--input", "mask=" + in + "#A"}, 2, "both an input and the screenshot"},
		{[]string{"--frames=1", "--screenshot", preset, "-p", preset}, 2, "both an input and the screenshot"},
	} {
		p := display{}.start(t, sound, c.args...)
		status, said := p.status(), p.read(p.stderr)
		if status != c.status || !strings.Contains(said, c.message) || strings.Count(said, "\n") != 1 {
			t.Errorf("%q: got status %d and %q, want %d and one line with %q", c.args, status, said, c.status, c.message)
		}
	}
}
