package hdrfile

import (
	"bytes"
	"strings"
	"testing"
)

func FuzzEXR(f *testing.F)      { fuzzFormat(f, EXR) }
func FuzzRadiance(f *testing.F) { fuzzFormat(f, Radiance) }
func FuzzPFM(f *testing.F)      { fuzzFormat(f, PFM) }

func fuzzFormat(f *testing.F, format Format) {
	for name, file := range smallFiles(f) {
		if of, _ := FormatOf(name); of == format {
			f.Add(file, "", "")
			f.Add(file, "", "R")
			f.Add(file[:len(file)/2], "V.Combined", "")
		}
	}
	const sideLimit = 1024
	f.Fuzz(func(t *testing.T, file []byte, layer, channel string) {
		got, err := Decode(bytes.NewReader(file), Request{MaxSide: sideLimit, Layer: layer, Color: true, Depth: true, Channel: channel})
		if err != nil {
			if got != nil || strings.ContainsAny(err.Error(), "\r\n") {
				t.Fatalf("got %v with the error %q", got, err)
			}
			return
		}
		if got.Color == nil || channel != "" && got.Data == nil {
			t.Fatal("what was asked for is missing")
		}
		for _, img := range []*Raster{got.Color, got.Data} {
			if img == nil {
				continue
			}
			if err := checkRaster(img); err != nil || img.Size != got.Color.Size || max(img.Size.X, img.Size.Y) > sideLimit {
				t.Fatalf("got a raster of %v: %v", img.Size, err)
			}
		}
	})
}
