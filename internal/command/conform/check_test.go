package conform

import (
	"image"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/reference"
	"github.com/vkfx/vkfx/internal/testkit/gputest"
)

// The false trial calls a translucent picture opaque, so the kernel drops an alpha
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

func TestTheTrialsRunEveryKernel(t *testing.T) {
	unrun, err := filepath.Glob("../../../spirv/glsl/*.comp")
	if err != nil || len(unrun) == 0 {
		t.Fatalf("%d kernels: %v", len(unrun), err)
	}
	for _, row := range slices.Concat(Rows(compute.Options{Tuning: compute.GPU}), Rows(compute.Options{Tuning: compute.CPU})) {
		for _, trial := range row.Trials {
			plan, err := trial.Plan()
			if err != nil {
				t.Fatal(err)
			}
			for _, step := range plan.Steps {
				unrun = slices.DeleteFunc(unrun, func(path string) bool { return filepath.Base(path) == step.Kernel+".comp" })
			}
		}
	}
	if len(unrun) > 0 {
		t.Errorf("no trial runs %q", unrun)
	}
}
