package imagefile

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/files/exr"
	"github.com/vkfx/vkfx/internal/files/exr/compress"
	"github.com/vkfx/vkfx/internal/pixel"
)

func TestAskingForNothingReadsTheHeader(t *testing.T) {
	for _, f := range []Format{EXR, Radiance, PFM} {
		file := encoded(t, f, floatFrame(smallSize, pixel.Gray32F, pattern))
		wantRefusal(t, file, codec.Request{MaxSide: 6}, "7x5, over the limit of 6 pixels a side")
		got := decodedWith(t, file, codec.Request{MaxSide: 7})
		if codec.Pix(got.Frame) != nil || codec.Pix(got.Data) != nil || len(got.ChannelNames) == 0 {
			t.Errorf("asking %v for nothing gives %+v", f, got)
		}
	}
}

func TestHugeClaimsAllocateLittle(t *testing.T) {
	largest, over := image.Rect(0, 0, pixel.MaxSide, pixel.MaxSide), image.Rect(0, 0, pixel.MaxSide+1, 1)
	zip := exrFile{channels: "R", data: largest, compression: byte(compress.ZIP)}
	var tiny, overlapping [][]byte
	for top := uint32(0); top < pixel.MaxSide; top += 16 {
		tiny = append(tiny, appendWords(nil, top, 4, 0))
		overlapping = append(overlapping, appendWords(nil, top, 2000))
	}
	oneTile := exrFile{channels: "R G", data: largest, tile: largest.Max}
	oldRuns := bytes.Repeat([]byte{9, 9, 9, 9, 1, 1, 1, 255, 1, 1, 1, 127}, pixel.MaxSide)
	bmp := func(side uint32) []byte {
		file := encoded(t, BMP, flat(red))
		copy(file[18:], appendWords(nil, side, side))
		return file
	}
	for _, c := range []struct {
		file []byte
		want string
	}{
		{exrFile{channels: "R", display: over}.header(), "limit of 32768 pixels a side"},
		{exrFile{channels: "R", data: over, display: largest}.header(), "data window is 32769x1"},
		{exrFile{channels: "R", display: largest}.bytes(), "too large for the 7x5 pixels"},
		{exrFile{channels: "R", data: largest, tile: image.Pt(1, 1)}.header(), "cut off"},
		{zip.around(tiny), "wrong size"},
		{append(zip.around(overlapping), make([]byte, 2000)...), "overlap"},
		{oneTile.around([][]byte{appendWords(nil, 0, 0, 0, 0, 0)}), "limit of 2 GiB"},
		{exrFile{extra: appendWords([]byte("a\x00b\x00"), 17<<20)}.header(), "limit of 16 MiB"},
		{exrFile{extra: appendWords([]byte("channels\x00chlist\x00"), 15<<20)}.header(), "cut off"},
		{bmp(60000), "60000x60000"},
		{bmp(16000), "cut off"},
		{radianceFile("-Y 32769 +X 1"), "limit of 32768"},
		{radianceFile("-Y 32768 +X 32768", 9, 9, 9, 9), "cut off"},
		{radianceFile("-Y 32768 +X 32768", oldRuns...), "too large for a file"},
		{slices.Concat([]byte("#?RADIANCE\n"), bytes.Repeat([]byte("# more\n"), 10000)), "limit of 64 KiB"},
		{[]byte("PF\n1 99999999999\n-1\n"), "limit of 32768"},
		{[]byte("PF\n32768 32768\n-1\n...."), "cut off"},
		{slices.Concat([]byte("PF"), bytes.Repeat([]byte(" "), 70000)), "limit of 64 KiB"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		wantRefusal(t, c.file, everything, c.want)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 {
			t.Errorf("refusing with %q allocated %d bytes", c.want, allocated)
		}
	}
}

func TestEXRKeepsEveryBit(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {33, 16}, {50, 67}} {
		for _, format := range []pixel.Format{pixel.RGBA16F, pixel.RGBA32F} {
			translucent, opaque := floatFrame(size, format, pattern), floatFrame(size, format, opaquePattern)
			for _, img := range []pixel.Frame{noise(size.X, size.Y, format), translucent, opaque} {
				got := decoded(t, encoded(t, EXR, img))
				wantSame(t, got.Frame, img)
				if slices.Contains(got.ChannelNames, "A") == (img.Alpha == pixel.Opaque) {
					t.Errorf("alpha is %v and the channels are %q", img.Alpha, got.ChannelNames)
				}
			}
		}
		gray := noise(size.X, size.Y, pixel.Gray32F)
		wantSame(t, decodedWith(t, encoded(t, EXR, gray), codec.Request{Channel: "Y"}).Data, gray)
	}
}

func TestAlphaOfOneIsFoundOpaque(t *testing.T) {
	for _, format := range []pixel.Format{pixel.RGBA16F, pixel.RGBA32F} {
		want := floatFrame(smallSize, format, opaquePattern)
		var file bytes.Buffer
		check(t, exr.Encode(&codec.Writer{To: &file}, &codec.Output{Frame: want, Channels: 4}))
		wantSame(t, decoded(t, file.Bytes()).Frame, want)
	}
}

func TestBlackEXRIsWithinTheBestRatio(t *testing.T) {
	img := codec.NewFrame(image.Pt(pixel.MaxSide, 16), pixel.Gray32F, pixel.Opaque)
	wantSame(t, decodedWith(t, encoded(t, EXR, img), codec.Request{Channel: "Y"}).Data, img)
}

