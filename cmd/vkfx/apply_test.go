package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vkfx/vkfx/internal/command/apply"
	"github.com/vkfx/vkfx/internal/testkit/discrete"
	"github.com/vkfx/vkfx/internal/vk"
)

func TestApplyCopiesEvery16BitValue(t *testing.T) {
	inTempDir(t)
	in := image.NewNRGBA64(image.Rect(0, 0, 256, 256))
	for i := range 1 << 16 {
		v := uint16(i)
		in.SetNRGBA64(i%256, i/256, color.NRGBA64{v, ^v, v * 3, v * 5})
	}
	savePNG(t, "in.png", in)
	applyLine(t, "in.png out.png").succeeds(t)
	out, ok := loadPicture(t, "out.png").(*image.NRGBA64)
	if !ok {
		t.Fatal("the output is not 16-bit RGBA")
	}
	wantNear(t, "the copy", out.Pix, in.Pix, 0)
}

func TestApplyPipesAStill(t *testing.T) {
	inTempDir(t)
	in := speckled(1, 7, 5)
	writeFile(t, "out.png", vkfxApply(t, encodePNG(t, in), "-", "-").succeeds(t))
	wantNear(t, "the copy", loadRGBA(t, "out.png"), in.Pix, 0)
}

func TestApplyTurnsJPEGsUpright(t *testing.T) {
	inTempDir(t)
	stored := image.NewGray(image.Rect(0, 0, 32, 16))
	for i := range 64 {
		stored.SetGray(i%8, i/8, color.Gray{255})
	}
	var encoded bytes.Buffer
	check(t, jpeg.Encode(&encoded, stored, nil))
	// Where the stored top left corner is seen, for orientations 1 to 8.
	corners := []image.Point{{0, 0}, {31, 0}, {31, 15}, {0, 15}, {0, 0}, {15, 0}, {15, 31}, {0, 31}}
	for i := range corners {
		exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" +
			string(rune(i+1)) + strings.Repeat("\x00", 6)
		writeFile(t, fmt.Sprintf("in/%d.jpg", i+1), slices.Insert(bytes.Clone(encoded.Bytes()), 2, []byte(exif)...))
	}
	applyLine(t, "in out").succeeds(t)
	for i, corner := range corners {
		path, size := fmt.Sprintf("out/%d.jpg", i+1), image.Pt(32, 16)
		if i >= 4 {
			size = image.Pt(16, 32)
		}
		out := loadPicture(t, path)
		if light, _, _, _ := out.At(corner.X, corner.Y).RGBA(); out.Bounds().Size() != size || light < 0xe000 {
			t.Errorf("%s is %v with %#x at %v, want %v and white", path, out.Bounds().Size(), light, corner, size)
		}
		if bytes.Contains(readFile(t, path), []byte("Exif\x00")) {
			t.Errorf("%s has EXIF, by which a viewer may turn it again", path)
		}
	}
}

