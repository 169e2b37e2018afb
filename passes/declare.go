package passes

import (
	"math"

	"github.com/vkfx/vkfx/compute"
)

// A Declared effect lists its parameters in one place, from which come their checks,
// their defaults, chain text and listings. The method is on a pointer to a struct:
//
//	func (e *Fade) Declare(d *passes.Declaration) {
//		d.Effect("fade", "Fades to black.", "fade=0.3")
//		d.Number(&e.Amount, "amount", 0.5, 0, 1, "1 is black")
//	}
//
//	func (e Fade) Add(g *compute.Graph, img compute.Image) compute.Image {
//		var d passes.Declaration
//		if e.Declare(&d); !d.OK(g) {
//			return img
//		}
//		return g.Node("fade", fade).Set("amount", e.Amount.Value()).Map(img, compute.KeepsAlpha)
//	}
type Declared interface {
	Effect
	Declare(*Declaration)
}

// A Declaration is walked over an effect's parameters, whose names are in lower case.
// Its zero value checks each and fills in its default.
type Declaration struct {
	name   string
	leadIn Settling
	found  *findings // if describing

	key, text string // if assigning
	assigned  bool
	clears    bool   // whether the parameter gets its default
	folder    string // that a relative path starts from
	parsed    *track // if the text held keys

	adjusting *adjustment

	keyed  *keyed // whose tracks stand for their parameters' own values
	moment moment

	err error
}

// findings are what describing an effect gathers.
type findings struct {
	Info
	toggles, files, warnings []string
	leadIn                   Settling
}

// survey describes an effect, and fills in its defaults.
func survey(e Declared) findings { return surveyWith(e, nil) }

func surveyWith(e Declared, k *keyed) findings {
	found := findings{Info: Info{Params: []Param{}}}
	d := Declaration{found: &found, keyed: k}
	if e.Declare(&d); d.err == nil {
		found.leadIn = d.leadIn
	}
	return found
}

// OK reports whether the effect can be added to g, and fails g if a parameter is wrong.
func (d *Declaration) OK(g *compute.Graph) bool {
	if d.err != nil {
		g.Fail(d.err)
	}
	return g.Err() == nil
}

// Effect comes first, with the name that chains use and an example in chain text.
func (d *Declaration) Effect(name, summary, example string) {
	d.name = name
	if d.found != nil {
		d.found.Name, d.found.Summary, d.found.Example = name, summary, example
	}
}

// Require states a rule across parameters, which holds once all are assigned.
func (d *Declaration) Require(holds bool, rule string) {
	if !holds && d.key == "" && d.err == nil {
		d.err = invalidf("%s: %s", d.name, rule)
	}
}

// WholeRun is the lead-in of an effect that never forgets a frame.
const WholeRun = math.MaxInt32

// LeadIn states how many earlier frames the effect's result depends on. See [Chain.LeadIn].
func (d *Declaration) LeadIn(frames int) { d.leadIn.Frames = min(max(frames, 0), WholeRun) }

// LeadInSeconds is [Declaration.LeadIn] for an effect that forgets by the clock.
func (d *Declaration) LeadInSeconds(seconds float64) { d.leadIn.Seconds = max(seconds, 0) }

// Reads names files that the effect was read from, besides that of [File]. See [Chain.Files].
func (d *Declaration) Reads(paths ...string) {
	if d.found != nil {
		d.found.files = append(d.found.files, paths...)
	}
}

// Warn states what is doubtful about the effect, though it runs. See [Chain.Warnings].
func (d *Declaration) Warn(messages ...string) {
	if d.found != nil {
		d.found.warnings = append(d.found.warnings, messages...)
	}
}
