package sheet

import (
	"image"
	"image/draw"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const ellipsis = "…"

// newFace returns the label font at a size in pixels. It holds nothing to close.
func newFace(size int) (font.Face, error) {
	parsed, err := opentype.Parse(gomedium.TTF)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(size), DPI: 72, Hinting: font.HintingFull})
}

// drawLabel writes text on one line, at the left of area and centred in its height.
func drawLabel(dst draw.Image, area image.Rectangle, face font.Face, text string) {
	padding := area.Dy() / 3
	baseline := area.Min.Y + (area.Dy()+face.Metrics().CapHeight.Round())/2
	drawer := font.Drawer{Dst: dst, Src: image.NewUniform(labelColor), Face: face, Dot: fixed.P(area.Min.X+padding, baseline)}
	drawer.DrawString(shorten(face, strings.Join(strings.Fields(text), " "), fixed.I(area.Dx()-2*padding)))
}

// shorten returns text if it fits in width, or else its longest start that fits
// with an ellipsis, or else nothing.
func shorten(face font.Face, text string, width fixed.Int26_6) string {
	if font.MeasureString(face, text) <= width {
		return text
	}
	fitting := ""
	for end := range text {
		candidate := strings.TrimRight(text[:end], " ") + ellipsis
		if font.MeasureString(face, candidate) > width {
			break
		}
		fitting = candidate
	}
	return fitting
}
