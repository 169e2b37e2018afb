package hdrfile

import (
	"bytes"
	"image"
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

// FuzzPIZ gets at the codec without a header that has to stay valid.
func FuzzPIZ(f *testing.F) {
	file := readFile(f, "testdata", "tiles_piz.exr")
	src := &source{r: bytes.NewReader(file), size: int64(len(file))}
	h, err := readEXRHeader(src, 0)
	if err != nil {
		f.Fatal(err)
	}
	chunks, err := findChunks(src, h)
	if err != nil {
		f.Fatal(err)
	}
	for _, c := range chunks {
		f.Add(file[c.offset:][:c.stored], uint8(c.rect.Dx()-1), uint8(c.rect.Dy()-1))
	}
	var wanted []*exrChannel
	for i := range h.channels {
		wanted = append(wanted, &h.channels[i])
	}
	used := new(pizDecoder)
	f.Fuzz(func(t *testing.T, stored []byte, width, height uint8) {
		size := image.Pt(int(width)+1, int(height)+1)
		first := make([]byte, size.X*size.Y*h.pixelBytes)
		second := bytes.Clone(first)
		if new(pizDecoder).decode(first, stored, size, wanted) != used.decode(second, stored, size, wanted) || !bytes.Equal(first, second) {
			t.Fatal("the result depends on the chunks decoded before")
		}
	})
}
