package sheet

import (
	"image"
	"image/color"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

var (
	red   = color.NRGBA{R: 255, A: 255}
	green = color.NRGBA{G: 255, A: 255}
	blue  = color.NRGBA{B: 255, A: 255}
)

func flat(bounds image.Rectangle, c color.NRGBA) image.Image {
	img := image.NewNRGBA(bounds)
	fill(img, bounds, c)
	return img
}

// extent returns the smallest rectangle that holds every pixel of one colour.
func extent(img *image.NRGBA, c color.NRGBA) image.Rectangle {
	var found image.Rectangle
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if img.NRGBAAt(x, y) == c {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}

func compose(t *testing.T, columns int, tiles ...Tile) *image.NRGBA {
	t.Helper()
	img, err := Compose(tiles, columns)
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func TestTilesAreCenteredInRows(t *testing.T) {
	img := compose(t, 2,
		Tile{Image: flat(image.Rect(0, 0, 100, 40), red)},
		Tile{Image: flat(image.Rect(-7, 9, 13, 69), green)},
		Tile{Image: flat(image.Rect(0, 0, 100, 60), blue)},
	)
	for c, want := range map[color.NRGBA]image.Rectangle{
		red:   image.Rect(12, 22, 112, 62),
		green: image.Rect(164, 12, 184, 72),
		blue:  image.Rect(12, 111, 112, 171),
	} {
		if got := extent(img, c); got != want {
			t.Errorf("tile %v covers %v, want %v", c, got, want)
		}
	}
	if want := image.Rect(0, 0, 236, 210); img.Rect != want {
		t.Errorf("the sheet is %v, want %v", img.Rect, want)
	}
}

func TestSpareColumnsAreDropped(t *testing.T) {
	tile := Tile{Image: flat(image.Rect(0, 0, 8, 8), red)}
	if got, want := compose(t, 9, tile).Rect, compose(t, 1, tile).Rect; got != want {
		t.Errorf("the sheet is %v, want %v", got, want)
	}
}

func TestTranslucentTilesGiveAnOpaqueSheet(t *testing.T) {
	if !compose(t, 1, Tile{Label: "glass", Image: flat(image.Rect(0, 0, 80, 8), color.NRGBA{R: 255, A: 99})}).Opaque() {
		t.Error("the sheet is not opaque")
	}
}

func TestLongLabelStaysUnderItsTile(t *testing.T) {
	img := compose(t, 1, Tile{Label: strings.Repeat("gaussian\n", 40), Image: flat(image.Rect(0, 0, 600, 20), red)})
	if text, caption := extent(img, labelColor), extent(img, cardColor); text.Dx() < 500 || !text.In(caption) {
		t.Errorf("the label covers %v, want most of %v", text, caption)
	}
}

func TestShorten(t *testing.T) {
	face, err := newFace(minTextSize)
	if err != nil {
		t.Fatal(err)
	}
	const text = "größer σ=4"
	full := font.MeasureString(face, text).Ceil()
	if got := shorten(face, text, fixed.I(full)); got != text {
		t.Errorf("a label that fits became %q", got)
	}
	for width := range full {
		got := shorten(face, text, fixed.I(width))
		if font.MeasureString(face, got).Ceil() > width || !utf8.ValidString(got) ||
			(width > minTextSize && !strings.HasSuffix(got, ellipsis)) {
			t.Errorf("in %d pixels: %q", width, got)
		}
	}
}
