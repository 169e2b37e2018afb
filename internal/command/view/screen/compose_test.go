package screen

import (
	"crypto/sha256"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/spirv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestModuleIsOfThisSource(t *testing.T) {
	source, err := os.ReadFile("compose.comp")
	must(t, err)
	sum, err := os.ReadFile("compose.sum")
	must(t, err)
	if !strings.HasPrefix(string(sum), fmt.Sprintf("%x", sha256.Sum256(source))) {
		t.Error("compose.spv is stale: run go generate ./internal/command/view/screen")
	}
}

func TestFit(t *testing.T) {
	for _, c := range []struct {
		picture image.Point
		aspect  float64
		want    image.Rectangle
	}{
		{image.Pt(1920, 1080), 1, image.Rect(0, 60, 640, 420)},
		{image.Pt(10, 20), 1, image.Rect(200, 0, 440, 480)},
		{image.Pt(720, 576), 64.0 / 45, image.Rect(0, 60, 640, 420)},
		{image.Pt(16000, 1), 1, image.Rect(0, 239, 640, 240)},
	} {
		if got := Fit(c.picture, c.aspect, image.Pt(640, 480)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestReducingAveragesAndClearShowsTheChequer(t *testing.T) {
	kernel, err := spirv.Parse("compose", composeCode)
	must(t, err)
	c := composition{kernel: kernel, area: image.Rect(0, 0, 32, 8), split: 16, coverage: 1}
	program, err := compute.Load(gputest.Open(t), c.build, compute.Options{})
	must(t, err)
	defer program.Close()
	blank := func(width, height int) compute.Frame {
		return compute.NewFrame(compute.Layout{Size: image.Pt(width, height), Alpha: compute.Premultiplied})
	}
	// One column in five is red, which a single sample would miss or exaggerate.
	stripes := blank(160, 40)
	for i, pix := 0, stripes.Planes[0].Pix; i < len(pix); i += 4 {
		pix[i+3] = 255
		if i%20 == 0 {
			pix[i] = 255
		}
	}
	dst := compute.Frames{}
	must(t, program.Run(t.Context(), dst, compute.Frames{overlayInput: blank(32, 8), beforeInput: stripes, afterInput: blank(4, 1)}))
	for x, want := range map[int]int{0: 51, 15: 51, 16: 102, 24: 153} {
		if got := int(dst[compute.Color].Planes[0].Pix[4*x]); got < want-1 || got > want+1 {
			t.Errorf("red in column %d is %d, want %d", x, got, want)
		}
	}
}

func TestATexelIsReadAsItIsMeant(t *testing.T) {
	for name, c := range map[string]struct {
		layout compute.Layout
		row    []byte
		want   []float64
	}{
		compute.Color: {compute.Layout{Format: compute.RGBA16}, []byte{8: 1, 1, 14: 255, 255}, []float64{257, 0, 0, 65535}},
		"depth":       {compute.Layout{Format: compute.Gray32F, DepthScale: 4}, []byte{7: 0x40}, []float64{8}},
		"motion": {compute.Layout{
			Format: compute.RGBA16F, MotionScale: [2]float32{1, -1},
		}, []byte{9: 0x3c, 11: 0x40, 15: 0}, []float64{1, -2}},
	} {
		if got := texelOf(c.row, c.layout.Format, 1).meant(name, c.layout); !slices.Equal(got, c.want) {
			t.Errorf("%s is %v, want %v", name, got, c.want)
		}
	}
}
