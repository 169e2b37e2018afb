package imagefile

import (
	"encoding/binary"
	"image"
	"math"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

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
