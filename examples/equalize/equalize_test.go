package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// bands has five of equal width, and is larger than what one group counts.
func bands(levels [5]uint8) image.Image {
	img := image.NewGray(image.Rect(0, 0, 150, 70))
	for i := range img.Pix {
		img.Pix[i] = levels[i%150/30]
	}
	return img
}

func wantBands(t *testing.T, got image.Image, want [5]uint8) {
	t.Helper()
	for i, level := range want {
		if have := color.GrayModel.Convert(got.At(30*i+29, 69)); have != (color.Gray{Y: level}) {
			t.Errorf("band %d is %v, want %d", i, have, level)
		}
	}
}

var dull = bands([5]uint8{100, 101, 102, 104, 103})

func TestTheProgramEvensOutAPicture(t *testing.T) {
	var in, out bytes.Buffer
	check(t, png.Encode(&in, dull))
	check(t, run("equalize", &out, &in))
	got, err := png.Decode(&out)
	check(t, err)
	wantBands(t, got, [5]uint8{51, 102, 153, 255, 204})
}

func TestItIsAnEffectLikeAnyOther(t *testing.T) {
	check(t, register())
	path := filepath.Join(t.TempDir(), "look.toml")
	check(t, os.WriteFile(path, []byte("[[pass]]\neffects = 'Equalize=steady,color=0.8'"), 0o600))
	preset, err := passes.ReadPreset(path)
	check(t, err)
	chain := passes.Chain{preset}
	text, all := preset.Passes[0].Effects.String(), passes.All()
	if text != "equalize=steady=1,color=brightness=0.8" || chain.PreRoll().Frames != 1 || all[len(all)-1].Name != "equalize" {
		t.Errorf("it reads as %s, with a pre-roll of %d", text, chain.PreRoll().Frames)
	}
	if _, err := passes.Parse("equalize=2"); err == nil || !strings.Contains(err.Error(), "amount must be from 0 to 1") {
		t.Errorf("got %v", err)
	}

	program, err := compute.Load(gputest.Open(t), chain.Build, compute.Options{})
	check(t, err)
	defer program.Close()
	_, err = program.Process(t.Context(), bands([5]uint8{9, 9, 9, 9, 9}))
	check(t, err)
	got, err := program.Process(t.Context(), dull)
	check(t, err)
	wantBands(t, got, [5]uint8{122, 143, 163, 204, 184}) // 0.8 of the mean with 255
}

func TestItUsesOnlyWhatAnotherModuleCan(t *testing.T) {
	imports, err := exec.Command("go", "list", "-f", "{{.Imports}}").Output()
	check(t, err)
	if bytes.Contains(imports, []byte("/internal/")) {
		t.Errorf("it imports %s", imports)
	}
}