func TestApplyRefusesBadInput(t *testing.T) {
	inTempDir(t)
	whole := encodePNG(t, speckled(1, 16, 16))
	files := map[string]string{
		"in.png": string(whole), "cut.png": string(whole[:len(whole)/2]), "text.png": "no picture", "empty.png": "",
		"s_1.png": string(whole), "in.y4m": "YUV4MPEG2 W1 H1 F30:1 Cmono\nFRAME\n\x80",
		"notes.txt": strings.Repeat("some words\n", 500),
	}
	names := []string{"link.png"}
	for name, content := range files {
		writeFile(t, name, content)
		names = append(names, name)
	}
	check(t, os.Symlink("in.png", "link.png"))

	for _, c := range []struct {
		args   string
		status int
		says   string
	}{
		{"-e gausian=2 in.png out.png", 2, "gaussian"},
		{"-e gaussian=-1 in.png out.png", 2, "sigma"},
		{"-e sss in.png out.png", 2, "--input depth=FILE"},
		{"-e sss in.y4m out.y4m", 2, "--input depth=FILE"},
		{"-e sss . out", 2, "--input depth=FILE"},
		{"--input depth=in.png in.png out.png", 2, "reads --input depth"},
		{"--input depth in.png out.png", 2, "depth=FILE"},
		{"-e sss --input depth=s_%d.png in.png out.png", 2, "name one picture"},
		{"-e sss --input depth=- - out.png", 2, "standard input"},
		{"--depth-scale 2 in.png out.png", 2, "--input depth"},
		{"in.png", 2, "IN and OUT"},
		{"in.png out.xyz", 2, "out.xyz"},
		{"in.png out.gif", 2, ".png"},
		{"in.png .", 2, "is a folder"},
		{". out.png", 2, "is a folder"},
		{"--raw rgba - -", 2, "--size"},
		{"--raw argb --size 2x2 - -", 2, "rgba64le"},
		{"--size 2x2 in.png out.png", 2, "scale"},
		{"--quality 0 in.png out.jpg", 2, "--quality"},
		{"--fps 0 s_%d.png out.y4m", 2, "--fps"},
		{"--encoder-args=-an in.y4m out.y4m", 2, "--encoder-args"},
		{"--shard 0/2 . out", 2, "I from 1"},
		{"--shard 3/2 . out", 2, "I from 1"},
		{"--shard 1/2 s_%d.png out.mp4", 2, "--shard"},

		{"in.png ./in.png", 2, "both an input and the output"},
		{"in.png link.png", 2, "both an input and the output"},
		{"in.y4m in.y4m", 2, "both an input and the output"},
		{". ./", 2, "both an input and the output"},
		{"s_%d.png s_%01d.png", 2, "both an input and the output"},
		{"s_%d.png s_1.png", 2, "both an input and the output"},
		{"s_1.png s_%d.png", 2, "both an input and the output"},
		{"-e sss --input depth=in.png s_1.png in.png", 2, "both an input and the output"},

		{"absent.png out.png", 1, "absent.png: no such file"},
		{"absent.mp4 out.mp4", 1, "absent.mp4: no such file"},
		{"absent_%03d.png out.y4m", 1, "absent_001.png"},
		{"-e sss --input depth=absent.png in.png out.png", 1, "absent.png"},
		{"cut.png out.png", 1, "cut.png"},
		{"text.png out.png", 1, "text.png"},
		{"empty.png out.png", 1, "empty.png is empty"},
		{"notes.txt out.mp4", 1, "notes.txt"},
		{"- out.png", 1, "standard input is empty"},
		{"--raw rgba --size 2x2 - out.raw", 1, "standard input has no frames"},
		{"in.png absent/out.png", 1, "absent/out.png"},
		{"in.y4m absent/out.y4m", 1, "absent/out.y4m"},
		{"in.y4m absent/out.mp4", 1, "absent/out.mp4"},
	} {
		t.Run(c.args, func(t *testing.T) {
			r := vkfxApply(t, nil, strings.Fields(c.args)...)
			r.says(t, c.status, c.says)
			wantEqual(t, "standard output", r.stdout, "")
			wantFiles(t, ".", names...)
		})
	}

	runShell(t, `"$VKFX" apply - in.y4m <in.y4m`).says(t, 2, "both an input and the output")
	runShell(t, `"$VKFX" apply in.y4m - >>in.y4m`).says(t, 2, "both an input and the output")
	runShell(t, `VK_DRIVER_FILES=absent.json VK_ICD_FILENAMES=absent.json "$VKFX" apply in.png out.png`).says(t, 1, "driver")
	wantFiles(t, ".", names...)
	for name, content := range files {
		wantNear(t, name, readFile(t, name), []byte(content), 0)
	}
}

func TestApplyStats(t *testing.T) {
	r := vkfxApply(t, make([]byte, 3*4), "--stats", "--raw", "rgba", "--size", "1x1", "-", "-")
	if !regexp.MustCompile(`^3 frames in .* the limit was (decode|device|encode)\n$`).MatchString(r.stderr) ||
		r.status != 0 || len(r.stdout) != 3*4 {
		t.Errorf("got %+v", r)
	}
	for limit, stats := range map[string]apply.Stats{
		"decode": {Decode: 3, Device: 1, Encode: 2}, "device": {Decode: 2, Device: 3, Encode: 1},
		"encode": {Decode: 2, Device: 1, Encode: 3},
	} {
		var said strings.Builder
		stats.Wall = time.Second
		newConsole(&said).printStats(stats)
		if !strings.HasSuffix(said.String(), "the limit was "+limit+"\n") {
			t.Errorf("%+v gives %q, want the limit %s", stats, said.String(), limit)
		}
	}
}

func TestPresetsFromTheCommandLine(t *testing.T) {
	inTempDir(t)
	writeFile(t, "looks/dark.toml", "[[pass]]\neffects = 'lut=half.cube'")
	writeFile(t, "looks/half.cube", "LUT_1D_SIZE 2\n0 0 0\n.5 .5 .5")
	raw := []string{"--raw", "rgba", "--size", "1x1", "-", "-"}
	got := vkfxApply(t, []byte{200, 100, 50, 255}, append(raw, "-p", "looks/dark.toml")...).succeeds(t)
	wantNear(t, "the pixel", got, []byte{100, 50, 25, 255}, 0)
	vkfx(t, nil, "graph", "-p", "cinematic").succeeds(t)
	vkfx(t, nil, "graph", "-p", "cinema").says(t, 2, "cinematic")
	vkfx(t, nil, "graph", "-p", "toon", "-e", "edge").succeeds(t)
}

func TestARunGoesOnWithAWarningWhenTheBestDeviceFails(t *testing.T) {
	discrete.GPU{Twin: true}.Use(t)
	failed := false
	vk.Intercept.Store(new(func(command string) vk.Result {
		if command != "vkCreateDevice" || failed {
			return vk.Success
		}
		failed = true
		return vk.ErrorInitializationFailed
	}))
	defer vk.Intercept.Store(nil)

	pixel := []byte{10, 20, 30, 255}
	r := vkfxApply(t, pixel, "-e", "copy", "--raw", "rgba", "--size", "1x1", "-", "-")
	r.says(t, 0, "warning: ", "did not open", "instead")
	wantNear(t, "the pixel", []byte(r.stdout), pixel, 0)
}
