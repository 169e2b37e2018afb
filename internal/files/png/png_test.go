package png

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"testing"

	"github.com/vkfx/vkfx/internal/files/codec"
)

func randomLine(source *rand.ChaCha8, length int) line {
	l := newLine(length)
	_, _ = source.Read(l.bytes())
	return l
}

func TestPaethIsTheSpecifications(t *testing.T) {
	distance := func(a, b int) int { return max(a-b, b-a) }
	for i := range 1 << 24 {
		left, up, corner := i&255, i>>8&255, i>>16
		want, guess := left, left+up-corner
		for _, next := range [...]int{up, corner} {
			if distance(guess, next) < distance(guess, want) {
				want = next
			}
		}
		if got := paeth(byte(left), byte(up), byte(corner)); int(got) != want {
			t.Fatalf("paeth(%d, %d, %d) = %d, want %d", left, up, corner, got, want)
		}
	}
}

func TestWholeRowsAgreeWithBytes(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	for _, pixel := range []int{1, 2, 3, 4, 6, 8} {
		for _, width := range []int{1, 2, 7, 1001} {
			length := pixel * width
			row, above := randomLine(source, length), randomLine(source, length)
			got, want, back := newLine(length), newLine(length), newLine(length)
			applyPaeth(got, row, above, pixel)
			applyPaethByByte(want, row, above, pixel)
			if !bytes.Equal(got.bytes(), want.bytes()) {
				t.Errorf("%d pixels of %d bytes are filtered wrongly", width, pixel)
			}
			for _, undo := range []func(line, line, line, int){undoPaeth, undoPaethByByte} {
				undo(back, want, above, pixel)
				if !bytes.Equal(back.bytes(), row.bytes()) {
					t.Errorf("%d pixels of %d bytes are not restored", width, pixel)
				}
			}
		}
	}
}

// FuzzDecode holds the fast path to what image/png reads.
func FuzzDecode(f *testing.F) {
	bounds := image.Rect(0, 0, 9, 12)
	noise := image.NewNRGBA64(bounds)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	for _, img := range []draw.Image{
		image.NewGray(bounds), image.NewGray16(bounds), image.NewNRGBA(bounds), image.NewNRGBA64(bounds),
		image.NewCMYK(bounds),
	} {
		draw.Draw(img, bounds, noise, image.Point{}, draw.Src)
		var file bytes.Buffer
		if err := png.Encode(&file, img); err != nil {
			f.Fatal(err)
		}
		f.Add(file.Bytes())
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		config, err := png.DecodeConfig(bytes.NewReader(file))
		if err != nil || max(config.Width, config.Height) > 256 {
			return
		}
		src, _ := codec.NewSource(bytes.NewReader(file), codec.Request{KeepMetadata: true})
		picture, err := Decode(src)
		want, invalid := png.Decode(bytes.NewReader(file))
		if invalid != nil {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		got, err := picture.Image()
		if err != nil {
			t.Fatal(err)
		}
		a, b := image.NewRGBA64(want.Bounds()), image.NewRGBA64(want.Bounds())
		draw.Draw(a, a.Rect, got, image.Point{}, draw.Src)
		draw.Draw(b, b.Rect, want, image.Point{}, draw.Src)
		if !bytes.Equal(a.Pix, b.Pix) {
			t.Error("the pixels differ")
		}
	})
}
