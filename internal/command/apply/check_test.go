package apply

import (
	"errors"
	"testing"

	"github.com/vkfx/vkfx/internal/command/inputs"
	"github.com/vkfx/vkfx/internal/command/kind"
	"github.com/vkfx/vkfx/internal/command/usage"
)

// Otherwise a missing sequence, or an output that --skip-existing leaves, would hide the mistake.
func TestDecoderArgsAreRefusedBeforeASequenceIsOpened(t *testing.T) {
	r := runner{Opener: &inputs.Opener{Spec: inputs.Spec{In: "%d.png", DecoderArgs: []string{"-threads", "1"}}}}
	err := r.checkFlags(kind.Sequence)
	if _, ok := errors.AsType[usage.Error](err); !ok {
		t.Errorf("got %v, want a usage error", err)
	}
}
