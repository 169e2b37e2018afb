package edit

import (
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkfx/vkfx/passes"
)

func TestPointsAreAddedMovedAndRemoved(t *testing.T) {
	s := stackOf(t, "curves").SelectField(3)
	gives := func(want string) func(Stack, error) {
		return func(next Stack, err error) {
			t.Helper()
			must(t, err)
			if s = next; s.Items[0].Text() != "curves=blue="+want {
				t.Fatalf("got %s, want blue=%s", s.Items[0].Text(), want)
			}
		}
	}
	add := func(x, y float64) (Stack, error) {
		next, _, err := s.AddPoint(mgl64.Vec2{x, y})
		return next, err
	}
	gives("0/0/0.25/0.123/1/1")(add(0.25, 0.12345))
	gives("0/0/0.25/0.3/1/1")(add(0.252, 0.3))
	gives("0/0/0.995/1/1/1")(s.MovePoint(1, mgl64.Vec2{7, 7}))
	gives("0.1/0/0.995/1/1/1")(s.MovePoint(0, mgl64.Vec2{0.1, -1}))
	gives("0.1/0/1/1")(s.RemovePoint(1))
	if _, err := s.RemovePoint(0); err == nil {
		t.Error("a curve was left with one point")
	}
	for i := range mostPoints - 2 {
		s, _ = add(0.2+float64(i)/20, 0.5)
	}
	if _, err := add(0.05, 0); err == nil || len(s.Fields()[3].Points()) != mostPoints {
		t.Errorf("past 16 points, got %v and %s", err, s.Items[0].Text())
	}
	if _, _, err := stackOf(t, "curves=0/0/1/1@1..0/1/1/0@9").AddPoint(mgl64.Vec2{0.5, 0.5}); err == nil {
		t.Error("a click replaced keyframes")
	}
	if f := stackOf(t, "within=0/0/1/1").Fields()[0]; f.Control() == Curve {
		t.Error("a rectangle is taken for a curve")
	}
}

func TestASwatchKeepsAlpha(t *testing.T) {
	s, err := stackOf(t, "vignette=color=#10203080").SelectField(2).Paint(color.NRGBA{255, 165, 0, 255})
	if got := s.Items[0].Text(); err != nil || got != "vignette=color=#ffa50080" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAPresetGoesAfterTheSelection(t *testing.T) {
	dream, err := passes.ReadPreset("dream")
	must(t, err)
	toon, err := passes.ReadPreset("toon")
	must(t, err)
	split := stackOf(t, "edge,flip").AddPreset(dream)
	for want, s := range map[string]Stack{
		"-p 'toon'":                                Stack{}.AddPreset(toon),
		"-e 'edge' -p 'dream' -e 'flip'":           split,
		"-e 'edge' -p 'dream' -p 'toon' -e 'flip'": split.AddPreset(toon),
		"-e 'edge' -p 'dream' -e 'flip' -p 'toon'": split.Select(-2).AddPreset(toon),
	} {
		if got, err := s.Flags(t.TempDir()); err != nil || got != want {
			t.Errorf("got %s, %v, want %s", got, err, want)
		}
	}
}
