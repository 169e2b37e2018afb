//go:build cgo && linux

package main

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

// Points of the world. Nothing hides them at the end of the animation.
var (
	palm      = mgl32.Vec3{0, 1.25, 0.2}
	sky       = mgl32.Vec3{0, 3.3, 0}
	lightTile = mgl32.Vec3{-0.5, 0, 1.5}
	darkTile  = mgl32.Vec3{0.5, 0, 1.5}
)

func TestHundredFramesWithResizes(t *testing.T) {
	display := startXvfb(t)
	sizes := []string{"160x90", "241x135", "90x160", "1x1", "200x64", "320x180"}
	full, printed := shoot(t, display, "-stack=false", "-frames", "100", "-size", strings.Join(sizes, ","))

	var want []string
	for _, size := range sizes {
		want = append(want, "swapchain "+size)
	}
	want = append(want, "drew 100 frames")
	if got := slices.Compact(strings.Split(strings.TrimSpace(printed), "\n")); !slices.Equal(got, want) {
		t.Errorf("it printed %q, want %q", got, want)
	}
	if size := full.Bounds().Size(); size != image.Pt(320, 180) {
		t.Fatalf("the screenshot is %v", size)
	}

	// Each is a first frame, so a match also shows that resizing leaves nothing behind.
	single := func(flags ...string) picture {
		p, _ := shoot(t, display, append(flags, "-stack=false", "-frames", "1", "-size", "320x180")...)
		return p
	}
	if count, where := full.changes(single()); count > 0 {
		t.Errorf("%d pixels in %v differ from a run with no resizes", count, where)
	}
	world, _ := sceneAt(loopSeconds, full.Bounds().Size())
	checkScene(t, &world, full)
	checkBloom(t, &world, full, single("-bloom=false"))
	checkSkin(t, full, single("-skin=false"))
	checkColor(t, full, single("-color=false"))
}

func TestTheWholeStackWithResizes(t *testing.T) {
	got, printed := shoot(t, startXvfb(t), "-frames", "240", "-size", "48x27,1x1,33x47,61x20,40x40,160x90")
	if !strings.Contains(printed, "drew 240 frames") {
		t.Errorf("it printed %q", printed)
	}
	if hand, above := got.seen(palm), got.seen(sky); hand[0] < 100 || hand[0] < hand[2]+30 || above[2] < above[0]+10 {
		t.Errorf("the palm is %v and the sky %v", hand, above)
	}
}

func TestAChangingRenderSize(t *testing.T) {
	frames := map[bool]string{true: "100", false: "1000"}[testing.Short()]
	got, printed := shoot(t, startXvfb(t), "-frames", frames, "-size", "160x90", "-scale", "2.5", "-dynamic")
	if hand := got.seen(palm); !strings.Contains(printed, "drew "+frames) || hand[0] < 100 || hand[0] < hand[2]+30 {
		t.Errorf("it printed %q, and the palm is %v", printed, hand)
	}
}

func checkScene(t *testing.T, world *scene, p picture) {
	t.Helper()
	for i, lamp := range world.shapes[:lampCount] {
		if c := p.seen(lamp.from.Vec3()); min(c[0], c[1], c[2]) < 220 {
			t.Errorf("lamp %d is %v, want nearly white", i, c)
		}
	}
	if c := p.seen(palm); c[0] < 150 || c[0] < c[1]+20 || c[1] < c[2]+10 {
		t.Errorf("the palm is %v, want lit skin", c)
	}
	if c := p.seen(sky); c[2] > 60 || c[2] < c[0]+10 {
		t.Errorf("the sky is %v, want dark blue", c)
	}
	if light, dark := p.seen(lightTile), p.seen(darkTile); light.Len() < dark.Len()+30 {
		t.Errorf("the floor's light and dark tiles are %v and %v", light, dark)
	}
}

func checkBloom(t *testing.T, world *scene, with, without picture) {
	t.Helper()
	for i, lamp := range world.shapes[:lampCount] {
		above := lamp.from.Vec3().Add(mgl32.Vec3{0, 1.7 * lamp.from.W(), 0})
		if on, off := with.seen(above), without.seen(above); on.Len() < off.Len()+60 {
			t.Errorf("above lamp %d is %v with bloom and %v without, want a glow", i, on, off)
		}
	}
	if on, off := with.seen(darkTile), without.seen(darkTile); on.Sub(off).Len() > 4 {
		t.Errorf("far from the lamps is %v with bloom and %v without", on, off)
	}
}

func checkSkin(t *testing.T, with, without picture) {
	t.Helper()
	hand := image.Rectangle{with.find(mgl32.Vec3{-1.3, 3, 0}), with.find(mgl32.Vec3{1, -0.2, 0.3})}
	if count, where := with.changes(without); count < 500 || !where.In(hand) {
		t.Errorf("scattering changed %d pixels in %v, want most of the hand, in %v", count, where, hand)
	}
	patch := image.Rect(-6, -8, 6, 8).Add(with.find(palm))
	if on, off := with.roughness(patch), without.roughness(patch); on > 0.6*off {
		t.Errorf("the palm's roughness is %v with scattering and %v without", on, off)
	}
}

func checkColor(t *testing.T, with, without picture) {
	t.Helper()
	if on, off := with.seen(palm), without.seen(palm); on[0]-on[2] < off[0]-off[2]+5 {
		t.Errorf("the palm is %v graded and %v not, want it more saturated", on, off)
	}
}

func TestValidationMessageFailsTheRun(t *testing.T) {
	// The layer's best-practice checks always find something to say. Layers differ in the name of the switch.
	env := []string{
		startXvfb(t), "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT",
		"VK_KHRONOS_VALIDATION_VALIDATE_BEST_PRACTICES=true",
	}
	got := runExample(t, env, "-frames", "1", "-size", "32x18", "-validate", "-stack=false", "-skin=false", "-bloom=false")
	if got.status != 1 || !strings.Contains(got.stdout, "drew 1 frames") ||
		!strings.Contains(got.stderr, "embed: validation messages:") {
		t.Errorf("got %+v, want a frame, and then status 1 for the messages", got)
	}
}

func TestRefusals(t *testing.T) {
	for args, want := range map[string]string{
		"-frames 1":         "no display",
		"-frames -1":        "-frames must be above 0",
		"-screenshot a.png": "-frames must be above 0",
		"-size 8x8,9x9":     "-frames must be above 0",
		"-scale 0.5":        "-scale must be",
		"a.png":             "not a flag",
	} {
		got := runExample(t, []string{"DISPLAY="}, strings.Fields(args)...)
		if got.status != 1 || strings.Count(got.stderr, "\n") != 1 || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %+v, want status 1 and one line with %q", args, got, want)
		}
	}
}

func TestBadSizes(t *testing.T) {
	for _, list := range []string{"", "320", "0x9", "9x-1", "9x9x9", "9x9,", "99999x9"} {
		if err := new(options).parseSizes(list); err == nil {
			t.Errorf("%q was accepted", list)
		}
	}
}
