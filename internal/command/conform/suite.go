package conform

import (
	"image"

	"github.com/vkfx/vkfx/compute"
)

// Effects has a row for every effect that has a reference, and for every kernel that
// it may choose.
var Effects = []string{
	"copy",
	"color=brightness=1.2:saturation=0.5:contrast=1.1",
	"edge",
	"edge=only=0.6:color=#20304080:background=gold:operator=roberts",
	"gaussian=1",
	"gaussian=4",
	"gaussian=9.5",
	"gaussian=16",
	"gaussian=40:radius=50",
	"boxblur=3",
	"boxblur=20",
	"spreadblur",
	"spreadblur=iterations=4:spread=5:downsample=1",
	"pyramidblur=1.5",
	"bloom=threshold=0.3",
	"motionblur=0.7",
	"sss=strength=300:correction=2",
	"scale=width=37:height=71",
	"scale=width=45:filter=bilinear",
	"scale=height=29:filter=nearest",
	"tonemap=aces:exposure=1",
	"tonemap=agx",
	"tonemap=neutral",
	"tonemap=reinhard:exposure=-1",
	"hdrbloom=0.4:intensity=1",
	"skin=0.1",
	"sharpen=0.5",
	"vignette=0.8:color=navy",
	"aberration=0.05",
	"blend=multiply:opacity=0.7",
}

// Sizes are awkward ones: single pixels and lines, primes, and one past a tile.
var Sizes = []image.Point{{1, 1}, {1, 64}, {67, 1}, {2, 3}, {31, 17}, {129, 65}, {9, 577}, {2049, 9}}

// Forms are the formats and alpha modes that every effect is tried in.
var Forms = []compute.Layout{
	{Format: compute.RGBA8, Alpha: compute.Straight},
	{Format: compute.RGBA8, Alpha: compute.DataAlpha},
	{Format: compute.RGBA32F, Alpha: compute.Premultiplied},
}

// Trials returns the trials of one effect in one tuning: the first form at every
// size, and the others at those with no side that is a power of two. Lavapipe
// compiles a kernel anew for such a side, which takes longer than all else.
func Trials(effect string, tuning compute.Tuning) []Trial {
	var trials []Trial
	for form, l := range Forms {
		for i, size := range Sizes {
			if form > 0 && (size.X&(size.X-1) == 0 || size.Y&(size.Y-1) == 0) {
				continue
			}
			l.Size = size
			trials = append(trials, Trial{Effect: effect, Layout: l, Options: compute.Options{Tuning: tuning}, Seed: uint64(i)})
		}
	}
	return trials
}
