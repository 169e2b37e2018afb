//go:build cgo && linux

package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/testkit/programtest"
	"github.com/vkfx/vkfx/internal/vk"
	"github.com/vkfx/vkfx/passes"
)

// With roleVariable set the test binary is the viewer.
const (
	roleVariable = "VKFX_VIEW_TEST_ROLE"
	sound        = "sound"
	barrierless  = "barrierless" // drops every barrier after the first dispatch
)

// patience bounds a wait that ends at once unless something is wrong.
const patience = time.Minute

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "":
		os.Exit(m.Run())
	case barrierless:
		dispatched := false
		vk.Intercept.Store(new(func(command string) vk.Result {
			dispatched = dispatched || command == "vkCmdDispatch"
			if dispatched && command == "vkCmdPipelineBarrier" {
				return vk.Incomplete
			}
			return vk.Success
		}))
	}
	main()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A display is an X server of the test's own. It has no window manager, so a
// window lies at its top left. The zero display is none.
type display struct{ name, screenFile string }

func startDisplay(t *testing.T) display {
	t.Helper()
	return startDisplayOf(t, "640x600")
}

func startDisplayOf(t *testing.T, size string) display {
	t.Helper()
	folder := t.TempDir()
	return display{programtest.Xvfb(t, "-screen", "0", size+"x24", "-fbdir", folder), filepath.Join(folder, "Xvfb_screen0")}
}

// screen reads the server's frame buffer, which is an XWD file of BGRX pixels.
func (d display) screen(t *testing.T) *image.NRGBA {
	t.Helper()
	file, err := os.ReadFile(d.screenFile)
	must(t, err)
	field := func(i int) int { return int(binary.BigEndian.Uint32(file[4*i:])) }
	header, width, height, stride, colors := field(0), field(4), field(5), field(12), field(19)
	img := &image.NRGBA{Pix: file[header+12*colors:], Stride: stride, Rect: image.Rect(0, 0, width, height)}
	for i := 0; i < stride*height; i += 4 {
		img.Pix[i], img.Pix[i+2], img.Pix[i+3] = img.Pix[i+2], img.Pix[i], 255
	}
	return img
}

// A process is a viewer that is running.
type process struct {
	t *testing.T
	display
	cmd            *exec.Cmd
	stdout, stderr string // paths
	ended          chan struct{}
}

func (d display) start(t *testing.T, role string, args ...string) *process {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	folder := t.TempDir()
	cmd := exec.CommandContext(t.Context(), self, args...)
	p := &process{t, d, cmd, filepath.Join(folder, "out"), filepath.Join(folder, "err"), make(chan struct{})}
	stdout, err := os.Create(p.stdout)
	must(t, err)
	defer stdout.Close()
	stderr, err := os.Create(p.stderr)
	must(t, err)
	defer stderr.Close()
	p.cmd.Stdout, p.cmd.Stderr = stdout, stderr
	p.cmd.Env = append(os.Environ(), roleVariable+"="+role, "DISPLAY="+d.name,
		"XDG_RUNTIME_DIR="+folder, "XDG_CACHE_HOME="+folder)
	must(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // status has the result
		close(p.ended)
	}()
	t.Cleanup(func() { <-p.ended })
	return p
}

func (p *process) read(path string) string {
	text, err := os.ReadFile(path)
	must(p.t, err)
	return string(text)
}

func (p *process) status() int {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatalf("the viewer did not end; it said %q", p.read(p.stderr))
	}
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) succeeds() {
	p.t.Helper()
	if status := p.status(); status != 0 || p.read(p.stderr) != "" {
		p.t.Fatalf("the viewer exited with %d, and said %q", status, p.read(p.stderr))
	}
}

