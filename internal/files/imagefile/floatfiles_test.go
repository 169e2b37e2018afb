package imagefile

import (
	"hash/crc32"
	"path/filepath"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/testkit/samples"
)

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
