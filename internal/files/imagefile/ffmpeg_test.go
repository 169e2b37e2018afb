package imagefile

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"os/exec"
	"slices"
	"testing"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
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
func planarFormat(img pixel.Frame, withAlpha bool) (name string, order []int) {
	switch {
	case img.Format == pixel.Gray32F:
		return "grayf32le", []int{0}
	case withAlpha:
		return "gbrapf32le", []int{1, 2, 0, alpha}
	}
	return "gbrpf32le", []int{1, 2, 0}
}

func sampleAt(f pixel.Frame, component, x, y int) float32 {
	texel := codec.Row(f, y)[x*codec.PixelBytes(f):][:codec.PixelBytes(f)]
	if f.Format == pixel.RGBA16F {
		return float16.Frombits(le.Uint16(texel[2*component:])).Float32()
	}
	return math.Float32frombits(le.Uint32(texel[4*component:]))
}

func planar(img pixel.Frame, order []int) []byte {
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

func wantFFmpegToRead(t *testing.T, file []byte, decoder string, img pixel.Frame, withAlpha bool) {
	t.Helper()
	format, order := planarFormat(img, withAlpha)
	theirs := ffmpeg(t, file, "-f", "image2pipe", "-frame_size", fmt.Sprint(len(file)), "-c:v", decoder, "-i", "-",
		"-f", "rawvideo", "-pix_fmt", format)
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
		for kind, sampleFormat := range map[string]pixel.Format{"half": pixel.RGBA16F, "float": pixel.RGBA32F} {
			t.Run(compression+"/"+kind, func(t *testing.T) {
				img := floatFrame(image.Pt(61, 35), sampleFormat, pattern)
				format, order := planarFormat(img, true)
				file := ffmpeg(t, planar(img, order), "-f", "rawvideo", "-pix_fmt", format, "-s", "61x35", "-i", "-",
					"-c:v", "exr", "-compression", compression, "-format", kind, "-f", "image2pipe")
				wantSame(t, decoded(t, file).Frame, img)
			})
		}
	}
}

func TestFFmpegReadsOurEXR(t *testing.T) {
	size := image.Pt(61, 35)
	for _, img := range []pixel.Frame{
		floatFrame(size, pixel.RGBA16F, pattern),
		floatFrame(size, pixel.RGBA32F, opaquePattern),
		floatFrame(size, pixel.Gray32F, pattern),
		noise(size.X, size.Y, pixel.RGBA32F),
	} {
		wantFFmpegToRead(t, encoded(t, EXR, img), "exr", img, img.Alpha != pixel.Opaque)
	}
}

func TestFFmpegReadsOurPFM(t *testing.T) {
	// FFmpeg 5.1 takes PFM's rows from the top, so these read the same either way up.
	mirrored := func(c, x, y int) float32 { return opaquePattern(c, x, 2*min(y, smallSize.Y-1-y)) }
	for _, format := range []pixel.Format{pixel.RGBA16F, pixel.Gray32F} {
		img := floatFrame(smallSize, format, mirrored)
		wantFFmpegToRead(t, encoded(t, PFM, img), "pfm", img, false)
	}
}
