package tiff

import (
	"bytes"
	"image"
	"math/rand/v2"
	"os"
	"testing"
)

func decode(file []byte) (*Raster, error) {
	f, err := Open(bytes.NewReader(file), int64(len(file)))
	if err != nil || max(f.Size.X, f.Size.Y) > 256 {
		return nil, err
	}
	return f.Decode()
}

// FuzzDecode has no recovery round it, so that a panic shows.
func FuzzDecode(f *testing.F) {
	for sample := range Float + 1 {
		for compression := range ZIP + 1 {
			r := &Raster{Size: image.Pt(5, 3), Sample: sample, Alpha: Unassociated, Stride: 20 * sample.Size(), Pix: make([]byte, 60*sample.Size())}
			_, _ = rand.NewChaCha8([32]byte{}).Read(r.Pix)
			var file bytes.Buffer
			if err := Encode(&file, r, Options{Compression: compression}); err != nil {
				f.Fatal(err)
			}
			if back, err := decode(file.Bytes()); err != nil || !bytes.Equal(back.Pix, r.Pix) {
				f.Fatalf("sample type %d does not survive compression %d: %v", sample, compression, err)
			}
			f.Add(file.Bytes())
		}
	}
	for _, name := range []string{"jpeg", "fax", "palette", "planes"} {
		file, err := os.ReadFile("testdata/" + name + ".tif")
		if _, invalid := decode(file); err != nil || invalid != nil {
			f.Fatal(name, err, invalid)
		}
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if r, _ := decode(file); r != nil && len(r.Pix) != 4*r.Sample.Size()*r.Size.X*r.Size.Y {
			t.Errorf("%v has %d bytes", r.Size, len(r.Pix))
		}
	})
}
