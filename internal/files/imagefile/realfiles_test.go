package imagefile

import (
	"bytes"
	"hash/crc32"
	"image/color"
	"image/png"
	"path/filepath"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
	"github.com/vkfx/vkfx/internal/testkit/samples"
)

func matching(t *testing.T, folder, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(samples.Path(t, folder, pattern))
	if len(paths) == 0 {
		t.Fatalf("no %s in %s: %v", pattern, folder, err)
	}
	return paths
}

// meanDifference is in 8-bit levels, over all four channels.
func meanDifference(t *testing.T, a, b pixel.Frame) float64 {
	t.Helper()
	if a.Size != b.Size {
		t.Fatalf("the sizes are %v and %v", a.Size, b.Size)
	}
	pa, pb := codec.Pix(rescaled(a, 1)), codec.Pix(rescaled(b, 1))
	sum := 0
	for i := range pa {
		sum += int(max(pa[i], pb[i]) - min(pa[i], pb[i]))
	}
	return float64(sum) / float64(len(pa))
}

func TestPngSuite(t *testing.T) {
	for _, path := range matching(t, "pngsuite", "*.png") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file := readFile(t, path)
			frame := decoded(t, file).Frame
			got, err := frame.Image()
			check(t, err)
			want, err := png.Decode(bytes.NewReader(file))
			check(t, err)
			for y := range want.Bounds().Dy() {
				for x := range want.Bounds().Dx() {
					if g, w := got.At(x, y), want.At(x, y); color.RGBA64Model.Convert(g) != color.RGBA64Model.Convert(w) {
						t.Fatalf("pixel %d,%d is %v, want %v", x, y, g, w)
					}
				}
			}
			wantSame(t, decoded(t, encoded(t, PNG, frame, keepGray)).Frame, frame)
		})
	}
}

func TestRealOrientations(t *testing.T) {
	paths := matching(t, "exif", "Landscape_?.jpg")
	upright := decoded(t, readFile(t, paths[0])).Frame
	for _, path := range paths[1:] {
		// Each shows its own digit. A wrong rotation differs by tens of levels.
		if d := meanDifference(t, decoded(t, readFile(t, path)).Frame, upright); d > 3 {
			t.Errorf("%s is %.1f levels from upright", path, d)
		}
	}
}

func TestRealFilesMatchTheirTwins(t *testing.T) {
	for _, c := range []struct {
		file, twin string
		tolerance  float64 // lossy coding's share
	}{
		{"other/blue-purple-pink.lossless.webp", "other/blue-purple-pink.png", 0},
		{"other/blue-purple-pink.lzwcompressed.tiff", "other/blue-purple-pink.png", 0},
		{"other/tux.lossless.webp", "other/tux.png", 0},
		{"other/video-001.bmp", "other/video-001.png", 0},
		{"other/video-001.tiff", "other/video-001.png", 0},
		{"other/video-001-tile-64x64.tiff", "other/video-001.png", 0},
		{"other/video-001-16bit.tiff", "other/video-001.png", 0},
		{"jpeg/video-001.cmyk.jpeg", "jpeg/video-001.cmyk.png", 1},
		{"jpeg/flower_420_progr.jpg", "jpeg/flower_422.jpg", 1},
	} {
		got, want := decoded(t, readFile(t, samples.Path(t, c.file))), decoded(t, readFile(t, samples.Path(t, c.twin)))
		if d := meanDifference(t, got.Frame, want.Frame); d > c.tolerance {
			t.Errorf("%s is %.2f levels from %s", c.file, d, c.twin)
		}
	}
}

