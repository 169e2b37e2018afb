package hdrfile

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"os/exec"
	"slices"
	"testing"
)

func ffmpeg(t *testing.T, input []byte, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "ffmpeg", slices.Concat([]string{"-v", "error"}, args, []string{"-"})...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("ffmpeg: %v: %s", err, &stderr)
	}
	return out
}

// planarFormat returns FFmpeg's pixel format for an image and the order of its
// planes. Any format but the file's own would clamp the values.
func planarFormat(img *Raster, withAlpha bool) (name string, order []int) {
	switch {
	case img.Samples == GrayFloat:
		return "grayf32le", []int{0}
	case withAlpha:
		return "gbrapf32le", []int{1, 2, 0, alpha}
	}
	return "gbrpf32le", []int{1, 2, 0}
}

func planar(img *Raster, order []int) []byte {
	out := make([]byte, 0, 4*len(order)*img.Size.X*img.Size.Y)
	for _, c := range order {
		for y := range img.Size.Y {
			for x := range img.Size.X {
				out = le.AppendUint32(out, math.Float32bits(sampleAt(img, c, x, y)))
			}
		}
	}
	return out
}

func wantFFmpegToRead(t *testing.T, file []byte, codec string, img *Raster, withAlpha bool) {
	t.Helper()
	format, order := planarFormat(img, withAlpha)
	theirs := ffmpeg(t, file, "-f", "image2pipe", "-frame_size", fmt.Sprint(len(file)), "-c:v", codec, "-i", "-", "-f", "rawvideo", "-pix_fmt", format)
	ours := planar(img, order)
	if len(ours) != len(theirs) {
		t.Fatalf("FFmpeg reads %d bytes, want %d", len(theirs), len(ours))
	}
	for i := range len(ours) / 4 {
		a, b := math.Float32frombits(le.Uint32(ours[4*i:])), math.Float32frombits(le.Uint32(theirs[4*i:]))
		if a != b && (!math.IsNaN(float64(a)) || !math.IsNaN(float64(b))) {
			w, h := img.Size.X, img.Size.Y
			t.Fatalf("FFmpeg reads component %d at %d,%d as %v, not %v", order[i/w/h], i%w, i/w%h, b, a)
		}
	}
}

func TestEXRFromFFmpeg(t *testing.T) {
	for _, compression := range []string{"none", "rle", "zip1", "zip16"} {
		for kind, samples := range map[string]Samples{"half": RGBAHalf, "float": RGBAFloat} {
			t.Run(compression+"/"+kind, func(t *testing.T) {
				img := rasterOf(image.Pt(61, 35), samples, pattern)
				format, order := planarFormat(&img, true)
				file := ffmpeg(t, planar(&img, order), "-f", "rawvideo", "-pix_fmt", format, "-s", "61x35", "-i", "-",
					"-c:v", "exr", "-compression", compression, "-format", kind, "-f", "image2pipe")
				wantRaster(t, decoded(t, file, everything).Color, img)
			})
		}
	}
}

func TestFFmpegReadsOurEXR(t *testing.T) {
	size := image.Pt(61, 35)
	for _, img := range []Raster{
		rasterOf(size, RGBAHalf, pattern),
		rasterOf(size, RGBAFloat, opaquePattern),
		rasterOf(size, GrayFloat, pattern),
		noise(size, RGBAFloat),
	} {
		wantFFmpegToRead(t, encoded(t, EXR, img), "exr", &img, !img.Opaque)
	}
}

func TestFFmpegReadsOurPFM(t *testing.T) {
	// FFmpeg 5.1 takes PFM's rows from the top, so these read the same either way up.
	mirrored := func(c, x, y int) float32 { return opaquePattern(c, x, 2*min(y, smallSize.Y-1-y)) }
	for _, samples := range []Samples{RGBAHalf, GrayFloat} {
		img := rasterOf(smallSize, samples, mirrored)
		wantFFmpegToRead(t, encoded(t, PFM, img), "pfm", &img, false)
	}
}
