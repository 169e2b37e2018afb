package passes_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/testkit/samples"
	"github.com/vkfx/vkfx/passes"
)

var tunings = []compute.Tuning{compute.CPU, compute.GPU}

func try(t *testing.T, trials ...conform.Trial) {
	t.Helper()
	results, err := conform.Row{Trials: trials}.Run(t.Context(), gputest.Shared(t))
	check(t, err)
	for i, result := range results {
		if !result.OK() {
			t.Errorf("%v: %v, but %g are allowed", trials[i], result.Worst, result.Tolerance)
		}
	}
}

func TestEveryKernelAtAwkwardSizes(t *testing.T) {
	for _, tuning := range tunings {
		for _, row := range conform.Rows(compute.Options{Tuning: tuning}) {
			if testing.Short() {
				// Lavapipe compiles each kernel again for these sizes.
				row.Trials = slices.DeleteFunc(row.Trials, func(trial conform.Trial) bool {
					return slices.Contains([]image.Point{{1, 64}, {67, 1}, {2, 3}, {2, 7}, {16, 2}}, trial.Layout.Size)
				})
			}
			t.Run(tuning.String()+"/"+row.Name, func(t *testing.T) { try(t, row.Trials...) })
		}
	}
}

// A generator draws a trial's chain text.
type generator struct {
	*rand.Rand
	size image.Point // of the picture
}

func (g generator) between(low, high int) int { return low + g.IntN(high-low+1) }

func (g generator) oneOf(values ...string) string { return values[g.IntN(len(values))] }

func join(values ...any) string { return strings.Join(strings.Fields(fmt.Sprintln(values...)), "/") }

// number is an end of the range, uniform in it, or within a factor of 16 of the default. A wide range needs the last.
func (g generator) number(p passes.Param) float64 {
	v := p.Min + (p.Max-p.Min)*g.Float64()
	switch usual, _ := strconv.ParseFloat(p.Default, 64); g.IntN(8) {
	case 0:
		return []float64{p.Min, p.Max}[g.IntN(2)]
	case 1, 2, 3, 4:
		v = cmp.Or(usual, math.Copysign(min(p.Max/16, 16), v)) * math.Exp2(8*g.Float64()-4)
	}
	return min(max(math.Round(v*1e4)/1e4, p.Min), p.Max)
}

// value draws a parameter from its listed kind and range. It returns "" for a kind whose listing says too little.
func (g generator) value(p passes.Param) string {
	switch p.Kind {
	case passes.Number:
		return join(g.number(p))
	case passes.Integer:
		return join(int(math.Round(g.number(p))))
	case passes.Vector:
		return join(g.number(p), g.number(p), g.number(p))
	case passes.Colour:
		return fmt.Sprintf("#%08x", g.Uint32())
	case passes.Choice:
		return g.oneOf(p.Choices...)
	}
	return ""
}

// special draws what the listing cannot: files, lists of numbers, and sizes, which must suit the picture.
func (g generator) special(effect, param string) string {
	w, h := g.size.X, g.size.Y
	switch effect + "." + param {
	case "lut.file":
		return g.oneOf("1d.cube", "3d.cube", "shaped.cube")
	case "shader.file":
		return "../examples/shaders/" + g.oneOf("ripple.comp", "posterize.comp")
	case "shader.define":
		return "UNUSED=1"
	case "blend.with":
		return "logo"
	case "scale.width", "scale.height", "pad.width", "pad.height":
		return join(g.between(1, 200))
	case "taa.scale":
		return g.oneOf("1", join(1+float64(g.IntN(201))/100))
	case "taa.width":
		return join(g.between(w, 3*w))
	case "taa.height":
		return join(g.between(h, 3*h))
	case "blend.size":
		return join(g.IntN(w+9), g.IntN(h+9))
	case "blend.at":
		return join(g.between(-w/2, w/2), g.between(-h/2, h/2))
	case "crop.rect", "within.rect":
		return join(g.IntN(w), g.IntN(h), g.between(1, w), g.between(1, h))
	case "curves.all", "curves.red", "curves.green", "curves.blue":
		var points []any
		for x := g.IntN(30); x <= 100; x += g.between(7, 70) {
			points = append(points, float64(x)/100, float64(g.IntN(101))/100)
		}
		return join(points...)
	}
	return ""
}

