package passes_test

import (
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

type (
	picture = reference.Image
	pixel   = reference.Pixel
)

var (
	bytes8 = compute.Layout{Format: compute.RGBA8}
	floats = compute.Layout{Format: compute.RGBA32F, Alpha: compute.Premultiplied}
)

func grey(v float64) pixel { return pixel{v, v, v, 1} }

func draw(w, h int, at func(x, y int) pixel) *picture {
	img := reference.New(w, h)
	for i := range img.Pix {
		img.Pix[i] = at(i%w, i/w)
	}
	return img
}

func flat(w, h int, p pixel) *picture { return draw(w, h, func(int, int) pixel { return p }) }

func columns(values ...float64) *picture {
	return draw(len(values), 4, func(x, _ int) pixel { return grey(values[x]) })
}

// hashed has an unrelated grey in each pixel, exact in a byte.
func hashed(w, h int) *picture {
	return draw(w, h, func(x, y int) pixel { return grey(float64((x*37+y*101)%256) / 255) })
}

// twoTone has one colour inside a shape, and another outside.
func twoTone(w, h int, inside func(x, y int) bool, in, out pixel) *picture {
	return draw(w, h, func(x, y int) pixel {
		if inside(x, y) {
			return in
		}
		return out
	})
}

func spot(w, h int, lit func(x, y int) bool, v float64) *picture {
	return twoTone(w, h, lit, grey(v), grey(0))
}

func inRect(x0, y0, x1, y1 int) func(x, y int) bool {
	return func(x, y int) bool { return image.Pt(x, y).In(image.Rect(x0, y0, x1, y1)) }
}

// step is black on the left and white on the right.
func step() *picture { return draw(16, 4, func(x, _ int) pixel { return grey(float64(x / 8)) }) }

// A rig runs one chain on pictures of one layout.
type rig struct {
	*testing.T
	program *compute.Program
	layout  compute.Layout
	inputs  compute.Frames
}

func newRig(t *testing.T, text string, l compute.Layout, o compute.Options) *rig {
	t.Helper()
	return rigOf(t, parse(t, text).Build, l, o)
}

// plainRig has the default options.
func plainRig(t *testing.T, text string, l compute.Layout) *rig {
	t.Helper()
	return rigOf(t, parse(t, text).Build, l, compute.Options{})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// compile plans a chain for a small picture.
func compile(chain passes.Chain) (*compute.Plan, error) {
	return compute.Compile(chain.Build, compute.Layouts{compute.Color: {Size: image.Pt(8, 8)}}, compute.Options{})
}

func parse(t testing.TB, text string) passes.Chain {
	t.Helper()
	chain, err := passes.Parse(text)
	check(t, err)
	return chain
}

func rigOf(t *testing.T, build func(*compute.Graph), l compute.Layout, o compute.Options) *rig {
	t.Helper()
	program, err := compute.Load(gputest.Shared(t), build, o)
	check(t, err)
	t.Cleanup(program.Close)
	return &rig{t, program, l, compute.Frames{}}
}

// with adds depth or a mask.
func (r *rig) with(name string, data *picture) *rig {
	r.inputs[name] = conform.Frame(data, compute.Layout{Format: compute.Gray32F})
	return r
}

func (r *rig) run(img *picture) *picture {
	r.Helper()
	return conform.Image(r.convert(conform.Frame(img, r.layout), compute.Frames{}))
}

// convert runs one frame into dst, which may choose the output's layout.
func (r *rig) convert(src compute.Frame, dst compute.Frames) compute.Frame {
	r.Helper()
	r.inputs[compute.Color] = src
	check(r, r.program.Run(r.Context(), dst, r.inputs))
	return dst[compute.Color]
}

func apply(t *testing.T, text string, l compute.Layout, img *picture) *picture {
	t.Helper()
	return plainRig(t, text, l).run(img)
}

func near(got, want, slack float64) bool { return math.Abs(got-want) <= slack }

// wantSame compares every channel of every pixel.
func wantSame(t *testing.T, what string, got, want *picture, slack float64) {
	t.Helper()
	if got.W != want.W || got.H != want.H {
		t.Fatalf("%s: the size is %dx%d, want %dx%d", what, got.W, got.H, want.W, want.H)
	}
	for i, p := range got.Pix {
		for c := range p {
			if !near(p[c], want.Pix[i][c], slack) {
				t.Errorf("%s: (%d, %d) is %.5g, want %.5g", what, i%got.W, i/got.W, p, want.Pix[i])
				return
			}
		}
	}
}

func wantFlat(t *testing.T, what string, got *picture, want pixel, slack float64) {
	t.Helper()
	wantSame(t, what, got, flat(got.W, got.H, want), slack)
}

// wantColumns compares one channel, from a column on, with values printed to four places.
func wantColumns(t *testing.T, what string, got *picture, channel, first int, want ...float64) {
	t.Helper()
	for y := range got.H {
		for i, v := range want {
			if have := got.At(first+i, y)[channel]; !near(have, v, 0.0001) {
				t.Errorf("%s: (%d, %d) is %.5f, want %.4f", what, first+i, y, have, v)
				return
			}
		}
	}
}

// exampleRig runs an effect's example, with an overlay and motion for any that needs those.
func exampleRig(t *testing.T, text string, l compute.Layout, o compute.Options, overlay *picture) *rig {
	t.Helper()
	chain, err := demo.Example(text)
	check(t, err)
	r := rigOf(t, chain.Build, l, o)
	r.inputs["overlay"] = conform.Frame(overlay, l)
	r.moving(flat(1, 1, pixel{0.1, -0.05}))
	// Tests give their own depth and mask. Any other input is like the motion.
	for _, aux := range passes.AuxInputs() {
		if aux.Name != passes.DepthInput && aux.Name != passes.MaskInput {
			r.inputs[aux.Name] = r.inputs[passes.MotionInput]
		}
	}
	return r
}

// write makes a file in a folder, and returns its path.
func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got the error %v, want one line with %q", err, text)
	}
}
