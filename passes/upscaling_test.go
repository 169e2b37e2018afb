package passes_test

import (
	"flag"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/conform"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/internal/command/scene"
)

var illustration = flag.String("illustration", "", "write the crops of docs/upscaling.png to this `FILE`")

// filmed returns the last of some jittered frames of the built-in scene, at 60 a second, after a chain.
func filmed(t *testing.T, text string, size image.Point, frames int) *picture {
	t.Helper()
	r, chain, out := plainRig(t, text, floats), parse(t, text), compute.Frames{}
	for frame := range frames {
		shot := scene.Shot{Width: size.X, Height: size.Y, Seconds: 1 + float64(frame+1-frames)/60, Interval: 1.0 / 60, Raw: true}
		if chain.Has("taa") {
			shot.Jitter = chain.Rendering(frame, size).Jitter
		}
		check(t, r.program.Run(t.Context(), out, demo.Frames(shot)))
	}
	return conform.Image(out[compute.Color])
}

// sideBySide enlarges the same rectangle of each picture.
func sideBySide(r image.Rectangle, zoom int, pictures ...*picture) image.Image {
	width := zoom * (r.Dx() + 1)
	sheet := image.NewNRGBA(image.Rect(0, 0, len(pictures)*width-zoom, zoom*r.Dy()))
	for y := range sheet.Rect.Dy() {
		for x := range sheet.Rect.Dx() {
			p := pictures[x/width].At(r.Min.X+x%width/zoom, r.Min.Y+y/zoom)
			code := func(v float64) uint8 { return uint8(math.Round(255 * shown(2*v))) }
			if x%width < width-zoom {
				sheet.Set(x, y, color.NRGBA{code(p[0]), code(p[1]), code(p[2]), 255})
			}
		}
	}
	return sheet
}

func TestUpscalingTheBuiltInScene(t *testing.T) {
	if testing.Short() {
		t.Skip("it traces many frames")
	}
	size := image.Pt(640, 360)
	large := conform.Image(demo.Frames(scene.Shot{Width: 4 * size.X, Height: 4 * size.Y, Seconds: 1, Raw: true})[compute.Color])
	truth := reference.Resample(reference.Resample(large, 2*size.X, 2*size.Y), size.X, size.Y)
	spatial := filmed(t, "scale=640", size.Div(2), 1)
	upscaled, native := filmed(t, "taa=scale=2", size.Div(2), 32), filmed(t, "taa", size, 32)
	decibels := func(p *picture) float64 {
		return screening{got: []*picture{p}, truths: []*picture{truth}}.decibels(func(int, float64, float64) bool { return true })
	}
	t.Logf("scale: %.1f dB; taa=scale=2: %.1f; taa: %.1f", decibels(spatial), decibels(upscaled), decibels(native))
	wantAtLeast(t, "the gain over scale", decibels(upscaled)-decibels(spatial), 1.5)
	if *illustration != "" {
		file, err := os.Create(*illustration)
		check(t, err)
		defer file.Close()
		check(t, png.Encode(file, sideBySide(image.Rect(205, 60, 315, 200), 3, spatial, upscaled, native)))
	}
}