// The wanted means are from Pillow, with libjpeg-turbo, libwebp and Little CMS.
func TestRealFilesMeanColour(t *testing.T) {
	for name, want := range map[string][4]float64{
		"jpeg/apple_gainmap_old.jpg":                    {87.56, 87.25, 86.30, 255.00},
		"jpeg/flower_small.cmyk.jpg":                    {173.26, 154.14, 179.73, 255.00},
		"jpeg/flower_small.q85_444_non_interleaved.jpg": {173.38, 154.17, 180.07, 255.00},
		"jpeg/paris_exif_xmp_icc.jpg":                   {119.49, 130.24, 137.79, 255.00},
		"photos/rocket.jpg":                             {41.49, 58.30, 81.60, 255.00},
		"other/yellow_rose.lossy.webp":                  {219.46, 186.52, 154.11, 255.00},
		"other/yellow_rose.lossy-with-alpha.webp":       {148.07, 103.06, 53.01, 120.05},
		"other/yellow_rose-small-v5.bmp":                {125.47, 79.12, 37.00, 124.40},
		"other/colormap.bmp":                            {144.71, 94.48, 70.32, 255.00},
	} {
		p := decoded(t, readFile(t, samples.Path(t, name)))
		if name == "jpeg/apple_gainmap_old.jpg" {
			wantWarning(t, p.Warnings, "gain map")
			p.Warnings = nil
		}
		pix := codec.Pix(rescaled(inSRGB(p), 1))
		var mean [4]float64
		for i, v := range pix {
			mean[i%4] += 4 * float64(v) / float64(len(pix))
		}
		for c := range mean {
			// CMYK's product is rounded there and truncated here.
			if d := mean[c] - want[c]; max(d, -d) > 0.5 || p.Warnings != nil {
				t.Fatalf("%s has mean %.2f and warnings %q, want %.2f", name, mean, p.Warnings, want)
			}
		}
	}
}

func TestRealEXRMatchesFFmpeg(t *testing.T) {
	for _, folder := range []string{"hdr", "depth"} {
		for _, path := range matching(t, folder, "*.exr") {
			t.Run(filepath.Base(path), func(t *testing.T) {
				file := readFile(t, path)
				got := decoded(t, file)
				if filepath.Base(path) == "t07.exr" {
					// FFmpeg 5.1 misplaces the data when the display window starts below
					// zero. The sum is of what the OpenEXR library reads, 40 pixels in.
					if sum := crc32.ChecksumIEEE(codec.Pix(got.Frame)); sum != 0x3753ee35 {
						t.Errorf("the CRC is %#x", sum)
					}
					return
				}
				wantFFmpegToRead(t, file, "exr", got.Frame, slices.Contains(got.ChannelNames, "A"))
			})
		}
	}
}

// FFmpeg can't reach these channels. The sums are of what the OpenEXR library
// reads as float, placed in a display window of zeros.
func TestRealDepthMatchesOpenEXR(t *testing.T) {
	const ball = "depth/beachball_singlepart.0001.exr"
	for _, c := range []struct {
		name string
		q    codec.Request
		want uint32
	}{
		{ball, codec.Request{Depth: true}, 0x48cecc25},
		{ball, codec.Request{Depth: true, Layer: "left"}, 0x8ccc4b66},
		{ball, codec.Request{Channel: "disparityR.x"}, 0x1c2ac8a9},
		{"hdr/v1.7.test.1.exr", everything, 0xc45807cd},
		{"hdr/v1.7.test.planar.exr", everything, 0xc45807cd},
	} {
		depth := decodedWith(t, readFile(t, samples.Path(t, c.name)), c.q).Data
		if got := crc32.ChecksumIEEE(codec.Pix(depth)); got != c.want {
			t.Errorf("%s with %+v has the CRC %#x, want %#x", c.name, c.q, got, c.want)
		}
	}
}

// FFmpeg 5.1 has no Radiance codec. The sums are of what OpenCV 4.6 reads, as RGBA.
func TestRealRadianceMatchesOpenCV(t *testing.T) {
	for name, want := range map[string]uint32{"dikhololo_night_1k.hdr": 0xff7d54a, "studio_small_03_1k.hdr": 0xd07b4496} {
		img := decoded(t, readFile(t, samples.Path(t, "hdr", name))).Frame
		if got := crc32.ChecksumIEEE(codec.Pix(img)); got != want {
			t.Errorf("%s has the CRC %#x, want %#x", name, got, want)
		}
		wantSame(t, decoded(t, encoded(t, Radiance, img)).Frame, img)
	}
}
