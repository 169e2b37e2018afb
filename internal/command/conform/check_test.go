package conform

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
	"github.com/vkfx/vkfx/passes"
)

// The unsound trial calls a translucent picture opaque, so the kernel drops an alpha
// that the reference blurs.
func TestCheckFailsOnAWrongPixel(t *testing.T) {
	sound := Trial{Effect: "boxblur", Layout: compute.Layout{Size: image.Pt(5, 5), Alpha: compute.Opaque}}
	unsound := sound
	unsound.Picture = reference.New(5, 5)
	for want, trial := range map[string]Trial{"ok": sound, "FAIL": unsound} {
		var log strings.Builder
		err := check(t.Context(), gputest.Shared(t), []Row{{"boxblur", []Trial{trial}}}, &log)
		if (err == nil) != (want == "ok") || !strings.Contains(log.String(), want) {
			t.Errorf("want %s; got %v and %q", want, err, &log)
		}
	}
}

func TestEveryEffectHasARow(t *testing.T) {
	checked := map[string]bool{"shader": true} // it has no formula: it runs the user's code
	for _, row := range Rows(compute.Options{}) {
		for _, trial := range row.Trials {
			last := trial.Effect[strings.LastIndex(trial.Effect, ",")+1:]
			name, _, _ := strings.Cut(last, "=")
			checked[name] = true
		}
	}
	for _, info := range passes.All() {
		if !checked[info.Name] {
			t.Errorf("%s has no row: add it to oracles", info.Name)
		}
	}
}

func TestTheTrialsRunEveryKernel(t *testing.T) {
	const folder = "../../../spirv/glsl/"
	top, _ := filepath.Glob(folder + "*.comp")
	nested, _ := filepath.Glob(folder + "*/*.comp")
	unrun := slices.DeleteFunc(append(top, nested...), func(path string) bool {
		text, _ := os.ReadFile(path)
		return strings.Contains(string(text), "mapPixel(") || filepath.Base(filepath.Dir(path)) == "io"
	})
	if len(unrun) == 0 {
		t.Fatal("there are no kernels")
	}
	for _, row := range slices.Concat(Rows(compute.Options{Tuning: compute.GPU}), Rows(compute.Options{Tuning: compute.CPU})) {
		for _, trial := range row.Trials {
			for _, step := range planOf(t, trial).Steps {
				unrun = slices.DeleteFunc(unrun, func(path string) bool { return filepath.ToSlash(path) == folder+step.Kernel+".comp" })
			}
		}
	}
	if len(unrun) > 0 {
		t.Errorf("no trial runs %q", unrun)
	}
}

// planOf runs a trial that measures its peak, since only its output's layout asks for that.
func planOf(t *testing.T, trial Trial) *compute.Plan {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	if !trial.Layout.Nits.Auto {
		plan, err := trial.Plan()
		must(err)
		return plan
	}
	chain, err := trial.chain()
	must(err)
	trial.Options.Timing = true
	program, err := compute.Load(gputest.Shared(t), chain.Build, trial.Options)
	must(err)
	defer program.Close()
	result, err := newFixture(trial).run(t.Context(), program, chain)
	if must(err); !result.OK() {
		t.Errorf("%v: %+v", trial, result)
	}
	var timings compute.Timings
	program.Timings(&timings)
	return timings.Plan
}
