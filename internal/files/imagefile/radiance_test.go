package imagefile

import (
	"image"
	"math"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

func TestRadianceOrientations(t *testing.T) {
	// The picture is 2 3 4 above 5 6 7.
	want := floatFrame(image.Pt(3, 2), pixel.Gray32F, func(_, x, y int) float32 { return float32(2 + x + 3*y) })
	for resolution, order := range map[string][]byte{
		"-Y 2 +X 3": {2, 3, 4, 5, 6, 7},
		"-Y 2 -X 3": {4, 3, 2, 7, 6, 5},
		"+Y 2 +X 3": {5, 6, 7, 2, 3, 4},
		"+Y 2 -X 3": {7, 6, 5, 4, 3, 2},
		"+X 3 -Y 2": {2, 5, 3, 6, 4, 7},
		"+X 3 +Y 2": {5, 2, 6, 3, 7, 4},
		"-X 3 -Y 2": {4, 7, 3, 6, 2, 5},
		"-X 3 +Y 2": {7, 4, 6, 3, 5, 2},
	} {
		t.Run(resolution, func(t *testing.T) {
			file := radianceFile(resolution)
			for _, red := range order {
				file = append(file, red, 0, 0, 136)
			}
			wantSame(t, decodedWith(t, file, codec.Request{Channel: "R"}).Data, want)
		})
	}
}

func TestRadianceOldRuns(t *testing.T) {
	file := radianceFile("-Y 1 +X 263", 9, 0, 0, 136, 1, 1, 1, 3, 1, 1, 1, 1, 5, 0, 0, 137, 1, 1, 1, 2)
	want := floatFrame(image.Pt(263, 1), pixel.Gray32F, func(_, x, _ int) float32 { return float32(9 + x/260) })
	wantSame(t, decodedWith(t, file, codec.Request{Channel: "R"}).Data, want)
}

func TestRadianceHeaders(t *testing.T) {
	rgba := [4]float32{10. / 128, 1, 0, 1}
	want := floatFrame(image.Pt(1, 1), pixel.RGBA32F, func(c, _, _ int) float32 { return rgba[c] })
	for _, header := range []string{
		"#?RGBE\n\n-Y 1 +X 1\n",
		"#?RADIANCE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 1 +X 1\r\n",
		"#?RADIANCE\n#?RADIANCE\n# a comment\npfilt -x /2\n" +
			"EXPOSURE=4\nEXPOSURE=0\nPRIMARIES=0 0 0 0 0 0 0 0\n\n-Y  1  +X  1\n",
	} {
		got := decoded(t, append([]byte(header), '\n', 128, 0, 129))
		wantSame(t, got.Frame, want)
		wantSame(t, got.Data, noFrame)
	}
}

func TestRadianceRefusals(t *testing.T) {
	wantRefusal(t, []byte("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"), everything, "XYZE")
	wantRefusal(t, []byte("#?RADIANCE\nFORMAT=ascii\n\n"), everything, `"ascii"`)
	for _, line := range []string{"-Y 1", "-Y 1 +Y 1", "+X 1 +X 1", "Y 1 X 1", "-Y one +X 1"} {
		wantRefusal(t, radianceFile(line), everything, "resolution line")
	}
	wantRefusal(t, radianceFile("-Y 0 +X 1"), everything, "no pixels")
	wantRefusal(t, radianceFile("-Y 1 +X 8", 2, 2, 0, 9), everything, "length")
	for _, data := range [][]byte{{2, 2, 0, 8, 137, 0}, {2, 2, 0, 8, 0}, {1, 1, 1, 1}, {9, 9, 9, 9, 1, 1, 1, 8}} {
		wantRefusal(t, radianceFile("-Y 1 +X 8", data...), everything, "does not fit")
	}
	file := radianceFile("-Y 1 +X 1", 9, 9, 9, 9)
	wantRefusal(t, file, codec.Request{Channel: "Z"}, "channels are R, G, B")
	wantRefusal(t, file, codec.Request{Layer: "left"}, "only an EXR has layers")
}

func TestRadianceWritesTheNearestValue(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	const maxRGBE = 255 * (1 << 119)
	in := []float32{0, 1, 1.005, 0.9999, 1000.1, 1e-42, -3, nan, inf, math.MaxFloat32}
	want := []float32{0, 1, 1 + 1./128, 1, 1000, 0, 0, 0, maxRGBE, maxRGBE}
	row := func(values []float32) pixel.Frame {
		return floatFrame(image.Pt(len(values), 1), pixel.Gray32F, func(_, x, _ int) float32 { return values[x] })
	}
	wantSame(t, decodedWith(t, encoded(t, Radiance, row(in)), codec.Request{Channel: "B"}).Data, row(want))
}

func TestRadianceRunsAndLiterals(t *testing.T) {
	// Stretches of both kinds, longer than one count byte can say.
	value := func(_, x, _ int) float32 { return float32(128 + x/300%2*x%97) }
	for _, width := range []int{7, 8, 1000, 0x7fff, 0x8000} {
		img := floatFrame(image.Pt(width, 2), pixel.Gray32F, value)
		file := encoded(t, Radiance, img)
		wantSame(t, decodedWith(t, file, codec.Request{Channel: "R"}).Data, img)
		if width == 1000 && len(file) > len(codec.Pix(img))/2 {
			t.Errorf("%d pixels take %d bytes", 2*width, len(file))
		}
	}
}