// chain leaves a quarter of the parameters at their defaults.
func (g generator) chain(t *testing.T, info passes.Info) string {
	var settings []string
	for _, p := range info.Params {
		value := cmp.Or(g.special(info.Name, p.Name), g.value(p))
		if value == "" {
			t.Fatalf("%s's parameter %s cannot be drawn: add it to generator.special", info.Name, p.Name)
		}
		if g.IntN(4) > 0 {
			settings = append(settings, p.Name+"="+value)
		}
	}
	text := strings.TrimSuffix(info.Name+"="+strings.Join(settings, ":"), "=")
	if info.Name == "within" {
		return "blend," + text // alone, it would change nothing
	}
	return text
}

// randomTrial draws again while the effect refuses its parameters, as it does a crop that leaves the picture.
func randomTrial(t *testing.T, info passes.Info, seed uint64) (trial conform.Trial) {
	g := generator{Rand: rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(info.Name)))))}
	g.size = image.Pt(g.between(1, 150), g.between(1, 90))
	formats := []compute.Format{compute.RGBA8, compute.RGBA16, compute.RGBA16F, compute.RGBA32F}
	trial.Layout = compute.Layout{Size: g.size, Format: formats[g.IntN(len(formats))], Alpha: compute.Alpha(g.IntN(4))}
	trial.Options = compute.Options{Tuning: tunings[g.IntN(2)], Linear: g.IntN(3) == 0, NoOptimize: g.IntN(5) == 0}
	trial.Seed = seed
	for range 100 {
		trial.Effect = g.chain(t, info)
		if _, err := trial.Plan(); !errors.Is(err, passes.ErrInvalid) {
			break
		}
	}
	// An effect whose parameters are neutral is left out, and a copy keeps the negative floats that its oracle clamps.
	if info.Name == "shader" || info.Name != "copy" && plansACopy(trial) {
		trial.Picture = conform.Noise(trial.Layout, g.Rand)
	}
	return trial
}

func plansACopy(trial conform.Trial) bool {
	trial.Options.NoOptimize = false
	plan, err := trial.Plan()
	trial.Effect = "copy"
	copied, _ := trial.Plan()
	return err == nil && slices.EqualFunc(plan.Steps, copied.Steps, func(a, b compute.Step) bool { return a.Name == b.Name })
}

var randomTrials = flag.Uint64("trials", 4, "how many sets of random parameters to try for each effect")

func TestRandomParametersAndFormats(t *testing.T) {
	for _, info := range passes.All() {
		t.Run(info.Name, func(t *testing.T) {
			for seed := range *randomTrials {
				trial := randomTrial(t, info, seed)
				if info.Name == "shader" { // it has no oracle, so this checks only that it runs under validation
					newRig(t, trial.Effect, trial.Layout, trial.Options).run(trial.Picture)
				} else {
					try(t, trial)
				}
			}
		})
	}
}

func TestRandomChainsOnPlanes(t *testing.T) {
	infos := map[string]passes.Info{}
	for _, info := range passes.All() {
		infos[info.Name] = info
	}
	for seed := range 8 * *randomTrials {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 23))}
		g.size = image.Pt(g.between(1, 150), g.between(1, 90))
		l := compute.Layout{Size: g.size, Format: compute.Gray + compute.Format(g.IntN(5)), YUV: compute.YUV{
			Bits: []int{8, 10, 16}[g.IntN(3)], FullRange: g.IntN(2) == 0, Matrix: compute.BT709,
			Siting: compute.Siting(g.IntN(3)), Fields: compute.Fields(g.IntN(3)),
		}}
		o := compute.Options{Tuning: tunings[g.IntN(2)], NoOptimize: g.IntN(4) == 0}
		trial := conform.Trial{Layout: l, Options: o, Seed: seed, OnPlanes: true}
		for err := passes.ErrInvalid; errors.Is(err, passes.ErrInvalid); _, err = trial.Plan() {
			move := g.oneOf(g.chain(t, infos["crop"]), g.chain(t, infos["flip"]), "rotate="+g.oneOf("90", "180", "270"),
				fmt.Sprintf("pad=%d:height=%d:color=teal", g.between(1, 200), g.between(1, 200)))
			filter := g.oneOf(g.chain(t, infos["scale"]), g.chain(t, infos["gaussian"]), g.chain(t, infos["boxblur"]),
				"blend=at="+g.special("blend", "at"), "hue=40,within=feather=0.05:rect="+g.special("within", "rect"))
			trial.Effect = g.oneOf(move, filter, filter+","+move)
		}
		try(t, trial)
	}
}

