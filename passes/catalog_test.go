package passes_test

import (
	"testing"

	"github.com/vkfx/vkfx/passes"
)

// A misnamed effect declares the names that it is made with.
type misnamed[T interface{ names() [3]string }] struct {
	passes.Copy
	a, b passes.Opt[int]
}

func (e *misnamed[T]) Declare(d *passes.Declaration) {
	names := (*new(T)).names()
	d.Effect(names[0], "", "")
	d.Integer(&e.a, names[1], 0, 0, 1, "")
	d.Integer(&e.b, names[2], 0, 0, 1, "")
}

type (
	taken   struct{}
	capital struct{}
	comma   struct{}
	twice   struct{}
)

func (taken) names() [3]string   { return [3]string{"bloom", "a", "b"} }
func (capital) names() [3]string { return [3]string{"Mine", "a", "b"} }
func (comma) names() [3]string   { return [3]string{"mine", "a", "b,c"} }
func (twice) names() [3]string   { return [3]string{"mine", "a", "a"} }

func TestWhatAChainCouldNotNameIsNotRegistered(t *testing.T) {
	before := len(passes.All())
	for want, e := range map[string]passes.Declared{
		"pointer to a struct": nil, "taken by passes.Bloom": new(misnamed[taken]), `"Mine"`: new(misnamed[capital]),
		`"b,c"`: new(misnamed[comma]), `"a" twice`: new(misnamed[twice]),
	} {
		wantError(t, passes.Register(e), want)
	}
	if err := passes.Register(new(passes.Bloom)); err != nil || len(passes.All()) != before {
		t.Errorf("registering again gave %v, and %d effects of %d", err, len(passes.All()), before)
	}
}

func TestAnEffectThatEmbedsAnotherHasItsLeadInButNotItsName(t *testing.T) {
	type trails struct{ passes.MotionBlur }
	if _, ok := passes.Describe(trails{}); ok || (passes.Chain{trails{}}).PreRoll().Frames != 16 {
		t.Errorf("described: %v; lead-in: %d", ok, passes.Chain{trails{}}.PreRoll().Frames)
	}
}
