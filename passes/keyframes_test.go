package passes_test

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/demo"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

func TestAKeyedFrameIsThatOfItsConstants(t *testing.T) {
	img := numbered(24, 16).Map(func(p pixel) pixel { return pixel{p[2], p[0] / 24, .5, 1} })
	shader := shaders(t, "$1:gain=",
		"layout(push_constant) uniform P { vec3 gain; };\nvec4 mapPixel(vec4 c, ivec2 p) { return vec4(c.rgb * gain, 1); }")
	for keyed, constant := range map[string]string{
		"gaussian=0@1..8@5": "gaussian=2", "gaussian=0@1~8@5": "gaussian=1.25",
		"gaussian=3@4..9@5": "gaussian=3", "gaussian=9@-3...5@0": "gaussian=.5",
		"color=saturation=0@0s..1@1s..4@9s": "color=saturation=0.5", "boxblur=1@1..2@3": "boxblur=2",
		"vignette=1:color=red@1..#0000ff@3,edge=luma=0/0/0@0..1/2/4@4": "vignette=1:color=#800080,edge=luma=.5/1/2",
		"crop=0/0/8/8@1..5/3/12/8@3":                                   "crop=3/2/10/8",
		"crop=0/0/8/8@1..6/4/12/8@3,scale=16":                          "crop=3/2/10/8,scale=16",
		"gaussian=2,within=rect=0/0/4/4@1..8/8/4/4@3":                  "gaussian=2,within=rect=4/4/4/4",
		shader + "0@1..1/2/3@3":                                        shader + ".5/1/1.5",
	} {
		r := plainRig(t, keyed, floats)
		r.run(img)
		r.program.SetClock(compute.Clock{Frame: 1, Seconds: 0.5})
		wantSame(t, keyed, r.run(img), apply(t, constant, floats, img), 0.01)
	}
}

func TestColorKeysMixPremultiplied(t *testing.T) {
	shader := shaders(t, "$1:tint=",
		"layout(push_constant) uniform P { vec4 tint; };\nvec4 mapPixel(vec4 c, ivec2 p) { return tint; }")
	for chain, want := range map[string]pixel{
		"pad=12:color=white@1..transparent@3":   {1, 1, 1, .5},
		"pad=12:color=#ff0000@1~#0000ff33@3":    {5. / 6, 0, 1. / 6, .6},
		"rotate=45:color=transparent@1..lime@3": {0, 1, 0, .5},
		shader + "white@1..transparent@3":       {1, 1, 1, .5},
		shader + "1/1/1/1@1..0/0/0/0@3":         {.5, .5, .5, .5}, // plain numbers are not colour
	} {
		r := plainRig(t, chain, bytes8)
		r.program.SetClock(compute.Clock{Frame: 1})
		wantFlat(t, chain, flat(1, 1, r.run(flat(8, 8, grey(0))).At(0, 0)), want, 1./255)
	}
}

func TestRectanglesBetweenValidKeysAreValid(t *testing.T) {
	inputs := compute.Layouts{compute.Color: {Size: image.Pt(1920, 1080)}}
	for text, failsAt := range map[string]int{
		"crop=0/0/1920/1080@1..960/540/960/540@49,scale=64:height=36":  0,
		"crop=0/0/1920/1080@1~1919/1079/1/1@49":                        0,
		"scale=1920@1..960@49,crop=960/0/960/1080@1..480/0/480/540@49": 0,
		"scale=1001@1..333@49,pad=height=563@1..187@49":                0,
		"crop=0/0/1920/1080@1..961/540/960/540@49":                     49,
		"pad=1930@1..1919@49":                                          49,
	} {
		chain := parse(t, text)
		// The result is dropped, so that the chain is checked but builds no pipeline.
		withoutWork := func(g *compute.Graph) {
			chain.Add(g, g.Input(compute.Color))
			g.Output(compute.Color, g.Input(compute.Color))
		}
		program := rigOf(t, withoutWork, bytes8, compute.Options{}).program
		for frame := 1; frame <= 49; frame++ {
			program.SetClock(compute.Clock{Frame: frame - 1})
			if _, err := program.Outputs(inputs); (err != nil) != (frame == failsAt) {
				t.Fatalf("%s at frame %d: got the error %v", text, frame, err)
			}
		}
	}
}

func TestWrongKeysNameTheirParameter(t *testing.T) {
	for _, keys := range []string{"0@1..4@2s", "0@5..4@5", "0@1..999@5", "0@1..", "0@", "0@1.5", "@3", "0@1..4", "0@1-4@3"} {
		wantInvalid(t, "gaussian="+keys, "sigma")
	}
}

func TestKeysAreWrittenBackAndSizeTheLeadIn(t *testing.T) {
	chain := parse(t, "motionblur=0.1@1..0.9@9~0.2@20")
	longest := passes.Chain{passes.MotionBlur{Amount: passes.Set(0.9)}}
	if chain.String() != "motionblur=amount=0.1@1..0.9@9~0.2@20" || chain.PreRoll().Frames != longest.PreRoll().Frames {
		t.Errorf("got %s, with a lead-in of %d", chain, chain.PreRoll().Frames)
	}
	if plain := (passes.Chain{with(t, chain[0], "amount", "0.9")}); plain.String() != longest.String() {
		t.Errorf("got %v", plain)
	}
}

func TestEveryParameterTakesItsOwnNumbersWithoutAllocating(t *testing.T) {
	gputest.SkipUnderRace(t)
	for _, effect := range passes.All() {
		chain, err := demo.Example(effect.Example)
		check(t, err)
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
	chain := parse(t, "vignette=0@1..1@9:start=0@1..0.5@9,tonemap,blend")
	check(t, passes.Adjust(chain[0], "amount", 0.25))
	check(t, passes.Adjust(chain[1], "operator", 1))
	wantError(t, passes.Adjust(chain[0], "start", 2), "from 0 to 0.99")
	wantError(t, passes.Adjust(chain[0], "start", math.NaN()), "finite")
	wantError(t, passes.Adjust(chain[0], "color", 1, 0, 0), "takes 4 numbers")
	wantError(t, passes.Adjust(chain[1], "operator", 99), "one number from 0")
	wantError(t, passes.Adjust(chain[2], "with", 1), "no parameter")
	wantError(t, passes.Adjust(passes.Color{}, "brightness", 1), "not a pointer")
	if got, want := chain.String(), "vignette=amount=0.25:start=0@1..0.5@9,tonemap=operator=agx,blend"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	img := flat(9, 9, grey(1))
	wantSame(t, "adjusted", rigOf(t, chain[:1].Build, floats, compute.Options{}).run(img),
		apply(t, "vignette=0.25:start=0", floats, img), 0)
}