func photo(t *testing.T) *picture {
	t.Helper()
	file, err := media.Stills{}.Read(samples.Path(t, "photos", "coffee.png"))
	check(t, err)
	return conform.Image(file.Frame)
}

func TestOnAPhoto(t *testing.T) {
	img := photo(t)
	l := compute.Layout{Size: image.Pt(img.W, img.H)}
	for _, effect := range []string{"color=saturation=1.3", "gaussian=4", "gaussian=16", "bloom", "fxaa"} {
		for _, tuning := range tunings {
			try(t, conform.Trial{Effect: effect, Layout: l, Options: compute.Options{Tuning: tuning}, Picture: img})
		}
	}
}

// The first levels have kernels for large sources, at ratios that are not whole numbers.
func TestHDRBloomOnALargePicture(t *testing.T) {
	for _, size := range []image.Point{{301, 1080}, {97, 2203}} {
		for _, tuning := range tunings {
			l, o := compute.Layout{Size: size}, compute.Options{Tuning: tuning}
			try(t, conform.Trial{Effect: "hdrbloom=0.2:intensity=4:radius=0.002", Layout: l, Options: o})
		}
	}
}

// An opaque picture with no mask has a kernel of its own. The seed decides whether there is a mask.
func TestSkinWithAndWithoutCoverage(t *testing.T) {
	var trials []conform.Trial
	for _, tuning := range tunings {
		for _, alpha := range []compute.Alpha{compute.Opaque, compute.Straight} {
			for _, seed := range []uint64{0, 2} {
				l := compute.Layout{Size: image.Pt(133, 70), Alpha: alpha}
				trials = append(trials, conform.Trial{Effect: "skin=0.2", Layout: l, Options: compute.Options{Tuning: tuning}, Seed: seed})
			}
		}
	}
	try(t, trials...)
}

// Without optimizing, fxaa gets halves in place of floats, which stands for the
// different rounding of another device.
func TestFXAAIsSteadyUnderRounding(t *testing.T) {
	pictures := map[string]func(*testing.T) *picture{
		"ties": func(*testing.T) *picture {
			return draw(120, 90, func(x, y int) pixel { return grey(float64((x/3*37+y/2*101+x*y/7)%5*51) / 255) })
		},
		"a photo": photo,
	}
	for name, picture := range pictures {
		t.Run(name, func(t *testing.T) {
			for _, text := range []string{"color=0.9,fxaa", "color=0.9,color=saturation=1.3,gaussian=0.5,fxaa"} {
				plain := newRig(t, text, bytes8, compute.Options{NoOptimize: true, Tuning: compute.GPU})
				wantSame(t, text, apply(t, text, bytes8, picture(t)), plain.run(picture(t)), 1.01/255)
			}
		})
	}
}

// A sampler's coarse weights cost the most between black and white.
func TestFiltersOnRandomBlackAndWhite(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 8))
	img := draw(151, 97, func(int, int) pixel {
		return pixel{float64(random.IntN(2)), float64(random.IntN(2)), float64(random.IntN(2)), 1}
	})
	var trials []conform.Trial
	for _, effect := range []string{
		"scale=640:filter=bilinear", "scale=113:filter=bilinear", "aberration=0.1", "pyramidblur=0.3:iterations=1", "sss=600",
		"spreadblur=iterations=0:downsample=3", "spreadblur=iterations=16:spread=7.3", "bloom=0:intensity=4:iterations=0",
		"bloom=0.8:intensity=64", "bloom=0.9:intensity=64:spread=7.3", "hdrbloom=0.99:knee=0:intensity=64:radius=0.002",
	} {
		for _, format := range []compute.Format{compute.RGBA8, compute.RGBA16F} {
			l := compute.Layout{Size: image.Pt(img.W, img.H), Format: format, Alpha: compute.Opaque}
			trials = append(trials, conform.Trial{Effect: effect, Layout: l, Options: compute.Options{Tuning: compute.GPU}, Picture: img})
		}
	}
	try(t, trials...)
}
