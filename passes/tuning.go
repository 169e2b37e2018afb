package passes

import (
	"image"

	"github.com/vkfx/vkfx/compute"
)

// A tuning is how the kernels split their work on one kind of device.
type tuning struct {
	lines int // in a group of a kernel that works along an axis

	// The pixels that one invocation walks, on each axis. A longer strip wastes
	// fewer loads at its start, and a shorter one makes more invocations.
	slideStrip, boxStrip, reduceStrip [2]int

	edgeGroup, edgeBlock image.Point // a block is what one invocation makes
}

// A software device runs 8 invocations as the lanes of one vector, and a group
// on one core. So its groups are of 8, and each does much.
var cpuTuning = tuning{
	lines:      8,
	slideStrip: [2]int{2048, 1088}, boxStrip: [2]int{2048, 1152}, reduceStrip: [2]int{2048, 16},
	edgeGroup: image.Pt(8, 1), edgeBlock: image.Pt(8, 24),
}

var gpuTuning = tuning{
	lines:    64,
	boxStrip: [2]int{128, 128}, reduceStrip: [2]int{8, 8},
	edgeGroup: image.Pt(32, 4), edgeBlock: image.Pt(1, 8),
}

func tuned(g *compute.Graph) *tuning {
	if g.Tuning() == compute.CPU {
		return &cpuTuning
	}
	return &gpuTuning
}
