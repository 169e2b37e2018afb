package tiff

import (
	"bytes"
	"image"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
	"github.com/vkfx/vkfx/internal/pixel"
)

func decode(file []byte) (*codec.Picture, error) {
	src, _ := codec.NewSource(bytes.NewReader(file), codec.Request{MaxSide: 256})
	return Decode(src)
}

// FuzzDecode calls Decode with nothing to recover from a panic, so that one shows.
func FuzzDecode(f *testing.F) {
	for _, format := range []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA16F, pixel.RGBA32F} {
		for _, compression := range Compressions {
			frame := codec.NewFrame(image.Pt(5, 3), format, pixel.Straight)
			_, _ = rand.NewChaCha8([32]byte{}).Read(codec.Pix(frame))
			var file bytes.Buffer
			output := &codec.Output{Frame: frame, Channels: 4, Compression: compression}
			if err := Encode(&codec.Writer{To: &file}, output); err != nil {
				f.Fatal(err)
			}
			if back, err := decode(file.Bytes()); err != nil || !bytes.Equal(codec.Pix(back.Frame), codec.Pix(frame)) {
				f.Fatalf("%v does not survive the compression %s: %v", format, compression, err)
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
		if p, _ := decode(file); p != nil && len(codec.Pix(p.Frame)) != p.Bytes() {
			t.Errorf("%v has %d bytes", p.Size, len(codec.Pix(p.Frame)))
		}
	})
}