func TestFormatsWithoutAlphaKeepColor(t *testing.T) {
	size := image.Pt(20, 9)
	for _, f := range []Format{Radiance, PFM} {
		for _, format := range []pixel.Format{pixel.RGBA16F, pixel.RGBA32F} {
			got := decoded(t, encoded(t, f, floatFrame(size, format, pattern)))
			wantSame(t, got.Frame, floatFrame(size, pixel.RGBA32F, opaquePattern))
		}
	}
	gray := noise(size.X, size.Y, pixel.Gray32F)
	wantSame(t, decoded(t, encoded(t, PFM, gray)).Data, gray)
}

func TestEncodeWarnings(t *testing.T) {
	translucent := floatFrame(smallSize, pixel.RGBA16F, pattern)
	opaque := floatFrame(smallSize, pixel.RGBA16F, opaquePattern)
	negative := floatFrame(smallSize, pixel.Gray32F, plane(-1))
	negative.Alpha = pixel.Straight
	for _, c := range []struct {
		format Format
		img    pixel.Frame
		want   string
	}{
		{EXR, translucent, ""},
		{Radiance, opaque, ""},
		{PFM, opaque, ""},
		{PFM, negative, ""},
		{Radiance, translucent, "Radiance has no alpha"},
		{PFM, translucent, "PFM has no alpha"},
		{Radiance, negative, "clamped"},
	} {
		_, warnings, err := encode(c.format, c.img)
		check(t, err)
		wantWarning(t, warnings, c.want)
	}
}

// FuzzFloats starts from EXR, Radiance and PFM files.
func FuzzFloats(f *testing.F) {
	for _, file := range smallFiles(f) {
		f.Add(file, "", "")
		f.Add(file, "", "R")
		f.Add(file[:len(file)/2], "V.Combined", "")
	}
	for _, name := range []string{"dwaa", "b44a", "pxr24", "parts", "chroma"} {
		f.Add(readFile(f, "testdata", "seed_"+name+".exr"), "", "")
	}
	const sideLimit = 1024
	f.Fuzz(func(t *testing.T, file []byte, layer, channel string) {
		got, _, err := decode(file, codec.Request{
			MaxSide: sideLimit, Layer: layer, Color: true, Depth: true, Channel: channel,
			Passthrough: true, KeepMetadata: true, KeepChannels: len(file)%2 == 0,
		})
		if err != nil {
			if got != nil || strings.ContainsAny(err.Error(), "\r\n") || strings.Contains(err.Error(), "runtime error") {
				t.Fatalf("got %v with the error %q", got, err)
			}
			return
		}
		wantWhole(t, got.Frame, sideLimit)
		if got.ChannelNames != nil && (channel != "" || codec.Pix(got.Data) != nil) {
			wantWhole(t, got.Data, sideLimit)
			if got.Data.Size != got.Size {
				t.Fatalf("the data is %v, and the colour %v", got.Data.Size, got.Size)
			}
		}
		if got.Passthrough != nil && len(file)%4 < 2 {
			got.Passthrough = got.Passthrough.Moved(mirror(got.Size))
		}
		if again, _, err := encode(EXR, got.Frame, carrying(got.Passthrough)); err == nil {
			decodedWith(t, again, codec.Request{})
		}
	})
}

func TestFilesFromOpenCV(t *testing.T) {
	for name, size := range map[string]image.Point{"opencv.hdr": {37, 45}, "opencv.pfm": smallSize} {
		for i, channel := range []string{"R", "G", "B"} {
			got := decodedWith(t, readFile(t, "testdata", name), codec.Request{Color: true, Channel: channel})
			wantSame(t, got.Frame, floatFrame(size, pixel.RGBA32F, opaquePattern))
			wantSame(t, got.Data, floatFrame(size, pixel.Gray32F, plane(i)))
		}
		wantSame(t, decoded(t, readFile(t, "testdata", name)).Data, noFrame) // RGB has no depth
	}
}

func TestGrayPFM(t *testing.T) {
	// The bottom row comes first, and starts with a line feed in either byte order.
	rows := [2]float32{-2.5, math.Float32frombits(0x0a00000a)}
	gray := func(c, _, y int) float32 {
		if c == alpha {
			return 1
		}
		return rows[y]
	}
	for header, order := range map[string]binary.AppendByteOrder{
		"Pf\n1 2\n-1.0\n":              binary.LittleEndian,
		"Pf\n1\n2\n1\n":                binary.BigEndian,
		"Pf 1 2 -0.003922\r":           binary.LittleEndian,
		"Pf\r\n1 2\r\n-1\r\n":          binary.LittleEndian,
		"Pf\n# a comment\n1 2\n+1e0\n": binary.BigEndian,
	} {
		file := order.AppendUint32([]byte(header), math.Float32bits(rows[1]))
		file = order.AppendUint32(file, math.Float32bits(rows[0]))
		got := decoded(t, file)
		wantSame(t, got.Frame, floatFrame(image.Pt(1, 2), pixel.RGBA32F, gray))
		wantSame(t, got.Data, floatFrame(image.Pt(1, 2), pixel.Gray32F, gray))
		for _, name := range []string{"Y", "G"} {
			wantSame(t, decodedWith(t, file, codec.Request{Channel: name}).Data, got.Data)
		}
	}
}

func TestPFMRefusals(t *testing.T) {
	for header, want := range map[string]string{
		"PF\nwide 1\n-1\n": "its size",
		"PF\n-1 1\n-1\n":   "no pixels",
		"PF\n1 1\n0\n":     "its scale",
		"PF\n1 1\nNaN\n":   "its scale",
	} {
		wantRefusal(t, []byte(header), everything, want)
	}
	wantRefusal(t, []byte("Pf\n1 1\n-1\n...."), codec.Request{Channel: "Z"}, "channels are Y")
}
