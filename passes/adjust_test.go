package passes_test

import (
	"math"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

func TestEveryParameterTakesItsOwnNumbersWithoutAllocating(t *testing.T) {
	gputest.SkipUnderRace(t)
	for _, effect := range passes.All() {
		chain, err := demo.Example(effect.Example)
		if err != nil {
			t.Fatal(err)
		}
		e := chain[len(chain)-1]
		before, _ := passes.Describe(e)
		for i, p := range before.Params {
			numbers := p.Numbers()
			if numbers == nil {
				continue
			}
			made := testing.AllocsPerRun(5, func() { err = passes.Adjust(e, p.Name, numbers...) })
			if after, _ := passes.Describe(e); err != nil || made > 0 || !slices.Equal(after.Params[i].Numbers(), numbers) {
				t.Errorf("%s of %s: %v became %q, with %v allocations: %v", p.Name,
					effect.Name, numbers, after.Params[i].Value, made, err)
			}
		}
	}
}

func TestAdjustDropsKeysAndRefusesWhatIsWrong(t *testing.T) {
	chain, err := passes.Parse("vignette=0@1..1@9:start=0@1..0.5@9,tonemap,blend")
	if err != nil || passes.Adjust(chain[0], "amount", 0.25) != nil || passes.Adjust(chain[1], "operator", 1) != nil {
		t.Fatal(err)
	}
	wantError(t, passes.Adjust(chain[0], "start", 2), "from 0 to 0.99")
	wantError(t, passes.Adjust(chain[0], "start", math.NaN()), "finite")
	wantError(t, passes.Adjust(chain[0], "color", 1, 0, 0), "takes 4 numbers")
	wantError(t, passes.Adjust(chain[1], "operator", 99), "one number from 0")
	wantError(t, passes.Adjust(chain[2], "with", 1), "no parameter")
	wantError(t, passes.Adjust(passes.Color{}, "brightness", 1), "no pointer")
	if got, want := chain.String(), "vignette=amount=0.25:start=0@1..0.5@9,tonemap=operator=agx,blend"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	img := flat(9, 9, grey(1))
	wantSame(t, "adjusted", rigOf(t, chain[:1].Build, floats, compute.Options{}).run(img),
		apply(t, "vignette=0.25:start=0", floats, img), 0)
}
