package overlay

import (
	"image"
	"slices"
	"strings"
	"testing"
)

func TestDraw(t *testing.T) {
	p, err := New(1)
	if err != nil {
		t.Fatal(err)
	}
	c := Content{
		Size: image.Pt(400, 300), Picture: image.Rect(0, 50, 400, 250), Split: 300,
		Chain: []Line{{{Text: "■ bloom", Style: Selected, Target: Target{3, 4}}}}, Status: "broken", Failed: true,
	}
	img, _ := p.Draw(c)
	if img.RGBAAt(1, 1) != panelColor || img.RGBAAt(1, 298) != errorColor || img.RGBAAt(300, 100) != inks[Plain] ||
		img.RGBAAt(200, 100).A != 0 || img.RGBAAt(300, 40).A != 0 {
		t.Error("the panel, the banner or the divider is out of place")
	}
	inked := false
	for x := range 100 {
		inked = inked || img.RGBAAt(x, p.cell.Y) == inks[Selected]
	}
	if !inked {
		t.Error("the selected line is not drawn in its colour")
	}
	hit, _ := p.At(p.cell)
	if _, found := p.At(image.Pt(300, 100)); found || hit.Target != (Target{3, 4}) {
		t.Errorf("the divider is found under the mouse, or the line as %v", hit)
	}
	if _, changed := p.Draw(c); changed {
		t.Error("the same content was drawn again")
	}
	c.Split = 0
	if img, changed := p.Draw(c); !changed || img.RGBAAt(300, 100).A != 0 || img.RGBAAt(0, 100).A != 0 {
		t.Error("a split at the edge leaves a divider")
	}
	c.Size, c.Status = image.Pt(1, 1), strings.Repeat("long ", 500)
	if img, _ := p.Draw(c); img.Rect.Size() != c.Size {
		t.Errorf("a tiny overlay is %v", img.Rect)
	}
}

func TestWrapped(t *testing.T) {
	want := []Line{Text("one two", Plain), Text("a/véry/", Plain), Text("long", Plain), Text("end", Plain)}
	if got := Wrapped("one  two\na/véry/long end", 7, Plain); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestScrollingKeepsTheSelection(t *testing.T) {
	for selected := range 20 {
		lines := make([]Line, 20)
		lines[selected] = Text("x", Selected)
		if got := scrolled(lines, 5); len(got) != 5 || len(slices.Concat(got...)) != 1 {
			t.Errorf("with line %d selected, got %v", selected, got)
		}
	}
}
