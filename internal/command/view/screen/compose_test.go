package screen

import (
	"crypto/sha256"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
	"github.com/vkfx/vkfx/spirv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestModulesAreOfTheseSources(t *testing.T) {
	for _, name := range []string{"compose", "histogram"} {
		source, err := os.ReadFile(name + ".comp")
		must(t, err)
		sum, err := os.ReadFile(name + ".sum")
		must(t, err)
		if !strings.HasPrefix(string(sum), fmt.Sprintf("%x", sha256.Sum256(source))) {
			t.Errorf("%s.spv is stale: run go generate ./internal/command/view/screen", name)
		}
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

func blank(width, height int) compute.Frame {
	return compute.NewFrame(compute.Layout{Size: image.Pt(width, height), Alpha: compute.Premultiplied})
}

func TestHistogram(t *testing.T) {
	kernel, err := spirv.Parse("histogram", histogramCode)
	must(t, err)
	program, err := compute.Load(gputest.Shared(t), (&counter{kernel: kernel, coverage: 1}).build, compute.Options{})
	must(t, err)
	defer program.Close()
	count := func(picture compute.Frame) Histogram {
		counts := compute.NewFrame(countsLayout)
		must(t, program.Run(t.Context(), compute.Frames{compute.Color: counts}, compute.Frames{afterInput: picture}))
		return histogramOf(counts.Planes[0].Pix)
	}
	// A small picture is counted in full. Its first pixel is clear, and its second is at a fifth of white's alpha.
	small, want := blank(100, 7), Histogram{{255: 1}, {0: 1}, {100: 1}}
	copy(small.Planes[0].Pix[4:], []byte{51, 0, 20, 51})
	for i := 2; i < 700; i++ {
		color := []byte{byte(i), byte(i / 3), 200, 255}
		copy(small.Planes[0].Pix[4*i:], color)
		for c := range want {
			want[c][color[c]]++
		}
	}
	if got := count(small); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	// Every second column is red, which a regular grid would find in all of its samples or in none.
	large := blank(512, 300)
	for i := range 512 * 300 {
		copy(large.Planes[0].Pix[4*i:], []byte{byte(255 * (i % 2)), 0, 0, 255})
	}
	if got := count(large); got[1][0] != 256*256 || got[0][255] < 32000 || got[0][255] > 33500 {
		t.Errorf("%d of %d samples are red, want half of 65536", got[0][255], got[1][0])
	}
}

func TestAPlaceIsTakenBackThroughTheMoves(t *testing.T) {
	for text, want := range map[string]mgl64.Vec2{
		"gaussian=2":                    {0.25, 0.1},
		"crop=20/10/40/20,flip":         {0.5, 0.24},
		"scale=200,crop=40/20/80/40":    {0.3, 0.24},
		"crop=20/10/40/20,scale=120":    {0.3, 0.24},
		"rotate=90":                     {0.1, 0.75},
		"crop=50/0/20/50,pad=width=100": {}, // a bar, though the input had something there
	} {
		chain, err := passes.Parse(text)
		must(t, err)
		program, err := compute.Load(gputest.Shared(t), chain.Build, compute.Options{})
		must(t, err)
		input := blank(100, 50)
		must(t, program.Run(t.Context(), compute.Frames{}, compute.Frames{compute.Color: input}))
		got, ok := inputPlace(program.Moves(compute.Color), input.Size, mgl64.Vec2{0.25, 0.1})
		program.Close()
		if ok != (want != mgl64.Vec2{}) || ok && got.Sub(want).Len() > 1e-9 {
			t.Errorf("%s: got %v, %v, want %v", text, got, ok, want)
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
