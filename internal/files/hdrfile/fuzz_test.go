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
	for _, name := range []string{"dwaa", "b44a", "pxr24", "parts", "chroma"} {
		f.Add(readFile(f, "testdata", "seed_"+name+".exr"), "", "")
	}
	const sideLimit = 1024
	f.Fuzz(func(t *testing.T, file []byte, layer, channel string) {
		got, err := Decode(bytes.NewReader(file), Request{MaxSide: sideLimit, Layer: layer, Color: true, Depth: true, Channel: channel, KeepAttributes: true, KeepChannels: len(file)%2 == 0})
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
		var again bytes.Buffer
		if got.Kept != nil && len(file)%4 < 2 {
			got.Kept = got.Kept.Moved(mirror(got.Color.Size))
		}
		if _, err := Encode(&again, EXR, *got.Color, Options{Kept: got.Kept}); err == nil {
			if _, err := Decode(bytes.NewReader(again.Bytes()), Request{}); err != nil {
				t.Fatalf("what is kept gives a bad header: %v", err)
			}
		}
	})
}
