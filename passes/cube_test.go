package passes_test

import (
	"bytes"
	"image"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/internal/testkit/samples"
	"github.com/vkfx/vkfx/passes"
)

// identityRows are those of a 3D table of two a side.
const identityRows = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n"

var soundCubes = map[string]struct {
	text    string
	in, out pixel
}{
	"saved on Windows": {
		"\ufeffTITLE my look\r\n# note\r\n\r\nLUT_3D_SIZE\t2\r\n" + strings.NewReplacer("\n", "\r\n", " ", "\t").
			Replace(identityRows),
		pixel{64, 128, 192}, pixel{64, 128, 192},
	},
	"lone CRs": {strings.ReplaceAll("LUT_3D_SIZE 2\n"+identityRows, "\n", "\r"),
		pixel{64, 128, 192}, pixel{64, 128, 192}},
	"Adobe's domain": {"LUT_3D_SIZE 2\nDOMAIN_MAX 2 2 2\n" + identityRows, pixel{255, 102, 0}, pixel{127.5, 51, 0}},
	"Resolve's range": {"LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n" + identityRows,
		pixel{255, 102, 0}, pixel{127.5, 51, 0}},
	"clamped input": {"DOMAIN_MIN .2 .2 .2\nDOMAIN_MAX .6 .6 .6\nLUT_3D_SIZE 2\n" + identityRows,
		pixel{0, 102, 255}, pixel{0, 127.5, 255}},
	"1D": {"LUT_1D_SIZE 3\n0 1 0\n.2 .5 1\n1 0 1", pixel{127.5, 51, 51}, pixel{51, 204, 102}},
	"shaper and 3D": {"LUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE -1 3\n3 3 3\n-1 -1 -1\n" + identityRows,
		pixel{0, 51, 255}, pixel{255, 204, 0}},
	"takes video levels": {"LUT_IN_VIDEO_RANGE\nLUT_3D_SIZE 2\n" + identityRows, pixel{0, 255, 0},
		pixel{255 * 64.0 / 1023, 255 * 940.0 / 1023, 255 * 64.0 / 1023}},
	"gives video levels": {"LUT_3D_SIZE 2\nLUT_OUT_VIDEO_RANGE\n" + identityRows,
		pixel{255 * 64.0 / 1023, 255 * 940.0 / 1023, 0}, pixel{0, 255, 0}},
	"both, with a shaper": {
		"LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\nLUT_1D_SIZE 2\nLUT_3D_SIZE 2\n0 0 0\n1 1 1\n" + identityRows,
		pixel{0, 100, 255}, pixel{0, 100, 255},
	},
	// Trilinear would give the product of the three.
	"tetrahedral": {"LUT_3D_SIZE 2\n" + strings.Repeat("0 0 0\n", 7) + "1 1 1\n",
		pixel{204, 102, 153}, pixel{102, 102, 102}},
}

var encodedFloats = compute.Layout{Format: compute.RGBA32F, Transfer: compute.SRGB}

func fromBytes(p pixel) pixel { return pixel{p[0] / 255, p[1] / 255, p[2] / 255, 1} }

func TestCubeDialects(t *testing.T) {
	for name, c := range soundCubes {
		path := write(t, t.TempDir(), "a, b.cube", c.text)
		wantFlat(t, name, apply(t, "lut='"+path+"'", encodedFloats, flat(2, 2, fromBytes(c.in))), fromBytes(c.out), 1e-5)
	}
}

func TestTwoTablesAndStrength(t *testing.T) {
	folder := t.TempDir()
	inverse := write(t, folder, "inverse.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0")
	half := write(t, folder, "half.cube", soundCubes["Adobe's domain"].text)
	wantFlat(t, "both", apply(t, "lut="+inverse+":strength=0.25,lut="+half, encodedFloats, flat(2, 2, grey(.2))),
		grey(.175), 1e-5)
}

