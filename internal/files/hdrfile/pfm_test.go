package hdrfile

import (
	"encoding/binary"
	"image"
	"math"
	"testing"
)

func TestPFMFromOpenCV(t *testing.T) {
	file := readFile(t, "testdata", "opencv.pfm")
	got := decoded(t, file, everything)
	wantRaster(t, got.Color, rasterOf(smallSize, RGBAFloat, opaquePattern))
	if got.Format != PFM || got.Data != nil {
		t.Errorf("got %v with depth %v", got.Format, got.Data)
	}
	wantRaster(t, decoded(t, file, Request{Channel: "B"}).Data, rasterOf(smallSize, GrayFloat, plane(2)))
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
		file := order.AppendUint32(order.AppendUint32([]byte(header), math.Float32bits(rows[1])), math.Float32bits(rows[0]))
		got := decoded(t, file, everything)
		wantRaster(t, got.Color, rasterOf(image.Pt(1, 2), RGBAFloat, gray))
		wantRaster(t, got.Data, rasterOf(image.Pt(1, 2), GrayFloat, gray))
		wantRaster(t, decoded(t, file, Request{Channel: "Y"}).Data, *got.Data)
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
	wantRefusal(t, []byte("Pf\n1 1\n-1\n...."), Request{Channel: "Z"}, "channels are Y")
}
