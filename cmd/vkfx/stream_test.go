package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/x448/float16"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/media"
	"github.com/vkfx/vkfx/internal/testkit/samples"
)

func y4mStream(header string, frames ...[]byte) []byte {
	stream := []byte("YUV4MPEG2 " + header + "\n")
	for _, frame := range frames {
		stream = append(append(stream, "FRAME\n"...), frame...)
	}
	return stream
}

// randomSamples returns n bytes of samples that are valid in l.
func randomSamples(l compute.Layout, n int) []byte {
	b := randomBytes(1, n)
	switch le := binary.LittleEndian; {
	case l.Format == compute.RGBA32F:
		for i := 0; i < n; i += 4 {
			le.PutUint32(b[i:], math.Float32bits(float32(b[i])/256))
		}
	case l.Format == compute.RGBA16F:
		for i := 0; i < n; i += 2 {
			le.PutUint16(b[i:], float16.Fromfloat32(float32(b[i])/256).Bits())
		}
	case l.Format == compute.P010:
		for i := 0; i < n; i += 2 {
			b[i] &= 0xc0
		}
	case l.YUV.Bits > 8:
		for i := 0; i < n; i += 2 {
			le.PutUint16(b[i:], le.Uint16(b[i:])>>(16-l.YUV.Bits))
		}
	}
	return b
}

func TestRawCopiesEveryFormat(t *testing.T) {
	const pixels, frames = 19 * 19, 3
	// Bytes in a 19x19 frame, of 8 bits where there is a choice.
	lengths := map[string]int{
		"rgba": 4 * pixels, "bgra": 4 * pixels, "rgb24": 3 * pixels,
		"rgba64le": 8 * pixels, "rgbaf16le": 8 * pixels, "rgbaf32le": 16 * pixels,
		"nv12": 561, "p010le": 2 * 561, "yuv420p": 561, "yuv422p": pixels + 2*10*19, "yuv444p": 3 * pixels, "gray": pixels,
	}
	for _, name := range slices.Sorted(maps.Keys(media.RawFormats)) {
		t.Run(name, func(t *testing.T) {
			l, length := media.RawFormats[name], lengths[name]
			if length == 0 {
				length = 2 * lengths[strings.TrimSuffix(name, fmt.Sprintf("%dle", l.YUV.Bits))]
			}
			in := randomSamples(l, frames*length)
			wantNear(t, "the copy", vkfxApply(t, in, "--raw", name, "--size", "19x19", "-", "-").succeeds(t), in, 0)
		})
	}
}

func TestRawOrdersSamplesAsFFmpegDoes(t *testing.T) {
	inTempDir(t)
	savePNG(t, "in.png", plain(200, 100, 50))
	for _, name := range []string{"rgba", "bgra", "rgb24", "nv12", "yuv420p", "gray"} {
		want := runFFmpeg(t, "-i in.png -f rawvideo -pix_fmt "+name+" -")
		wantNear(t, name, applyLine(t, "--raw "+name+" in.png -").succeeds(t), want, 1)
	}
}

func TestY4MCopiesEveryVariant(t *testing.T) {
	for colour, length := range map[string]int{
		"": 561, " C420": 561, " C420jpeg": 561, " C420mpeg2": 561, " C420paldv": 561, " C422": 741, " C444": 1083, " Cmono": 361,
		" C420p10": 2 * 561, " C422p12": 2 * 741, " C444p16": 2 * 1083, " Cmono16": 2 * 361, " C420p9 XCOLORRANGE=FULL": 2 * 561,
	} {
		t.Run(colour, func(t *testing.T) {
			// Bytes of 0 and 1 make samples that every depth can hold.
			frames := randomBytes(1, 3*length)
			for i := 1; i < len(frames); i += 2 {
				frames[i] &= 1
			}
			in := y4mStream("W19 H19 F30000:1001 It A4:3"+colour+" XMINE=kept", slices.Collect(slices.Chunk(frames, length))...)
			in = bytes.Replace(in, []byte("FRAME\n"), []byte("FRAME Xfirst\n"), 1)
			wantNear(t, "the copy", vkfxApply(t, in, "-", "-").succeeds(t), in, 0)
		})
	}
}

func TestY4MHeaderFollowsTheSizeAndRange(t *testing.T) {
	for _, c := range []struct{ args, in, want string }{
		{"-e scale=width=4", "W2 H2 F25:1 Cmono XCOLORRANGE=FULL", "W4 H4 F25:1 Cmono XCOLORRANGE=FULL"},
		{"--range full", "W2 H2 F25:1 Cmono", "W2 H2 F25:1 Cmono XCOLORRANGE=FULL"},
		{"--range limited", "W2 H2 XCOLORRANGE=FULL Cmono", "W2 H2 XCOLORRANGE=LIMITED Cmono"},
	} {
		out := vkfxApply(t, y4mStream(c.in, []byte{1, 2, 3, 4}), append(strings.Fields(c.args), "-", "-")...).succeeds(t)
		header, _, _ := strings.Cut(string(out), "\n")
		wantEqual(t, c.args, header, "YUV4MPEG2 "+c.want)
	}
}

