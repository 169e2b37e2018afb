package passes_test

import (
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/internal/testkit/samples"
)

var tunings = []compute.Tuning{compute.CPU, compute.GPU}

func try(t *testing.T, trials ...conform.Trial) {
	t.Helper()
	results, err := conform.Row{Trials: trials}.Run(t.Context(), gputest.Shared(t))
	if err != nil {
		t.Fatal(err)
	}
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
				// Lavapipe compiles each kernel anew for the sides of these.
				row.Trials = slices.DeleteFunc(row.Trials, func(trial conform.Trial) bool {
					return slices.Contains([]image.Point{{1, 64}, {67, 1}, {2, 3}, {2, 7}, {16, 2}}, trial.Layout.Size)
				})
			}
			t.Run(row.Name+"/"+tuning.String(), func(t *testing.T) { try(t, row.Trials...) })
		}
	}
}

// randomEffect draws each of an effect's numbers from a range in which its
// reference is quick and its gain does not swamp the tolerance.
func randomEffect(random *rand.Rand, which int) string {
	f := func(high float64) string { return strconv.FormatFloat(high*random.Float64(), 'f', 3, 64) }
	n := func(low, high int) string { return strconv.Itoa(low + random.IntN(high-low+1)) }
	one := func(names ...string) string { return names[random.IntN(len(names))] }
	spread := "iterations=" + n(0, 5) + ":spread=" + f(2) + ":downsample=" + n(1, 5)
	all := []string{
		"color=" + f(3) + ":saturation=" + f(3) + ":contrast=" + f(3),
		fmt.Sprintf("edge=%s:color=#%08x:background=#%08x:operator=%s:luma=%s/%s/%s",
			f(1), random.Uint32(), random.Uint32(), one("sobel", "prewitt", "scharr", "roberts"), f(.5), f(.5), f(.5)),
		"gaussian=" + f(6) + one("", ":radius="+n(0, 40)),
		"gaussian=" + f(256),
		"boxblur=" + one(n(0, 12), n(13, 256)),
		"spreadblur=" + spread,
		"pyramidblur=" + f(16) + ":iterations=" + n(0, 12),
		"bloom=" + f(1) + ":intensity=" + f(4) + ":" + spread,
		"motionblur=" + f(.99),
		"sss=" + f(600) + ":correction=" + f(8) + ":blend=" + f(1) + "/" + f(1) + "/" + f(1),
		"scale=" + n(1, 150) + ":height=" + n(1, 150) + ":filter=" + one("bicubic", "bilinear", "nearest"),
	}
	return all[which%len(all)]
}

var randomTrials = flag.Int("trials", 44, "how many effects with random parameters to try")

func TestRandomParametersAndFormats(t *testing.T) {
	formats := []compute.Format{compute.RGBA8, compute.RGBA16, compute.RGBA16F, compute.RGBA32F}
	for seed := range *randomTrials {
		random := rand.New(rand.NewPCG(uint64(seed), 7))
		try(t, conform.Trial{
			Effect: randomEffect(random, seed),
			Layout: compute.Layout{
				Size:   image.Pt(1+random.IntN(150), 1+random.IntN(90)),
				Format: formats[random.IntN(len(formats))], Alpha: compute.Alpha(random.IntN(4)),
			},
			Options: compute.Options{Tuning: tunings[seed%2], Linear: random.IntN(3) == 0, NoOptimize: random.IntN(5) == 0},
			Seed:    uint64(seed),
		})
	}
}

func photo(t *testing.T) *picture {
	t.Helper()
	file, err := media.Stills{}.Read(samples.Path(t, "photos", "coffee.png"), false)
	if err != nil {
		t.Fatal(err)
	}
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

// The first levels have kernels for large sources, at ratios that are no whole numbers.
func TestHDRBloomOnALargePicture(t *testing.T) {
	for _, size := range []image.Point{{301, 1080}, {97, 2203}} {
		for _, tuning := range tunings {
			try(t, conform.Trial{Effect: "hdrbloom=0.2:intensity=4:radius=0.002", Layout: compute.Layout{Size: size}, Options: compute.Options{Tuning: tuning}})
		}
	}
}

// Without optimizing, fxaa gets halves in place of floats, which is rounding as another
// device might do it.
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
		"spreadblur=iterations=0:downsample=3", "spreadblur=iterations=16:spread=7.3", "bloom=0:intensity=4:iterations=0", "bloom=0.8:intensity=64",
		"bloom=0.9:intensity=64:spread=7.3", "hdrbloom=0.99:knee=0:intensity=64:radius=0.002",
	} {
		for _, format := range []compute.Format{compute.RGBA8, compute.RGBA16F} {
			l := compute.Layout{Size: image.Pt(img.W, img.H), Format: format, Alpha: compute.Opaque}
			trials = append(trials, conform.Trial{Effect: effect, Layout: l, Options: compute.Options{Tuning: compute.GPU}, Picture: img})
		}
	}
	try(t, trials...)
}
