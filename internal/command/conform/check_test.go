package conform

import (
	"image"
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
		err := check(t.Context(), gputest.Shared(t), [][]Trial{{trial}}, &log)
		if (err == nil) != (want == "ok") || !strings.Contains(log.String(), want) {
			t.Errorf("want %s; got %v and %q", want, err, &log)
		}
	}
}
