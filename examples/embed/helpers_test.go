//go:build cgo && linux

package main

import (
	"context"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/internal/testkit/programtest"
)

// With this variable set, the test binary is the example.
const asExample = "VKFX_EMBED_AS_EXAMPLE"

func TestMain(m *testing.M) {
	if os.Getenv(asExample) != "" {
		main()
		return
	}
	m.Run()
}

// startXvfb returns the DISPLAY setting of a new server.
func startXvfb(t *testing.T) string {
	return "DISPLAY=" + programtest.Xvfb(t, "-screen", "0", "640x480x24")
}

type outcome struct {
	stdout, stderr string
	status         int
}

func runExample(t *testing.T, env []string, args ...string) (got outcome) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, os.Args[0], args...)
	cmd.Env = append(append(os.Environ(), asExample+"=1"), env...)
	got.status, got.stdout, got.stderr = programtest.Run(t, cmd)
	return got
}

// A picture is a screenshot, which always shows the end of the animation.
type picture struct{ image.Image }

// shoot requires a run that passes validation, and returns its screenshot and what it printed.
func shoot(t *testing.T, display string, args ...string) (picture, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shot.png")
	got := runExample(t, []string{display}, append(args, "-validate", "-screenshot", path)...)
	if got.status != 0 || strings.Contains(got.stderr, "validation") {
		t.Fatalf("%v ended with status %d:\n%s", args, got.status, got.stderr)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	img, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	return picture{img}, got.stdout
}

// rgb is in 0..255.
func (p picture) rgb(at image.Point) mgl32.Vec3 {
	r, g, b, _ := p.At(at.X, at.Y).RGBA()
	return mgl32.Vec3{float32(r >> 8), float32(g >> 8), float32(b >> 8)}
}

// find returns the pixel that shows a point of the world.
func (p picture) find(point mgl32.Vec3) image.Point {
	size := p.Bounds().Size()
	world, _ := sceneAt(loopSeconds, size)
	clip := mgl32.TransformCoordinate(point, world.viewProjection)
	return image.Pt(int((clip.X()+1)/2*float32(size.X)), int((clip.Y()+1)/2*float32(size.Y)))
}

func (p picture) seen(point mgl32.Vec3) mgl32.Vec3 { return p.rgb(p.find(point)) }

// changes counts the pixels that differ by more than rounding, and bounds them.
func (p picture) changes(from picture) (count int, bounds image.Rectangle) {
	for y := range p.Bounds().Dy() {
		for x := range p.Bounds().Dx() {
			if at := image.Pt(x, y); p.rgb(at).Sub(from.rgb(at)).Len() > 3 {
				count, bounds = count+1, bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return count, bounds
}

// roughness sums the squared steps between neighbours in a row.
func (p picture) roughness(area image.Rectangle) (sum float32) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			sum += p.rgb(image.Pt(x+1, y)).Sub(p.rgb(image.Pt(x, y))).LenSqr()
		}
	}
	return sum
}
