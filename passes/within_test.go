package passes_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

func TestASecondWithinKeepsTheFirst(t *testing.T) {
	const left, right = "color=0,within=1/1/4/4", "color=0,within=9/1/4/4"
	chain := func(text string) passes.Chain { return parse(t, text) }
	preset := func(text string) passes.Effect {
		parsed, err := passes.ParsePreset(text, "")
		check(t, err)
		return parsed
	}
	pass := func(effects string) string { return "[[pass]]\neffects = '" + effects + "'\n" }
	byHand := func(g *compute.Graph) {
		img := g.Input(compute.Color)
		for _, x := range []float32{1, 9} {
			img = passes.Color{Brightness: passes.Set(0.0)}.Add(g, img)
			img = passes.Within{Rect: passes.Set(mgl32.Vec4{x, 1, 4, 4})}.Add(g, img)
		}
		g.Output(compute.Color, img)
	}
	inLeft := inRect(1, 1, 5, 5)
	want := spot(16, 6, func(x, y int) bool { return !inLeft(x, y) && !inLeft(x-8, y) }, 1)
	for name, build := range map[string]func(*compute.Graph){
		"one chain":      chain(left + "," + right).Build,
		"a mask first":   chain("color=0,within," + right).Build,
		"keys":           chain("color=0,within=1/1/4/4@1..2/2/4/4@9," + right).Build,
		"moves between":  chain(left + ",flip,color=0,within=3/1/4/4,flip").Build,
		"nested chains":  passes.Chain{chain(left), chain(right)[0], chain(right)[1]}.Build,
		"a preset first": append(passes.Chain{preset(pass(left + ",color=0.5"))}, chain(right)...).Build,
		"a preset last":  append(chain(left), preset(pass(right))).Build,
		"two passes":     passes.Chain{preset(pass(left) + pass(right))}.Build,
		"a branch blended in": passes.Chain{preset(pass(left) + "name = 'a'\n" +
			pass("blend=with=a,"+right) + "from = 'color'")}.Build,
		"no chain": byHand,
	} {
		r := rigOf(t, build, bytes8, compute.Options{}).with(passes.MaskInput, spot(16, 6, inLeft, 1))
		wantSame(t, name, r.run(flat(16, 6, grey(1))), want, 0)
	}
}

func TestLargerInputsAreShrunkWithoutMoire(t *testing.T) {
	grid := spot(400, 400, func(x, y int) bool { return x%4 == 0 || y%4 == 0 }, 1)
	white := flat(32, 32, grey(1))
	for _, c := range []struct {
		chain   string
		picture *picture
		want    float64
	}{
		{"blend", white, 7. / 16},
		{"color=0,within", white, 9. / 16},
		{"crop=2/2/28/28,color=0,within", white, 9. / 16},
		{"scale=32,within=0/0/1/1", grid, 7. / 16},
		{"scale=32,crop=2/2/28/28,within=0/0/1/1", grid, 7. / 16},
	} {
		got := exampleRig(t, c.chain, bytes8, compute.Options{}, grid).with(passes.MaskInput, grid).run(c.picture)
		// The border is left out, since the grid's edge is repeated beyond it.
		inner := draw(got.W-4, got.H-4, func(x, y int) pixel { return got.At(x+2, y+2) })
		wantFlat(t, c.chain, inner, grey(c.want), 2./255)
	}
	stretched := exampleRig(t, "blend", bytes8, compute.Options{}, grid).run(white)
	wantSame(t, "with a size", stretched, exampleRig(t, "blend=size=32/32", bytes8, compute.Options{}, grid).run(white), 0)
}