func TestATableMayTakeOrGiveLinearLight(t *testing.T) {
	path := write(t, t.TempDir(), "shaped.cube",
		"LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE 0 16\nLUT_3D_SIZE 2\n0 0 0\n.8 .8 .8\n1 1 1\n"+identityRows)
	for settings, want := range map[string]float64{
		":in=linear:out=linear":    .4,
		":in=linear":               reference.Decode(.4),
		":out=linear":              reference.Encode(4) / 10,
		":in=linear:strength=0.25": reference.Decode(.25*.4 + .75*reference.Encode(4)),
	} {
		wantFlat(t, settings, apply(t, "lut="+path+settings, floats, flat(2, 2, grey(4))), grey(want), 1e-4)
	}
}

var wrongCubes = map[string]string{
	"":                                             ":1: there is no LUT_3D_SIZE",
	"0 0 0":                                        ":1: LUT_3D_SIZE or LUT_1D_SIZE must come before",
	"\nLUT_3D_SIZE 130":                            ":2: LUT_3D_SIZE must be a whole number from 2 to the limit of 129",
	"LUT_3D_SIZE 2\n0 0 0\n":                       ":2: the table ends after 1 of its 8",
	"LUT_1D_SIZE 2\n" + identityRows:               ":4: the table has more than",
	"LUT_1D_SIZE 2\n0 0\n":                         ":2: the line has 2 numbers",
	"LUT_1D_SIZE 2\n0,5 0,5 0,5\n":                 `:2: "0,5" has a comma`,
	"LUT_1D_SIZE 2\nnan 0 0\n":                     `:2: "nan" is not a finite`,
	"LUT_SIZE 2":                                   `:1: "LUT_SIZE" is not a keyword`,
	"LUT_1D_SIZE 2\nLUT_1D_SIZE 3":                 ":2: LUT_1D_SIZE is given twice",
	"LUT_1D_SIZE 2\nDOMAIN_MAX 0 1 1\n0 0 0":       ":3: the DOMAIN_MAX before",
	"LUT_1D_SIZE 2\n0 0 0\nDOMAIN_MAX 2 2 2":       ":3: \"DOMAIN_MAX\" stands among",
	"LUT_3D_INPUT_RANGE 1 1":                       ":1: the range must end above",
	"LUT_1D_SIZE 2\n" + strings.Repeat("0", 1<<17): ":2: the line is past the limit",
}

func TestAWrongCubeNamesItsLine(t *testing.T) {
	for text, want := range wrongCubes {
		_, err := passes.ReadCube(write(t, t.TempDir(), "a.cube", text))
		wantError(t, err, "a.cube"+want)
	}
}

func TestRealTables(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(samples.Path(t, "luts"), "*.cube"))
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	in := conform.Frame(conform.Noise(compute.Layout{Size: image.Pt(128, 128), Alpha: compute.Opaque},
		rand.New(rand.NewPCG(1, 1))), bytes8)
	for _, path := range paths {
		got := apply(t, "lut='"+path+"'", bytes8, conform.Image(in))
		// That one's domain stretches it to the identity over 0..1.
		if same := slices.Equal(got.Pix, conform.Image(in).Pix); same != (filepath.Base(path) == "colour_Demo.cube") {
			t.Errorf("%s: that it changes nothing is %v", path, same)
		}
		// FFmpeg reads only plain 3D tables rightly.
		if name := filepath.Base(path); name == "resolve_a6000_vivid.cube" || name == "colour_Colour_Correct.cube" {
			cmd := exec.Command("ffmpeg", "-f", "rawvideo", "-pix_fmt", "rgba", "-s", "128x128",
				"-i", "-", "-vf", "lut3d="+name, "-f", "rawvideo", "-")
			cmd.Dir, cmd.Stdin = filepath.Dir(path), bytes.NewReader(in.Planes[0].Pix)
			theirs := in
			theirs.Planes[0].Pix, err = cmd.Output()
			check(t, err)
			wantSame(t, name, got, conform.Image(theirs), 1.001/255)
		}
	}
}

func FuzzCube(f *testing.F) {
	for _, c := range soundCubes {
		f.Add(c.text)
	}
	for text := range wrongCubes {
		f.Add(text[:min(len(text), 200)])
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		cube, err := passes.ReadCube(write(t, folder, "a.cube", text))
		if err != nil {
			wantError(t, err, "a.cube:")
		} else if _, err := compile(passes.Chain{passes.LUT{Cube: cube}}); err != nil {
			t.Error(err)
		}
	})
}
