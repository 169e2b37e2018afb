package apply

import (
	"fmt"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/files/media"
)

// follow returns the origin for the result of the frame that the program has just been given, in
// which an EXR's other channels have followed the colour. What is lost is said once for each
// name, which all the frames of a sequence share.
func (r *runner) follow(name string, from media.Origin, result compute.Layout) media.Origin {
	origin, losses := r.Stills.Follow(from, result, r.program.Moves(compute.Color))
	if r.MayRedact && !r.ChannelsRequested && origin.HasOtherColor() {
		losses = append(losses, "within leaves the other colour layers as they are, so they still show whatever it hides: "+
			"drop them with --keep-channels=false, or confirm with --keep-channels")
	}
	for _, loss := range losses {
		warning := fmt.Sprintf("warning: %s: %s", name, loss)
		if _, said := r.losses.LoadOrStore(warning, true); !said {
			r.Report(warning)
		}
	}
	return origin
}
