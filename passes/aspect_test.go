package passes_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/passes"
)

// anamorphic runs a chain on pixels of an aspect, and returns the result with that of its own.
func anamorphic(t *testing.T, chain string, aspect float64, img *picture, others compute.Frames) (*picture, float64) {
	t.Helper()
	color := conform.Frame(img, floats)
	color.PixelAspect = float32(aspect)
	src, dst := compute.Frames{compute.Color: color}, compute.Frames{}
	maps.Copy(src, others)
	if err := newRig(t, chain, floats, compute.Options{}).program.Run(t.Context(), dst, src); err != nil {
		t.Fatal(err)
	}
	return conform.Image(dst[compute.Color]), float64(cmp.Or(dst[compute.Color].PixelAspect, 1))
}

// screenDisc is a picture that is 192 square on screen, with a disc in its middle.
func screenDisc(aspect, radius float64) *picture {
	return spot(int(192/aspect), 192, func(x, y int) bool {
		return math.Hypot((float64(x)+0.5)*aspect-96, float64(y)+0.5-96) < radius
	}, 1)
}

func TestDiscsStayRoundOnScreen(t *testing.T) {
	gray := compute.Layout{Format: compute.Gray32F}
	for _, aspect := range []float64{2, 0.5} {
		others := compute.Frames{
			passes.DepthInput: conform.Frame(flat(1, 1, grey(1)), gray),
			passes.MaskInput:  conform.Frame(screenDisc(aspect, 4), gray),
			"overlay":         conform.Frame(flat(8, 8, grey(1)), floats),
		}
		everywhere := compute.Frames{passes.DepthInput: others[passes.DepthInput]}
		box := fmt.Sprintf("%g/94/%g/4", 94/aspect, 4/aspect)
		for _, c := range []struct {
			chain  string
			radius float64
			others compute.Frames
		}{
			{"rotate=20", 40, nil},
			{"rotate=-50:expand=0", 40, nil},
			{"rotate=90", 40, nil},
			{"crop=1/0/" + fmt.Sprint(192/aspect-1) + "/192,rotate=90:expand=0", 20, nil},
			{"rotate=90@1..0@9", 40, nil},
			{"dof=focus=0.01:aperture=0.1", 4, others},
			{"dof=focus=9:aperture=0.1", 4, others},
			{"hdrbloom=0:intensity=64", 4, nil},
			{"skin=0.3:strength=1/1/1", 4, everywhere},
			{"cdl=offset=1,within=" + box + ":feather=0.2", 0, nil},
			{"cdl=offset=1,within=feather=0.2", 0, others},
			{"blend=size=0/40:anchor=center", 0, others},
		} {
			got, shape := anamorphic(t, c.chain, aspect, screenDisc(aspect, c.radius), c.others)
			m := momentsOf(got, nil, 0)
			if ratio := m.sx * shape / m.sy; !near(ratio, 1, 0.03) {
				t.Errorf("%s on pixels of %g:1 gives a shape of %.3f:1", c.chain, aspect, ratio)
			}
		}
	}
}

func TestRotateTurnsByTheAngleOnScreen(t *testing.T) {
	got, _ := anamorphic(t, "rotate=30", 2, spot(50, 60, func(x, y int) bool { return x/2 == 22 && (y+1)/2 == 15 }, 1), nil)
	// The picture is 100x60 on screen, and the spot lies 40 to the right of its centre.
	m := momentsOf(got, nil, 0)
	x, y := 2*(m.x+0.5)-float64(got.W), m.y+0.5-float64(got.H)/2
	if got.W != 58 || got.H != 102 || !near(x, 40*math.Sqrt(3)/2, 0.2) || !near(y, 20, 0.2) {
		t.Errorf("the spot is at %.2f, %.2f from the centre of %dx%d", x, y, got.W, got.H)
	}
}

func TestGrainIsSquareOnScreen(t *testing.T) {
	const chain = "grain=0.5:size=0.1"
	square := apply(t, chain, floats, flat(40, 40, grey(.5)))
	got, _ := anamorphic(t, chain, 2, flat(20, 40, grey(.5)), nil)
	wantSame(t, chain, got, draw(20, 40, func(x, y int) pixel { return square.At(2*x, y) }), 1e-5)
}

func TestAberrationMeasuresTheCornersOnScreen(t *testing.T) {
	const chain = "aberration=0.1"
	ramp := func(w int) *picture { return draw(w, 40, func(_, y int) pixel { return grey(float64(y) / 40) }) }
	square := apply(t, chain, floats, ramp(80))
	got, _ := anamorphic(t, chain, 2, ramp(40), nil)
	wantSame(t, chain, got, draw(40, 40, func(x, y int) pixel { return square.At(2*x, y) }), 1e-5)
}

func TestOcclusionKeepsThePixelAspectThroughAMove(t *testing.T) {
	depth := draw(24, 24, func(x, _ int) pixel { return grey(2 - math.Abs(float64(x)-11.5)/12) })
	others := compute.Frames{passes.DepthInput: conform.Frame(depth, compute.Layout{Format: compute.Gray32F})}
	got, _ := anamorphic(t, "flip,ao", 2, flat(24, 24, grey(1)), others)
	want, _ := anamorphic(t, "ao,flip", 2, flat(24, 24, grey(1)), others)
	wantSame(t, "ao", got, want, 1e-5)
}