// await polls until check returns no error.
func (p *process) await(what string, check func() error) {
	p.t.Helper()
	limit := time.After(patience)
	for err := check(); err != nil; err = check() {
		select {
		case <-time.After(25 * time.Millisecond):
			continue
		case <-p.ended:
		case <-limit:
		}
		p.t.Fatalf("waiting for %s: %v; the viewer said %q", what, err, p.read(p.stderr))
	}
}

func (p *process) awaitText(path, want string) {
	p.t.Helper()
	p.await(want, func() error {
		if got := p.read(path); !strings.Contains(got, want) {
			return fmt.Errorf("got %q", got)
		}
		return nil
	})
}

// xdotool runs commands, in which %1 is the viewer's window.
func (p *process) xdotool(commands string) {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), "xdotool", strings.Fields(commands)...)
	if strings.Contains(commands, "%1") {
		cmd.Args = append([]string{"xdotool", "search", "--name", "vkfx-view"}, cmd.Args[1:]...)
	}
	cmd.Env = append(os.Environ(), "DISPLAY="+p.name)
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("xdotool (Debian, Ubuntu: xdotool) %s: %v %s", commands, err, out)
	}
}

// The pictures fill the width of the window at their own size, clear of its panels.
var (
	pictureSize = image.Pt(320, 200)
	windowSize  = image.Pt(320, 576)
	pictureAt   = windowSize.Sub(pictureSize).Div(2)
)

const sizeFlag = "--size=320x576"

func testPicture() *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: pictureSize})
	for y := range pictureSize.Y {
		for x := range pictureSize.X {
			img.SetNRGBA(x, y, color.NRGBA{uint8(40 + x/2), uint8(30 + y), uint8(60 + 120*((x/9+y/7)%2)), 255})
		}
	}
	return img
}

func savePNG(t *testing.T, img image.Image) string {
	t.Helper()
	var file bytes.Buffer
	must(t, png.Encode(&file, img))
	path := filepath.Join(t.TempDir(), "in.png")
	must(t, os.WriteFile(path, file.Bytes(), 0o600))
	return path
}

func readPNG(t *testing.T, path string) image.Image {
	t.Helper()
	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	img, err := png.Decode(file)
	must(t, err)
	return img
}

// library returns the last result of running a chain on frames with no window.
func library(t *testing.T, text string, frames ...compute.Frames) image.Image {
	t.Helper()
	chain, err := passes.Parse(text)
	must(t, err)
	return render(t, chain, frames...)
}

func render(t *testing.T, chain passes.Chain, frames ...compute.Frames) image.Image {
	t.Helper()
	program, err := compute.Load(gputest.Shared(t), chain.Build, compute.Options{})
	must(t, err)
	defer program.Close()
	dst := compute.Frames{compute.Color: {}}
	for _, src := range frames {
		must(t, program.Run(t.Context(), dst, src))
	}
	img, err := dst[compute.Color].Image()
	must(t, err)
	return img
}

func distance(a, b color.Color) (most int) {
	x, y := color.RGBAModel.Convert(a).(color.RGBA), color.RGBAModel.Convert(b).(color.RGBA)
	for _, d := range []int{int(x.R) - int(y.R), int(x.G) - int(y.G), int(x.B) - int(y.B)} {
		most = max(most, d, -d)
	}
	return most
}

// checkSplit compares all of the picture but the divider and its label.
func checkSplit(window, before, after image.Image, split, tolerance int) error {
	divider := image.Rect(split-2, 0, split+2, pictureSize.Y)
	label := image.Rect(split-80, pictureSize.Y-72, split+80, pictureSize.Y-30)
	for y := range pictureSize.Y {
		for x := range pictureSize.X {
			want := after.At(x, y)
			if x < split {
				want = before.At(x, y)
			}
			p, got := image.Pt(x, y), window.At(x+pictureAt.X, y+pictureAt.Y)
			if !p.In(divider) && !p.In(label) && distance(got, want) > tolerance {
				return fmt.Errorf("with the split at %d, pixel %v is %v, want %v", split, p, got, want)
			}
		}
	}
	return nil
}
