package passes_test

import (
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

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