func TestY4MMatrixAndRange(t *testing.T) {
	inTempDir(t)
	red, black, white := [3]byte{63, 102, 240}, [3]byte{16, 128, 128}, [3]byte{235, 128, 128}
	for _, c := range []struct {
		height    int
		tag, args string
		yuv, rgb  [3]byte
	}{
		{577, "", "", red, [3]byte{255, 0, 0}},
		{576, "", "", red, [3]byte{233, 0, 2}},
		{2, "", "--matrix bt709", red, [3]byte{255, 0, 0}},
		{577, "", "--matrix bt601", red, [3]byte{233, 0, 2}},
		{2, "", "", black, [3]byte{0, 0, 0}},
		{2, "", "", white, [3]byte{255, 255, 255}},
		{2, "XCOLORRANGE=FULL", "", black, [3]byte{16, 16, 16}},
		{2, "", "--range full", white, [3]byte{235, 235, 235}},
		{2, "XCOLORRANGE=FULL", "--range limited", white, [3]byte{255, 255, 255}},
	} {
		var frame []byte
		for _, sample := range c.yuv {
			frame = append(frame, bytes.Repeat([]byte{sample}, c.height)...)
		}
		in := y4mStream(fmt.Sprintf("W1 H%d F25:1 C444 %s", c.height, c.tag), frame)
		vkfxApply(t, in, append(strings.Fields(c.args), "-", "out.png")...).succeeds(t)
		wantNear(t, fmt.Sprint(c), loadRGBA(t, "out.png")[:3], c.rgb[:], 1)
	}

	writeFile(t, "white.y4m", y4mStream("W1 H1 C444", white[:]))
	wantNear(t, "raw grey", applyLine(t, "--raw gray white.y4m -").succeeds(t), []byte{255}, 0)
}

func TestY4MBetweenFFmpegs(t *testing.T) {
	out := runShell(t, `ffmpeg -v error -f lavfi -i color=0x204060:20x18:r=10:d=1 -f yuv4mpegpipe - |
		"$VKFX" apply --validate -e color=brightness=2 - - |
		ffmpeg -v error -i - -sws_flags accurate_rnd -f rawvideo -pix_fmt rgb24 -`).succeeds(t)
	// The first ffmpeg's rounding is doubled.
	wantNear(t, "the frames", out, bytes.Repeat([]byte{0x40, 0x80, 0xc0}, 20*18*10), 5)
}

func TestRealY4M(t *testing.T) {
	path := samples.Path(t, "video", "webp_logo_animated.y4m")
	wantNear(t, "the copy", vkfxApply(t, nil, path, "-").succeeds(t), readFile(t, path), 0)
}

func TestBrokenStreamsKeepWholeFrames(t *testing.T) {
	inTempDir(t)
	frames := randomBytes(1, 6*16)
	y4m := y4mStream("W4 H4 F25:1 Cmono", slices.Collect(slices.Chunk(frames, 16))...)
	for _, c := range []struct {
		name, args string
		whole      []byte
		rest, says string
	}{
		{"raw", "--raw rgba --size 2x2", frames, "12345", "frame 7 is cut off after 5 of its 16 bytes"},
		{"y4m", "", y4m, "FRAME\n12345", "frame 7 is cut off after 5 of its 16 bytes"},
		{"y4m", "", y4m, "FRAME\n", "frame 7 is cut off after 0"},
		{"y4m", "", y4m, "FRA", "frame 7 is cut off"},
		{"y4m", "", y4m, "rubbish\n", "frame 7 does not start with FRAME"},
	} {
		in, args := append(bytes.Clone(c.whole), c.rest...), strings.Fields(c.args)
		piped := vkfxApply(t, in, append(args, "-", "-")...)
		piped.says(t, 1, "standard input: "+c.says)
		wantNear(t, "standard output", []byte(piped.stdout), c.whole, 0)

		writeFile(t, "in."+c.name, in)
		vkfxApply(t, nil, append(args, "in."+c.name, "out."+c.name)...).says(t, 1, "in."+c.name+": "+c.says)
		wantNear(t, "the file", readFile(t, "out."+c.name), c.whole, 0)
	}
	applyLine(t, "in.y4m out.mp4").says(t, 1, "frame 7")
	vkfxApply(t, y4m, "-", "out.png").says(t, 1, "out.png holds one picture")
	wantFiles(t, ".", "in.raw", "in.y4m", "out.raw", "out.y4m")
}

func TestBadY4MHeaders(t *testing.T) {
	inTempDir(t)
	for in, says := range map[string]string{
		"YUV4MPEG2 W2 H2":                        "header is cut off",
		"YUV4MPEG2 W2 H2\n":                      "has no frames",
		"YUV4MPEG2 W2 H-2\n":                     "a W and an H",
		"YUV4MPEG2 W2 H2 C411\n":                 `"411"`,
		"YUV4MPEG2 W32768 H32768\nFRAME\n":       "32768x32768",
		"YUV4MPEG2 " + strings.Repeat("X", 5000): "4096",
		"not a stream":                           "neither Y4M nor a picture",
	} {
		vkfxApply(t, []byte(in), "-", "out.y4m").says(t, 1, says)
	}
	wantFiles(t, ".")
}
